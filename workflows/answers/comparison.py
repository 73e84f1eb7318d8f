"""Two items for one user, concept by concept."""

from collections.abc import Mapping

from pydantic import BaseModel, Field

from basics.errors import InputError
from explain.thresholds import DOUBT
from explain.verdicts import net_sentiment
from explain.wording import listing
from workflows.answers.evidence import Claim, Evidence
from workflows.answers.explanations import Explainer, ExplainOptions
from workflows.answers.shapes import Explanation, Quote
from workflows.workspace.workspace import Workspace

CLEAR_LEAD = 0.15  # in `net_sentiment`, which runs from -1 to 1
NAMED_IN_SUMMARY = 3


class Said(BaseModel):
    """What one item's reviews say of a concept and all beneath it."""

    praised: int = Field(description="A number of reviews, as in an explanation.")
    criticised: int
    praise: list[Quote]
    criticism: list[Quote]


class ComparedConcept(BaseModel):
    id: str
    name: str
    path: list[str]
    raised: int = Field(description="The number of the user's own reviews that mention it.")
    sides: list[Said] = Field(description="In the order of the items.")
    better: str | None = Field(description="The item that is clearly ahead, if both have been judged on it.")


class Comparison(BaseModel):
    user: str | None
    personal: bool
    summary: str
    items: list[Explanation]
    concepts: list[ComparedConcept] = Field(description="What the user raises most comes first.")


def compare(
    workspace: Workspace,
    user: str | None,
    items: list[str],
    top: int = 10,
    quotes: int = 1,
    interests: Mapping[str, float] | None = None,
    wishes: str = "",
) -> Comparison:
    if len(set(items)) != 2 or len(items) != 2:
        raise InputError("Name two different items to compare.")
    options = ExplainOptions(quotes=quotes, interests=interests or {}, wishes=wishes)
    explainer = Explainer(workspace, [(user, item) for item in items], options)
    answers, tree = list(explainer.answers()), explainer.model.tree
    chosen = _worth_comparing(explainer, answers)[:top]
    explainer.evidence.fetch_quotes(
        Claim(item, concept, polarity) for item in (0, 1) for concept in chosen for polarity in (1, -1)
    )
    concepts = []
    for concept in chosen:
        said = [said_of(explainer.evidence, item, concept) for item in (0, 1)]
        first, second = (net_sentiment(each.praised, each.criticised) for each in said)
        is_clear = abs(first - second) >= CLEAR_LEAD and _shares_differ(
            *(said if first > second else said[::-1])
        )
        concepts.append(
            ComparedConcept(
                id=tree.ids[concept],
                name=tree.names[concept],
                path=explainer.path(concept),
                raised=explainer.raised[0][concept],
                sides=said,
                better=items[first < second] if is_clear else None,
            )
        )
    return Comparison(
        user=user or None,
        personal=any(answer.personal for answer in answers),
        summary=_summary(answers, concepts),
        items=answers,
        concepts=concepts,
    )


def said_of(evidence: Evidence, item: int, concept: int) -> Said:
    """With the quotes that have been fetched."""
    praised, criticised = evidence.balances[item].of(concept)
    praise, criticism = (evidence.quotes(Claim(item, concept, polarity)) for polarity in (1, -1))
    return Said(praised=praised, criticised=criticised, praise=praise, criticism=criticism)


def _shares_differ(ahead: Said, behind: Said) -> bool:
    """Whether the first's share of praise is higher by more than a few reviews could make it."""
    own, other = (each.praised + each.criticised for each in (ahead, behind))
    if not own or not other:
        return False
    pooled = (ahead.praised + behind.praised) / (own + other)
    error = (pooled * (1 - pooled) * (1 / own + 1 / other)) ** 0.5
    return ahead.praised / own - behind.praised / other > DOUBT * error


def _worth_comparing(explainer: Explainer, answers: list[Explanation]) -> list[int]:
    """Both items' reasons and caveats, then the rest by the user's interest. None holds another."""
    paths, raised, emphasis = explainer.model.paths, explainer.raised[0], explainer.users.emphasis
    number = explainer.model.tree.number
    reasons = {number[each.id] for answer in answers for each in answer.features}
    caveats = {number[each.id] for answer in answers for each in answer.caveats}
    judged = {concept for each in explainer.balances for concept in each.judged if not each.is_empty(concept)}

    def priority(concept: int) -> tuple[float, ...]:
        said = sum(sum(each.of(concept)) for each in explainer.balances)
        return -raised[concept] * (1 if emphasis is None else emphasis[0, concept]), -said, concept

    chosen: list[int] = []
    for group in (reasons & judged, caveats, judged):
        for concept in sorted(group, key=priority):
            is_off = emphasis is not None and emphasis[0, concept] == 0
            if not is_off and not any(other in paths[concept] or concept in paths[other] for other in chosen):
                chosen.append(concept)
    return sorted(chosen, key=priority)


def _summary(answers: list[Explanation], concepts: list[ComparedConcept]) -> str:
    leads = [
        f"{answer.name} is ahead on {listing(names[:NAMED_IN_SUMMARY])}."
        for answer in answers
        if (names := [each.name for each in concepts if each.better == answer.item])
    ]
    return " ".join(leads) or "The reviews put neither clearly ahead on anything."
