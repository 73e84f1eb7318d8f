"""`backup`, `restore` and `export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument

from whytree.terminal import JsonFlag, note, open_workspace, print_json, print_table, progress_bars, say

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


@app.command()
def export(
    folder: Annotated[Path, Argument(help="A new or empty folder.")], as_json: JsonFlag = False
) -> None:
    """Write the graph's nodes and links as Parquet tables, for graph algorithms."""
    from workflows.workspace.export import export_graph

    with open_workspace() as workspace, progress_bars() as progress:
        tables = export_graph(workspace, folder, progress)
    if as_json:
        print_json(tables)
    else:
        print_table(["File", "Rows"], ([table.file, f"{table.rows:,}"] for table in tables))


def _show(done: str, manifest: "Manifest", as_json: bool) -> None:
    if as_json:
        print_json([manifest])
    else:
        say(f"{done} {manifest.nodes:,} nodes, {manifest.links:,} links and {len(manifest.models)} models.")
