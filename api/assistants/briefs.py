"""Answers cut down to what a language model needs. Every quote keeps its review's id."""

from typing import Any

from evidence.questions.shapes import Found, ItemReport, ReviewList
from evidence.shapes import Phrase, Quote, Said
from explain.comparison import Comparison
from explain.shapes import Explanation, Feature, Finding
from workflows.answers.lists.recommendations import Recommendations

Brief = dict[str, Any]
REPORTED_CONCEPTS, REVIEW_CHARACTERS = 8, 400


def explanation(answer: Explanation) -> Brief:
    return _filled(
        item=answer.item,
        name=answer.name,
        sentence=answer.sentence,
        personal=answer.personal,
        predicted_rating=answer.rating,
        reasons=list(map(_finding, answer.features)),
        caveats=list(map(_finding, answer.caveats)),
        notes=answer.notes,
    )


def recommendations(answer: Recommendations) -> Brief:
    items = [
        _filled(
            item=each.id,
            name=each.name,
            reasons=list(map(_finding, each.reasons)),
            caveats=list(map(_finding, each.caveats)),
        )
        for each in answer.items
    ]
    return _filled(personal=answer.personal, notes=answer.notes) | {"items": items}


def found(answer: Found) -> Brief:
    items = [
        _filled(
            item=item.id,
            name=item.name,
            mean_rating=item.mean_rating,
            price=item.price,
            wishes=[
                _filled(
                    concept=each.name,
                    met=each.met,
                    praised=each.praised,
                    criticised=each.criticised,
                    quotes=_quotes(each.quotes),
                )
                for each in item.concepts
            ],
        )
        for item in answer.items
    ]
    return _filled(total=answer.total, notes=answer.notes) | {"items": items}


def comparison(answer: Comparison) -> Brief:
    ids = [each.item for each in answer.items]
    concepts = [
        _filled(
            concept=each.name, better=each.better, items=dict(zip(ids, map(_said, each.sides), strict=True))
        )
        for each in answer.concepts
    ]
    return _filled(summary=answer.summary, personal=answer.personal, concepts=concepts)


def report(answer: ItemReport) -> Brief:
    parents = {each.parent for each in answer.concepts}
    leaves = sorted(
        (each for each in answer.concepts if each.id not in parents), key=lambda x: -x.praised - x.criticised
    )
    return _filled(
        item=answer.item,
        name=answer.name,
        reviews=answer.reviews,
        mean_rating=answer.mean_rating,
        praise=_points(answer.praise_points),
        criticism=_points(answer.criticism_points),
        concepts=[{"concept": each.name, **_said(each)} for each in leaves[:REPORTED_CONCEPTS]],
    )


def reviews(answer: ReviewList) -> Brief:
    """A long one is cut around what it says of the concept."""
    listed = []
    for each in answer.reviews:
        places = [mark.quote_start or 0 for mark in each.mentions if answer.concept] + [
            x for x, _ in each.matches
        ]
        start = max(min(min(places, default=0), len(each.text) - REVIEW_CHARACTERS), 0)
        end = start + REVIEW_CHARACTERS
        text = "…" * (start > 0) + each.text[start:end] + "…" * (end < len(each.text))
        listed.append(_filled(review=each.id, item=each.item, rating=each.rating, text=text))
    return {"total": answer.total, "reviews": listed}


def _finding(finding: Finding) -> Brief:
    return _filled(
        concept=finding.name,
        praised=finding.praised,
        criticised=finding.criticised,
        because=finding.because_text if isinstance(finding, Feature) else "",
        points=_points(finding.phrases),
        quotes=_quotes(finding.quotes),
    )


def _said(said: Said) -> Brief:
    return _filled(
        praised=said.praised, criticised=said.criticised, quotes=_quotes(said.praise + said.criticism)
    )


def _points(phrases: list[Phrase]) -> dict[str, int]:
    return {each.label: each.reviews for each in phrases}


def _quotes(quotes: list[Quote]) -> list[Brief]:
    return [{"text": each.text, "review": each.review} for each in quotes]


def _filled(**fields: Any) -> Brief:
    kept = {name: value for name, value in fields.items() if value not in (None, "", [], {})}
    return {name: round(value, 2) if isinstance(value, float) else value for name, value in kept.items()}
