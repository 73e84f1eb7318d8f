"""The analysts' questions: overview, search, comparisons and questions."""

from typing import Annotated

from fastapi import APIRouter, Query

from api.dependencies import CurrentWorkspace, OptionalQueryId, QueryId, StatedInterests, StatedWishes
from basics import limits
from evidence.questions import shapes
from evidence.shapes import Counted
from explain.comparison import Comparison
from explain.interests import parse_interests
from graph.queries.answers.lookup import Kind
from workflows.answers import explanations, lookup, questions
from workflows.answers.lists.product_lists import Id

router = APIRouter()

Top = Annotated[int, Query(ge=1, le=limits.REPORT_ROWS)]
Quotes = Annotated[int, Query(ge=0, le=limits.QUOTES)]


@router.get("/v1/overview")
def overview(workspace: CurrentWorkspace) -> lookup.Overview:
    """What the workspace holds, with examples to start from."""
    return lookup.overview(workspace)


@router.get("/v1/search")
def search(
    workspace: CurrentWorkspace, q: QueryId, kind: Annotated[list[Kind] | None, Query()] = None, top: Top = 10
) -> list[lookup.Named]:
    """Users, items, concepts and pages, by part of a name. Up to `top` of each kind."""
    return lookup.search(workspace, q, kind or (), top)


@router.get("/v1/comparisons")
def compare(
    workspace: CurrentWorkspace,
    item: Annotated[list[Id], Query(min_length=2, max_length=2)],
    user: OptionalQueryId = None,
    top: Top = 10,
    quotes: Quotes = 1,
    interest: StatedInterests = None,
    wishes: StatedWishes = "",
) -> Comparison:
    """Two items for one user, concept by concept, with quotes."""
    return explanations.compare(workspace, user, item, top, quotes, parse_interests(interest or []), wishes)


@router.get("/v1/reports/item")
def item_report(workspace: CurrentWorkspace, item: QueryId, quotes: Quotes = 1) -> shapes.ItemReport:
    """What an item is praised and criticised for, rolled up the tree, against its category."""
    return questions.item_report(workspace, item, quotes)


@router.get("/v1/reports/concept")
def concept_report(
    workspace: CurrentWorkspace, concept: QueryId, top: Top = 10, quotes: Quotes = 1
) -> shapes.ConceptReport:
    """The best and worst items on a concept and all beneath it, and who cares about it."""
    return questions.concept_report(workspace, concept, top, quotes)


@router.get("/v1/reports/tree")
def tree_report(workspace: CurrentWorkspace) -> list[Counted]:
    """How many of the shop's reviews praise and criticise each concept, the most judged first."""
    return questions.tree_report(workspace)
