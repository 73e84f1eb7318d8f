"""`mine`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from whytree.commands.jobs.load import (
    Columns,
    Encoding,
    Features,
    Languages,
    Reader,
    Scale,
    Sheet,
    Where,
    reading_options,
)
from whytree.terminal import JsonFlag, note, print_json, print_table, progress_bars

app = typer.Typer()


@app.command()
def mine(
    file: Annotated[Path, Argument(help="Reviews as for `load`, or a .txt file with one on each line.")],
    taxonomy: Annotated[Path | None, Option(help="Its words always count as features.")] = None,
    features: Features = None,
    reader: Reader = None,
    languages: Languages = "auto",
    top: Annotated[int, Option(min=1, help="How many features the table shows.")] = 30,
    columns: Columns = None,
    scale: Scale = None,
    where: Where = None,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
    as_json: JsonFlag = False,
) -> None:
    """Show the features that a file's reviews praise and criticise. It needs no database."""
    from workflows.jobs.mine import mine_file

    options = reading_options(columns, scale, where, encoding, None, sheet)
    with progress_bars() as progress:
        found = mine_file(file, options, features or "default", taxonomy, progress, reader, languages)
    if as_json:
        print_json(found.reviews())
    elif commonest := found.features(top):
        print_table(
            ["Feature", "Mentions", "Praised", "Criticised", "For example"],
            (
                [f.term, f.mentions, f.praised, f.criticised, " ".join((f.quote or "").split())]
                for f in commonest
            ),
        )
    else:
        note("No review names a feature.")
    for text in found.notes:
        note(text)
