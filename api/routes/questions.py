"""A shop's questions: the reviews behind a count, trends, alerts, what to fix, rivals, and finding items."""

from typing import Annotated

from fastapi import APIRouter, Query

from api.dependencies import CurrentWorkspace
from evidence.questions import requests, shapes
from workflows.answers.questions import alerts, find, fixes, rivals, trend
from workflows.answers.reviews import list_reviews

router = APIRouter()


@router.get("/v1/reviews")
def reviews_behind(
    workspace: CurrentWorkspace, request: Annotated[requests.ReviewRequest, Query()]
) -> shapes.ReviewList:
    """The reviews behind a count, with the places of their mentions."""
    return list_reviews(workspace, request)


@router.get("/v1/trends")
def trends(workspace: CurrentWorkspace, request: Annotated[requests.TrendRequest, Query()]) -> shapes.Trend:
    """Praise and criticism of a concept by month or quarter, for an item, a category or the shop."""
    return trend(workspace, request)


@router.get("/v1/alerts")
def rising_complaints(
    workspace: CurrentWorkspace, request: Annotated[requests.AlertRequest, Query()]
) -> shapes.Alerts:
    """Complaints that have risen by more than chance allows, as of the newest review."""
    return alerts(workspace, request)


@router.get("/v1/fixes")
def what_to_fix(
    workspace: CurrentWorkspace, request: Annotated[requests.FixRequest, Query()]
) -> shapes.Fixes:
    """An item's complaints, by the stars that each costs it."""
    return fixes(workspace, request)


@router.get("/v1/rivals")
def beside_rivals(
    workspace: CurrentWorkspace, request: Annotated[requests.RivalRequest, Query()]
) -> shapes.Rivals:
    """An item beside its closest competitors, or those that are named, concept by concept."""
    return rivals(workspace, request)


@router.get("/v1/find")
def find_items(
    workspace: CurrentWorkspace, request: Annotated[requests.FindRequest, Query()]
) -> shapes.Found:
    """Items that are praised for what a text asks, with their proof."""
    return find(workspace, request)
