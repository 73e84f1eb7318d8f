"""Building the product index from a shop's activity, in time that grows with its rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.utils.extmath import randomized_svd

from concepts.records import Catalogue, Corpus, row_starts
from model.item_traits import DAY
from model.kernels import kernel
from model.tf_idf import TfIdf
from ranking.products.history import Activity
from ranking.products.index import SOURCE_DAMPING, TARGET_DAMPING, ProductIndex, label_keys, scaled, unit_rows

NEIGHBOURS = 300
WINDOW = 100  # of a heavy user's items, only this many before and after one in time are its neighbours
AUDIENCE_DIRECTIONS = 160
WORD_DIRECTIONS = 128
VOCABULARY = 20_000
TEXT_READ = 3000  # characters of each review
PERIODS = 48


@dataclass(frozen=True)
class IndexedText:
    """What does not change when some rows are held out."""

    names: TfIdf
    categories: TfIdf
    words: sparse.csr_array  # [reviews, words and concepts], 1 where the review has it
    praise: sparse.csr_array  # [reviews, concepts]

    @classmethod
    def of(cls, corpus: Corpus, catalogue: Catalogue, texts: Sequence[str], concept_count: int) -> Self:
        shape = (len(corpus.user), concept_count)
        where = (corpus.mention_review, corpus.mention_concept)
        words = sparse.csr_array((np.ones(len(corpus.mention_review), np.float32), where), shape).sign()
        if any(texts):
            hasher = HashingVectorizer(n_features=2**20, binary=True, norm=None, dtype=np.float32)
            words = sparse.hstack([words, hasher.transform(text[:TEXT_READ] for text in texts)], "csr")
        reviews = np.bincount(words.indices, minlength=words.shape[1])
        commonest = np.argsort(-reviews, kind="stable")[:VOCABULARY]
        names, categories = label_keys(catalogue)
        return cls(
            TfIdf.fit(names),
            TfIdf.fit(categories),
            sparse.csr_array(words[:, np.sort(commonest[reviews[commonest] > 1])]),
            sparse.csr_array((corpus.mention_polarity.astype(np.float32), where), shape),
        )


def build_index(activity: Activity, indexed: IndexedText, seed: int) -> ProductIndex:
    customers = np.bincount(activity.item, minlength=activity.item_count).astype(np.float32)
    basket = np.bincount(activity.user, minlength=activity.user_count).astype(np.float32)
    # The parts that need most room to work in come first, while least is held.
    audience = _audiences(activity, customers, basket, seed)
    period_starts, season, recent_customers = _seasons(activity)
    item_reviews = _reviews_of(activity.item, activity.item_count, activity, indexed)
    user_reviews = _reviews_of(activity.user, activity.user_count, activity, indexed)
    item_words, user_words = _word_vectors(item_reviews @ indexed.words, user_reviews @ indexed.words, seed)
    co_reviewed, together = _neighbours(activity, customers, basket)
    return ProductIndex(
        customers=customers,
        recent_customers=recent_customers,
        co_reviewed=co_reviewed,
        together=together,
        new_links=sparse.csr_array(co_reviewed.shape, dtype=np.float32),
        audience=audience,
        item_words=item_words,
        user_words=user_words,
        period_starts=period_starts,
        season=season,
        praise=(item_reviews @ indexed.praise).T.tocsr(),
        names=indexed.names,
        categories=indexed.categories,
    )


def _reviews_of(owner: np.ndarray, owners: int, activity: Activity, indexed: IndexedText) -> sparse.csr_array:
    written = activity.review >= 0
    ones = np.ones(written.sum(), np.float32)
    shape = (owners, indexed.words.shape[0])
    return sparse.csr_array((ones, (owner[written], activity.review[written])), shape)


def _directions(matrix: sparse.csr_array, most: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The strengths and the [columns, directions] of a truncated SVD."""
    if matrix.count_nonzero() == 0:
        return np.zeros(0, np.float32), np.zeros((matrix.shape[1], 0), np.float32)
    _, strengths, directions = randomized_svd(matrix, min(most, *matrix.shape), n_iter=3, random_state=seed)
    return strengths, directions.T


def _compact(vectors: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(vectors, np.float32)


def _audiences(activity: Activity, customers: np.ndarray, basket: np.ndarray, seed: int) -> np.ndarray:
    """Items lie close when the same kinds of customer have them, even if no one customer has both."""
    weight = (basket[activity.user] + 1) ** -0.5 * (customers[activity.item] + 1) ** -0.5
    weight[basket[activity.user] < 2] = 0  # a customer of one item relates it to nothing
    shape = (activity.user_count, activity.item_count)
    had = sparse.csr_array((weight, (activity.user, activity.item)), shape)
    strengths, directions = _directions(had, AUDIENCE_DIRECTIONS, seed)
    return _compact(unit_rows(directions * strengths))


def _word_vectors(
    items: sparse.csr_array, users: sparse.csr_array, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Latent semantic analysis of each item's reviews, with each user's reviews in the same space."""
    rarity = np.log((items.shape[0] + 1) / (np.bincount(items.indices, minlength=items.shape[1]) + 1))
    items, users = (_unit_sparse_rows(scaled(counts.log1p(), columns=rarity)) for counts in (items, users))
    _, directions = _directions(items, WORD_DIRECTIONS, seed)
    users.resize((users.shape[0] + 1, users.shape[1]))  # a last row of zeros, for those who are unknown
    return _compact(unit_rows(items @ directions)), _compact(users @ directions)


def _unit_sparse_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    return scaled(matrix, rows=np.maximum(matrix.power(2).sum(axis=1), 1e-12) ** -0.5).astype(np.float32)


def _seasons(activity: Activity) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The periods' starts, each item's activity around each, and its recent customers.

    Time is counted in shares of the shop's activity, so that a week-old shop and a decade-old one
    are treated alike.
    """
    item, time = activity.item[activity.time != 0], activity.time[activity.time != 0]
    rows = activity.item_count
    if len(np.unique(time)) < 2:
        return np.zeros(0, np.int64), np.ones((rows, 0), np.float32), np.zeros(rows, np.float32)
    starts = np.unique(np.quantile(time, np.arange(PERIODS) / PERIODS, method="lower"))
    period = np.searchsorted(starts, time, side="right") - 1
    counts = np.bincount(item * len(starts) + period, minlength=rows * len(starts)).reshape(rows, -1)
    share = counts.sum(axis=0) / len(time)
    centre = np.cumsum(share) - share / 2
    apart = np.abs(centre[:, None] - centre)
    nearness = np.exp(-apart / 0.15) + 2 * np.exp(-apart / 0.02)
    nearness /= share @ nearness
    season = (counts @ nearness + 1) / (counts.sum(axis=1, keepdims=True) + 1)
    return starts, season.astype(np.float32), (counts @ np.exp((centre - 1) / 0.08)).astype(np.float32)


def _neighbours(
    activity: Activity, customers: np.ndarray, basket: np.ndarray
) -> tuple[sparse.csr_array, np.ndarray]:
    order = np.lexsort((activity.time, activity.user))
    user, item = activity.user[order], activity.item[order]
    by_item = np.argsort(item, kind="stable")
    reach = np.bincount(item, np.minimum(basket[user] - 1, 2 * WINDOW), minlength=activity.item_count)
    starts, neighbour, shared, together = _strongest_links(
        user,
        item,
        activity.time[order],
        row_starts(user, activity.user_count),
        by_item,
        row_starts(item[by_item], activity.item_count),
        (customers + 1) ** -SOURCE_DAMPING,
        (customers + 1) ** -TARGET_DAMPING,
        int(np.minimum(reach, NEIGHBOURS).sum()),
    )
    # Wider starts would have SciPy widen every neighbour too.
    starts = starts.astype(sparse.get_index_dtype(maxval=starts[-1]))
    return sparse.csr_array((shared, neighbour, starts), (activity.item_count,) * 2), together


@kernel
def _strongest_links(
    user: np.ndarray,
    item: np.ndarray,
    time: np.ndarray,
    user_starts: np.ndarray,
    by_item: np.ndarray,
    item_starts: np.ndarray,
    source_damping: np.ndarray,
    target_damping: np.ndarray,
    room: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Shared customers, damped for heavy users and popular items. Rows are in order of user and time."""
    count = len(item_starts) - 1
    starts, neighbour = np.zeros(count + 1, np.int64), np.empty(room, np.int32)
    kept_shared, kept_together = np.empty(room, np.float32), np.empty(room, np.float32)
    shared, together, touched = np.zeros(count), np.zeros(count), np.empty(count, np.int32)
    for source in range(count):
        found = 0
        for row in by_item[item_starts[source] : item_starts[source + 1]]:
            first, end = user_starts[user[row]], user_starts[user[row] + 1]
            damping = source_damping[source] / np.sqrt(end - first + 1)
            for other in range(max(first, row - WINDOW), min(end, row + WINDOW + 1)):
                if other == row:
                    continue
                target = item[other]
                if shared[target] == 0:
                    touched[found] = target
                    found += 1
                weight = damping * target_damping[target]
                shared[target] += weight
                if time[row] != 0 and time[other] != 0:
                    days = abs(time[row] - time[other]) / DAY
                    together[target] += weight * ((days <= 1) + 1 / np.sqrt(1 + days / 10)) / 2
        best = touched[:found]
        if found > NEIGHBOURS:
            best = best[np.argsort(-shared[best] - together[best], kind="mergesort")[:NEIGHBOURS]]
        own = slice(starts[source], starts[source] + len(best))
        neighbour[own], kept_shared[own], kept_together[own] = best, shared[best], together[best]
        starts[source + 1] = own.stop
        shared[touched[:found]] = 0
        together[touched[:found]] = 0
    used = starts[-1]
    return starts, neighbour[:used], kept_shared[:used], kept_together[:used]  # the rest was never touched
