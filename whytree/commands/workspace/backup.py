"""`backup` and `restore`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument

from whytree.terminal import JsonFlag, note, open_workspace, print_json, progress_bars, say

if TYPE_CHECKING:
    from graph.backup_file import Manifest

app = typer.Typer()


@app.command()
def backup(file: Annotated[Path, Argument(help="The zip file to write.")], as_json: JsonFlag = False) -> None:
    """Save the graph, tree edits, feedback and models in one file."""
    from workflows.workspace import backup as backups

    with open_workspace() as workspace, progress_bars() as progress:
        report = backups.backup(workspace, file, progress)
    _show("Saved", report, as_json)
    for text in report.notes:
        note(text)


@app.command()
def restore(file: Annotated[Path, Argument(help="What `backup` wrote.")], as_json: JsonFlag = False) -> None:
    """Fill an empty workspace from a backup."""
    from workflows.workspace import backup as backups

    with open_workspace() as workspace, progress_bars() as progress:
        manifest = backups.restore(workspace, file, progress)
    _show("Restored", manifest, as_json)


def _show(done: str, manifest: "Manifest", as_json: bool) -> None:
    if as_json:
        print_json([manifest])
    else:
        say(f"{done} {manifest.nodes:,} nodes, {manifest.links:,} links and {len(manifest.models)} models.")
