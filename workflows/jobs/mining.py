"""A load's miner: whether the workspace's has to be fitted again, and the mentions that it then finds."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from pathlib import Path

import numpy as np
import pandas as pd

from basics.progress import Progress
from concepts.languages.identify import language_of
from concepts.reading import choice
from concepts.reading.corpus import read_all
from concepts.reading.miner import Miner
from concepts.reading.notices import find_notices, notices_in
from concepts.reading.reader import ReaderName, reader_named
from concepts.reading.workers import Workers
from graph.connection import Database
from graph.loading.inputs import LoadRequest
from graph.queries import review_texts as stored
from graph.queries.identity import ReviewRow, fingerprint
from graph.review_rows import borrow_quotes, with_mined
from graph.state import ATLAS, read_state
from workflows.workspace.stored_miner import OUTDATED, MinerSummary, store_miner, stored_miner

REFIT_GROWTH = 2
MOST_FITTED = 25_000  # reviews that a vocabulary is learned from


@dataclass
class Arrivals:
    """What is known of the texts that a load brings, without holding them all."""

    reviews: int = 0
    characters: int = 0
    sample: list[ReviewRow] = field(default_factory=list)  # those with the lowest keys, which are hashes

    def seen(self, rows: list[ReviewRow]) -> list[ReviewRow]:
        written = [row for row in rows if row.text]
        self.reviews += len(written)
        self.characters += sum(len(row.text) for row in written)
        self.sample = heapq.nsmallest(MOST_FITTED, self.sample + written, attrgetter("key"))
        return rows

    def languages(self) -> Counter[str]:
        counted = Counter(language_of(row.text) for row in self.sample if choice.is_telling(row.text))
        return Counter({code: count * self.reviews // len(self.sample) for code, count in counted.items()})


class LoadMiner:
    def __init__(
        self, database: Database, request: LoadRequest, saved: Path, workers: Workers, progress: Progress
    ) -> None:
        self._database, self._request, self._saved, self._workers = database, request, saved, workers
        self._progress = progress
        self.summary = MinerSummary.read(database)
        self.reader: ReaderName | None = None
        """The one that has read."""
        self._stands_in = False
        self.characters = 0
        """How much it has read."""
        self._read = self._expected = 0
        self._notes: dict[str, str] = {}
        self._unread = Counter[str]()

    @property
    def notes(self) -> list[str]:
        return [
            *self._notes.values(),
            *choice.unread_notes(self._unread),
            *[OUTDATED] * self.summary.is_outdated,
        ]

    @property
    def device(self) -> str | None:
        return self._workers.device(reader_named(self.reader)) if self.reader else None

    def settle(self, arrivals: Arrivals, known_terms: Sequence[str]) -> None:
        """A new miner is stored first, so that a load that is run again finds its first run's."""
        database, request, summary = self._database, self._request, self.summary
        self._expected = arrivals.reviews
        if not (characters := stored.text_size(database) + arrivals.characters):
            return
        own_atlas, miner = read_state(database, ATLAS) or "", stored_miner(database, summary.stamp)
        wanted = request.features or summary.features, fingerprint(sorted(known_terms))
        brought = find_notices([row.text for row in arrivals.sample]) - miner.notices
        multilingual = self._is_multilingual(miner, arrivals)
        # Growth alone does not replace what an earlier reader made. That is the user's to ask for.
        has_changed = (
            bool(brought) or characters >= REFIT_GROWTH * summary.characters
        ) and not summary.is_outdated
        is_asked = request.remine or request.reader not in (None, summary.reader)
        if summary.stands_in:  # until the user settles for it, or the careful reader can be had
            is_asked = is_asked or bool(request.reader) or self._reader() != summary.reader
        is_asked |= own_atlas != miner.vocabulary.own_atlas or multilingual != bool(miner.is_multilingual)
        if has_changed or is_asked or wanted != (summary.features, summary.known_terms):
            by_key = {
                row.key: row for row in (*stored.first_reviews(database, MOST_FITTED), *arrivals.sample)
            }
            texts, ratings = _texts_and_ratings([by_key[key] for key in sorted(by_key)[:MOST_FITTED]])
            notices = find_notices(texts) | (frozenset() if request.remine else miner.notices | brought)
            reader = reader_named(name := self._reader())
            reading = read_all(
                reader, texts, self._progress, self._saved, notices, multilingual, self._workers
            )
            miner = Miner.fit(name, texts, reading, ratings, wanted[0], known_terms, own_atlas)
            english_only = request.languages == "english" or (summary.english_only and not multilingual)
            self.summary = store_miner(database, miner, characters, *wanted, self._stands_in, english_only)

    def mined(self, rows: list[ReviewRow]) -> Iterable[ReviewRow]:
        if not any(texts := [row.text for row in rows]):
            return rows
        miner = replace(stored_miner(self._database, self.summary.stamp), reader=self._reader())
        mined = miner.mine(texts, self._part_of_the_whole, self._saved, self._workers)
        self._read, self.characters = self._read + len(texts), self.characters + sum(map(len, texts))
        found = (text[slice(*span)] for text in texts for span in notices_in(text, miner.notices))
        if "notice" not in self._notes and (notice := next(found, None)):
            self._notes["notice"] = (
                f"A platform's own text, such as {notice[:100]!r}, is not read as an opinion."
            )
        self._unread.update(mined.reading.languages[mined.reading.unread])
        if mined.reading.problem:
            self._notes["languages"] = mined.reading.problem
        return with_mined(rows, mined, self.summary.stamp_of(miner.reader))

    def with_quotes(
        self, rows: list[ReviewRow], supplied: pd.DataFrame, terms: Sequence[str]
    ) -> pd.DataFrame:
        """Supplied mentions, each with its place in the text where the reader finds it too."""
        texts, ratings = _texts_and_ratings(rows)
        if not any(texts):
            return supplied
        name, self.characters = self._reader(), self.characters + sum(map(len, texts))
        multilingual = choice.MULTILINGUAL_IF[self._request.languages]
        reading = read_all(
            reader_named(name), texts, self._progress, self._saved, None, multilingual, self._workers
        )
        miner = Miner.fit(name, texts, reading, ratings, "default", terms)
        return borrow_quotes(supplied, miner.mentions_in(texts, reading).mentions)

    def _is_multilingual(self, miner: Miner, arrivals: Arrivals) -> bool:
        wanted = choice.MULTILINGUAL_IF[self._request.languages]
        if wanted is None and (miner.is_multilingual or self.summary.english_only):
            return bool(miner.is_multilingual)
        if wanted is None:
            wanted = choice.needs_multilingual(
                stored.reviews_by_language(self._database) + arrivals.languages()
            )
        if wanted and not miner.is_multilingual and (problem := choice.multilingual_problem()):
            self._notes["languages"] = problem
            return False
        return wanted

    def _reader(self) -> ReaderName:
        """The one that was asked for, or else the workspace's. It is chosen once, for the first texts."""
        if self.reader is None:
            usual = "careful" if self.summary.stands_in else self.summary.reader
            self.reader, problem = choice.chosen_reader(self._request.reader, usual)
            if problem:
                self._stands_in, self._notes["reader"] = True, problem
        return self.reader

    def _part_of_the_whole(self, stage: str, done: int, total: int | None) -> None:
        self._progress(
            stage.partition(" (`")[0], self._read + done, max(self._expected, self._read + (total or 0))
        )


def _texts_and_ratings(rows: Sequence[ReviewRow]) -> tuple[list[str], np.ndarray]:
    return [row.text for row in rows], np.array([row.rating for row in rows], float)
