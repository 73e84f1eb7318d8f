"""The first pass: a cheap score over every allowed item picks the few that all metrics then measure."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from concepts.tree import ConceptTree
from model.tf_idf import TfIdf
from ranking.ensemble import best_first
from ranking.products.history import Shopper
from ranking.products.index import ProductIndex

SHORTLIST = 200
STAPLES = 15
"""The most popular allowed items are on every shortlist, as are the best on a stated interest."""

CELLS = 2**21  # shoppers x items scored at once


def shortlists(
    index: ProductIndex, tree: ConceptTree, shoppers: Sequence[Shopper], allowed: np.ndarray, size: int
) -> list[np.ndarray]:
    """For each shopper, up to `size` allowed items that are not barred to them, ascending."""
    lists = []
    for score in first_pass(index, tree, shoppers, allowed):
        best = best_first(score, size)
        lists.append(np.sort(best[np.isfinite(score[best])]))
    return lists


def first_pass(
    index: ProductIndex, tree: ConceptTree, shoppers: Sequence[Shopper], allowed: np.ndarray
) -> Iterator[np.ndarray]:
    """Each shopper's score for every item: minus infinity for one that cannot be shown."""
    popularity = np.where(allowed, np.log1p(index.customers), -np.inf)
    prior = (0.3 * popularity).astype(np.float32)
    prior[best_first(popularity, STAPLES)] += 100
    step = CELLS // len(allowed) + 1
    for start in range(0, len(shoppers), step):
        part = shoppers[start : start + step]
        for shopper, score in zip(part, _affinities(index, part), strict=True):
            score += prior
            score[shopper.barred] = -np.inf
            if shopper.leanings:
                leaning = _stated_praise(index, tree, shopper.leanings)
                leaning[np.isinf(score[: len(leaning)])] = 0
                best = best_first(leaning, 2 * STAPLES)
                score[best[leaning[best] > 0]] += 100
            yield score


def praise_strength(net_praise: np.ndarray, reviews: np.ndarray) -> np.ndarray:
    """Net praise for each review, with diminishing returns, and discounted when reviews are few."""
    return np.sign(net_praise) * np.sqrt(np.abs(net_praise) / (reviews + 5))


def _stated_praise(index: ProductIndex, tree: ConceptTree, leanings: dict[int, float]) -> np.ndarray:
    customers = index.customers[: index.praise.shape[1]]
    total = np.zeros(len(customers))
    for concept, lean in leanings.items():
        net_praise = index.praise[tree.first[concept] : concept + 1].sum(axis=0)
        total += lean * praise_strength(net_praise, customers)
    return total


def _affinities(index: ProductIndex, shoppers: Sequence[Shopper]) -> np.ndarray:
    """[shoppers, items]."""
    starts = np.cumsum([0, *(len(shopper.items) for shopper in shoppers)])
    items = np.concatenate([shopper.items for shopper in shoppers])
    shares = np.concatenate([shopper.liking / shopper.liking.sum() for shopper in shoppers])
    history = sparse.csr_array((shares, items, starts), (len(shoppers), index.item_count))
    score = (2 * (history @ index.audience)) @ index.audience.T
    links = history[:, : index.co_reviewed.shape[0]] @ index.co_reviewed
    links.resize(history.shape)
    _add_relative(score, links + history @ index.new_links, 1.0)
    _add_relative(score, _sharing(history, index.names), 1.0)
    _add_relative(score, _sharing(history, index.categories), 0.3)
    return score


def _sharing(history: sparse.csr_array, labels: TfIdf) -> sparse.csr_array:
    return (history @ labels.rows @ labels.holders).power(2)


def _add_relative(score: np.ndarray, likeness: sparse.csr_array, weight: float) -> None:
    """Likeness as a share of each shopper's highest, with diminishing returns."""
    for row, (start, end) in enumerate(zip(likeness.indptr[:-1], likeness.indptr[1:], strict=True)):
        if end > start:
            values = likeness.data[start:end]
            score[row, likeness.indices[start:end]] += weight * np.log1p(values * (20 / values.max()))
