"""Why an item is not on a user's list: where it stands, what held it back, and where it fails them."""

from typing import Literal, cast

import numpy as np
from pydantic import BaseModel, Field

from evidence.prose import listing
from explain.failures import failures
from explain.shapes import Explanation, Finding
from ranking.ensemble import DIVERSITY
from ranking.products.metrics import METRICS
from ranking.products.shortlist import first_pass
from ranking.shapes import MetricPart, metric_parts
from workflows.answers.explanations import ExplainOptions, explainer_of
from workflows.answers.lists.product_lists import Audience, ProductLists, ProductOptions
from workflows.workspace.workspace import Workspace

LABELS = {name: metric.label for name, metric in METRICS.items()} | {DIVERSITY: "Diversity"}

Status = Literal[
    "recommended",
    "outranked",
    "not_shortlisted",
    "reviewed",
    "bought",
    "in_cart",
    "rejected",
    "unavailable",
    "excluded",
    "not_a_candidate",
    "other_category",
]
RULED_OUT: dict[Status, str] = {
    "reviewed": "you have reviewed it",
    "bought": "you have bought it",
    "in_cart": "it is in the cart",
    "rejected": "you gave it a thumbs down",
    "unavailable": "it is unavailable",
    "excluded": "it is on the list to exclude",
    "not_a_candidate": "it is not among the candidates",
    "other_category": "it is outside the categories asked for",
}


class Handicap(BaseModel):
    metric: str
    label: str
    contribution: float
    listed: float = Field(description="The mean contribution among the recommended items")
    gap: float = Field(description="The first less the second")


class WhyNot(BaseModel):
    user: str | None
    item: str
    name: str
    status: Status
    summary: str
    personal: bool
    rank: int = Field(
        description="Its place among the eligible items; if it is ruled out, the one it would take"
    )
    eligible: int
    top: int
    score: float = Field(description="Under diversity, less what it pays for its likeness to the list")
    needed: float | None = Field(description="The lowest score on the list")
    preset: str
    metrics: dict[str, MetricPart]
    held_back_by: list[Handicap] = Field(description="Where it trails the list, the widest gap first")
    failures: list[Finding] = Field(
        description="Concepts that the user raises, on which it has no net praise"
    )
    explanation: Explanation = Field(description="What can be said for it")


def why_not(workspace: Workspace, user: str | None, item: str, options: ProductOptions) -> WhyNot:
    """`options` are those of the list that it is missing from."""
    lists = ProductLists(workspace, options.model_copy(update={"bottom": False}))
    number = int(lists.inventory.numbers([item])[0])
    audience = lists.audience([user or ""])
    (recipient,), (shortlist,) = audience.recipients, lists.shortlists(audience)
    candidates = np.union1d(shortlist, [number]).astype(shortlist.dtype)
    (measured,) = lists.measured(audience, [candidates])
    ranking = lists.with_runners_up(recipient, measured)
    place = position = candidates[ranking.chosen].tolist().index(number)
    if number in shortlist:
        listed = ranking.first(options.top)
    else:  # as a candidate it has changed the others' scores
        listed = lists.ranked(recipient, next(lists.measured(audience, [shortlist])))
    status = _ruled_out(lists, audience, item, number) or (
        "not_shortlisted"
        if number not in shortlist
        else "recommended"
        if place < options.top
        else "outranked"
    )
    if status == "not_shortlisted":
        (scores,) = first_pass(
            lists.inventory.index, lists.inventory.model.tree, [recipient.shopper], lists.allowed
        )
        position = int((scores > scores[number]).sum() + (scores[:number] == scores[number]).sum())

    asked = ExplainOptions(
        max(options.reasons, 1), options.quotes, options.interests, links=False, wishes=options.wishes
    )
    explainer = explainer_of(workspace, [(user, item)], asked)
    (explanation,) = explainer.answers()
    handicaps = [
        Handicap(metric=name, label=LABELS[name], contribution=own, listed=usual, gap=own - usual)
        for name, own, usual in (ranking.shortfalls(place, listed) if len(shortlist) else [])
    ]
    eligible = lists.eligible(recipient)
    return WhyNot(
        user=user or None,
        item=item,
        name=explanation.name,
        status=status,
        summary=_summary(explanation.name, status, position + 1, eligible, len(shortlist), handicaps),
        personal=lists.is_personal(recipient),
        rank=position + 1,
        eligible=eligible,
        top=options.top,
        score=ranking.score[place],
        needed=listed.score.min() if len(shortlist) else None,
        preset=recipient.preset,
        metrics=metric_parts(ranking.at(np.array([place])), lambda *_: [])[0],
        held_back_by=[] if status == "recommended" else handicaps,
        failures=failures(explainer),
        explanation=explanation,
    )


def _ruled_out(lists: ProductLists, audience: Audience, item: str, number: int) -> Status | None:
    own = {
        "reviewed": item in audience.users.reviewed[0],
        "bought": item in dict(audience.users.bought[0]),
        "in_cart": number in lists.cart,
        "rejected": item in audience.recipients[0].preferences.rejected,
    }
    holding = own | {status: mask[number] for status, mask in lists.barred.items()}
    return cast(Status | None, next((status for status, holds in holding.items() if holds), None))


def _summary(
    name: str, status: Status, place: int, eligible: int, ranked: int, behind: list[Handicap]
) -> str:
    if status == "recommended":
        return f"{name} is recommended, in place {place}."
    if status in RULED_OUT:
        return f"{name} is not shown because {RULED_OUT[status]}."
    outside = f", outside the {ranked:,} that the first pass keeps" if status == "not_shortlisted" else ""
    gaps = (
        f" It trails the list most on {listing([each.label.lower() for each in behind[:3]])}."
        if behind
        else ""
    )
    return f"{name} is in place {place:,} of {eligible:,}{outside}.{gaps}"
