"""A trained model applied to users and items as they stand now. Safe to share between threads."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from concepts.records import ItemRecords, UserRecords
from concepts.tree import ConceptTree
from explain.pair_scores import PairScores
from explain.utility import nodes_of, support_by_mentions
from model.config import ModelConfig
from model.encoding import Encoder, Encoding
from model.item_traits import ItemTraits
from model.kernels import Result, in_chunks, kernel
from model.rating_statistics import (
    BIASES,
    INPUT_LIMIT,
    Histories,
    from_model_scale,
    item_statistics,
    pair_statistics,
    user_histories,
)
from model.subtrees import PRESENCE, TOP_RATING, VALUE, Subtrees
from model.topic_inputs import CELLS_AT_ONCE
from model.topics import Lifted, TopicModel


class EncodedUsers(NamedTuple):
    records: UserRecords
    tree: Encoding
    histories: Histories | None


class EncodedItems(NamedTuple):
    records: ItemRecords
    tree: Encoding
    statistics: np.ndarray | None
    support: np.ndarray
    """Each node's weight as a reason. 0 bars it, and that is all that the paper's variants heed."""
    lifted: Lifted | None = None
    """Every row's pass through the topic network, where the items are kept for many requests."""
    is_filler: np.ndarray | None = None
    """For each node: whether it has too little to say to be given beside better reasons."""


class Scorer:
    """`u` and `i` are arrays of rows in the encoded users and items, one entry for each pair."""

    def __init__(self, tree: ConceptTree, header: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
        self.tree, self.config = tree, ModelConfig(**header["config"])
        self.scale: tuple[float, float] = (header["scale"][0], header["scale"][1])
        # Numba compiles again for arrays that are read-only or strided.
        self.arrays = {
            name: np.require(array, requirements=["C", "A", "W"]) for name, array in arrays.items()
        }
        self.user_encoder = Encoder("user", tree, self.config, self.arrays)
        self.item_encoder = Encoder("item", tree, self.config, self.arrays)
        self.information = -np.log(arrays["praise_rate"])
        self.top_rating = self.scale[1] if self.scale[1] >= 2 else TOP_RATING
        if self.config.reads_counts:
            self._traits = ItemTraits(*(self.arrays[f"traits.{name}"] for name in ItemTraits._fields))

    @cached_property
    def topic_model(self) -> TopicModel:
        return TopicModel(self.tree, self.config, self.arrays)

    def encode_users(self, records: UserRecords) -> EncodedUsers:
        encoding = self.user_encoder.encode(records.number, records.tallies)
        if not self.config.reads_counts:
            return EncodedUsers(records, encoding, None)
        return EncodedUsers(
            records, encoding, user_histories(records, encoding.subtrees.totals, self._traits, self.scale)
        )

    def encode_items(self, records: ItemRecords) -> EncodedItems:
        encoding = self.item_encoder.encode(records.number, records.tallies)
        if not self.config.reads_counts:
            return EncodedItems(records, encoding, None, np.ones(len(encoding.subtrees.concept)))
        statistics = item_statistics(records, encoding.subtrees.totals, self._traits, self.scale)
        return EncodedItems(records, encoding, statistics, support_by_mentions(encoding.subtrees))

    def ratings(self, users: EncodedUsers, items: EncodedItems, u: np.ndarray, i: np.ndarray) -> np.ndarray:
        u, i = _rows(u), _rows(i)

        def rate(part: slice) -> np.ndarray:
            user, item = u[part], i[part]
            if self.config.reads_counts:
                return self._offsets(users, items, user, item)
            by_view = np.einsum("pvk,pvk->pv", users.tree.factors[user], items.tree.factors[item])
            viewed = (self.view_weights(users, items, user, item) * by_view).sum(1)
            return self._offsets(users, items, user, item) + viewed

        return from_model_scale(np.concatenate(in_chunks(rate, len(u))), self.scale)

    def match(
        self,
        users: EncodedUsers,
        items: EncodedItems,
        u: np.ndarray,
        i: np.ndarray,
        emphasis: np.ndarray | None = None,
    ) -> np.ndarray:
        """From -1 to 1: the item's quality on what the user raises, weighted by interest and specificity.

        `emphasis` [user rows, concepts] multiplies the interests.
        """
        u, i, raised, values = _rows(u), _rows(i), users.tree.subtrees, users.tree.values
        if emphasis is not None:
            owner = np.repeat(np.arange(len(emphasis)), np.diff(raised.starts))
            values = values * emphasis[owner, raised.concept, None]
        propagated = raised, values, items.tree.subtrees, items.tree.values
        return np.concatenate(
            in_chunks(lambda part: _match(*propagated, self.information, u[part], i[part]), len(u), 2**16)
        )

    def pairs(self, users: EncodedUsers, items: EncodedItems, u: Any, i: Any) -> PairScores:
        return PairScores(self, users, items, _rows(u), _rows(i))

    def for_pairs(
        self, work: Callable[[PairScores], Result], users: EncodedUsers, items: EncodedItems, u: Any, i: Any
    ) -> list[Result]:
        """On as many pairs at a time as fit in memory, in their order."""
        at_once = CELLS_AT_ONCE // len(self.tree) + 1
        return in_chunks(lambda part: work(self.pairs(users, items, u[part], i[part])), len(u), at_once)

    def topics(
        self, users: EncodedUsers, items: EncodedItems, u: Any, i: Any, top: int, new: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        return _joined(self.for_pairs(lambda pairs: pairs.topics(top, new), users, items, u, i))

    def reasons(
        self, users: EncodedUsers, items: EncodedItems, u: Any, i: Any, top: int, **options: Any
    ) -> tuple[np.ndarray, np.ndarray]:
        return _joined(self.for_pairs(lambda pairs: pairs.reasons(top, **options), users, items, u, i))

    def interest(self, users: EncodedUsers, rows: np.ndarray) -> np.ndarray:
        """[rows, concepts] from 1 to N, and 0 where the subtree is unmentioned. Empty children lower it."""
        place, concept, values = _mentioned(users.tree, rows)
        return self._on_scale(len(rows), place, concept, values[:, VALUE] - values[:, PRESENCE])

    def quality(self, items: EncodedItems, rows: np.ndarray) -> np.ndarray:
        """Like `interest`, but a mean over the mentioned children only, since silence is no criticism."""
        place, concept, values = _mentioned(items.tree, rows)
        return self._on_scale(len(rows), place, concept, values[:, VALUE] / values[:, PRESENCE] - 1)

    def _on_scale(
        self, rows: int, place: np.ndarray, concept: np.ndarray, above_lowest: np.ndarray
    ) -> np.ndarray:
        dense = np.zeros((rows, len(self.tree)), np.float32)
        dense[place, concept] = 1 + (self.top_rating - 1) * (above_lowest / (TOP_RATING - 1)).clip(0, 1)
        return dense

    def view_weights(
        self, users: EncodedUsers, items: EncodedItems, u: np.ndarray, i: np.ndarray
    ) -> np.ndarray:
        """Eq. 5. A model without views weighs all levels alike."""
        if "views.to_score" not in self.arrays:
            return np.full((len(u), self.user_encoder.views), 1 / self.user_encoder.views)
        hidden = (users.tree.to_views[u] + items.tree.to_views[i])[:, None] + self.arrays["views.from_view"]
        score = np.einsum("pvd,d->pv", np.maximum(hidden, 0), self.arrays["views.to_score"])
        mass = np.exp(score - score.max(1, keepdims=True))
        return mass / mass.sum(1, keepdims=True)

    def _offsets(self, users: EncodedUsers, items: EncodedItems, u: np.ndarray, i: np.ndarray) -> np.ndarray:
        """The part of a rating that all views share: the paper's biases, or `default`'s rating head."""
        arrays = self.arrays
        if users.histories is None or items.statistics is None:
            return (
                arrays["mean"]
                + arrays["user.bias"][users.tree.number[u]]
                + arrays["item.bias"][items.tree.number[i]]
            )
        statistics = pair_statistics(users.histories, items.tree.number, items.statistics, u, i, self._traits)
        inputs = (statistics - arrays["rating.centre"]) * arrays["rating.gain"]
        inputs = np.minimum(np.maximum(inputs, -INPUT_LIMIT), INPUT_LIMIT)
        hidden = np.maximum(inputs @ arrays["rating.hidden"] + arrays["rating.hidden_bias"], 0)
        return statistics[:, BIASES] + inputs @ arrays["rating.linear"] + hidden @ arrays["rating.output"]


def _rows(rows: Any) -> np.ndarray:
    return np.array(rows, np.int64)


def _joined(parts: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])


def _mentioned(encoding: Encoding, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    place, node = nodes_of(encoding.subtrees, _rows(rows))
    said = encoding.values[node, PRESENCE] > 0
    return place[said], encoding.subtrees.concept[node[said]], encoding.values[node[said]]


@kernel
def _match(
    users: Subtrees,
    user_values: np.ndarray,
    items: Subtrees,
    item_values: np.ndarray,
    information: np.ndarray,
    user_rows: np.ndarray,
    item_rows: np.ndarray,
) -> np.ndarray:
    match = np.zeros(len(user_rows))
    middle = (TOP_RATING + 1) / 2
    for pair in range(len(user_rows)):
        other, end = items.starts[item_rows[pair]], items.starts[item_rows[pair] + 1]
        total = 1e-9
        for node in range(users.starts[user_rows[pair]], users.starts[user_rows[pair] + 1]):
            weight = (user_values[node, VALUE] - user_values[node, PRESENCE]) * information[
                users.concept[node]
            ]
            total += weight
            while other < end and items.concept[other] < users.concept[node]:
                other += 1
            if (
                other < end
                and items.concept[other] == users.concept[node]
                and item_values[other, PRESENCE] > 0
            ):
                quality = item_values[other, VALUE] / item_values[other, PRESENCE]
                match[pair] += weight * (quality - middle) / (middle - 1)
        match[pair] /= total
    return match
