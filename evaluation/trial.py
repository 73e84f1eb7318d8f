"""One split, made ready for any model. The miner and the tree are learned from its training rows."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from basics.progress import Progress
from concepts.hierarchy.builder import build_tree
from concepts.hierarchy.taxonomy import taxonomy_words
from concepts.hierarchy.term_use import uses_in
from concepts.reading.corpus import read_all
from concepts.reading.miner import Miner, in_english
from concepts.reading.reader import reader_named
from concepts.records import LIKED, Corpus, row_starts
from concepts.tree import ConceptTree
from evaluation.source import TEST, TRAIN, Source
from evidence.frames import evidence_of
from evidence.item import ItemEvidence
from graph.queries.dataset import Dataset
from graph.training_data import TrainingData, concept_vectors
from ranking.products.history import liking_of

REASONS, LIST_LENGTH = 3, 10
MOST_ASKED = 2000  # users whose lists are measured


class Answers(NamedTuple):
    """What a model says of a trial. It leaves out what it has no way to say."""

    fit_seconds: float
    ratings: np.ndarray | None = None  # for each test review
    lists: list[np.ndarray] | None = None  # item numbers, for each asked user
    reasons: np.ndarray | None = None  # [test reviews, REASONS] concept numbers, padded with -1
    topics: list[np.ndarray] | None = None  # the same, LIST_LENGTH long: of all concepts, then of new ones


@dataclass(frozen=True)
class Trial:
    tree: ConceptTree
    data: TrainingData  # every review, but only the purchases that a model may know
    part: np.ndarray  # of each review of the corpus
    seed: int
    dataset: Dataset  # what `data` was made of, with all that was read of each mention

    @classmethod
    def of(cls, source: Source, parts: np.ndarray, seed: int, progress: Progress) -> Self:
        reviews = source.dataset.reviews
        mentions = _mentions(source, parts == TRAIN, progress)
        progress("Building the tree", 0, None)
        learned_from = mentions[parts[mentions["review"].to_numpy()] == TRAIN]
        built = build_tree(uses_in(learned_from, reviews["text"].tolist()), source.taxonomy, source.own_atlas)
        tree = source.edits.aligned_with(built.tree, built.given).applied_to(built.tree)
        dataset = replace(source.dataset, mentions=mentions, purchases=_known_purchases(source, parts))
        data = TrainingData.of(dataset, tree, source.scale)
        return cls(tree, data, parts[data.rows], seed, dataset)

    @cached_property
    def train(self) -> Corpus:
        return self.data.corpus.select(self.part == TRAIN)

    @cached_property
    def test(self) -> Corpus:
        return self.data.corpus.select(self.part == TEST)

    @cached_property
    def untested(self) -> tuple[Corpus, np.ndarray]:
        """The training and validation reviews, with a mask of the second."""
        return self.data.corpus.select(self.part != TEST), self.part[self.part != TEST] != TRAIN

    @cached_property
    def evidence(self) -> list[ItemEvidence]:
        """Of each item's training reviews."""
        rows, item = self.data.rows[self.part == TRAIN], self.train.item
        order = np.argsort(item, kind="stable")
        own = np.split(rows[order], row_starts(item[order], self.train.item_count)[1:-1])
        items = zip(self.data.catalogue.names, own, strict=True)
        return evidence_of(self.tree, self.dataset.reviews, self.dataset.mentions, items)

    @cached_property
    def text_vectors(self) -> np.ndarray | None:
        return concept_vectors(self.tree)

    @cached_property
    def train_texts(self) -> list[str]:
        return [self.data.texts[row] for row in np.flatnonzero(self.part == TRAIN)]

    @cached_property
    def wanted(self) -> dict[int, set[int]]:
        """The test items that they liked, for a sample of the users with training reviews."""
        test = self.test
        liked = (liking_of(test.rating, test.scale) >= LIKED) & np.isin(test.user, self.train.user)
        asked = np.random.default_rng(self.seed).permutation(np.unique(test.user[liked]))[:MOST_ASKED]
        wanted: dict[int, set[int]] = {user: set() for user in sorted(asked.tolist())}
        for user, item in zip(test.user[liked].tolist(), test.item[liked].tolist(), strict=True):
            wanted.get(user, set()).add(item)
        return wanted

    @property
    def asked(self) -> np.ndarray:
        return np.array(list(self.wanted), np.int64)


def _mentions(source: Source, training: np.ndarray, progress: Progress) -> pd.DataFrame:
    """Supplied aspects stay. Text is mined again, with the vocabulary of the training rows."""
    reviews, stored = source.dataset.reviews, source.dataset.mentions
    supplied = reviews["supplied"].to_numpy()
    kept = stored[supplied[stored["review"].to_numpy()]]
    kept = kept.assign(term=kept["term"].astype(str), form=kept["term"].astype(str), start=0, end=0)
    texts = reviews["text"].where(~supplied, "")
    if not (texts != "").any():
        return kept
    reading = read_all(reader_named(source.reader), texts.tolist(), progress, source.readings)
    seen = reading._replace(opinions=reading.opinions[training[reading.opinions["review"].to_numpy()]])
    ratings = reviews["rating"].where(training).to_numpy()
    miner = Miner.fit(
        source.reader,
        texts.tolist(),
        seen,
        ratings,
        source.features,
        taxonomy_words(source.taxonomy),
        source.own_atlas,
    )
    mined = in_english(miner.mentions_in(texts.tolist(), reading).mentions)
    return pd.concat([kept, mined], ignore_index=True)


def _known_purchases(source: Source, parts: np.ndarray) -> pd.DataFrame:
    """The purchase behind a held-out review would give it away, as would any from after a split by time."""
    reviews, bought = source.dataset.reviews, source.dataset.purchases
    held_out = pd.MultiIndex.from_frame(reviews.loc[parts != TRAIN, ["user", "item"]])
    known = ~pd.MultiIndex.from_frame(bought[["user", "item"]]).isin(held_out)
    if source.split == "time":
        known &= bought["time"].to_numpy() <= reviews["time"][parts == TRAIN].max()
    return bought[known]
