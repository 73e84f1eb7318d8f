"""Why an item is not on a user's list: where it stands, what held it back, and where it fails them."""

from typing import Literal, cast

import numpy as np
from pydantic import BaseModel, Field

from explain.balance import reviews_raising
from explain.empty_terms import is_empty_word
from explain.utility import NARROW
from explain.wording import listing
from ranking.ensemble import DIVERSITY
from ranking.products.metrics import METRICS
from ranking.products.shortlist import first_pass
from workflows.answers.evidence import Claim
from workflows.answers.explanations import Explainer, ExplainOptions
from workflows.answers.lists.product_lists import Audience, ProductLists, ProductOptions
from workflows.answers.lists.rankings import MetricPart, metric_parts
from workflows.answers.shapes import Explanation, Finding
from workflows.workspace.workspace import Workspace

MOST_FAILURES = 5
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
    explainer = Explainer(workspace, [(user, item)], asked)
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
        failures=_failures(explainer),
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


def _failures(explainer: Explainer) -> list[Finding]:
    """What the user raises and the item lacks. Criticism comes before silence; none holds another."""
    balance, paths, emphasis = explainer.balances[0], explainer.model.paths, explainer.users.emphasis
    telling = (
        [term for term, _ in review[3] if term not in balance.empty_terms and not is_empty_word(term)]
        for review in explainer.users.stored[0].reviews
    )
    raised = reviews_raising(telling, explainer.model.tree.concept_of_term, paths)
    care = {concept: float(count) for concept, count in raised.items() if not balance.is_empty(concept)}
    if emphasis is not None:
        stated = (explainer.model.tree.number.get(id) for id in explainer.users.interests[0])
        care = {concept: 1.0 for concept in stated if concept is not None and paths[concept]} | care
        care = {concept: weight * float(emphasis[0, concept]) for concept, weight in care.items()}
    lacking = [each for each, weight in care.items() if weight and balance.of(each)[0] <= balance.of(each)[1]]
    # A complaint that was read too doubtfully to be quoted is no failure.
    lacking = [each for each in lacking if not balance.of(each)[1] or balance.can_show(each, -1)]
    # "Patio" says more than "ambience" to someone who raises little else of it.
    vague = {
        above
        for each in lacking
        for above in paths[each][:-1]
        if balance.of(each)[1] and care[each] >= NARROW * care.get(above, 0)
    }
    lacking = [each for each in lacking if each not in vague]
    chosen: list[int] = []
    for concept in sorted(lacking, key=lambda each: (not balance.of(each)[1], -care[each], each)):
        if not any(other in paths[concept] or concept in paths[other] for other in chosen):
            chosen.append(concept)
    claims = [Claim(0, concept, -1) for concept in chosen[:MOST_FAILURES]]
    explainer.evidence.fetch_quotes(claims)
    taken: set[str] = set()
    return [Finding(**explainer.finding(0, claim, taken)) for claim in claims]
