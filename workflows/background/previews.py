"""How an uploaded file would be read. It mines nothing, so it is quick enough to repeat for each option."""

from typing import Any

from pydantic import Field

from basics.errors import InputError, UnavailableError
from loaders.shops.review_columns import REVIEWS
from loaders.tables.reader import column_names
from workflows.background.child import start_command
from workflows.background.orders import PreviewOrder
from workflows.background.uploads import upload_path, without_folders
from workflows.jobs.load import Preview, summary_of
from workflows.jobs.load_inputs import LoadRequest, read_inputs
from workflows.workspace.workspace import Workspace

ROWS_SHOWN = 5
CHARACTERS_SHOWN = 300


class UploadPreview(Preview):
    header: list[str] = Field([], description="The file's columns.")
    fields: list[str] = Field(list(REVIEWS.names), description="What `columns` can give a column to.")
    problem: str | None = Field(None, description="Why it cannot be loaded with these options.")
    rows: list[dict[str, Any]] = Field([], description="The first reviews, as they would be stored.")


def preview_in_child(workspace: Workspace, order: PreviewOrder) -> UploadPreview:
    """A large file takes more memory than a worker should ever hold."""
    upload_path(workspace, order.upload)
    child = start_command(workspace, "jobs", "preview")
    answer, complaint = child.communicate(order.model_dump_json().encode())
    if child.returncode < 0:
        raise UnavailableError("The reading was killed, most likely for want of memory. Split the file.")
    if child.returncode:
        raise RuntimeError(complaint.decode(errors="replace"))
    return UploadPreview.model_validate_json(answer)


def preview_upload(workspace: Workspace, order: PreviewOrder) -> UploadPreview:
    path, header = upload_path(workspace, order.upload), []
    try:
        options = order.options()
        header = column_names(path, REVIEWS, options)
        inputs = read_inputs(LoadRequest(path, options=options))
    except InputError as error:
        return UploadPreview(header=header, problem=without_folders(workspace, str(error)))
    assert inputs.reviews
    first = inputs.reviews.reviews.head(ROWS_SHOWN)[["user", "item", "rating", "time", "text"]]
    rows = first.assign(text=first["text"].str[:CHARACTERS_SHOWN]).to_dict("records")
    found = UploadPreview(**dict(summary_of(inputs)), header=header, rows=rows)
    for texts in (found.notes, found.examples):
        texts[:] = [without_folders(workspace, text) for text in texts]
    return found
