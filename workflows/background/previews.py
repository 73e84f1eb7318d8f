"""How an uploaded file would be read. It mines nothing, so it is quick enough to repeat for each option."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from basics.errors import InputError, UnavailableError
from graph.loading.inputs import Inputs, LoadRequest, read_inputs
from graph.loading.reports import Preview, summary_of
from loaders.shops.items import ITEMS
from loaders.shops.review_columns import REVIEWS
from loaders.tables.columns import Layout
from loaders.tables.reader import column_names, found_columns
from workflows.background.child import start_command
from workflows.background.orders import PreviewOrder
from workflows.background.uploads import upload_path, without_folders
from workflows.workspace.workspace import Workspace

ROWS_SHOWN = 5
CHARACTERS_SHOWN = 300


class FileColumns(BaseModel):
    header: list[str] = []
    fields: list[str]
    found: dict[str, str] = Field({}, description="From field to the column that it would be read from.")


class UploadPreview(Preview):
    header: list[str] = Field([], description="The file's columns.")
    fields: list[str] = Field(list(REVIEWS.names), description="What `columns` can give a column to.")
    problem: str | None = Field(None, description="Why it cannot be loaded with these options.")
    rows: list[dict[str, Any]] = Field([], description="The first reviews, as they would be stored.")
    item_file: FileColumns | None = Field(
        None, description="Its fields take the prefix `items.` in `columns`."
    )


def preview_in_child(workspace: Workspace, order: PreviewOrder) -> UploadPreview:
    """A large file takes more memory than a worker should ever hold."""
    for id in filter(None, [order.upload, order.items]):
        upload_path(workspace, id)
    child = start_command(workspace, "jobs", "preview")
    answer, complaint = child.communicate(order.model_dump_json().encode())
    if child.returncode < 0:
        raise UnavailableError("The reading was killed, most likely for want of memory. Split the file.")
    if child.returncode:
        raise RuntimeError(complaint.decode(errors="replace"))
    return UploadPreview.model_validate_json(answer)


def preview_upload(workspace: Workspace, order: PreviewOrder) -> UploadPreview:
    """A file that would be refused still gives all that can be read of it."""
    path, items = upload_path(workspace, order.upload), order.items and upload_path(workspace, order.items)
    found, problem = UploadPreview(), None
    for lenient in sorted({order.skip_bad_rows, True}):
        try:
            options = replace(order.options(), skip_bad_rows=lenient)
            found = _summary(read_inputs(LoadRequest(path, items=items or None, options=options)))
            break
        except InputError as error:
            problem = problem or without_folders(workspace, str(error))
    seen = _columns(path, REVIEWS, order)
    found.header, found.columns, found.problem = seen.header, found.columns or seen.found, problem
    found.item_file = _columns(items, ITEMS, order) if items else None
    for texts in (found.notes, found.examples):
        texts[:] = [without_folders(workspace, text) for text in texts]
    return found


def _summary(inputs: Inputs) -> UploadPreview:
    assert inputs.reviews
    first = inputs.reviews.reviews.head(ROWS_SHOWN)[["user", "item", "rating", "time", "text"]]
    first = first.assign(text=inputs.shelf.restored(first["text"]))
    rows = first.assign(text=first["text"].str[:CHARACTERS_SHOWN]).to_dict("records")
    return UploadPreview(**dict(summary_of(inputs)), rows=rows)


def _columns(path: Path, layout: Layout, order: PreviewOrder) -> FileColumns:
    seen = FileColumns(fields=list(layout.names))
    with suppress(InputError):  # the preview's `problem` has it
        seen.header = column_names(path, layout, order.options())
        seen.found = found_columns(path, layout, order.options())
    return seen
