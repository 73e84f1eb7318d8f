"""Reviews as arrays: what training reads, and what an answer is computed from.

An id is the user's string; a number is a row in these arrays.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

RATING_BINS = 5

Scale = tuple[float, float]
"""The lowest and the highest rating."""

Purchases = tuple[np.ndarray, np.ndarray, np.ndarray]
"""User numbers, item numbers and times."""

LIKED = 0.75
"""Four stars of five. A purchase with no review counts as much."""


@dataclass(frozen=True)
class Corpus:
    """Reviews in the order of (user, item), with their mentions in the order of (review, concept).

    Users and items are numbered in the order of their ids, so the order of a file leaves no trace.
    """

    user_count: int
    item_count: int
    scale: tuple[float, float]
    user: np.ndarray  # int32, one for each review
    item: np.ndarray  # int32
    rating: np.ndarray  # float32
    time: np.ndarray  # int64 Unix seconds, 0 when unknown
    mention_review: np.ndarray  # int32, one for each occurrence of a term that the tree places
    mention_concept: np.ndarray  # int32
    mention_polarity: np.ndarray  # int8: -1, 0 or 1

    def select(self, keep: np.ndarray) -> Self:
        """The reviews where the mask is true. Users and items keep their numbers."""
        said = keep[self.mention_review]
        return replace(
            self,
            user=self.user[keep],
            item=self.item[keep],
            rating=self.rating[keep],
            time=self.time[keep],
            mention_review=(np.cumsum(keep, dtype=np.int32) - 1)[self.mention_review[said]],
            mention_concept=self.mention_concept[said],
            mention_polarity=self.mention_polarity[said],
        )

    def user_records(self) -> "UserRecords":
        return UserRecords(
            number=np.arange(self.user_count, dtype=np.int32),
            tallies=self._tallies(self.user, self.user_count),
            starts=row_starts(self.user, self.user_count),
            item=self.item,
            rating=self.rating,
            time=self.time,
        )

    def item_records(self) -> "ItemRecords":
        number = np.arange(self.item_count, dtype=np.int32)
        tallies = self._tallies(self.item, self.item_count)
        return ItemRecords.from_ratings(number, tallies, self.item, self.rating, self.scale)

    def _tallies(self, owner: np.ndarray, rows: int) -> "Tallies":
        return Tallies.count(rows, owner[self.mention_review], self.mention_concept, self.mention_polarity)


@dataclass(frozen=True)
class Catalogue:
    """What is known of each item, by number, apart from its reviews."""

    names: list[str]  # empty when the item has none
    categories: list[list[str]]  # category ids, those above the item's own included


@dataclass(frozen=True)
class Tallies:
    """Mentions of each concept itself, not of its subtree: sparse rows, with concepts ascending."""

    starts: np.ndarray  # int64; row r owns the entries starts[r] to starts[r + 1]
    concept: np.ndarray  # int32
    mentions: np.ndarray  # int32, neutral ones included
    praised: np.ndarray  # int32
    criticised: np.ndarray  # int32

    @classmethod
    def count(cls, rows: int, row: np.ndarray, concept: np.ndarray, polarity: np.ndarray) -> Self:
        """Tally mentions, given in any order."""
        keys, entry = np.unique(row.astype(np.int64) << 32 | concept, return_inverse=True)

        def total(which: np.ndarray | slice) -> np.ndarray:
            return np.bincount(entry[which], minlength=len(keys)).astype(np.int32)

        return cls(
            row_starts(keys >> 32, rows),
            keys.astype(np.int32),
            total(slice(None)),
            total(polarity > 0),
            total(polarity < 0),
        )


@dataclass(frozen=True)
class UserRecords:
    """Some users as they stand now, which may be later than the model."""

    number: np.ndarray  # int32, the model's number for each row, -1 when it has none
    tallies: Tallies
    starts: np.ndarray  # int64; row r wrote the reviews starts[r] to starts[r + 1]
    item: np.ndarray  # int32, the model's number for each review's item, or -1
    rating: np.ndarray  # float32
    time: np.ndarray  # int64


@dataclass(frozen=True)
class ItemRecords:
    """Some items as they stand now, which may be later than the model."""

    number: np.ndarray  # int32, the model's number for each row, -1 when it has none
    tallies: Tallies
    rating_counts: np.ndarray  # int32 [rows, RATING_BINS]
    rating_sum: np.ndarray  # float64

    @classmethod
    def from_ratings(
        cls,
        number: np.ndarray,
        tallies: Tallies,
        row: np.ndarray,
        rating: np.ndarray,
        scale: tuple[float, float],
    ) -> Self:
        rows = len(number)
        counts = np.bincount(row * RATING_BINS + rating_bin(rating, scale), minlength=rows * RATING_BINS)
        total = np.bincount(row, rating, rows).astype(np.float64)
        return cls(number, tallies, counts.reshape(rows, RATING_BINS).astype(np.int32), total)


def rating_bin(rating: np.ndarray, scale: tuple[float, float]) -> np.ndarray:
    """The nearest of five even steps of the scale, from 0."""
    low, high = scale
    return np.rint((rating - low) * ((RATING_BINS - 1) / (high - low))).clip(0, RATING_BINS - 1).astype(int)


def row_starts(sorted_rows: np.ndarray, rows: int) -> np.ndarray:
    return np.searchsorted(sorted_rows, np.arange(rows + 1))
