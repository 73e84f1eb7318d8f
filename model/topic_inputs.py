"""What the topic network reads of a user or an item: counts, beside what chance would have brought.

Training and serving both read this one layout. Tables are [concepts, rows], without the root.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from concepts.records import Corpus
from concepts.tree import ConceptTree
from model.item_traits import Content
from model.kernels import kernel

CATEGORY_WEIGHT = 0.5  # beside the title
HALF_TRUST = 40.0  # mentions that it takes for a title word or a category to be half trusted
USUAL_BESIDE_ALIKE = 0.1  # the weight of everybody's shares, beside one fully trusted word
MOST_ALIKE = 48  # concepts kept for each item
ITEM_PRIOR, USER_PRIOR, USER_POWER = 30.0, 150.0, 0.7  # the counting rule, tuned on Toys and restaurants
USUAL_BESIDE_VISITED = 0.5  # the part of a user's expected shares that ignores which items they reviewed
SUMMARY = 3
CELLS_AT_ONCE = 2**18


class Background(NamedTuple):
    """What a model remembers of the crowd. Each table has a last, empty row for the unknown."""

    usual: np.ndarray  # [concepts] everybody's share of each
    alike: sparse.csr_array  # [items + 1, concepts] the shares of items with like titles and categories
    said: sparse.csr_array  # [items + 1, concepts] the item's own shares, shrunk towards 0
    # Mentions beyond the first in a review. The graph counts mentions, but a review names a thing or not.
    user_repeats: sparse.csr_array
    item_repeats: sparse.csr_array

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays = {"background.usual": self.usual}
        for name, table in zip(self._fields[1:], self[1:], strict=True):
            arrays |= {f"background.{name}.{part}": getattr(table, part) for part in _PARTS}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "Background":
        usual = arrays["background.usual"]
        tables = ([arrays[f"background.{name}.{part}"] for part in _PARTS] for name in cls._fields[1:])
        return cls(usual, *(sparse.csr_array(tuple(own), (len(own[2]) - 1, len(usual))) for own in tables))

    def of_items(self, number: np.ndarray) -> np.ndarray:
        """The shares that each item would have if it were like its kind."""
        return self._filled(columns(self.alike, number))

    def of_users(self, user: np.ndarray, item: np.ndarray, users: int) -> np.ndarray:
        """The shares that other people have on each user's items, from each review's user and item."""
        visits = np.bincount(user, minlength=users).astype(np.float32)
        return self._filled(
            columns(self.said, item, user, users) * ((1 - USUAL_BESIDE_VISITED) / (visits + 1e-3))
        )

    def _filled(self, shares: np.ndarray) -> np.ndarray:
        return shares + self.usual[:, None] * (1 - shares.sum(0)).clip(1e-3)


_PARTS = ("data", "indices", "indptr")


class Counts(NamedTuple):
    """n is the reviews that name a concept, s its expected share, and N and S are their subtree sums."""

    own: np.ndarray  # n / s, which would be `total` if the row were as expected
    pooled: np.ndarray  # N / S
    beneath: np.ndarray  # N
    rarity: np.ndarray  # the parent's S over the concept's
    surprise: np.ndarray  # (n - expected n), scaled so that a row has about unit length at most
    share: np.ndarray  # s
    total: np.ndarray  # [rows]
    reviews: np.ndarray  # [rows]
    summary: np.ndarray  # [SUMMARY, rows]


class Describer:
    def __init__(self, tree: ConceptTree) -> None:
        pairs = [(above, number) for number in range(tree.root) for above in tree.path(number)]
        above, below = np.array(pairs, np.int32).reshape(-1, 2).T
        self.subtrees = sparse.csr_array((np.ones(len(above), np.float32), (above, below)), (tree.root,) * 2)
        self.parent = parents_or_self(tree)

    def __call__(self, named: np.ndarray, share: np.ndarray, reviews: np.ndarray) -> Counts:
        total = named.sum(0)
        beneath, pooled_share, expected = self.subtrees @ named, self.subtrees @ share, share * total
        reviews = reviews.astype(np.float32)
        summary = [np.log1p(total) / 3, np.log1p(reviews) / 3, np.log((total + 1) / (reviews + 1))]
        return Counts(
            own=named / share,
            pooled=beneath / pooled_share,
            beneath=beneath,
            rarity=pooled_share[self.parent] / pooled_share,
            surprise=(named - expected) / np.sqrt((named + expected + 1) * (total + 5)),
            share=share,
            total=total,
            reviews=reviews,
            summary=np.array(summary),
        )


def parents_or_self(tree: ConceptTree) -> np.ndarray:
    """Below the root. No message passes through the root, so its children stand as their own parents."""
    parent = tree.parent[:-1].astype(np.int64)
    return np.where(parent == tree.root, np.arange(tree.root), parent)


def columns(
    table: sparse.csr_array, rows: np.ndarray, column: np.ndarray | None = None, width: int = 0
) -> np.ndarray:
    """Some rows of a sparse table, as the columns of a dense one, or each added to a given `column`.

    A row that the table lacks is its last.
    """
    column, width = (np.arange(len(rows)), len(rows)) if column is None else (column, width)
    dense = np.zeros((table.shape[1], width), np.float32)
    _add_rows(dense, table.indptr, table.indices, table.data, rows.astype(np.int64), column.astype(np.int64))
    return dense


@kernel
def _add_rows(
    dense: np.ndarray,
    starts: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    rows: np.ndarray,
    column: np.ndarray,
) -> None:
    for place in range(len(rows)):
        row = rows[place] if 0 <= rows[place] < len(starts) - 1 else len(starts) - 2
        for entry in range(starts[row], starts[row + 1]):
            dense[indices[entry], column[place]] += data[entry]


def mentions_by_review(corpus: Corpus, tree: ConceptTree) -> sparse.csr_array:
    placed = corpus.mention_concept != tree.root
    entries = corpus.mention_review[placed], corpus.mention_concept[placed]
    return sparse.csr_array((np.ones(placed.sum(), np.float32), entries), (len(corpus.user), tree.root))


def summed_by(owner: np.ndarray, owners: int, table: sparse.csr_array) -> sparse.csr_array:
    """The rows of `table`, added up by their owner."""
    entries = owner.astype(np.int32), np.arange(len(owner), dtype=np.int32)
    return sparse.csr_array((np.ones(len(owner), np.float32), entries), (owners, len(owner))) @ table


def background_of(corpus: Corpus, tree: ConceptTree, content: Content) -> Background:
    mentions = mentions_by_review(corpus, tree)
    named = mentions.sign()
    by_item = summed_by(corpus.item, corpus.item_count + 1, named)
    usual = by_item.sum(0) + np.float32(0.5)
    usual /= usual.sum()
    return Background(
        usual,
        _alike(by_item, content),
        (sparse.diags_array(1 / (by_item.sum(1) + np.float32(ITEM_PRIOR))) @ by_item).tocsr(),
        summed_by(corpus.user, corpus.user_count + 1, mentions - named),
        summed_by(corpus.item, corpus.item_count + 1, mentions - named),
    )


def _alike(by_item: sparse.csr_array, content: Content) -> sparse.csr_array:
    """Most items have few reviews. Alike ones tell a stray mention from the first of many."""
    traits = sparse.hstack([content.words, CATEGORY_WEIGHT * content.categories], "csr", np.float32)
    traits.resize(by_item.shape[0], traits.shape[1])
    if not traits.nnz or not by_item.nnz:
        return sparse.csr_array(by_item.shape, dtype=np.float32)
    by_trait = (traits.T @ by_item).tocsr()
    trusted = traits @ sparse.diags_array(1 / (by_trait.sum(1) + np.float32(HALF_TRUST)))
    # An item's own reviews are taken out again, or training would see its targets.
    itself, parts = (trusted * traits).sum(1), []
    step = CELLS_AT_ONCE // by_item.shape[1] + 1
    for start in range(0, by_item.shape[0], step):
        rows = slice(start, start + step)
        found = (trusted[rows] @ by_trait).toarray() - itself[rows, None] * by_item[rows].toarray()
        least = np.sort(found)[:, -min(MOST_ALIKE, found.shape[1]), None].clip(1e-5)
        shares = found * (found >= least) / (found.sum(1, keepdims=True) + np.float32(USUAL_BESIDE_ALIKE))
        parts.append(sparse.csr_array(shares))
    return sparse.vstack(parts, "csr")
