"""The simple answers that a model has to beat."""

from collections.abc import Callable
from dataclasses import replace
from time import perf_counter

import numpy as np
from scipy import linalg, sparse

from concepts.records import Corpus, row_starts
from evaluation.measures import credits, ndcg, net_praise, to_be_raised, topics_ndcg
from evaluation.source import TEST, TRAIN, VALID
from evaluation.trial import LIST_LENGTH, REASONS, Answers, Trial
from explain.selection import select_concepts
from model.biases import tuned_biases
from model.kernels import in_chunks
from model.praise import praise_rates
from model.topic_inputs import (
    CELLS_AT_ONCE,
    ITEM_PRIOR,
    USER_POWER,
    USER_PRIOR,
    mentions_by_review,
    summed_by,
)
from ranking.ensemble import best_first
from ranking.products.index import SOURCE_DAMPING, TARGET_DAMPING, scaled

EASE_ITEMS, EASE_PENALTIES = 12_000, (50, 200, 1000)  # it inverts a matrix of items by items
MOST_CHECKED = 5000  # validation reviews that the counting rule is tuned on
RULE_GRID = (10, 30, 100, 300), (50, 150, 500), (0.5, 0.7, 1.0)  # an item's prior, a user's, the user's power


def biases(trial: Trial) -> Answers:
    started = perf_counter()
    fitted = tuned_biases(*trial.untested)
    seconds = perf_counter() - started
    return Answers(
        seconds, fitted.predict(trial.test.user, trial.test.item), lists_by(trial, lambda _: fitted.item)
    )


def co_review(trial: Trial) -> Answers:
    """Items that share reviewers with the user's own, damped for heavy users and popular items."""
    started, train = perf_counter(), trial.train
    seen = sparse.csr_array(
        (np.ones(len(train.user)), (train.user, train.item)), (train.user_count, train.item_count)
    )
    basket, customers = seen.sum(axis=1) + 1, seen.sum(axis=0) + 1
    to_users = scaled(seen.T, customers**-SOURCE_DAMPING, basket**-0.5)
    to_items = scaled(seen, columns=customers**-TARGET_DAMPING)
    seconds = perf_counter() - started
    return Answers(
        seconds, lists=lists_by(trial, lambda user: (seen[[user]] @ to_users @ to_items).toarray()[0])
    )


def ease(trial: Trial) -> Answers:
    """Steck's EASE (WWW 2019), over the most reviewed items. Validation reviews choose its penalty."""
    started, train = perf_counter(), trial.train
    shape = train.user_count, train.item_count
    seen = sparse.csr_array((np.ones(len(train.user), np.float32), (train.user, train.item)), shape)
    kept = np.argsort(-seen.sum(axis=0), kind="stable")[:EASE_ITEMS]
    seen = seen[:, kept]
    checking = replace(
        trial, part=np.where(trial.part == VALID, TEST, np.where(trial.part == TEST, VALID, TRAIN))
    )

    def lists(penalty: float) -> tuple[float, list[np.ndarray]]:
        gram = (seen.T @ seen + penalty * sparse.eye_array(len(kept), dtype=np.float32)).toarray()
        inverse = linalg.inv(gram, overwrite_a=True, check_finite=False, assume_a="pos")

        def scores(user: int) -> np.ndarray:
            own, found = seen.indices[seen.indptr[user] : seen.indptr[user + 1]], np.zeros(train.item_count)
            found[kept] = -inverse[own].sum(axis=0) / inverse.diagonal()
            return found

        checked = lists_by(checking, scores)
        return ndcg(checked, list(checking.wanted.values())) if checked else 0, lists_by(trial, scores)

    best = max(map(lists, EASE_PENALTIES), key=lambda each: each[0])[1]
    return Answers((perf_counter() - started) / len(EASE_PENALTIES), lists=best)


def most_praised(trial: Trial, specific: bool = False) -> Answers:
    """The concepts with net praise that would have earned most on the item's training reviews.

    With `specific`, that is by `sharp` and not by `match`.
    """
    started, train, tree = perf_counter(), trial.train, trial.tree
    count = len(train.user)
    reviews_of = sparse.csr_array((np.ones(count), (train.item, np.arange(count))), (train.item_count, count))
    rates = praise_rates(train, tree)
    earned = (reviews_of @ credits(train, tree, rates)) * (net_praise(train, tree) > 0)
    if specific:
        earned.data *= -np.log(rates[earned.indices])
    earned.sort_indices()
    starts, concepts = earned.indptr.astype(np.int64), earned.indices.astype(np.int32)
    chosen, _ = select_concepts(starts, concepts, earned.data, tree.first, REASONS, False)
    return Answers(perf_counter() - started, reasons=chosen[trial.test.item])


def counting(trial: Trial) -> Answers | None:
    """The item's share of a concept times the user's lift, smoothed as suits the validation reviews."""
    started, train, tree = perf_counter(), trial.train, trial.tree
    named = mentions_by_review(train, tree).sign()
    if not named.nnz:
        return None
    by_user, by_item = (
        summed_by(train.user, train.user_count, named),
        summed_by(train.item, train.item_count, named),
    )
    usual = (named.sum(0) + 0.5) / (named.sum(0) + 0.5).sum()

    def topics(asked: Corpus, new: bool, item_prior: float, user_prior: float, power: float) -> np.ndarray:
        def best(part: slice) -> np.ndarray:
            own = by_user[asked.user[part]].toarray()
            scores = (by_item[asked.item[part]].toarray() + item_prior * usual) * (
                own / usual + user_prior
            ) ** power
            scores = np.pad(scores * ((own == 0) | (not new)), ((0, 0), (0, LIST_LENGTH)))
            order = np.argsort(-scores)[:, :LIST_LENGTH]
            return np.where(np.take_along_axis(scores, order, 1) > 0, order, -1)

        return np.concatenate(in_chunks(best, len(asked.user), CELLS_AT_ONCE // len(tree) + 1))

    corpus, validation = trial.untested
    checked = corpus.select(
        validation & (np.cumsum(validation) % (validation.sum() // MOST_CHECKED + 1) == 0)
    )
    wanted, rule = to_be_raised(tree, train, checked, new=False), [ITEM_PRIOR, USER_PRIOR, USER_POWER]
    for place, values in enumerate(RULE_GRID if wanted.nnz else ()):
        tried = [[*rule[:place], value, *rule[place + 1 :]] for value in values]
        rule = max(tried, key=lambda each: topics_ndcg(topics(checked, False, *each), wanted))
    return Answers(perf_counter() - started, topics=[topics(trial.test, new, *rule) for new in (False, True)])


def lists_by(trial: Trial, scores_of: Callable[[int], np.ndarray]) -> list[np.ndarray]:
    """Each asked user's best items, without those that they reviewed in training."""
    train = trial.train
    starts, lists = row_starts(train.user, train.user_count), []
    for user in trial.asked.tolist():
        scores = scores_of(user).astype(float)
        scores[train.item[starts[user] : starts[user + 1]]] = -np.inf
        lists.append(best_first(scores, LIST_LENGTH))
    return lists
