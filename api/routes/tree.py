"""`/v1/tree`."""

from typing import Annotated

from fastapi import APIRouter, Query

from api.dependencies import CurrentWorkspace
from basics import limits
from workflows.jobs.tree import TreeConcept, describe_tree
from workflows.jobs.tree_doubts import DoubtfulPlacement, doubtful_placements

router = APIRouter()


@router.get("/v1/tree")
def tree(workspace: CurrentWorkspace) -> list[TreeConcept]:
    """The concept tree, root first, as the next training will use it."""
    return describe_tree(workspace)


@router.get("/v1/tree/doubts")
def doubts(
    workspace: CurrentWorkspace, top: Annotated[int, Query(ge=1, le=limits.LIST_LENGTH)] = 20
) -> list[DoubtfulPlacement]:
    """The placements that are most doubtful and most used. The corrections `accept` and `move` settle one."""
    return doubtful_placements(workspace, top)
