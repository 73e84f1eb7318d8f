"""How a model's answers are scored against the test reviews. docs/evaluation.md defines each figure."""

import numpy as np
from scipy import sparse

from concepts.records import Corpus
from concepts.tree import ConceptTree
from evaluation.trial import LIST_LENGTH, REASONS, Answers, Trial
from model.biases import rmse
from model.praise import credited_praise, praise_rates
from model.subtrees import CRITICISED, PRAISED, touched_subtrees
from model.topic_inputs import mentions_by_review, summed_by


def measure(trial: Trial, answers: Answers) -> dict[str, float]:
    figures = {}
    if answers.ratings is not None:
        figures["rmse"] = rmse(np.clip(answers.ratings, *trial.test.scale), trial.test.rating)
    if answers.lists:
        figures["ndcg"] = ndcg(answers.lists, list(trial.wanted.values()))
    if answers.reasons is not None and (answers.reasons >= 0).any():
        figures |= judge_reasons(trial.tree, trial.train, trial.test, answers.reasons)
    for name, topics in zip(("raised", "raised_new"), answers.topics or [], strict=False):
        wanted = to_be_raised(trial.tree, trial.train, trial.test, new=name == "raised_new")
        if wanted.nnz:
            figures[name] = topics_ndcg(topics, wanted)
    return figures | {"fit_seconds": answers.fit_seconds}


def ndcg(lists: list[np.ndarray], wanted: list[set[int]]) -> float:
    discount = 1 / np.log2(np.arange(2, LIST_LENGTH + 2))
    gains = [
        discount[: len(items)] @ np.isin(items, list(liked)) / discount[: len(liked)].sum()
        for items, liked in zip(lists, wanted, strict=True)
    ]
    return float(np.mean(gains))


def to_be_raised(tree: ConceptTree, train: Corpus, test: Corpus, new: bool) -> sparse.csr_array:
    """[test reviews, concepts]: 1 where it names one; with `new`, only one that its author had not named."""
    named = mentions_by_review(test, tree).sign()
    before = summed_by(train.user, train.user_count, mentions_by_review(train, tree)).sign()
    return named - named * before[test.user] if new else named


def topics_ndcg(topics: np.ndarray, wanted: sparse.csr_array) -> float:
    """Over the reviews that name something."""
    discount, count = 1 / np.log2(np.arange(2, LIST_LENGTH + 2)), np.diff(wanted.indptr)
    pair, place = np.nonzero(topics >= 0)
    gains = np.bincount(
        pair, discount[place] * wanted[pair, topics[pair, place]] if len(pair) else [], len(count)
    )
    return float(np.mean(gains[count > 0] / np.cumsum(discount)[count[count > 0].clip(max=LIST_LENGTH) - 1]))


def judge_reasons(tree: ConceptTree, train: Corpus, test: Corpus, reasons: np.ndarray) -> dict[str, float]:
    pair, place = np.nonzero(reasons >= 0)
    concept = reasons[pair, place]
    rates = praise_rates(train, tree)
    credit = credits(test, tree, rates)
    left, right = reasons[:, :, None], reasons[:, None, :]
    contains = (tree.first[left] <= right) & (right < left) & (right >= 0)
    praising = max(np.count_nonzero(np.diff(credit.indptr)), 1)
    return {
        "match": float(credit[pair, concept].sum() / REASONS / praising),
        "sharp": float(credit[pair, concept] @ -np.log(rates[concept]) / REASONS / praising),
        "commonest": float(np.bincount(concept).max() / len(reasons)),
        "same": float(np.unique(np.sort(reasons), axis=0, return_counts=True)[1].max() / len(reasons)),
        "unsupported": float(np.mean(net_praise(train, tree)[test.item[pair], concept] <= 0)),
        "overlapping": float(contains.any(axis=(1, 2)).mean()),
        "inner_share": float(np.mean(tree.level[concept] > 1)),
    }


def credits(corpus: Corpus, tree: ConceptTree, praise_rate: np.ndarray) -> sparse.csr_array:
    """[reviews, concepts]: what naming each concept would earn on each review."""
    praise = credited_praise(corpus, tree, praise_rate)
    return sparse.csr_array((praise.credit, praise.concept, praise.starts), (len(corpus.user), len(tree)))


def net_praise(corpus: Corpus, tree: ConceptTree) -> sparse.csr_array:
    """[items, concepts]: praise less criticism in each subtree."""
    subtrees = touched_subtrees(corpus.item_records().tallies, tree)
    net = subtrees.beneath[:, PRAISED] - subtrees.beneath[:, CRITICISED]
    return sparse.csr_array((net, subtrees.concept, subtrees.starts), (corpus.item_count, len(tree)))
