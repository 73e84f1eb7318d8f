"""A model's product ranking on arrays: shortlists, the value of every metric, and the presets."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from concepts.records import Corpus, ItemRecords, Purchases, UserRecords
from explain.scorer import Scorer
from ranking.ensemble import rank
from ranking.products.history import Activity, Shopper
from ranking.products.index import ProductIndex
from ranking.products.metrics import METRICS, STATED, Comparison
from ranking.products.presets import presets_of
from ranking.products.shortlist import SHORTLIST, praise_strength, shortlists

BATCH = 500  # shoppers whose pairs go to the scorer at once


class Reviews:
    """Some users and items as they stand now, ready for the metrics that read their reviews."""

    def __init__(
        self,
        scorer: Scorer,
        users: UserRecords,
        items: ItemRecords,
        numbers: np.ndarray,
        emphasis: np.ndarray | None = None,
    ) -> None:
        """`numbers` ascend, and give the index's number for each row of `items`.

        `emphasis` [users, concepts] holds the stated interests. Those turned up have a metric of their own.
        """
        self.damping = None if emphasis is None else np.minimum(emphasis, 1)
        self.scorer, self.numbers, self.rating_counts = scorer, numbers, items.rating_counts
        self.users, self.items = scorer.encode_users(users), scorer.encode_items(items)
        said = items.tallies
        shape = (len(numbers), len(scorer.tree))
        self._net_praise = sparse.csr_array(
            (said.praised - said.criticised, said.concept, said.starts), shape
        )

    def rows_of(self, items: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.numbers, items)

    def stated_parts(self, user: int, rows: np.ndarray, leanings: Mapping[int, float]) -> np.ndarray:
        """[rows, leanings]: the item's praise in the concept's subtree, times the lean."""
        if not leanings:
            return np.zeros((len(rows), 0))
        counted = self._net_praise[rows].toarray() * (1 if self.damping is None else self.damping[user])
        beneath = self.scorer.tree.roll_up(counted)[:, list(leanings)]
        strength = praise_strength(beneath, self.rating_counts[rows].sum(axis=1, keepdims=True))
        return strength * list(leanings.values())


@dataclass(frozen=True)
class Measured:
    comparison: Comparison
    values: dict[str, np.ndarray]  # each metric's raw values, [candidates]


def metrics_for(shopper: Shopper, metrics: Sequence[str]) -> Sequence[str]:
    return [*metrics, STATED] if shopper.leanings else metrics


def measure(
    index: ProductIndex,
    metrics: Sequence[str],
    reviews: Reviews,
    user_rows: np.ndarray,
    shoppers: Sequence[Shopper],
    candidates: Sequence[np.ndarray],
) -> Iterator[Measured]:
    """Each shopper's metrics for their candidates, which ascend. `user_rows` are rows in `reviews`."""
    for start in range(0, len(shoppers), BATCH):
        part = slice(start, start + BATCH)
        lengths = [len(own) for own in candidates[part]]
        item_rows = reviews.rows_of(np.concatenate(candidates[part]))
        pairs = reviews.users, reviews.items, np.repeat(user_rows[part], lengths), item_rows
        ratings, matches = reviews.scorer.ratings(*pairs), reviews.scorer.match(*pairs, reviews.damping)
        ends = np.cumsum(lengths)
        for user, shopper, own, end in zip(
            user_rows[part], shoppers[part], candidates[part], ends, strict=True
        ):
            span = slice(end - len(own), end)
            rows = item_rows[span]
            stated = reviews.stated_parts(user, rows, shopper.leanings)
            comparison = Comparison(
                index, shopper, own, reviews.rating_counts[rows], ratings[span], matches[span], stated
            )
            names = metrics_for(shopper, metrics)
            yield Measured(comparison, {name: METRICS[name].measure(comparison) for name in names})


class ProductRanker:
    """The section "ranking" of a model."""

    def __init__(self, header: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
        self.index = ProductIndex.from_arrays(arrays)
        self.metrics: list[str] = [name for name in METRICS if name in header["metrics"]]
        self.presets = presets_of(self.metrics, header["weights"])

    def top_items(
        self,
        scorer: Scorer,
        corpus: Corpus,
        purchases: Purchases,
        users: np.ndarray,
        top: int,
        preset: str = "default",
    ) -> Iterator[np.ndarray]:
        """Each user's best item numbers, from the corpus that the model was fitted on and no graph."""
        index, chosen = self.index, self.presets[preset]
        shoppers = Activity.of(corpus, purchases).shoppers(users)
        everything = np.ones(index.item_count, bool)
        candidates = shortlists(index, scorer.tree, shoppers, everything, max(SHORTLIST, top))
        reviews = Reviews(scorer, corpus.user_records(), corpus.item_records(), np.arange(index.item_count))
        for each in measure(index, self.metrics, reviews, users, shoppers, candidates):
            yield each.comparison.candidates[
                rank(each.values, chosen.weights, chosen.normalisation, top).chosen
            ]
