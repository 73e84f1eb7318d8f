"""What a caller can ask for: the options of `load` and `train`, with uploads in place of paths."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from basics import limits
from concepts.reading.reader import ReaderName
from graph.loading.inputs import LoadRequest
from loaders.tables.options import ReviewOptions
from model.config import Variant
from workflows.background.uploads import UploadId, upload_path
from workflows.workspace.workspace import Workspace

Word = Annotated[str, Field(max_length=limits.ID_LENGTH)]
FILES = ("reviews", "items", "events", "aspects", "taxonomy")


class Reading(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    columns: dict[Word, Word] = Field({}, max_length=limits.COLUMNS, description="From field to column.")
    scale: tuple[float, float] | None = None
    where: dict[Word, Word] = Field({}, max_length=limits.COLUMNS, description="From column to value.")
    encoding: Word = "utf-8"
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    sheet: Word | None = None
    item: Word | None = Field(None, description="The item of every review, for a file that names none.")
    skip_bad_rows: bool = False

    def options(self) -> ReviewOptions:
        return ReviewOptions(**{name: getattr(self, name) for name in Reading.model_fields})


class PreviewOrder(Reading):
    upload: UploadId
    items: UploadId | None = None


class LoadOrder(Reading):
    reviews: UploadId | None = None
    items: UploadId | None = None
    events: UploadId | None = None
    aspects: UploadId | None = None
    taxonomy: UploadId | None = None
    hash_users: bool = False
    prune: bool = False
    remine: bool = False
    reader: ReaderName | None = None
    train: bool = Field(False, description="Train afterwards, in the same job.")

    def uploads(self) -> dict[str, str]:
        return {role: id for role in FILES if (id := getattr(self, role))}

    def request(self, workspace: Workspace) -> LoadRequest:
        paths = {role: upload_path(workspace, id) for role, id in self.uploads().items()}
        return LoadRequest(
            **paths,  # type: ignore[arg-type]
            options=self.options(),
            hash_users=self.hash_users,
            prune=self.prune,
            remine=self.remine,
            reader=self.reader,
        )


class TrainOrder(BaseModel):
    model_config = ConfigDict(extra="forbid")

    variant: Variant | None = None
    seed: int = Field(0, ge=0, le=2**63 - 1)
