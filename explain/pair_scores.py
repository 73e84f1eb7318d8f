"""Some pairs of a user and an item, over the whole tree. Each user passes through the network once."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from evidence.thresholds import LEAST_REASONS, SPECIFICITY
from explain.selection import drop_fillers, select_concepts
from explain.sources import MOST_SOURCES, leanings, sources
from explain.utility import Utilities, nodes_of, powers, tastes, utilities
from model.subtrees import CRITICISED, PRAISED
from model.topics import LiftedUsers

if TYPE_CHECKING:
    from explain.scorer import EncodedItems, EncodedUsers, Scorer


class Detail(NamedTuple):
    """A concept that cannot be a reason has no utility. Only the paper's variants have the last two."""

    utility: np.ndarray
    user_attention: np.ndarray
    item_attention: np.ndarray | None = None
    view_weights: np.ndarray | None = None


class PairScores:
    """`u` and `i` are each pair's rows in the encoded users and items."""

    def __init__(
        self, scorer: "Scorer", users: "EncodedUsers", items: "EncodedItems", u: np.ndarray, i: np.ndarray
    ) -> None:
        self._scorer, self._tree, self._users, self._items, self.u, self.i = (
            scorer,
            scorer.tree,
            users,
            items,
            u,
            i,
        )
        self._user_rows, self._column = np.unique(u, return_inverse=True)

    @cached_property
    def _lifted(self) -> LiftedUsers:
        return self._scorer.topic_model.users(self._users.records, self._user_rows)

    @cached_property
    def chances(self) -> np.ndarray:
        """[concepts below the root, pairs]: that the user's review would name each by its own terms."""
        model = self._scorer.topic_model
        if self._items.lifted:
            return model.chances(self._lifted, self._items.lifted, self._column, self.i)
        rows, column = np.unique(self.i, return_inverse=True)
        return model.chances(self._lifted, model.items(self._items.records, rows), self._column, column)

    @cached_property
    def leanings(self) -> np.ndarray:
        """[concepts below the root, pairs]: the user's chance of naming each subtree, over a stranger's."""
        return leanings(self._scorer.topic_model, self._lifted)[:, self._column]

    def topics(self, top: int, new: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """The concepts [pairs, top] that a review would most likely name, padded with -1, and their chances.

        `new` leaves out those that the user has named before.
        """
        has_terms = np.array([bool(concept.terms) for concept in self._tree.concepts[:-1]], bool)
        allowed = has_terms[:, None] & ~(new & (self._lifted.counts.own > 0)[:, self._column])
        chances = np.pad(np.where(allowed, self.chances, -1).T, ((0, 0), (0, top)), constant_values=-1)
        some = np.sort(np.argpartition(-chances, top - 1)[:, :top])
        order = np.take_along_axis(some, np.argsort(-np.take_along_axis(chances, some, 1), stable=True), 1)
        found = np.take_along_axis(chances, order, 1)
        return np.where(found < 0, -1, order), found.clip(0)

    def reasons(
        self, top: int, emphasis: np.ndarray | None = None, specificity: float = SPECIFICITY
    ) -> tuple[np.ndarray, np.ndarray]:
        """Concepts [pairs, top], best first and padded with -1, and their utilities.

        `emphasis` [user rows, concepts] multiplies the utilities; 0 bars a concept. `default` also
        multiplies each by its concept's information, to a power that grows with `specificity`.
        """
        starts, concept, utility = self._utilities(specificity)
        if emphasis is not None:
            factor = emphasis[np.repeat(self.u, np.diff(starts)), concept]
            utility = np.where(factor > 0, np.where(utility > 0, utility * factor, utility), -np.inf)
        is_paper = not self._scorer.config.reads_counts
        found = select_concepts(starts, concept, utility, self._tree.first, top, is_paper)
        if not is_paper and self._items.is_filler is not None:
            asked = (
                np.zeros(found[0].shape, bool)
                if emphasis is None
                else emphasis[self.u[:, None], found[0]] > 1
            )
            drop_fillers(
                *found, self._items.tree.subtrees, self.i, self._items.is_filler, asked, LEAST_REASONS
            )
        return found

    def sources(self, reasons: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The user's concepts [pairs, top, sources] behind some reasons [pairs, top], and their shares."""
        concepts, shares = (
            np.full((*reasons.shape, MOST_SOURCES), -1),
            np.zeros((*reasons.shape, MOST_SOURCES)),
        )
        pair, place = np.nonzero(reasons >= 0)
        if self._scorer.config.reads_counts and len(pair):
            reason = reasons[pair, place].astype(np.int64)
            concepts[pair, place], shares[pair, place] = sources(
                self._scorer.topic_model,
                self._lifted,
                self._tree,
                self._column[pair],
                reason,
                self.leanings[reason, pair],
            )
        return concepts, shares

    def detail(self, pair: int, specificity: float = SPECIFICITY) -> Detail:
        scorer, (starts, concept, found) = self._scorer, self._utilities(specificity)
        utility, own = np.zeros(len(self._tree)), slice(*starts[pair : pair + 2])
        utility[concept[own]] = np.nan_to_num(found[own], neginf=0)
        if scorer.config.reads_counts:
            return Detail(utility, np.append(self._lifted.from_parent[:, self._column[pair]], 0))
        return Detail(
            utility,
            scorer.user_encoder.attention_of(self._users.tree, self.u[pair]),
            scorer.item_encoder.attention_of(self._items.tree, self.i[pair]),
            scorer.view_weights(self._users, self._items, self.u, self.i)[pair],
        )

    def _utilities(self, specificity: float) -> Utilities:
        scorer, items, concepts, pairs = self._scorer, self._items, self._tree.root, len(self.u)
        subtrees = items.tree.subtrees
        if scorer.config.reads_counts:
            taste = tastes(scorer.topic_model, self._lifted)[:, self._column]
            power = powers(specificity, items.records.rating_counts[self.i].sum(1))
            return utilities(
                self.chances, taste, subtrees, self.i, items.support, scorer.information, self._tree, power
            )
        utility = self._paper_utility()
        place, node = nodes_of(subtrees, self.i)
        barred = items.support[node] == 0
        utility[place[barred], subtrees.concept[node[barred]]] = -np.inf
        every = np.tile(np.arange(concepts, dtype=np.int32), pairs)
        return Utilities(np.arange(pairs + 1) * concepts, every, utility.ravel())

    def _paper_utility(self) -> np.ndarray:
        """Eq. 8, [pairs, concepts below the root]. Where an id has no embedding, the item's net praise."""
        scorer, users, items, u, i = self._scorer, self._users, self._items, self.u, self.i
        projection, view_weights = scorer.arrays["user.projection"], scorer.view_weights(users, items, u, i)
        user, item = (
            each.tree.factors[rows, :, : projection.shape[1]] for each, rows in ((users, u), (items, i))
        )
        utility = np.zeros((len(u), self._tree.root))
        for view in range(view_weights.shape[1]):
            concepts = np.flatnonzero(self._tree.level[:-1] == view + 1)
            interest, quality = user[:, view] @ projection[concepts].T, item[:, view] @ projection[concepts].T
            utility[:, concepts] = interest * quality * view_weights[:, view, None]

        unknown, subtrees = np.flatnonzero(~(user.any((1, 2)) & item.any((1, 2)))), items.tree.subtrees
        place, node = nodes_of(subtrees, i[unknown])
        net, concept = (
            subtrees.beneath[node, PRAISED] - subtrees.beneath[node, CRITICISED],
            subtrees.concept[node],
        )
        share = net / (subtrees.totals[i[unknown][place], PRAISED] + 1)
        utility[unknown] = -np.inf
        utility[unknown[place], concept] = np.where(net > 0, share * scorer.information[concept], -np.inf)
        return utility
