"""`/v1/explanations` and `/v1/wording`."""

import json
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from api.dependencies import READS, CurrentWorkspace, OptionalQueryId, QueryId, StatedInterests, StatedWishes
from api.headers import WARNINGS_HEADER
from basics import limits
from evidence.thresholds import CAVEATS, SPECIFICITY
from explain.interests import parse_interests
from explain.shapes import Explanation
from explain.wording import Wording
from workflows.answers.explanations import ExplainOptions, explain_pairs
from workflows.answers.records import without_unknown_items
from workflows.answers.shop_wording import read_wording, store_wording

router = APIRouter()
HOW_SPECIFIC = "0 favours what is most often praised; more favours rarer concepts, which say more."
IN_LANGUAGE = "A BCP 47 tag: sentences and names in that language, and quotes in it first."


class Pair(BaseModel):
    model_config = ConfigDict(extra="forbid")

    user: str | None = Field(None, max_length=limits.ID_LENGTH)
    item: str = Field(min_length=1, max_length=limits.ID_LENGTH)


class Batch(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    pairs: list[Pair] = Field(max_length=limits.BATCH_SIZE)
    top: int = Field(3, ge=1, le=limits.REASONS)
    quotes: int = Field(2, ge=0, le=limits.QUOTES)
    caveats: int = Field(CAVEATS, ge=0, le=limits.CAVEATS)
    specificity: float = Field(SPECIFICITY, ge=0, le=limits.SPECIFICITY, description=HOW_SPECIFIC)
    interests: dict[str, float] = Field(
        {},
        max_length=limits.STATED_INTERESTS,
        description="By concept, for this request: 0 is off, 1 is as learned.",
    )
    skip_unknown: bool = Field(
        False, description="Leave out pairs whose item is unknown, and answer the rest."
    )
    wishes: str = Field("", max_length=limits.ID_LENGTH, description="Free text that stands for interests.")
    language: str = Field("", max_length=100, description=IN_LANGUAGE)


@router.get("/v1/explanations", response_model=Explanation)
def explanation(
    workspace: CurrentWorkspace,
    item: QueryId,
    user: OptionalQueryId = None,
    top: Annotated[int, Query(ge=1, le=limits.REASONS)] = 3,
    quotes: Annotated[int, Query(ge=0, le=limits.QUOTES, description="The most quotes for each reason.")] = 2,
    caveats: Annotated[int, Query(ge=0, le=limits.CAVEATS, description="The most to give.")] = CAVEATS,
    interest: StatedInterests = None,
    detail: Annotated[bool, Query(description="Add the attention weights and the scores.")] = False,
    wishes: StatedWishes = "",
    specificity: Annotated[float, Query(ge=0, le=limits.SPECIFICITY, description=HOW_SPECIFIC)] = SPECIFICITY,
    language: Annotated[str, Query(max_length=100, description=IN_LANGUAGE)] = "",
) -> Response:
    """Why an item suits a user. Without a user, what it is praised for."""
    options = ExplainOptions(
        top,
        quotes,
        parse_interests(interest or []),
        detail,
        wishes=wishes,
        specificity=specificity,
        caveats=caveats,
        language=language,
    )
    (answer,) = explain_pairs(workspace, [(user, item)], options)
    # Returned as it is, the answer would be validated again on another thread.
    return Response(answer.model_dump_json(), media_type="application/json")


@router.post("/v1/explanations", tags=[READS], response_model=list[Explanation])
def explanations(workspace: CurrentWorkspace, batch: Batch) -> list[Explanation] | Response:
    """An answer for each pair, in order: a page of products in one request."""
    pairs = [(pair.user, pair.item) for pair in batch.pairs]
    pairs, warnings = without_unknown_items(workspace, pairs) if batch.skip_unknown else (pairs, [])
    options = ExplainOptions(
        batch.top,
        batch.quotes,
        batch.interests,
        wishes=batch.wishes,
        specificity=batch.specificity,
        caveats=batch.caveats,
        language=batch.language,
    )
    answers = list(explain_pairs(workspace, pairs, options))
    if not warnings:
        return answers
    warned = [answer.model_dump(mode="json") | {"warnings": warnings} for answer in answers]
    return JSONResponse(warned, headers={WARNINGS_HEADER: json.dumps(warnings)})


@router.get("/v1/wording")
def wording(workspace: CurrentWorkspace) -> Wording:
    """How explanations are worded."""
    return read_wording(workspace)


@router.put("/v1/wording")
def set_wording(workspace: CurrentWorkspace, wording: Wording) -> Wording:
    """Replace the wording. A field that is left out goes back to whytree's own."""
    return store_wording(workspace, wording)
