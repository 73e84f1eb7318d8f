"""What a shopper may be shown of an item. It names no reviewer, review, model or address."""

import numpy as np
from pydantic import BaseModel, Field

from explain.explainer import Explainer
from explain.shapes import Explanation, Feature, Finding

POINTS = 3


class Words(BaseModel):
    text: str
    start: int
    end: int
    language: str


class CountedWords(BaseModel):
    text: str
    reviews: int
    language: str


class Point(BaseModel):
    name: str
    polarity: int
    praised: int
    criticised: int
    phrases: list[CountedWords]
    text: str
    apart: str = Field(description="How it stands beside similar items; often empty.")
    because: str = Field(description="What the shopper has raised that led to it; often empty.")
    quote: Words | None


class Section(BaseModel):
    title: str
    sentence: str
    points: list[Point]


class Highlights(BaseModel):
    language: str
    customers_say: Section | None = Field(
        description="The same points for everyone, in this shopper's order; null if there are none."
    )
    suits_you: Section | None = Field(description="Null unless it is personal, and has a reason.")


def highlights_of(explainer: Explainer) -> Highlights:
    """Of an explainer with one item, for a visitor and then, if there is one, for the shopper."""
    general, *own = explainer.answers()
    if own and own[0].user_reviews:
        # The log of the chance that the shopper's review would name nothing in each subtree.
        unnamed = explainer.tree.roll_up(
            np.append(np.log1p(-explainer.scores.chances[:, 1].clip(max=0.999)), 0)
        )
        for findings in general.features, general.caveats:
            findings.sort(key=lambda each: unnamed[explainer.tree.number[each.id]])
    shown: set[str] = set()
    words = explainer.words
    customers_say = _section(words.say("What customers say"), general, general.caveats, shown)
    if not own or not own[0].personal or not any(each.supported for each in own[0].features):
        return Highlights(language=words.code, customers_say=customers_say, suits_you=None)
    caveats = [each for each in own[0].caveats if each.raised]
    suits_you = _section(words.say("Why it suits you"), own[0], caveats, shown)
    return Highlights(language=words.code, customers_say=customers_say, suits_you=suits_you)


def _section(title: str, answer: Explanation, caveats: list[Finding], shown: set[str]) -> Section | None:
    points = [_point(each, 1, shown) for each in answer.features if each.supported]
    points += [_point(each, -1, shown) for each in caveats]
    return Section(title=title, sentence=answer.sentence, points=points) if points else None


def _point(finding: Finding, polarity: int, shown: set[str]) -> Point:
    """No quote stands twice on the page."""
    quote = next((each for each in finding.quotes if each.text not in shown), None)
    shown.update([quote.text] if quote else [])
    return Point(
        name=finding.name,
        polarity=polarity,
        praised=finding.praised,
        criticised=finding.criticised,
        phrases=[
            CountedWords(text=each.label, reviews=each.reviews, language=each.language)
            for each in finding.phrases
        ],
        text=finding.text,
        apart=finding.apart.text if isinstance(finding, Feature) and finding.apart else "",
        because=finding.because_text if isinstance(finding, Feature) else "",
        quote=quote and Words(text=quote.text, start=quote.start, end=quote.end, language=quote.language),
    )
