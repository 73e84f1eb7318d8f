"""`feedback` and `weights`."""

from typing import TYPE_CHECKING, Annotated

import typer

from basics.errors import InputError
from whytree.commands.answers.product_options import Cart, Diversity, Normalisation, checked
from whytree.commands.answers.users import NewUser
from whytree.terminal import JsonFlag, open_workspace, print_json, print_table, say

if TYPE_CHECKING:
    from graph.queries.feedback import Kind
    from workflows.answers.lists.feedback import UserWeights

app = typer.Typer()

User = Annotated[str, typer.Option(help="The user's id.")]
Pages = Annotated[bool, typer.Option("--pages", help="For lists of pages, not of products.")]
Preset = Annotated[str, typer.Option(help="The preset that the weights start from.")]


def _repeated(name: str, help: str) -> object:
    return typer.Option(f"--{name}", metavar="ID", help=f"{help} May be repeated.")


@app.command()
def feedback(
    user: User,
    up: Annotated[list[str] | None, _repeated("up", "A thumbs up.")] = None,
    down: Annotated[list[str] | None, _repeated("down", "A thumbs down: it is not shown again.")] = None,
    undo: Annotated[list[str] | None, _repeated("undo", "Take a verdict back.")] = None,
    shown: Annotated[
        list[str] | None, _repeated("shown", "The list that was shown, if not the user's top ten.")
    ] = None,
    corpus: Annotated[list[str] | None, _repeated("corpus", "What `similar` was asked for.")] = None,
    cart: Cart = None,
    pages: Pages = False,
    preset: Preset = "default",
    new_user: NewUser = False,
    as_json: JsonFlag = False,
) -> None:
    """Store a user's thumbs up or down, from which their weights are learned. With none, list them."""
    from workflows.answers.lists.feedback import Feedback, give_feedback, given_feedback
    from workflows.answers.profiles import check_user

    kind: Kind = "pages" if pages else "products"
    with open_workspace() as workspace:
        if up or down or undo:
            check_user(workspace, user, new_user)
            about = {"user": user, "kind": kind, "shown": shown, "corpus": corpus, "cart": cart}
            given = checked(Feedback, up=up, down=down, undo=undo, **about)
            _print_weights(give_feedback(workspace, given, preset), as_json)
        elif as_json:
            print_json(given_feedback(workspace, user, kind))
        else:
            rows = [
                [each.verdict, each.id, ", ".join(each.corpus)]
                for each in given_feedback(workspace, user, kind)
            ]
            print_table(["verdict", "entry", "corpus"], rows)


@app.command()
def weights(
    user: User,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Fix a weight. May be repeated.")
    ] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Forget what was set, kept and learned.")] = False,
    keep: Annotated[
        bool, typer.Option("--keep", help="Use these options for the user's lists that name no preset.")
    ] = False,
    normalisation: Normalisation = None,
    diversity: Diversity = None,
    pages: Pages = False,
    preset: Preset = "default",
    new_user: NewUser = False,
    as_json: JsonFlag = False,
) -> None:
    """Show, set or reset a user's weights."""
    from ranking.shapes import parse_weights
    from workflows.answers.lists.feedback import keep_settings, reset_weights, set_weights, user_weights
    from workflows.answers.lists.preferences import ListSettings
    from workflows.answers.profiles import check_user

    if reset and (settings or keep):
        raise InputError(f"Give {'--set' if settings else '--keep'} or --reset, but not both.")
    if not keep and (normalisation or diversity is not None):
        raise InputError("--normalisation and --diversity are only stored with --keep. Add it.")
    kind: Kind = "pages" if pages else "products"
    with open_workspace() as workspace:
        if keep or settings:
            check_user(workspace, user, new_user)
        if keep:
            given = {"preset": preset, "normalisation": normalisation, "diversity": diversity}
            kept = checked(ListSettings, weights=parse_weights(settings or []), **given)
            answer = keep_settings(workspace, user, kind, kept)
        elif settings:
            answer = set_weights(workspace, user, kind, parse_weights(settings), preset)
        else:
            answer = (reset_weights if reset else user_weights)(workspace, user, kind, preset)
    _print_weights(answer, as_json)


def _print_weights(answer: "UserWeights", as_json: bool) -> None:
    if as_json:
        print_json([answer])
        return
    say(f"{answer.user}'s weights for {answer.kind}. Thumbs learned from: {answer.judgements:,}.")
    print_table(
        ["metric", answer.preset, "theirs", ""],
        (
            [
                name,
                f"{answer.preset_weights.get(name, 0):.3f}",
                f"{weight:.3f}",
                "set" if name in answer.set else "",
            ]
            for name, weight in answer.weights.items()
        ),
    )
    if answer.kept:
        say(f"Kept for lists that name no preset: {answer.kept.model_dump_json(exclude_defaults=True)}")
    if answer.rejected:
        say(f"Not shown again: {', '.join(answer.rejected)}")
