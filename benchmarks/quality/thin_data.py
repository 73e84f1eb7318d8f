"""Does the tree help to predict what is new to a reviewer, where there is little to go by?

WHYTREE_WORKSPACE=FOLDER python -m benchmarks.quality.thin_data [--seeds 3]

Each figure is `raised_new` over that of the same model with every concept under the root. `few reviews`
keeps one to three training reviews of each user. `rare concepts` asks only for the less named half of them.
`small shop` keeps the users who wrote 1,000 training reviews between them.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from basics.progress import silent
from benchmarks.reporting import report
from concepts.records import row_starts
from concepts.tree import ConceptTree
from evaluation.measures import to_be_raised, topics_ndcg
from evaluation.own_models import flattened, on_tree, renumbering
from evaluation.source import TRAIN
from evaluation.trial import LIST_LENGTH, Trial
from explain.scorer import Scorer
from gnn.training import fit
from graph.training_data import concept_vectors
from model.config import ModelConfig
from workflows.evaluation.sources import workspace_source
from workflows.workspace.settings import Settings
from workflows.workspace.workspace import Workspace

SMALL_SHOP, MOST_ASKED = 1000, 4000


def only(trial: Trial, kept: np.ndarray) -> Trial:
    return replace(
        trial, data=replace(trial.data, corpus=trial.data.corpus.select(kept)), part=trial.part[kept]
    )


def few_reviews(trial: Trial) -> Trial:
    corpus, random = trial.data.corpus, np.random.default_rng(trial.seed)
    order = np.lexsort((random.random(len(trial.part)), trial.part != TRAIN, corpus.user))
    place = np.argsort(order) - row_starts(corpus.user, corpus.user_count)[corpus.user]
    return only(
        trial, (trial.part != TRAIN) | (place < random.integers(1, 4, corpus.user_count)[corpus.user])
    )


def small_shop(trial: Trial) -> Trial:
    users = np.random.default_rng(trial.seed).permutation(trial.train.user_count)
    written = np.bincount(trial.train.user, minlength=len(users))[users].cumsum()
    return only(trial, np.isin(trial.data.corpus.user, users[written <= SMALL_SHOP]))


def shuffled(tree: ConceptTree, seed: int) -> ConceptTree:
    """The same shape, with the concepts dealt to its places at random."""
    dealt = [*np.random.default_rng(seed).permutation(tree.root).tolist(), tree.root]
    return ConceptTree(
        replace(tree.concepts[concept], parent=None if parent < 0 else tree.ids[dealt[parent]])
        for concept, parent in zip(dealt, tree.parent.tolist(), strict=True)
    )


def raised_new(trial: Trial, tree: ConceptTree, rare: bool) -> float:
    own, test = on_tree(trial, tree), trial.test
    corpus, validation = own.untested
    options = {"seed": trial.seed, "validation": validation, "text_vectors": concept_vectors(tree)}
    fitted = fit(corpus, tree, trial.data.catalogue, ModelConfig(), **options)
    scorer = Scorer(tree, fitted.header, fitted.arrays)
    test = test.select(np.random.default_rng(0).permutation(len(test.user)) < MOST_ASKED)
    users, items = (
        scorer.encode_users(own.train.user_records()),
        scorer.encode_items(own.train.item_records()),
    )
    ranked = scorer.topics(users, items, test.user, test.item, tree.root if rare else LIST_LENGTH, True)[0]
    ranked = renumbering(tree, trial.tree)[ranked]
    wanted = to_be_raised(trial.tree, trial.train, test, new=True)
    if rare:
        named = np.bincount(trial.train.mention_concept, minlength=len(tree))
        is_rare = named <= np.median(named[named > 0])
        ranked = np.take_along_axis(ranked, np.argsort(~is_rare[ranked] | (ranked < 0), stable=True), 1)
        wanted = (wanted * is_rare[:-1]).tocsr()
        wanted.eliminate_zeros()
    return topics_ndcg(ranked[:, :LIST_LENGTH], wanted)


CUTS: dict[str, Callable[[Trial], Trial]] = {
    "few reviews": few_reviews,
    "rare concepts": lambda trial: trial,
    "small shop": small_shop,
}


def ratios(trials: list[Trial]) -> Iterator[dict[str, str | float]]:
    for name, cut in CUTS.items():
        real, dealt, flat = np.mean(
            [
                [
                    raised_new(trial, tree, name == "rare concepts")
                    for tree in (trial.tree, shuffled(trial.tree, trial.seed), flattened(trial.tree))
                ]
                for trial in map(cut, trials)
            ],
            axis=0,
        ).tolist()
        yield {"data": name, "flat": flat, "tree": real / flat, "shuffled": dealt / flat}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, default=3)
    seeds = range(parser.parse_args().seeds)
    source = workspace_source(Workspace(Settings.from_environment()), "random", silent)
    for figures in ratios([Trial.of(source, source.parts(seed), seed, silent) for seed in seeds]):
        report(**figures)


if __name__ == "__main__":
    main()
