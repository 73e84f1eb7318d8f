"""Two items for one user, concept by concept."""

from pydantic import BaseModel, Field

from evidence.prose import listing
from evidence.shapes import Said
from evidence.verdicts import gap
from explain.explainer import Explainer
from explain.shapes import Explanation

NAMED_IN_SUMMARY = 3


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


def comparison_of(explainer: Explainer, top: int, quotes: int) -> Comparison:
    """Of an explainer with one user and two items."""
    answers, tree, concepts = list(explainer.answers()), explainer.tree, []
    for concept in _worth_comparing(explainer, answers)[:top]:
        clear_by = gap(*explainer.balances[0].of(concept), *explainer.balances[1].of(concept)).clear_by
        concepts.append(
            ComparedConcept(
                id=tree.ids[concept],
                name=tree.names[concept],
                path=tree.id_paths[concept],
                raised=explainer.raised[0][concept],
                sides=[each.said(concept, quotes) for each in explainer.evidence],
                better=answers[int(clear_by < 0)].item if clear_by else None,
            )
        )
    return Comparison(
        user=answers[0].user,
        personal=any(answer.personal for answer in answers),
        summary=_summary(answers, concepts),
        items=answers,
        concepts=concepts,
    )


def _worth_comparing(explainer: Explainer, answers: list[Explanation]) -> list[int]:
    """Both items' reasons and caveats, then the rest by the user's interest. None holds another."""
    raised, emphasis = explainer.raised[0], explainer.users.emphasis
    number = explainer.tree.number
    reasons = {number[each.id] for answer in answers for each in answer.features}
    caveats = {number[each.id] for answer in answers for each in answer.caveats}
    judged = {concept for each in explainer.balances for concept in each.judged if not each.is_empty(concept)}

    def priority(concept: int) -> tuple[float, ...]:
        said = sum(sum(each.of(concept)) for each in explainer.balances)
        return -raised[concept] * (1 if emphasis is None else emphasis[0, concept]), -said, concept

    ordered = (each for group in (reasons & judged, caveats, judged) for each in sorted(group, key=priority))
    return sorted(
        explainer.tree.apart(each for each in ordered if emphasis is None or emphasis[0, each]), key=priority
    )


def _summary(answers: list[Explanation], concepts: list[ComparedConcept]) -> str:
    leads = [
        f"{answer.name} is ahead on {listing(names[:NAMED_IN_SUMMARY])}."
        for answer in answers
        if (names := [each.name for each in concepts if each.better == answer.item])
    ]
    return " ".join(leads) or "The reviews put neither clearly ahead on anything."
