"""How often diners with planted tastes are answered at the level that was planted.

python -m benchmarks.quality.planted [--diners 1000] [--seeds 100 101 102] [--models default ...]

In each family the crowd names one feature 8 times as often as another, and the rest 4 and 2 times. A taste is
broad (the crowd's mix), narrow (any one feature) or mixed (two, which has no right level and is not scored).
Reviews also hold stray mentions, and a quarter of the diners have written only three.

A case is a diner, one of their tastes, and a restaurant that they have not reviewed, where both the
taste's family and one of its features have a real lead of praise, so that either level could be named.
`named` is the share of cases whose three reasons speak of the family at all. `broad` and `narrow` are the
shares of those that name the planted concept.
"""

import argparse
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.reporting import report
from concepts.tree import Concept, ConceptTree
from evidence.verdicts import support
from explain.scorer import Scorer
from gnn.training import fit
from graph.queries.dataset import Dataset
from graph.training_data import TrainingData
from model.config import ModelConfig
from workflows.demo.sample import FAMILIES, Sample, generate_sample
from workflows.demo.sample_text import CHILDREN, PARENT, ROOT

TREE = ConceptTree(Concept(id, id, PARENT.get(id), (id,)) for id in (ROOT, *PARENT))
ABLATIONS: dict[str, dict[str, Any]] = {
    "default": {},
    "no-attention": {"attention": False},
    "no-propagation": {"propagation": False},
}
CROWD = np.array([8, 4, 2, 1]) / 15
KINDS = {"broad": 0.4, "narrow": 0.4, "mixed": 0.2}
RAISES_TASTE, STRAYS_A_REVIEW, ON_MENU = 0.8, 0.6, 0.85
FEW, MANY, SHARE_WITH_FEW = 3, (8, 16), 0.25


class Levels(NamedTuple):
    named: float
    broad: float
    narrow: float


def skewed_sample(seed: int, diners: int) -> Sample:
    """The demo's restaurants, with other diners and no text."""
    random, sample = np.random.default_rng(seed), generate_sample(seed, 2)
    items, features = sample.items["id"].tolist(), np.array([CHILDREN[family] for family in FAMILIES])
    crowd = np.array([random.permutation(CROWD) for _ in FAMILIES])
    served = random.random((len(items), *crowd.shape)) < ON_MENU
    quality = random.normal(1, 1, (len(items), len(crowd), 1)) + random.normal(0, 0.8, served.shape)
    reviews, mentions, planted = [], [], {}
    for user in (f"diner-{number}" for number in range(diners)):
        tastes, scored = [], []
        for family in random.choice(len(crowd), 3, replace=False):
            kind, order = random.choice(list(KINDS), p=list(KINDS.values())), random.permutation(len(CROWD))
            weights = np.zeros_like(crowd)
            weights[family] = crowd[family] if kind == "broad" else order < (1 if kind == "narrow" else 2)
            tastes.append(weights)
            scored += {"broad": [FAMILIES[family]], "narrow": [features[family, order.argmin()]]}.get(
                kind, []
            )
        planted[user] = tuple(scored)
        visits = FEW if random.random() < SHARE_WITH_FEW else random.integers(*MANY, endpoint=True)
        for item in random.choice(len(items), visits, replace=False):
            urges = [each for each in tastes if random.random() < RAISES_TASTE]
            offers = [
                (each * served[item]).ravel() for each in urges + [crowd] * random.poisson(STRAYS_A_REVIEW)
            ]
            said = [random.choice(crowd.size, p=each / each.sum()) for each in offers if each.any()]
            polarity = np.where(random.random(len(said)) < expit(quality[item].flat[said]), 1, -1)
            mentions += [
                (user, items[item], *each) for each in zip(features.flat[said], polarity, strict=True)
            ]
            reviews.append((user, items[item], np.clip(3 + polarity.sum(), 1, 5), 0, ""))
    return replace(
        sample,
        reviews=pd.DataFrame(reviews, columns=sample.reviews.columns),
        mentions=pd.DataFrame(mentions, columns=sample.mentions.columns),
        tastes=planted,
    )


def planted_data(sample: Sample) -> TrainingData:
    """With the mentions as they were planted, so that the miner plays no part."""
    row = pd.MultiIndex.from_frame(sample.reviews[["user", "item"]])
    review = row.get_indexer(pd.MultiIndex.from_frame(sample.mentions[["user", "item"]]))
    dataset = Dataset(
        sample.items.assign(categories=sample.items["categories"].str[0]),
        sample.reviews,
        sample.mentions.assign(review=review),
        pd.DataFrame(columns=["user", "item", "time"]),
    )
    return TrainingData.of(dataset, TREE, (1, 5))


def trained(data: TrainingData, config: ModelConfig, seed: int = 0) -> Scorer:
    fitted = fit(data.corpus, TREE, data.catalogue, config, seed=seed, device="cpu")
    return Scorer(TREE, fitted.header, fitted.arrays)


def reasons(scorer: Scorer, data: TrainingData, user: np.ndarray, item: np.ndarray) -> np.ndarray:
    corpus = data.corpus
    encoded = scorer.encode_users(corpus.user_records()), scorer.encode_items(corpus.item_records())
    return scorer.reasons(*encoded, user, item, 3)[0]


def levels(
    scorer: Scorer, sample: Sample, data: TrainingData, fewest: int = 0, most: float = np.inf
) -> Levels:
    """Of the diners with `fewest` to `most` reviews."""
    corpus = data.corpus
    sides, is_criticism = np.zeros((2, corpus.item_count, len(TREE))), 1 * (corpus.mention_polarity < 0)
    np.add.at(sides, (is_criticism, corpus.item[corpus.mention_review], corpus.mention_concept), 1)
    praised = support(*TREE.roll_up(sides)) > 0
    unreviewed = np.ones((corpus.user_count, corpus.item_count), bool)
    unreviewed[corpus.user, corpus.item] = False
    chosen = np.full((*unreviewed.shape, 3), -1)
    chosen[unreviewed] = reasons(scorer, data, *unreviewed.nonzero())

    rows = []
    for user, id in enumerate(data.users):
        for taste in sample.tastes[id] if fewest <= (~unreviewed[user]).sum() <= most else ():
            is_broad = taste in FAMILIES
            family = TREE.number[taste if is_broad else PARENT[taste]]
            features = [TREE.number[each] for each in CHILDREN.get(taste, [taste])]
            cases = chosen[user, unreviewed[user] & praised[:, family] & praised[:, features].any(axis=1)]
            related = np.isin(cases, [*TREE.path(family), *range(TREE.first[family], family)]).any(axis=1)
            rows.append((is_broad, len(cases), related.sum(), (cases == TREE.number[taste]).sum()))
    broad, asked, named, right = np.array(rows).T
    return Levels(
        named.sum() / asked.sum(),
        *(right[broad == kind].sum() / named[broad == kind].sum() for kind in (1, 0)),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--diners", type=int, default=1000)
    parser.add_argument("--seeds", type=int, nargs="+", default=[100, 101, 102])
    parser.add_argument("--models", nargs="+", choices=ABLATIONS, default=list(ABLATIONS))
    options = parser.parse_args()
    samples = [skewed_sample(seed, options.diners) for seed in options.seeds]
    groups = {"all": (FEW, MANY[1]), f"{MANY[0]} to {MANY[1]}": MANY, str(FEW): (FEW, FEW)}
    for name in options.models:
        found = []
        for sample in samples:
            data = planted_data(sample)
            scorer = trained(data, ModelConfig(**ABLATIONS[name]))
            found.append([levels(scorer, sample, data, *reviews) for reviews in groups.values()])
        for group, means in zip(groups, np.mean(found, axis=0).tolist(), strict=True):
            report(model=name, reviews=group, **Levels(*means)._asdict())


if __name__ == "__main__":
    main()
