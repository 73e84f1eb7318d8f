"""`train`, `models` and `models use`."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from whytree.terminal import JsonFlag, note, open_workspace, print_json, print_table, progress_bars, say

if TYPE_CHECKING:
    from workflows.workspace.models import ModelSummary

app = typer.Typer()
models = typer.Typer()
app.add_typer(models, name="models")


@app.command()
def train(
    variant: Annotated[str | None, Option(metavar="default|paper|uniform-views")] = None,
    config: Annotated[
        str | None, Option(metavar="FILE", help="Hyperparameters: a TOML file or a preset.")
    ] = None,
    seed: Annotated[int, Option(min=0, max=2**63 - 1)] = 0,
    device: Annotated[str, Option(help="cpu, cuda or cuda:N. `auto` takes CUDA when there is one.")] = "auto",
    as_json: JsonFlag = False,
) -> None:
    """Fit a model on the workspace's reviews, and make it the one that answers."""
    from workflows.jobs import train as training

    with open_workspace() as workspace, progress_bars() as progress:
        model = training.train(workspace, training.TrainOptions(variant, config, seed, device), progress)
    if model and as_json:
        print_json([model])
    elif model:
        show_trained(model)


def show_trained(model: "ModelSummary") -> None:
    if model.worse:
        say(f"The active model stays, since the new one is clearly worse. {model.worse}")
        say(f"`whytree models use {model.name}` makes the new one answer all the same.")
        return
    say(f"Model {model.name} is active. It learned from {model.reviews:,} reviews, on {model.device}.")
    if not model.rated:
        say("Few reviews or none have a rating, so it gives reasons and lists, but predicts no ratings.")
    elif model.rmse is None:
        say("There are too few reviews to hold some out, so its error is not known.")
    else:
        say(f"Held-out RMSE: {model.rmse:.4f}, against {model.rmse_biases:.4f} for plain biases.")


@models.callback(invoke_without_command=True)
def listing(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List the trained models with their scores, or go back to one."""
    if context.invoked_subcommand:
        return
    from workflows.workspace.models import list_models

    with open_workspace() as workspace:
        found = list_models(workspace)
    if as_json:
        print_json(found)
    elif found:
        print_table(["", "Model", "Trained", "Seed", "Reviews", "RMSE", "RMSE of biases"], map(_row, found))
    else:
        note("There is no model yet. Run `whytree train`.")
    for model in found:
        if model.problem:
            note(model.problem)


@models.command()
def use(name: Annotated[str, Argument(help="The model's name, or its number.")]) -> None:
    """Make an earlier model the one that answers."""
    from workflows.workspace.models import use_model

    with open_workspace() as workspace:
        say(f"Model {use_model(workspace, name).name} is active.")


def _row(model: "ModelSummary") -> list[object]:
    errors = (None if error is None else f"{error:.4f}" for error in (model.rmse, model.rmse_biases))
    cells = ("*" if model.active else "", model.name, model.trained, model.seed, model.reviews, *errors)
    return ["-" if cell is None else cell for cell in cells]
