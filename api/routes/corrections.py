"""`/v1/corrections`. The next answer from any worker agrees with each."""

from typing import Annotated

from fastapi import APIRouter, Query

from api.dependencies import CurrentWorkspace, OptionalQueryId
from basics import limits
from workflows.corrections import concepts, history, mentions
from workflows.corrections.shapes import ConceptChange, Correction, Corrections, Misreading

router = APIRouter()


@router.post("/v1/corrections/mentions")
def mark_misread(workspace: CurrentWorkspace, misreading: Misreading) -> Correction:
    """Take a misread mention out of every count and quote."""
    return mentions.mark_misread(workspace, misreading)


@router.post("/v1/corrections/concepts")
def change_concept(workspace: CurrentWorkspace, change: ConceptChange) -> Correction:
    """Move, merge, rename or hide a concept."""
    return concepts.change_concept(workspace, change)


@router.get("/v1/corrections")
def list_corrections(
    workspace: CurrentWorkspace, item: OptionalQueryId = None, offset: Annotated[int, Query(ge=0)] = 0
) -> Corrections:
    """The corrections that hold, a thousand at a time. With an item, only the marks on its reviews."""
    return history.list_corrections(workspace, item, offset)


@router.delete("/v1/corrections")
def undo(
    workspace: CurrentWorkspace,
    id: Annotated[str, Query(min_length=1, max_length=2 * limits.ID_LENGTH)],
) -> Correction:
    """Undo one correction."""
    return history.undo(workspace, id)
