"""`/v1/export`."""

from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from zipfile import ZipFile

from fastapi import APIRouter
from fastapi.responses import StreamingResponse

from api.dependencies import WRITERS_ONLY, CurrentWorkspace
from workflows.workspace.export import export_graph

router = APIRouter(tags=[WRITERS_ONLY])


@router.get(
    "/v1/export", response_class=StreamingResponse, responses={200: {"content": {"application/zip": {}}}}
)
def export(workspace: CurrentWorkspace) -> StreamingResponse:
    """The Parquet tables of `whytree export`, in a zip file. They hold every user and review."""
    packed = TemporaryFile()  # noqa: SIM115 (it has no name, and goes with the response)
    with TemporaryDirectory() as folder, ZipFile(packed, "w") as archive:
        for table in export_graph(workspace, Path(folder)):
            archive.write(Path(folder, table.file), table.file)
    packed.seek(0)
    return StreamingResponse(iter(lambda: packed.read(2**20), b""), media_type="application/zip")
