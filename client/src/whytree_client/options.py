"""The keyword arguments that several routes share. The server's /docs describes each."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Literal, TypedDict


class Reading(TypedDict, total=False):
    columns: Mapping[str, str]
    scale: tuple[float, float]
    where: Mapping[str, str]
    encoding: str
    date_order: Literal["dmy", "mdy", "ymd"]
    sheet: str
    item: str
    skip_bad_rows: bool


class ExplainOptions(TypedDict, total=False):
    top: int
    quotes: int
    caveats: int
    interests: Mapping[str, float]
    wishes: str
    language: str


class ListOptions(TypedDict, total=False):
    top: int
    bottom: bool
    preset: str
    weights: Mapping[str, float]
    normalisation: str
    diversity: float
    categories: Sequence[str]
    candidates: Sequence[str]
    exclude: Sequence[str]
    cart: Sequence[str]
    interests: Mapping[str, float]
    wishes: str
    reasons: int
    quotes: int
    caveats: int


class ReviewFilters(TypedDict, total=False):
    item: str
    category: str
    without: str
    id: str
    user: str
    also_reviewed: str
    concept: str
    phrase: str
    polarity: Literal[-1, 0, 1]
    since: date | str
    until: date | str
    undated: bool
    language: str
    min_stars: float
    max_stars: float
    text: str


class FindOptions(TypedDict, total=False):
    must: list[str]
    category: list[str]
    min_price: float
    max_price: float
    top: int
    quotes: int
