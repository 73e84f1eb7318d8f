"""What sets an item apart: how often it is praised for a thing, beside the items most like it.

`train` finds each item's rivals and counts their praise, so that no explanation has to read the shop.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from concepts.records import Catalogue, Corpus
from concepts.tree import ConceptTree
from evidence.sides import votes_of
from evidence.table import MENTION
from evidence.verdicts import gap

RIVALS, LEAST_RIVALS = 10, 3
MOST_CANDIDATES = 4000  # the most reviewed, which keeps the search linear in the size of the shop
LEAST_LIKENESS = 0.2
PRIOR_PRAISE = 2  # reviews, on both sides of a ratio
APART_POWER = 0.15  # a reason's weight grows with this power of the ratio
LEAST_RATIO = 1.5  # that is worth saying
_ITEMS_AT_ONCE = 1000
_SPARSE_PARTS = ("data", "indices", "indptr")
_ITEMS_COUNTED_AT_ONCE = 20_000


class RivalsPraise(NamedTuple):
    """One item's, taken together. Their reviews are those that named a feature when the model was trained."""

    items: list[int]
    reviews: int
    praised: np.ndarray  # for each concept; -1 where an edit of the tree has changed what it covers

    def weights(self, concepts: np.ndarray, praised: np.ndarray, reviews: int) -> np.ndarray:
        """For reasons that these many of the item's `reviews` praise."""
        expected = np.where(
            self.praised[concepts] < 0, praised, self.praised[concepts] * reviews / self.reviews
        )
        return ((praised + PRIOR_PRAISE) / (expected + PRIOR_PRAISE)) ** APART_POWER

    def is_surely_behind(self, concept: int, praised: int, reviews: int) -> bool:
        theirs = int(self.praised[concept])
        if theirs < 0 or praised * self.reviews < LEAST_RATIO * theirs * reviews:
            return False
        return bool(gap(praised, reviews - praised, theirs, self.reviews - theirs).clear_by > 0)


class Rivalry(NamedTuple):
    rivals: np.ndarray  # [items, RIVALS], padded with -1
    reviews: np.ndarray
    praised: sparse.csr_array  # [items, the trained tree's concepts]
    columns: np.ndarray  # each concept's in `praised`, or -1

    @classmethod
    def fit(cls, corpus: Corpus, catalogue: Catalogue, tree: ConceptTree) -> Self:
        items, turn = corpus.item_count, corpus.item // _ITEMS_COUNTED_AT_ONCE
        praised = sum(_praised(corpus.select(turn == each), tree) for each in np.unique(turn))
        reviews = np.bincount(corpus.item[np.unique(corpus.mention_review)], minlength=items)
        named = _counted(corpus.item[corpus.mention_review], corpus.mention_concept, items, len(tree))
        ids = dict[str, int]()
        category = np.array([ids.setdefault(id, len(ids)) for own in catalogue.categories for id in own], int)
        owner = np.repeat(np.arange(items), list(map(len, catalogue.categories)))
        traits = sparse.hstack(
            [_weighted(named), _weighted(_counted(owner, category, items, len(ids)))], "csr"
        )
        return cls(_closest(traits, reviews), reviews, praised, np.arange(len(tree)))

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> Self:
        parts, shape = (
            tuple(arrays[f"praised.{part}"] for part in _SPARSE_PARTS),
            tuple(arrays["praised.shape"]),
        )
        return cls(arrays["rivals"], arrays["reviews"], sparse.csr_array(parts, shape), arrays["columns"])

    def section(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        arrays = {
            f"praised.{part}": np.array(getattr(self.praised, part)) for part in (*_SPARSE_PARTS, "shape")
        }
        return {}, arrays | {"rivals": self.rivals, "reviews": self.reviews, "columns": self.columns}

    def of(self, item: int) -> RivalsPraise | None:
        """None if it has too few, and for -1, which is an item that the model never saw."""
        if item < 0 or len(rows := self.rivals[item][self.rivals[item] >= 0]) < LEAST_RIVALS:
            return None
        praised = np.append(self.praised[rows].sum(axis=0), -1)[self.columns].astype(np.int32)
        return RivalsPraise(rows.tolist(), int(self.reviews[rows].sum()), praised)


def _praised(corpus: Corpus, tree: ConceptTree) -> sparse.csr_array:
    mentions = np.zeros(len(corpus.mention_review), MENTION)
    mentions["review"], mentions["concept"] = corpus.mention_review, corpus.mention_concept
    votes = votes_of(tree, mentions, corpus.mention_polarity, np.arange(len(corpus.item)))
    praise = votes.side > 0
    return _counted(corpus.item[votes.review[praise]], votes.concept[praise], corpus.item_count, len(tree))


def _counted(rows: np.ndarray, columns: np.ndarray, *shape: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.int32), (rows, columns.astype(np.int32))), shape)


def _weighted(counts: sparse.csr_array) -> sparse.csr_array:
    """Unit rows of TF-IDF."""
    rarity = np.log((counts.shape[0] + 1) / ((counts > 0).sum(axis=0) + 0.5))
    weights = counts.astype(np.float32).log1p().multiply(rarity.astype(np.float32)).tocsr()
    return weights.multiply(1 / np.sqrt(weights.power(2).sum(axis=1)).clip(1e-9)[:, None]).tocsr()


def _closest(traits: sparse.csr_array, reviews: np.ndarray) -> np.ndarray:
    candidates = np.argsort(-reviews, kind="stable")[: min(MOST_CANDIDATES, np.count_nonzero(reviews))]
    theirs, found = traits[candidates].T.tocsr(), np.full((len(reviews), RIVALS), -1, np.int32)
    for start in range(0, len(reviews) if len(candidates) else 0, _ITEMS_AT_ONCE):
        rows = np.arange(start, min(start + _ITEMS_AT_ONCE, len(reviews)))
        likeness = (traits[rows] @ theirs).toarray() * (rows[:, None] != candidates)
        best = np.argpartition(-likeness, min(RIVALS, len(candidates)) - 1)[:, :RIVALS]
        is_alike = np.take_along_axis(likeness, best, 1) >= LEAST_LIKENESS
        found[rows, : best.shape[1]] = np.where(is_alike, candidates[best], -1)
    return found
