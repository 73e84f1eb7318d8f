"""What users have reviewed or bought, and how much each of those items says about their taste."""

from dataclasses import dataclass, field
from math import log2
from typing import Self

import numpy as np

from concepts.records import LIKED, Corpus, Purchases, row_starts

LEAST_LIKING = 0.1
"""Even a bad review shows an interest in that kind of item."""

LONGEST_HISTORY = 100
"""Only this many of a user's latest items are compared with candidates."""


@dataclass(frozen=True)
class Shopper:
    """Whom a list is for. Items are the index's numbers."""

    items: np.ndarray
    liking: np.ndarray  # from LEAST_LIKING to 1, for each of `items`
    times: np.ndarray  # Unix seconds, 0 when unknown
    barred: np.ndarray  # never to be shown; holds `items`
    number: int = -1  # the model's number for the user
    interests: dict[int, float] = field(default_factory=dict)  # concept number to stated multiplier

    @property
    def leanings(self) -> dict[int, float]:
        """The interests that are turned up: 1 for a doubled one, and 3 at most.

        One that is turned down is no dislike. It only counts for less in `interest_match`.
        """
        return {concept: min(log2(times), 3.0) for concept, times in self.interests.items() if times > 1}

    @classmethod
    def with_history(
        cls,
        items: np.ndarray,
        liking: np.ndarray,
        times: np.ndarray,
        number: int = -1,
    ) -> Self:
        kept = np.lexsort((items, -liking, -times))[:LONGEST_HISTORY]
        return cls(items[kept], liking[kept].astype(np.float32), times[kept], items, number)


@dataclass(frozen=True)
class Activity:
    """A whole shop's histories: a row for each pair of user and item, in that order."""

    user_count: int
    item_count: int
    user: np.ndarray
    item: np.ndarray
    liking: np.ndarray
    time: np.ndarray
    review: np.ndarray  # the row in the corpus, or -1 for a purchase with no review

    @classmethod
    def of(cls, corpus: Corpus, purchases: Purchases) -> Self:
        user, item, time = (
            np.concatenate([reviewed, np.asarray(bought, reviewed.dtype)])
            for reviewed, bought in zip((corpus.user, corpus.item, corpus.time), purchases, strict=True)
        )
        bought = len(user) - len(corpus.user)
        liking = np.concatenate([liking_of(corpus.rating, corpus.scale), np.full(bought, LIKED, np.float32)])
        review = np.concatenate([np.arange(len(corpus.user)), np.full(bought, -1)])
        order = np.lexsort((-time, review < 0))  # a review, or else the latest purchase, stands for its pair
        kept = order[np.unique((user.astype(np.int64) << 32 | item)[order], return_index=True)[1]]
        columns = (column[kept] for column in (user, item, liking, time, review))
        return cls(corpus.user_count, corpus.item_count, *columns)

    def select(self, keep: np.ndarray) -> Self:
        columns = (column[keep] for column in (self.user, self.item, self.liking, self.time, self.review))
        return type(self)(self.user_count, self.item_count, *columns)

    def shoppers(self, users: np.ndarray) -> list[Shopper]:
        starts = row_starts(self.user, self.user_count)
        spans = (slice(starts[user], starts[user + 1]) for user in users)
        return [
            Shopper.with_history(self.item[own], self.liking[own], self.time[own], user)
            for user, own in zip(users.tolist(), spans, strict=True)
        ]


def liking_of(rating: np.ndarray, scale: tuple[float, float]) -> np.ndarray:
    low, high = scale
    return ((rating - low) / (high - low)).clip(LEAST_LIKING, 1).astype(np.float32)
