"""The terms of public data sets, as the tree builder gets them from a load."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from concepts.hierarchy.term_use import TermUse, uses_in
from concepts.hierarchy.trade_files import Trade
from concepts.hierarchy.trades import atlas
from concepts.languages.en.phrases import possible_terms
from concepts.reading.corpus import Reading, read_all
from concepts.reading.miner import Mined, Miner
from concepts.reading.reader import reader_named

FILES = {
    **{name: f"kinds/{name}.jsonl.gz" for name in ("laptops", "lodging", "dining")},
    **{name: f"reading/train/{name}.jsonl.gz" for name in ("beauty", "electronics", "fashion", "home")},
    "instruments": "instruments/reviews.json.gz",
    **{name: f"{name}/reviews.csv.gz" for name in ("hotels", "restaurants")},
}


@dataclass(frozen=True)
class ReadCorpus:
    texts: list[str]
    reading: Reading
    seconds: float  # of CPU time, to read it

    @classmethod
    def of(cls, data: Path, name: str, saved: Path | None = None) -> Self:
        path = data / FILES[name]
        table = pd.read_csv(path) if ".csv" in path.name else pd.read_json(path, lines=True)
        texts = table["reviewText" if name == "instruments" else "text"].fillna("").str.strip().tolist()
        start = time.process_time()
        return cls(texts, read_all(reader_named("careful"), texts, saved=saved), time.process_time() - start)

    def mined(self, share: float = 1) -> Mined:
        """What a first load of a random share of the reviews finds."""
        kept = np.random.default_rng(0).random(len(self.texts)) < share
        opinions = self.reading.opinions
        reading = self.reading._replace(opinions=opinions[kept[opinions["review"]]])
        miner = Miner.fit("careful", self.texts, reading, np.ones(len(self.texts)))
        return miner.mentions_in(self.texts, reading)

    def uses(self, share: float = 1) -> list[TermUse]:
        return uses_in(self.mined(share).mentions, self.texts)


@contextmanager
def atlas_of(trades: Iterable[Trade]) -> Iterator[None]:
    """For the while, the product knows only these."""
    whole = list(atlas().trades.values())
    try:
        atlas().index(list(trades))
        possible_terms.cache_clear()
        yield
    finally:
        atlas().index(whole)
        possible_terms.cache_clear()


def read_gold(path: Path) -> tuple[list[str], pd.DataFrame]:
    """SemEval-2014's sentences, and their marks: review, said, start, end, polarity."""
    sentences = list(ElementTree.parse(path).iter("sentence"))
    marks = [
        (row, mark.attrib["term"], int(mark.attrib["from"]), int(mark.attrib["to"]), mark.attrib["polarity"])
        for row, sentence in enumerate(sentences)
        for mark in sentence.iter("aspectTerm")
    ]
    texts = [sentence.findtext("text", "") for sentence in sentences]
    return texts, pd.DataFrame(marks, columns=["review", "said", "start", "end", "polarity"])
