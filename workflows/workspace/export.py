"""`export`: the graph as tables, for graph algorithms."""

from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel

from basics.errors import InputError
from basics.progress import Progress, silent
from graph.export import write_tables
from workflows.workspace.workspace import Workspace


class ExportedTable(BaseModel):
    file: str
    rows: int


def export_graph(workspace: Workspace, folder: Path, progress: Progress = silent) -> list[ExportedTable]:
    """The tables appear only once all are whole."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder. Give the export a new one.")
    database, tables = workspace.graph, []
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as partial:
        for table in write_tables(database, Path(partial)):
            tables.append(ExportedTable(**table._asdict()))
            progress("Writing tables", len(tables), None)
        for part in Path(partial).iterdir():
            part.rename(folder / part.name)
    return tables
