"""Files that were sent to the server, kept in the workspace until a job has loaded them."""

import re
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Annotated

from pydantic import BaseModel, Field

from basics import limits
from basics.errors import LimitError, NotFoundError
from graph.user_key import STORED_ID
from workflows.workspace.workspace import Workspace

ID = "[0-9a-f]{16}"
UploadId = Annotated[str, Field(pattern=f"^{ID}$")]


class Upload(BaseModel):
    id: str
    name: str
    bytes: int


@contextmanager
def receiving(workspace: Workspace, name: str) -> Iterator[tuple[Upload, IO[bytes]]]:
    """A new upload and the file to write it to. Nothing is kept of one that fails."""
    if _sweep(workspace) >= limits.UPLOADS:
        raise LimitError(
            f"{limits.UPLOADS} uploads are waiting already. Load or delete one; each goes after a day."
        )
    # The name shows in messages, and its suffix may tell the format.
    plain = re.sub(r"[^\w. -]", "_", name, flags=re.ASCII)[-100:].strip(". ") or "upload"
    upload = Upload(id=secrets.token_hex(8), name=plain, bytes=0)
    (folder := workspace.uploads_folder / upload.id).mkdir(mode=0o700, parents=True)
    try:
        with (folder / plain).open("wb") as file:
            yield upload, file
            upload.bytes = file.tell()
    except BaseException:
        shutil.rmtree(folder)
        raise


def upload_path(workspace: Workspace, id: str) -> Path:
    for path in workspace.uploads_folder.glob(f"{id}/*") if re.fullmatch(ID, id) else []:
        return path
    raise NotFoundError(
        f"There is no upload {id!r}. One goes when it is loaded, or after a day: send it again."
    )


def delete_upload(workspace: Workspace, id: str) -> Upload:
    path = upload_path(workspace, id)
    upload = Upload(id=id, name=path.name, bytes=path.stat().st_size)
    shutil.rmtree(path.parent, ignore_errors=True)
    return upload


def delete_uploads_with(workspace: Workspace, user: str, texts: Iterable[str]) -> None:
    """Those that may hold a user's id or texts: all but plain text in which neither is found."""
    pieces = [piece[0] for text in texts if (piece := re.search("[A-Za-z0-9 ]{24}", text))]
    is_plain = user.isascii() and not STORED_ID.fullmatch(user) and not re.search(r'["/\\]', user)
    sought = re.compile("|".join([rf"(?<!\w){re.escape(user)}(?!\w)", *pieces, "\0"]).encode(), re.IGNORECASE)
    for path in workspace.uploads_folder.glob("*/*"):
        with suppress(FileNotFoundError):  # a job has just loaded it
            if not is_plain or sought.search(path.read_bytes()):
                shutil.rmtree(path.parent)


def without_folders(workspace: Workspace, text: str) -> str:
    """A message that calls each file what its sender calls it."""
    return re.sub(rf"{re.escape(str(workspace.uploads_folder))}.{ID}.", "", text)


def _sweep(workspace: Workspace) -> int:
    """Delete the uploads that were abandoned, and count the rest."""
    waiting = 0
    for folder in workspace.uploads_folder.glob("*"):
        with suppress(FileNotFoundError):  # a job has just loaded it
            if time.time() - folder.stat().st_mtime > limits.UPLOAD_SECONDS:
                shutil.rmtree(folder)
            else:
                waiting += 1
    return waiting
