"""Fitting the product ranking: the index, and weights learned from the shop's own held-out rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from basics.limits import release_memory
from basics.progress import Progress, silent
from concepts.records import LIKED, Catalogue, Corpus, Purchases, row_starts
from explain.scorer import Scorer
from ranking.ensemble import z_scores
from ranking.products.history import Activity
from ranking.products.index import ProductIndex
from ranking.products.indexing import IndexedText, build_index
from ranking.products.metrics import METRICS, STATED
from ranking.products.presets import USUAL_WEIGHTS
from ranking.products.ranker import Reviews, measure
from ranking.products.shortlist import SHORTLIST, shortlists

HELD_OUT = 0.15
TRAINING_USERS = 2500  # the most whose held-out items one set of weights is learned from
MOST_FOLDS = 3
DATED_SHARE = 0.5  # from which rows are held out by time. At random, a metric could see the future
USUAL_SHARE = 0.5  # of weights that are learned by time, since a few periods' fashions need not last
ANCHOR = 30.0  # the pull of the usual weights, in held-out items' worth of evidence
LEAST_WEIGHTS = {"interest_match": 0.03, "predicted_rating": 0.03}
"""Held-out rows show what people chose, and little of whether they were pleased: these always count."""


@dataclass(frozen=True)
class Example:
    """One user's shortlist, on which some of their held-out items stand."""

    values: np.ndarray  # [candidates, metrics], normalised
    wanted: np.ndarray  # [candidates], what finding each is worth


def fit_ranking(
    corpus: Corpus,
    catalogue: Catalogue,
    purchases: Purchases,
    scorer: Scorer,
    *,
    texts: Sequence[str] = (),
    rated: bool = True,
    seed: int = 0,
    progress: Progress = silent,
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The header and arrays of a `ProductRanker`. `texts`, if any, has one for each review."""
    stage = "Learning the ranking"
    progress(stage, 0, 3)
    activity = Activity.of(corpus, purchases)
    indexed = IndexedText.of(corpus, catalogue, texts, len(scorer.tree))
    metrics = _metrics_with_data(activity, indexed, rated)
    random = np.random.default_rng(seed)

    folds: list[list[Example]] = []
    asked, is_dated = 0, np.mean(activity.time != 0) >= DATED_SHARE and np.ptp(activity.time) > 0
    for known, held_out in _by_time(activity.time) if is_dated else _at_random(len(activity.time), random):
        users = random.permutation(_training_users(activity, known, held_out))[: TRAINING_USERS - asked]
        if len(users):
            kept = activity.select(known)
            then, reviews = build_index(kept, indexed, seed), _reviews(scorer, corpus, kept)
            folds.append(_examples(then, metrics, reviews, kept, activity.select(held_out), users))
            asked += len(users)
            del then, reviews, kept  # an index is most of a training's memory, so there is one at a time
            release_memory()
    progress(stage, 1, 3)
    index = build_index(activity, indexed, seed)
    progress(stage, 2, 3)

    usual = np.array([USUAL_WEIGHTS.get(name, 0.0) for name in metrics])
    learned = _learned(metrics, [example for fold in folds for example in fold], usual)
    weights = {
        "default": learned + is_dated * USUAL_SHARE * (usual - learned),
        "next": _learned(metrics, folds[0] if folds and is_dated else [], learned),
    }
    progress(stage, 3, 3)
    header = {
        "metrics": metrics,
        "weights": {
            name: dict(zip(metrics, own.round(4).tolist(), strict=True)) for name, own in weights.items()
        },
    }
    return header, index.to_arrays()


def _metrics_with_data(activity: Activity, indexed: IndexedText, rated: bool) -> list[str]:
    dated, worded = len(np.unique(activity.time[activity.time != 0])) > 1, indexed.words.nnz > 0
    has_data = {
        "chosen_together": dated,
        "trending": dated,
        "same_period": dated,
        "similar_name": indexed.names.rows.nnz > 0,
        "shared_categories": indexed.categories.rows.nnz > 0,
        "similar_reviews": worded,
        "your_words": worded,
        "interest_match": indexed.praise.count_nonzero() > 0,
        "predicted_rating": rated,
        STATED: False,  # measured only for a user who has some
    }
    return [name for name in METRICS if has_data.get(name, True)]


def _by_time(time: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Masks of what was known at some moment, or is undated, and of what came next. The latest first."""
    cuts = np.quantile(time[time != 0], 1 - HELD_OUT * np.arange(MOST_FOLDS + 1))
    for end, start in pairwise(cuts):
        yield time <= start, (time > start) & (time <= end)


def _at_random(rows: int, random: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    fold = random.random(rows) // HELD_OUT
    return ((fold != number, fold == number) for number in range(MOST_FOLDS))


def _training_users(activity: Activity, known: np.ndarray, held_out: np.ndarray) -> np.ndarray:
    """The users with both a history and a held-out item that they liked."""
    return np.intersect1d(activity.user[held_out & (activity.liking >= LIKED)], activity.user[known])


def _reviews(scorer: Scorer, corpus: Corpus, kept: Activity) -> Reviews:
    """The scorer was trained on the held-out rows too, so it gets their counts removed and no ids."""
    corpus = corpus.select(np.isin(np.arange(len(corpus.user)), kept.review))
    users, items = corpus.user_records(), corpus.item_records()
    return Reviews(
        scorer,
        replace(users, number=np.full_like(users.number, -1)),
        replace(items, number=np.full_like(items.number, -1)),
        items.number,
    )


def _examples(
    index: ProductIndex,
    metrics: list[str],
    reviews: Reviews,
    kept: Activity,
    held_out: Activity,
    users: np.ndarray,
) -> list[Example]:
    # An item whose every row is held out could not have been recommended.
    allowed = index.customers > 0
    held_out = held_out.select((held_out.liking >= LIKED) & allowed[held_out.item])
    starts = row_starts(held_out.user, held_out.user_count)
    shoppers = kept.shoppers(users)
    candidates = shortlists(index, reviews.scorer.tree, shoppers, allowed, SHORTLIST)
    wanted = [
        np.isin(own, held_out.item[starts[user] : starts[user + 1]])
        for user, own in zip(users, candidates, strict=True)
    ]
    hits = [place for place, found in enumerate(wanted) if found.any()]
    measured = measure(
        index, metrics, reviews, users[hits], [shoppers[at] for at in hits], [candidates[at] for at in hits]
    )
    liked = np.diff(starts)[users]
    return [
        # Each user counts about once, as in NDCG, however many of their items were held out.
        Example(
            z_scores(np.array(list(each.values.values()))).T,
            wanted[at] / np.sqrt(liked[at] * wanted[at].sum()),
        )
        for at, each in zip(hits, measured, strict=True)
    ]


def _learned(metrics: list[str], examples: list[Example], anchor: np.ndarray) -> np.ndarray:
    """Non-negative weights under which a softmax over each shortlist picks the held-out items."""
    if not examples:
        return anchor
    values = np.zeros((len(examples), SHORTLIST, len(metrics)))
    wanted, absent = np.zeros(values.shape[:2]), np.full(values.shape[:2], -1e9)
    for row, example in enumerate(examples):
        own = row, slice(len(example.wanted))
        values[own], wanted[own], absent[own] = example.values, example.wanted, 0
    flat, worth = values.reshape(-1, len(metrics)), wanted.sum(axis=1, keepdims=True)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_chance = log_softmax((flat @ weights).reshape(wanted.shape) + absent, axis=1)
        drift = weights - anchor
        gradient = (np.exp(log_chance) * worth - wanted).ravel() @ flat + 2 * ANCHOR * drift
        return (ANCHOR * drift @ drift - (wanted * log_chance).sum()) / len(examples), gradient / len(
            examples
        )

    bounds = [(LEAST_WEIGHTS.get(name, 0.0), None) for name in metrics]
    return minimize(loss, anchor, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-7}).x
