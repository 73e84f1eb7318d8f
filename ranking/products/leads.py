"""Which of a shopper's own items and stated interests led to each entry of their list."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ranking.ensemble import Ranking
from ranking.products.metrics import Comparison

MOST_NAMED = 3
LEAST_SHARE = 0.2  # of what the entry owes to the first one named


@dataclass(frozen=True)
class Leads:
    """Own items are places in `items`. The lists have an element for each entry."""

    items: np.ndarray
    owed: list[list[tuple[int, float]]]  # own items with their part of the score, the largest first
    strongest: dict[str, list[int]]  # by metric: the own item that adds most to it, or -1
    interests: list[list[int]]  # the stated concepts on which the entry is praised or criticised

    @classmethod
    def of(cls, comparison: Comparison, ranking: Ranking) -> Self:
        """What a metric adds to the score is shared among the own items as they add to that metric."""
        items, chosen = comparison.shopper.items, ranking.chosen
        stated = list(comparison.shopper.leanings)
        interests = [
            [concept for concept, part in zip(stated, row, strict=True) if part]
            for row in comparison.stated_parts[chosen].tolist()
        ]
        if len(items) == 0:
            return cls(items, [[] for _ in chosen], {}, interests)
        parts = np.maximum(
            [lead[:, chosen] for lead in comparison.leads.values()], 0
        )  # [metrics, own, entries]
        totals = parts.sum(axis=1)
        added = np.maximum(
            ranking.contribution[[ranking.metrics.index(name) for name in comparison.leads]], 0
        )
        owed = np.einsum("moe,me->eo", parts, added / np.maximum(totals, 1e-12)).round(4)
        owed[owed < LEAST_SHARE * owed.max(axis=1, keepdims=True)] = 0
        best = np.argsort(-owed, axis=1, kind="stable")[:, :MOST_NAMED].tolist()
        strongest = np.where(totals > 0, parts.argmax(axis=1), -1).tolist()
        return cls(
            items,
            [
                [(own, row[own]) for own in top if row[own]]
                for top, row in zip(best, owed.tolist(), strict=True)
            ],
            dict(zip(comparison.leads, strongest, strict=True)),
            interests,
        )
