"""The answers to a shop's questions, for the command line and HTTP alike. Every count is of reviews."""

from datetime import date
from typing import Literal

from pydantic import BaseModel, Field

from evidence.shapes import Counted, Phrase, Quote, Said
from evidence.verdicts import Verdict


class Mark(BaseModel):
    """A mention. Offsets count code points in the review's text, and are null if it was not found there."""

    term: str
    concept: str
    polarity: int
    start: int | None
    end: int | None
    quote_start: int | None
    quote_end: int | None
    opinion: str | None


class ListedReview(BaseModel):
    id: str
    user: str
    item: str
    name: str = Field(description="The item's.")
    rating: float | None
    time: int | None
    text: str
    language: str = Field(description="A BCP 47 tag; `und` where there is no text to tell by.")
    polarity: int | None = Field(description="What its mentions of the concept add up to: 1, 0 or -1.")
    is_copy: bool = Field(description="Whether it repeats an earlier review, and so takes no side.")
    mentions: list[Mark] = Field(description="Those beneath the concept, or all, in the text's order.")
    matches: list[tuple[int, int]] = Field(description="Where the words of the `text` filter stand.")


class ReviewList(BaseModel):
    total: int
    next: str | None = Field(description="The path and query of the next page.")
    concept: str | None
    phrase: Phrase | None = None
    reviews: list[ListedReview] = Field(description="Newest first.")


class Share(BaseModel):
    """Of some reviews, with Wilson's 95% interval."""

    share: float
    low: float
    high: float


class Period(BaseModel):
    start: date
    end: date = Field(description="Its last day.")
    reviews: int
    praised: int
    criticised: int
    praise: Share | None = Field(description="Of the period's reviews; null if it has none.")
    criticism: Share | None
    mean_rating: float | None


class Trend(BaseModel):
    item: str | None
    category: str | None
    concept: str
    name: str = Field(description="The concept's.")
    by: Literal["month", "quarter"]
    undated: int = Field(description="Reviews that are in no period.")
    periods: list[Period] = Field(description="Oldest first, without gaps.")


class Alert(BaseModel):
    item: str
    name: str
    concept: str
    concept_name: str
    since: date
    until: date
    reviews: int
    criticised: int
    earlier_reviews: int
    earlier_criticised: int
    p_value: float = Field(description="Of Fisher's exact test, one-sided.")
    text: str
    quotes: list[Quote]


class Alerts(BaseModel):
    as_of: date | None = Field(description="The day of the newest review; null if none has a date.")
    watched: int = Field(description="Items with enough recent and earlier reviews to compare.")
    total: int
    alerts: list[Alert] = Field(description="The surest first.")


class Fix(Counted):
    path: list[str]
    cost: float | None = Field(None, description="Stars off the item's mean rating; null without ratings.")
    cost_low: float | None = Field(None, description="With `cost_high`, a 95% interval.")
    cost_high: float | None = None
    cost_per_review: float | None = Field(None, description="Stars off each review that makes the complaint.")
    phrases: list[Phrase] = Field(description="The key points of the complaints.")
    parts: list[Counted] = Field(description="The most criticised concepts directly beneath it.")
    quotes: list[Quote]


class Fixes(BaseModel):
    item: str
    name: str
    reviews: int
    mean_rating: float | None
    summary: str
    fixes: list[Fix] = Field(description="The costliest first. None lies beneath another.")


class Rival(BaseModel):
    id: str
    name: str
    reviews: int
    mean_rating: float | None
    price: float | None
    shared_reviewers: int | None = Field(description="With the first item; null for that one.")


class Contest(BaseModel):
    id: str
    name: str
    path: list[str]
    sides: list[Said] = Field(description="In the order of the items.")
    lead: float | None = Field(description="The first item's share of praise less that of all its rivals.")
    standing: Literal["ahead", "behind", "level", "unknown"]


class Rivals(BaseModel):
    summary: str
    category: str | None = Field(description="The one that the rivals were chosen from, if any.")
    items: list[Rival] = Field(description="The item, then its rivals, the closest first.")
    concepts: list[Contest] = Field(description="The clearest differences first. None lies beneath another.")


class Wish(BaseModel):
    id: str = Field(
        description="A concept's, or `says:` and some words. Either opens as `concept` of reviews."
    )
    name: str
    path: list[str]
    words: str = Field(description="The part of the text that it stands for.")
    exact: bool = Field(description="False if it is only the concept that is nearest in spelling or meaning.")
    must: bool


class Proof(Counted):
    met: bool
    verdict: Verdict
    saying: Counted | None = Field(
        None, description="The reviews that use the wish's own words, if they say more."
    )
    phrases: list[Phrase] = Field([], description="The concept's key points, on the side of the quotes.")
    quotes: list[Quote] = Field(description="Praise if the wish is met, and else criticism.")


class FoundItem(BaseModel):
    id: str
    name: str
    reviews: int
    mean_rating: float | None
    price: float | None
    score: float
    concepts: list[Proof] = Field(description="One for each wish, in their order.")
    unmet: list[str] = Field(description="The ids of the wishes that it does not meet.")


class Found(BaseModel):
    concepts: list[Wish]
    unknown: list[str] = Field(description="Parts of the text that no concept stands for.")
    unmet: list[str] = Field(description="The ids of the wishes that no listed item meets.")
    notes: list[str]
    total: int = Field(description="Items that pass the filters and meet a wish.")
    items: list[FoundItem] = Field(description="Best first.")


class ReportedConcept(Said):
    id: str
    name: str
    parent: str | None = Field(description="Null directly under the root.")
    depth: int
    peers_praised: int
    peers_criticised: int
    lead: float | None = Field(
        description="Its share of praise less its peers'; null if they have no verdict."
    )


class ItemReport(BaseModel):
    item: str
    name: str
    reviews: int
    rated: int = Field(description="How many of the reviews have a rating.")
    mean_rating: float | None
    scale: tuple[float, float]
    category: str | None = Field(description="The one that its peers are in; null for all other items.")
    peers: int
    sentence: str
    praise_points: list[Phrase] = Field(description="The key points that most of its reviews make.")
    criticism_points: list[Phrase]
    concepts: list[ReportedConcept] = Field(
        description="Each before those beneath it, the most judged first."
    )


class ReportedItem(Said):
    id: str
    name: str


class ReportedChild(Said, Counted):
    pass


class KeenUser(BaseModel):
    id: str
    raised: int = Field(description="The number of their reviews that mention it.")
    reviews: int


class ConceptReport(Counted):
    path: list[str]
    terms: list[str]
    children: list[ReportedChild]
    items: int = Field(description="How many are praised or criticised on it.")
    best: list[ReportedItem] = Field(description="With net praise.")
    worst: list[ReportedItem] = Field(description="With net criticism.")
    users: int = Field(description="How many have raised it.")
    keenest: list[KeenUser]
