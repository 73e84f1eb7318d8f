"""Whether propagation over the graph of users, items and concepts would pay as one more metric of the lists.

WHYTREE_WORKSPACE=FOLDER python -m benchmarks.quality.graph_walk [--seeds 3]

Three steps spread from the user, each link divided by the root of both ends' degrees, as in LightGCN.
The ensemble's weights are learned on validation reviews, with and without it, and judged on test reviews.
"""

import argparse

import numpy as np
from scipy import sparse

from basics.progress import silent
from benchmarks.reporting import report
from concepts.records import LIKED
from evaluation.measures import ndcg
from evaluation.source import VALID
from evaluation.trial import LIST_LENGTH, Trial
from explain.scorer import Scorer
from gnn.training import fit
from model.config import ModelConfig
from model.topic_inputs import Describer, mentions_by_review, summed_by
from ranking.ensemble import z_scores
from ranking.products.fitting import Example, _learned, _metrics_with_data
from ranking.products.history import Activity, liking_of
from ranking.products.index import scaled
from ranking.products.indexing import IndexedText, build_index
from ranking.products.presets import USUAL_WEIGHTS
from ranking.products.ranker import Reviews, measure
from ranking.products.shortlist import SHORTLIST, shortlists
from workflows.evaluation.sources import workspace_source
from workflows.workspace.settings import Settings
from workflows.workspace.workspace import Workspace

STEPS = 3


def walked(trial: Trial) -> np.ndarray:
    """[asked users, items]. A mention links its user and its item to the concept and all above it."""
    train = trial.train
    named = (mentions_by_review(train, trial.tree) @ Describer(trial.tree).subtrees.T).sign()
    had = sparse.csr_array(
        (np.ones(len(train.user)), (train.user, train.item)), (train.user_count, train.item_count)
    )
    users, items = (
        summed_by(train.user, train.user_count, named),
        summed_by(train.item, train.item_count, named),
    )
    users, items = (scaled(each, rows=1 / np.sqrt(each.sum(1) + 1)) for each in (users, items))
    links = sparse.block_array([[None, had, users], [had.T, None, items], [users.T, items.T, None]])
    damping = (links.sum(1) + 1) ** -0.5
    links, found = scaled(links, damping, damping), []
    for some in np.array_split(trial.asked, 8):
        reached = links[some].T.toarray()
        for _ in range(STEPS - 1):
            reached += links @ reached
        found.append(reached[train.user_count : train.user_count + train.item_count].T)
    return np.concatenate(found)


def ndcgs(trial: Trial, scorer: Scorer) -> list[float]:
    """Without the walk, with it, and of the walk alone on the same shortlists."""
    train, data, valid = trial.train, trial.data, trial.data.corpus.select(trial.part == VALID)
    activity = Activity.of(train, data.purchases)
    indexed = IndexedText.of(train, data.catalogue, trial.train_texts, len(trial.tree))
    index = build_index(activity, indexed, trial.seed)
    metrics, shoppers = _metrics_with_data(activity, indexed, data.rated), activity.shoppers(trial.asked)
    candidates = shortlists(index, trial.tree, shoppers, index.customers > 0, SHORTLIST)
    reviews = Reviews(scorer, train.user_records(), train.item_records(), np.arange(index.item_count))
    measured = measure(index, metrics, reviews, trial.asked, shoppers, candidates)
    values = [
        z_scores(np.array([*each.values.values(), np.sqrt(walk[own])])).T
        for each, walk, own in zip(measured, walked(trial), candidates, strict=True)
    ]
    liked = liking_of(valid.rating, valid.scale) >= LIKED
    found = [
        np.isin(own, valid.item[liked & (valid.user == user)])
        for user, own in zip(trial.asked, candidates, strict=True)
    ]

    def learned(names: list[str]) -> np.ndarray:
        examples = [
            Example(own[:, : len(names)], hits / hits.sum())
            for own, hits in zip(values, found, strict=True)
            if hits.any()
        ]
        return _learned(names, examples, np.array([USUAL_WEIGHTS.get(name, 0.1) for name in names]))

    def judged(weights: np.ndarray) -> float:
        orders = (np.argsort(-own[:, : len(weights)] @ weights)[:LIST_LENGTH] for own in values)
        return ndcg(
            [own[order] for own, order in zip(candidates, orders, strict=True)], list(trial.wanted.values())
        )

    return [
        judged(each) for each in (learned(metrics), learned([*metrics, "walk"]), np.eye(len(metrics) + 1)[-1])
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, default=3)
    seeds = range(parser.parse_args().seeds)
    source = workspace_source(Workspace(Settings.from_environment()), "random", silent)
    for seed in seeds:
        trial = Trial.of(source, source.parts(seed), seed, silent)
        fitted = fit(trial.train, trial.tree, trial.data.catalogue, ModelConfig(), seed=seed)
        without, with_walk, alone = ndcgs(trial, Scorer(trial.tree, fitted.header, fitted.arrays))
        report(seed=seed, without=without, with_walk=with_walk, alone=alone)


if __name__ == "__main__":
    main()
