"""`/v1/reviews`, `/v1/items` and `/v1/purchases`. An answer is sent only after the commit."""

from typing import Annotated

from fastapi import APIRouter, Body, Query

from api.dependencies import CurrentWorkspace, OptionalQueryId, QueryId
from basics import limits
from loaders.shops.posted import PostedItem, PostedPurchase, PostedReview
from loaders.shops.review_names import ReviewName
from workflows.jobs import deletion, live
from workflows.jobs.deletion import Deleted, DeletedMany, FetchedReview
from workflows.jobs.live import Receipt, ReviewReceipt

router = APIRouter()


@router.post("/v1/reviews")
def post_reviews(
    workspace: CurrentWorkspace, reviews: Annotated[list[PostedReview], Body(max_length=limits.BATCH_SIZE)]
) -> ReviewReceipt:
    """Mine and store reviews. Sending them again changes nothing."""
    return live.post_reviews(workspace, reviews)


@router.get("/v1/review")
def get_review(
    workspace: CurrentWorkspace, id: QueryId, item: OptionalQueryId = None, user: OptionalQueryId = None
) -> FetchedReview:
    """One review by its id. If several have that, name its item too, or its user."""
    return deletion.fetch_review(workspace, ReviewName(id=id, user=user, item=item))


@router.delete("/v1/reviews")
def delete_review(
    workspace: CurrentWorkspace,
    user: OptionalQueryId = None,
    item: OptionalQueryId = None,
    id: Annotated[list[str] | None, Query(max_length=limits.BATCH_SIZE)] = None,
) -> Deleted:
    """Delete reviews by their ids, or all of a user's of an item."""
    return deletion.delete_review(workspace, user, item, *id or ())


@router.post("/v1/reviews/deletions")
def delete_reviews(
    workspace: CurrentWorkspace, reviews: Annotated[list[ReviewName], Body(max_length=limits.BATCH_SIZE)]
) -> DeletedMany:
    """Delete a list of reviews. Sending it again changes nothing."""
    return deletion.delete_reviews(workspace, reviews)


@router.delete("/v1/items")
def delete_item(workspace: CurrentWorkspace, item: QueryId) -> Deleted:
    """Delete an item, with its reviews, purchases, aliases and feedback."""
    return deletion.delete_item(workspace, item)


@router.post("/v1/items")
def post_items(
    workspace: CurrentWorkspace, items: Annotated[list[PostedItem], Body(max_length=limits.BATCH_SIZE)]
) -> Receipt:
    """Add items, or change their names, categories and availability."""
    return live.post_items(workspace, items)


@router.post("/v1/purchases")
def post_purchases(
    workspace: CurrentWorkspace,
    purchases: Annotated[list[PostedPurchase], Body(max_length=limits.BATCH_SIZE)],
) -> Receipt:
    """Store purchases, which count as history in recommendations."""
    return live.post_purchases(workspace, purchases)
