"""The workspace's miner. It lives in the graph, so that every load and every replica mines alike."""

import json
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Self

from concepts.reading.miner import Features, Miner
from concepts.reading.networks.heads import IMPLIED_TERMS
from concepts.reading.reader import ReaderName, reader_named
from graph.connection import Database, Transaction
from graph.queries.erasure import unwritten
from graph.queries.reviews import MINED, fingerprint
from graph.state import read_state, write_state

GENERAL, PROVISIONAL = f"{MINED}general", f"{MINED}provisional"
OUTDATED = (
    "The stored reviews keep the mentions that an earlier version of whytree found. "
    "`whytree load --remine` would improve them, and keeps your tree edits."
)


@dataclass(frozen=True)
class MinerSummary:
    """What a miner was fitted on, by which a load knows whether to fit it again."""

    stamp: str = GENERAL
    characters: int = 0
    features: Features = "default"
    known_terms: str = ""  # a fingerprint
    reader: ReaderName = "careful"
    reader_version: str = ""
    stands_in: bool = False  # nobody asked for this reader: the careful one could not be had
    english_only: bool = False  # by the user's choice

    @property
    def is_outdated(self) -> bool:
        """Whether its reviews were read by anything but the installed weights."""
        return self.stamp != GENERAL and self.reader_version != reader_named(self.reader).version

    def stamp_of(self, reader: ReaderName) -> str:
        """What another reader has read in its place is read again by the next load."""
        return self.stamp if reader == self.reader else PROVISIONAL

    @classmethod
    def read(cls, database: Database) -> Self:
        return cls.from_json(read_state(database, "miner_summary"))

    @classmethod
    def from_json(cls, text: str | None) -> Self:
        return cls(**json.loads(text or "{}"))


def store_miner(
    database: Database,
    miner: Miner,
    characters: int,
    features: Features,
    known_terms: str,
    stands_in: bool,
    english_only: bool,
) -> MinerSummary:
    text, version = miner.to_json(), reader_named(miner.reader).version
    stamp = MINED + fingerprint([text, version])
    summary = MinerSummary(
        stamp, characters, features, known_terms, miner.reader, version, stands_in, english_only
    )

    def work(transaction: Transaction) -> None:
        write_state(transaction, "miner", text)
        write_state(transaction, "miner_summary", json.dumps(asdict(summary)))

    database.transaction(work)
    return summary


@lru_cache(maxsize=2)
def stored_miner(database: Database, stamp: str) -> Miner:
    """Until a load has brought text, every feature that the reader finds is kept."""
    text = None if stamp == GENERAL else read_state(database, "miner")
    return Miner.from_json(text) if text else Miner()


def forget_words(database: Database, gone: set[str], live: set[str], text: str) -> None:
    """Take out the terms that are `gone`, and what only the deleted `text` held."""
    if stored := read_state(database, "miner"):
        miner = Miner.from_json(stored)
        terms, names, people = miner.vocabulary.terms, miner.vocabulary.names, miner.vocabulary.people
        held = (word for word in (terms | names | people) - live if word in text)
        own = (gone | unwritten(database, held)) - set(IMPLIED_TERMS)
        vocabulary = replace(miner.vocabulary, terms=terms - own, names=names - own, people=people - own)
        write_state(database, "miner", replace(miner, vocabulary=vocabulary).to_json())
