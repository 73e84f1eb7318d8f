"""The answers' main fields, under the names of the server's schemas. Its /docs has them all."""

from __future__ import annotations

from typing import Any, Literal, TypedDict


class Quote(TypedDict):
    text: str
    user: str
    review: str
    term: str
    start: int
    end: int


class Phrase(TypedDict):
    id: str
    text: str
    about: str | None
    reviews: int


class Counted(TypedDict):
    id: str
    name: str
    praised: int
    criticised: int


class Finding(Counted):
    path: list[str]
    verdict: str
    raised: int
    text: str
    phrases: list[Phrase]
    quotes: list[Quote]


class Explanation(TypedDict):
    user: str | None
    item: str
    name: str
    rating: float | None
    personal: bool
    sentence: str
    features: list[Finding]
    caveats: list[Finding]
    notes: list[str]


class RecommendedItem(TypedDict):
    id: str
    name: str
    score: float
    rating: float | None
    sentence: str | None
    reasons: list[Finding]
    caveats: list[Finding]


class Recommendations(TypedDict):
    personal: bool
    notes: list[str]
    items: list[RecommendedItem]


class Topic(TypedDict):
    id: str
    name: str
    chance: float


class Topics(TypedDict):
    personal: bool
    topics: list[Topic]


class ListedReview(TypedDict):
    id: str
    user: str
    item: str
    rating: float | None
    time: int | None
    text: str
    polarity: int | None
    mentions: list[dict[str, Any]]


class Share(TypedDict):
    share: float
    low: float
    high: float


class Period(TypedDict):
    start: str
    end: str
    reviews: int
    praised: int
    criticised: int
    praise: Share | None
    criticism: Share | None


class Trend(TypedDict):
    name: str
    undated: int
    periods: list[Period]


class Alert(TypedDict):
    item: str
    name: str
    concept: str
    reviews: int
    criticised: int
    earlier_reviews: int
    earlier_criticised: int
    text: str
    quotes: list[Quote]


class Alerts(TypedDict):
    as_of: str | None
    total: int
    alerts: list[Alert]


class Fix(Counted):
    cost: float | None
    quotes: list[Quote]


class Fixes(TypedDict):
    summary: str
    fixes: list[Fix]


class Rivals(TypedDict):
    summary: str
    items: list[dict[str, Any]]
    concepts: list[dict[str, Any]]


class FoundItem(TypedDict):
    id: str
    name: str
    score: float
    concepts: list[Counted]
    unmet: list[str]


class Found(TypedDict):
    concepts: list[dict[str, Any]]
    unknown: list[str]
    unmet: list[str]
    total: int
    items: list[FoundItem]


class TreeConcept(TypedDict):
    id: str
    name: str
    parent: str | None
    relation: Literal["kind", "part", "quality"] | None
    level: int
    terms: list[str]
    mentions: int


class Correction(TypedDict):
    id: str
    action: Literal["misread", "move", "merge", "rename", "hide", "accept"]
    text: str


class UploadPreview(TypedDict):
    header: list[str]
    problem: str | None
    columns: dict[str, str]
    reviews: int
    users: int
    items: int
    skipped: dict[str, int]
    notes: list[str]
    rows: list[dict[str, Any]]


class LoadReport(TypedDict):
    read: int
    new: int
    replaced: int
    unchanged: int
    skipped: dict[str, int]
    mentions: int
    concepts: int
    notes: list[str]


class ModelSummary(TypedDict):
    name: str
    reviews: int | None
    rmse: float | None
    rmse_biases: float | None


class Job(TypedDict):
    id: str
    state: Literal["running", "done", "failed", "stopped"]
    step: Literal["load", "train"]
    stage: str
    done: int
    total: int | None
    error: str | None
    load: LoadReport | None
    model: ModelSummary | None
