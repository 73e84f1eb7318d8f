"""A trained model applied to users and items as they stand now. Safe to share between threads."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from concepts.records import ItemRecords, UserRecords
from concepts.tree import ConceptTree
from explain.selection import select_concepts
from explain.sources import MOST_SOURCES, leanings, sources
from explain.thresholds import SPECIFICITY
from explain.utility import Candidates, candidates, powers, support_by_mentions, tastes
from model.config import ModelConfig
from model.encoding import Encoder, Encoding
from model.item_traits import ItemTraits
from model.kernels import in_chunks, kernel
from model.rating_statistics import (
    BIASES,
    INPUT_LIMIT,
    Histories,
    from_model_scale,
    item_statistics,
    pair_statistics,
    user_histories,
)
from model.subtrees import CRITICISED, PRAISED, PRESENCE, TOP_RATING, VALUE, Subtrees, spans
from model.topic_inputs import CELLS_AT_ONCE
from model.topics import LiftedUsers, TopicModel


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


class Detail(NamedTuple):
    """One pair over the whole tree. A concept that cannot be a reason has no utility."""

    utility: np.ndarray
    user_attention: np.ndarray
    item_attention: np.ndarray
    view_weights: np.ndarray


class Scorer:
    """`u` and `i` are arrays of rows in the encoded users and items, one entry for each pair."""

    def __init__(self, tree: ConceptTree, header: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
        self.tree, self.config = tree, ModelConfig(**header["config"])
        self.scale: tuple[float, float] = (header["scale"][0], header["scale"][1])
        self._at_once = CELLS_AT_ONCE // len(tree) + 1
        # Numba compiles again for arrays that are read-only or strided.
        self._arrays = {
            name: np.require(array, requirements=["C", "A", "W"]) for name, array in arrays.items()
        }
        self._user = Encoder("user", tree, self.config, self._arrays)
        self._item = Encoder("item", tree, self.config, self._arrays)
        self._information = -np.log(arrays["praise_rate"])
        self._top = self.scale[1] if self.scale[1] >= 2 else TOP_RATING
        if self.config.reads_counts:
            self._traits = ItemTraits(*(self._arrays[f"traits.{name}"] for name in ItemTraits._fields))

    @cached_property
    def topic_model(self) -> TopicModel:
        return TopicModel(self.tree, self.config, self._arrays)

    def encode_users(self, records: UserRecords) -> EncodedUsers:
        encoding = self._user.encode(
            records.number, records.tallies, records.starts[1:] - records.starts[:-1]
        )
        if not self.config.reads_counts:
            return EncodedUsers(records, encoding, None)
        return EncodedUsers(
            records, encoding, user_histories(records, encoding.subtrees.totals, self._traits, self.scale)
        )

    def encode_items(self, records: ItemRecords) -> EncodedItems:
        encoding = self._item.encode(records.number, records.tallies, records.rating_counts.sum(1))
        if not self.config.reads_counts:
            return EncodedItems(records, encoding, None, np.ones(len(encoding.subtrees.concept)))
        statistics = item_statistics(records, encoding.subtrees.totals, self._traits, self.scale)
        return EncodedItems(records, encoding, statistics, support_by_mentions(encoding.subtrees))

    def ratings(self, users: EncodedUsers, items: EncodedItems, u: np.ndarray, i: np.ndarray) -> np.ndarray:
        u, i = _rows(u), _rows(i)

        def rate(part: slice) -> np.ndarray:
            user, item = u[part], i[part]
            by_view = np.einsum("pvk,pvk->pv", users.tree.factors[user], items.tree.factors[item])
            viewed = (self._view_weights(users, items, user, item) * by_view).sum(1)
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
            in_chunks(lambda part: _match(*propagated, self._information, u[part], i[part]), len(u), 2**16)
        )

    def topics(
        self,
        users: EncodedUsers,
        items: EncodedItems,
        u: np.ndarray,
        i: np.ndarray,
        top: int,
        new: bool = False,
    ) -> tuple[np.ndarray, np.ndarray]:
        """The concepts [pairs, top] that a review would most likely name, padded with -1, and their chances.

        `new` leaves out those that the user has named before.
        """
        u, i = _rows(u), _rows(i)
        has_terms = np.array([bool(concept.terms) for concept in self.tree.concepts[:-1]], bool)

        def best(part: slice) -> tuple[np.ndarray, np.ndarray]:
            chances, lifted, column = self._chances(users, items, u[part], i[part])
            allowed = has_terms[:, None] & ~(new & (lifted.counts.own > 0)[:, column])
            chances = np.pad(np.where(allowed, chances, -1).T, ((0, 0), (0, top)), constant_values=-1)
            some = np.sort(np.argpartition(-chances, top - 1)[:, :top])
            order = np.take_along_axis(
                some, np.argsort(-np.take_along_axis(chances, some, 1), stable=True), 1
            )
            found = np.take_along_axis(chances, order, 1)
            return np.where(found < 0, -1, order), found.clip(0)

        return _joined(in_chunks(best, len(u), self._at_once))

    def reasons(
        self,
        users: EncodedUsers,
        items: EncodedItems,
        u: np.ndarray,
        i: np.ndarray,
        top: int,
        emphasis: np.ndarray | None = None,
        specificity: float = SPECIFICITY,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Concepts [pairs, top], best first and padded with -1, and their utilities.

        `emphasis` [user rows, concepts] multiplies the utilities; 0 bars a concept. `default` also
        multiplies each by its concept's information, to a power that grows with `specificity`.
        """
        u, i, exactly = _rows(u), _rows(i), not self.config.reads_counts

        def select(part: slice) -> tuple[np.ndarray, np.ndarray]:
            starts, concept, utility = self._candidates(users, items, u[part], i[part], specificity)
            if emphasis is not None:
                factor = emphasis[np.repeat(u[part], np.diff(starts)), concept]
                utility = np.where(factor > 0, np.where(utility > 0, utility * factor, utility), -np.inf)
            return select_concepts(starts, concept, utility, self.tree.first, top, exactly)

        return _joined(in_chunks(select, len(u), self._at_once))

    def sources(
        self, users: EncodedUsers, u: np.ndarray, reasons: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The user's concepts [pairs, top, sources] behind some reasons [pairs, top], and their shares."""
        u = _rows(u)

        def trace(part: slice) -> tuple[np.ndarray, np.ndarray]:
            shape = (*reasons[part].shape, MOST_SOURCES)
            concepts, shares = np.full(shape, -1), np.zeros(shape)
            asked = pair, _ = np.nonzero(reasons[part] >= 0)
            if self.config.reads_counts and len(pair):
                rows, column = np.unique(u[part], return_inverse=True)
                lifted = self.topic_model.users(users.records, rows)
                concepts[asked], shares[asked] = sources(
                    self.topic_model, lifted, self.tree.first, column[pair], _rows(reasons[part][asked])
                )
            return concepts, shares

        return _joined(in_chunks(trace, len(u), self._at_once))

    def leanings(self, users: EncodedUsers) -> np.ndarray:
        """[rows, concepts below the root]: the user's chance of naming each subtree, over a stranger's."""
        model, rows = self.topic_model, np.arange(len(users.records.number))

        def of_some(part: slice) -> np.ndarray:
            return leanings(model, model.users(users.records, rows[part])).T

        return np.concatenate(in_chunks(of_some, len(rows), self._at_once))

    def interest(self, users: EncodedUsers, rows: np.ndarray) -> np.ndarray:
        """[rows, concepts] from 1 to N, and 0 where the subtree is unmentioned. Empty children lower it."""
        place, concept, values = _mentioned(users.tree, rows)
        return self._on_scale(len(rows), place, concept, values[:, VALUE] - values[:, PRESENCE])

    def quality(self, items: EncodedItems, rows: np.ndarray) -> np.ndarray:
        """Like `interest`, but a mean over the mentioned children only, since silence is no criticism."""
        place, concept, values = _mentioned(items.tree, rows)
        return self._on_scale(len(rows), place, concept, values[:, VALUE] / values[:, PRESENCE] - 1)

    def detail(
        self, users: EncodedUsers, items: EncodedItems, u: int, i: int, specificity: float = SPECIFICITY
    ) -> Detail:
        user, item = _rows([u]), _rows([i])
        _, concept, found = self._candidates(users, items, user, item, specificity)
        utility = np.zeros(len(self.tree))
        utility[concept] = np.nan_to_num(found, neginf=0)
        if self.config.reads_counts:
            of_user = np.append(self.topic_model.users(users.records, user).from_parent, 0)
        else:
            of_user = self._user.attention_of(users.tree, u)
        of_item = self._item.attention_of(items.tree, i)
        return Detail(utility, of_user, of_item, self._view_weights(users, items, user, item)[0])

    def _on_scale(
        self, rows: int, place: np.ndarray, concept: np.ndarray, above_lowest: np.ndarray
    ) -> np.ndarray:
        dense = np.zeros((rows, len(self.tree)), np.float32)
        dense[place, concept] = 1 + (self._top - 1) * (above_lowest / (TOP_RATING - 1)).clip(0, 1)
        return dense

    def _view_weights(
        self, users: EncodedUsers, items: EncodedItems, u: np.ndarray, i: np.ndarray
    ) -> np.ndarray:
        """Eq. 5. A model without views weighs all levels alike."""
        if "views.to_score" not in self._arrays:
            return np.full((len(u), self._user.views), 1 / self._user.views)
        hidden = (users.tree.to_views[u] + items.tree.to_views[i])[:, None] + self._arrays["views.from_view"]
        score = np.einsum("pvd,d->pv", np.maximum(hidden, 0), self._arrays["views.to_score"])
        mass = np.exp(score - score.max(1, keepdims=True))
        return mass / mass.sum(1, keepdims=True)

    def _offsets(self, users: EncodedUsers, items: EncodedItems, u: np.ndarray, i: np.ndarray) -> np.ndarray:
        """The part of a rating that all views share: the paper's biases, or `default`'s rating head."""
        arrays = self._arrays
        if not self.config.reads_counts:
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

    def _chances(
        self, users: EncodedUsers, items: EncodedItems, u: np.ndarray, i: np.ndarray
    ) -> tuple[np.ndarray, LiftedUsers, np.ndarray]:
        """[concepts, pairs], then the pairs' distinct users, and each pair's column among those."""
        (user_rows, user), (item_rows, item) = (np.unique(rows, return_inverse=True) for rows in (u, i))
        model = self.topic_model
        lifted = model.users(users.records, user_rows)
        return model.chances(lifted, model.items(items.records, item_rows), user, item), lifted, user

    def _candidates(
        self, users: EncodedUsers, items: EncodedItems, u: np.ndarray, i: np.ndarray, specificity: float
    ) -> Candidates:
        if self.config.reads_counts:
            chances, lifted, column = self._chances(users, items, u, i)
            of_items = items.tree.subtrees, i, items.support
            return candidates(
                chances,
                tastes(self.topic_model, lifted)[:, column],
                *of_items,
                self._information,
                self.tree,
                powers(specificity, items.records.rating_counts[i].sum(1)),
            )
        concepts = self.tree.root
        utility = self._paper_utility(users, items, u, i)
        place, node = _nodes_of(items.tree.subtrees, i)
        barred = items.support[node] == 0
        utility[place[barred], items.tree.subtrees.concept[node[barred]]] = -np.inf
        return Candidates(
            np.arange(len(u) + 1) * concepts,
            np.tile(np.arange(concepts, dtype=np.int32), len(u)),
            utility.ravel(),
        )

    def _paper_utility(
        self, users: EncodedUsers, items: EncodedItems, u: np.ndarray, i: np.ndarray
    ) -> np.ndarray:
        """Eq. 8, [pairs, concepts below the root]. Where an id has no embedding, the item's net praise."""
        projection, view_weights = self._arrays["user.projection"], self._view_weights(users, items, u, i)
        user, item = (
            encoded.tree.factors[rows, :, : projection.shape[1]] for encoded, rows in ((users, u), (items, i))
        )
        utility = np.zeros((len(u), self.tree.root))
        for view in range(view_weights.shape[1]):
            concepts = np.flatnonzero(self.tree.level[:-1] == view + 1)
            interest, quality = user[:, view] @ projection[concepts].T, item[:, view] @ projection[concepts].T
            utility[:, concepts] = interest * quality * view_weights[:, view, None]

        unknown = np.flatnonzero(~(user.any((1, 2)) & item.any((1, 2))))
        subtrees = items.tree.subtrees
        place, node = _nodes_of(subtrees, i[unknown])
        net, concept = (
            subtrees.beneath[node, PRAISED] - subtrees.beneath[node, CRITICISED],
            subtrees.concept[node],
        )
        share = net / (subtrees.totals[i[unknown][place], PRAISED] + 1)
        utility[unknown] = -np.inf
        utility[unknown[place], concept] = np.where(net > 0, share * self._information[concept], -np.inf)
        return utility


def _rows(rows: Any) -> np.ndarray:
    return np.array(rows, np.int64)


def _joined(parts: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])


def _nodes_of(subtrees: Subtrees, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each node of some rows, after its row's place in `rows`."""
    lengths = subtrees.starts[rows + 1] - subtrees.starts[rows]
    return np.repeat(np.arange(len(rows)), lengths), spans(subtrees.starts[rows], lengths)


def _mentioned(encoding: Encoding, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    place, node = _nodes_of(encoding.subtrees, _rows(rows))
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
