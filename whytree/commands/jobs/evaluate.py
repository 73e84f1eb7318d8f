"""`evaluate`."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from basics.errors import InputError
from whytree.commands.jobs.load import Columns, DateOrder, Encoding, Scale, reading_options
from whytree.terminal import JsonFlag, note, open_workspace, print_json, print_table, progress_bars, say

app = typer.Typer()


@app.command()
def evaluate(
    split: Annotated[
        Literal["random", "time"] | None, Option(help="How to split 70/15/15; random by default.")
    ] = None,
    train: Annotated[
        Path | None, Option(help="Your own training reviews, in place of the workspace's.")
    ] = None,
    valid: Annotated[Path | None, Option(help="Your own validation reviews.")] = None,
    test: Annotated[Path | None, Option(help="Your own test reviews.")] = None,
    aspects: Annotated[Path | None, Option(help="The mentions of your own files.")] = None,
    items: Annotated[Path | None, Option(help="The items of your own files.")] = None,
    taxonomy: Annotated[Path | None, Option(help="A taxonomy for your own files.")] = None,
    columns: Columns = None,
    scale: Scale = None,
    encoding: Encoding = "utf-8",
    date_order: DateOrder = None,
    models: Annotated[str, Option(metavar="NAME,...", help="Only these, beside the baselines.")] = "",
    seeds: Annotated[int, Option(min=1, max=100, help="How many seeds to run.")] = 3,
    seed: Annotated[int, Option(min=0, max=2**31, help="The first of them.")] = 0,
    config: Annotated[str | None, Option(metavar="FILE", help="Hyperparameters for `default`.")] = None,
    device: Annotated[str, Option(help="cpu, cuda or cuda:N.")] = "auto",
    sweep: Annotated[bool, Option("--sweep", help="Add the paper's sensitivity plots.")] = False,
    export: Annotated[bool, Option("--export", help="Also write the splits and the predictions.")] = False,
    out: Annotated[
        Path | None, Option(help="The folder to write to; `evaluation` in the workspace by default.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Measure the model and its peers on held-out reviews. The active model is left alone."""
    from workflows.evaluation import run, sources

    files = [path for path in (train, valid, test) if path]
    if len(files) in (1, 2) or (files and split):
        raise InputError("Give all of --train, --valid and --test, without --split, or none of them.")
    if not files and (aspects or items or taxonomy):
        raise InputError("--aspects, --items and --taxonomy go with --train, --valid and --test.")
    with open_workspace() as workspace, progress_bars() as progress:
        out = out or workspace.folder / "evaluation"
        names = models.lower().replace(",", " ").split()
        options = run.EvaluateOptions(
            names, range(seed, seed + seeds), config, device, sweep, out if export else None
        )
        run.contestants(options)
        from evaluation.html_report import html_report

        out.mkdir(parents=True, exist_ok=True)
        if files:
            reading = reading_options(columns, scale, None, encoding, date_order, None)
            source = sources.file_source(files, reading, aspects, items, taxonomy)
        else:
            source = sources.workspace_source(workspace, split or "random", progress)
        evaluation = run.evaluate(source, options, progress)
    (out / "evaluation.json").write_text(evaluation.model_dump_json(indent=2), "utf-8")
    (out / "report.html").write_text(html_report(evaluation), "utf-8")
    if as_json:
        print_json([evaluation])
    else:
        print_table(*evaluation.table())
        say("\nDifferences, paired by seed" + (", with 95% intervals:" if seeds > 1 else ":"))
        print_table(*evaluation.difference_table())
    for text in evaluation.notes:
        note(text)
    note(f"Wrote evaluation.json and report.html in {out}")
