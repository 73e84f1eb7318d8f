"""Lists of products: for a user, like some items, and why an item is not on one."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query
from pydantic import Field

from api.dependencies import READS, CurrentWorkspace, OptionalQueryId, QueryId, StatedWishes
from basics import limits
from evidence.thresholds import CAVEATS
from explain.interests import parse_interests
from ranking.ensemble import Normalisation
from ranking.shapes import RankingChoices, parse_weights
from workflows.answers.lists.product_lists import Id, ProductOptions
from workflows.answers.lists.recommendations import Recommendations, product_choices, recommend, similar_items
from workflows.answers.lists.why_not import WhyNot, why_not

router = APIRouter()


def _ids(most: int, description: str) -> object:
    return Query(max_length=most, description=description)


async def _options(
    top: Annotated[int, Query(ge=1, le=limits.LIST_LENGTH)] = 10,
    bottom: Annotated[bool, Query(description="List the lowest ranked, the very lowest first")] = False,
    preset: Annotated[str | None, Query(description="/v1/recommendations/choices lists them")] = None,
    weight: Annotated[list[str] | None, Query(description="Changes to the weights, as name=value")] = None,
    normalisation: Annotated[Normalisation | None, Query(description="In place of the preset's")] = None,
    diversity: Annotated[
        float | None, Query(ge=0, le=1, description="How much to avoid alike entries")
    ] = None,
    category: Annotated[list[Id] | None, _ids(limits.CATEGORIES, "Only in or beneath these")] = None,
    candidate: Annotated[list[Id] | None, _ids(limits.LIST_LENGTH, "Only these items")] = None,
    exclude: Annotated[list[Id] | None, _ids(limits.LIST_LENGTH, "Never these items")] = None,
    interest: Annotated[
        list[str] | None, _ids(limits.STATED_INTERESTS, "What if: concept=up, down, off or a number")
    ] = None,
    sample: Annotated[int, Query(ge=0, le=limits.LIST_LENGTH, description="Entries for plots")] = 0,
    reasons: Annotated[int, Query(ge=0, le=limits.REASONS, description="For each item")] = 3,
    quotes: Annotated[int, Query(ge=0, le=limits.QUOTES, description="For each reason")] = 1,
    caveats: Annotated[int, Query(ge=0, le=limits.CAVEATS, description="For each item")] = CAVEATS,
    wishes: StatedWishes = "",
) -> ProductOptions:
    options = ProductOptions(
        top=top,
        bottom=bottom,
        preset=preset,
        weights=parse_weights(weight or []),
        normalisation=normalisation,
        categories=category or [],
        candidates=candidate,
        exclude=exclude or [],
        interests=parse_interests(interest or []),
        wishes=wishes,
        sample=sample,
        reasons=reasons,
        quotes=quotes,
        caveats=caveats,
    )
    return options if diversity is None else options.model_copy(update={"diversity": diversity})


Options = Annotated[ProductOptions, Depends(_options)]


async def _options_with_cart(
    options: Options,
    cart: Annotated[list[Id] | None, _ids(limits.CART_ITEMS, "Items that count as history")] = None,
) -> ProductOptions:
    return options.model_copy(update={"cart": cart or []})


OptionsWithCart = Annotated[ProductOptions, Depends(_options_with_cart)]


class ListRequest(ProductOptions):
    user: Id | None = Field(None, description="None for a visitor")


@router.get("/v1/recommendations")
def recommendations(
    workspace: CurrentWorkspace, options: OptionsWithCart, user: OptionalQueryId = None
) -> Recommendations:
    """Items for a user or a visitor, each with the parts of its score and its reasons."""
    return next(recommend(workspace, [user], options))


@router.post("/v1/recommendations", tags=[READS])
def recommendations_by_post(workspace: CurrentWorkspace, request: ListRequest) -> Recommendations:
    """The same, for candidates or exclusions that are too many for an address."""
    return next(recommend(workspace, [request.user], request))


@router.get("/v1/recommendations/choices")
def recommendation_choices(workspace: CurrentWorkspace) -> RankingChoices:
    """The metrics, presets and normalisations for ranking products with the active model."""
    return product_choices(workspace)


@router.get("/v1/similar-items")
def more_like_these(
    workspace: CurrentWorkspace,
    item: Annotated[list[Id], _ids(limits.CART_ITEMS, "The items to find more like")],
    options: Options,
    user: OptionalQueryId = None,
) -> Recommendations:
    """Items like the given ones. A user brings their weights and rejections, but not their history."""
    return similar_items(workspace, item, options, user)


@router.get("/v1/why-not")
def why_not_this(
    workspace: CurrentWorkspace, item: QueryId, options: OptionsWithCart, user: OptionalQueryId = None
) -> WhyNot:
    """Why an item is missing from the list that the same options give."""
    return why_not(workspace, user, item, options)
