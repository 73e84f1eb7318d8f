"""Bringing the graph's reviews and mentions up to date. Every step can be run again after a crash."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from basics.progress import Progress
from concepts.reading.choice import chosen_reader
from concepts.reading.corpus import read_all
from concepts.reading.miner import Features, Miner, mine_corpus
from concepts.reading.notices import find_notices, notices_in
from concepts.reading.reader import ReaderName, Reading, reader_named
from graph.connection import Database, write_ahead
from graph.queries import review_texts as stored
from graph.queries.identity import WRITTEN, Outcome, ReviewRow, fingerprint
from graph.queries.reviews import replace_mentions, store_reviews
from graph.review_rows import borrow_quotes, in_batches, latest_of_pairs, with_mined, with_supplied
from graph.state import ATLAS, read_state
from workflows.workspace.stored_miner import OUTDATED, MinerSummary, store_miner, stored_miner

REFIT_GROWTH = 2
Planned = list[tuple[ReviewRow, Outcome]]


@dataclass
class ReviewLoader:
    database: Database
    readings: Path
    asked_reader: ReaderName | None
    progress: Progress
    reader: ReaderName | None = None  # the one that has read
    stands_in: bool = False  # whether it did so in place of another
    characters: int = 0  # how much it has read
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    mentions: int = 0
    remined: int = 0
    notes: list[str] = field(default_factory=list)

    def load_with_aspects(self, planned: Planned, aspects: pd.DataFrame) -> None:
        """They go to a user's latest review of the item, which an earlier load may have stored."""
        changed, latest = self._changed(planned), latest_of_pairs(row for row, _ in planned)
        settled = (
            row
            for row, outcome in planned
            if outcome != "unchanged" and latest[row.user, row.item] == row.key
        )
        pairs = list(zip(aspects["user"].tolist(), aspects["item"].tolist(), strict=True))
        unwritten = set(pairs) - {(row.user, row.item) for row in settled}
        kept = stored.latest_reviews(self.database, unwritten)
        if strays := len(unwritten) - len(kept):
            self.notes.append(f"Left out the aspects of {strays:,} user and item pairs that have no review.")

        def with_aspects(rows: list[ReviewRow], keys: dict[tuple[str, str], str]) -> Iterable[ReviewRow]:
            own = pd.Index([row.key for row in rows]).get_indexer([keys.get(pair, "") for pair in pairs])
            mentions = aspects.assign(review=own).query("review >= 0")
            if any(row.text for row in rows):
                texts, ratings = _texts_and_ratings(rows)
                reader, terms = (
                    self._reader(MinerSummary.read(self.database), texts),
                    list(aspects["term"].unique()),
                )
                mined = mine_corpus(reader, texts, ratings, "default", terms, self.progress, self.readings)
                mentions = borrow_quotes(mentions, mined.mentions)
            return with_supplied(rows, mentions)

        if changed:
            self._store(with_aspects(changed, latest), len(changed))
        if kept:
            renewed = zip(with_aspects(kept, latest_of_pairs(kept)), kept, strict=True)
            self._replace([new for new, old in renewed if new.mentions_from != old.mentions_from])

    def load_and_mine(
        self, planned: Planned, known_terms: Sequence[str], features: Features | None, remine: bool
    ) -> None:
        changed = self._changed(planned)
        summary = MinerSummary.read(self.database)
        wanted = features or summary.features, fingerprint(sorted(known_terms))
        characters = stored.text_size(self.database, summary.stamp)[0] + sum(len(row.text) for row in changed)
        asked = remine or self.asked_reader not in (None, summary.reader)
        if summary.stands_in:  # until the user settles for it, or the careful reader can be had
            asked = asked or bool(self.asked_reader) or self._reader(summary, []) != summary.reader
        # Growth alone does not replace what an earlier reader made. That is the user's to ask for.
        outgrown = characters >= REFIT_GROWTH * summary.characters and not summary.is_outdated
        own_atlas, miner = read_state(self.database, ATLAS) or "", stored_miner(self.database, summary.stamp)
        asked, notices = asked or own_atlas != miner.vocabulary.own_atlas, miner.notices
        brought = find_notices([row.text for row in changed]) - notices
        asked = asked or (bool(brought) and not summary.is_outdated)
        of_changed = None
        if characters and (asked or outgrown or wanted != (summary.features, summary.known_terms)):
            leaving = {row.key for row in changed}
            staying = [row for row in stored.reviews_with_text(self.database) if row.key not in leaving]
            texts, ratings = _texts_and_ratings([*staying, *changed])
            reader = self._reader(summary, texts)
            notices = find_notices(texts) | (frozenset() if remine else notices | brought)
            reading = read_all(reader_named(reader), texts, self.progress, self.readings, notices)
            miner = Miner.fit(reader, texts, reading, ratings, wanted[0], known_terms, own_atlas)
            # Stored first, so that a load that is run again finds the miner that the first run used.
            summary = store_miner(self.database, miner, sum(map(len, texts)), *wanted, self.stands_in)
            of_changed = None if staying else reading
        self._store(self._mined(changed, summary, of_changed), len(changed))
        if stored.text_size(self.database, summary.stamp)[1]:
            stale = [
                row for row in stored.reviews_with_text(self.database) if row.mentions_from != summary.stamp
            ]
            self._replace(self._mined(stale, summary), len(stale))
        if summary.is_outdated:
            self.notes.append(OUTDATED)

    def _reader(self, summary: MinerSummary, texts: Sequence[str]) -> ReaderName:
        """The one that was asked for, or else the workspace's. It is chosen once, for the first texts."""
        if self.reader is None:
            usual = "careful" if summary.stands_in else summary.reader
            self.reader, problem = chosen_reader(self.asked_reader, usual)
            self.stands_in = bool(problem)
            self.notes += [problem] if problem else []
        self.characters = max(self.characters, sum(map(len, texts)))
        return self.reader

    def _changed(self, planned: Planned) -> list[ReviewRow]:
        """The rows to write, item by item so that an item's reviews lie together."""
        self.outcomes.update(outcome for _, outcome in planned if outcome not in WRITTEN)
        return sorted(
            (row for row, outcome in planned if outcome in WRITTEN), key=lambda row: (row.item, row.user)
        )

    def _mined(
        self, rows: list[ReviewRow], summary: MinerSummary, reading: Reading | None = None
    ) -> Iterable[ReviewRow]:
        if not any(row.text for row in rows):
            return rows
        texts = [row.text for row in rows]
        reader = self._reader(summary, texts)
        miner = replace(stored_miner(self.database, summary.stamp), reader=reader)
        mined = (
            miner.mentions_in(texts, reading) if reading else miner.mine(texts, self.progress, self.readings)
        )
        found = (text[slice(*span)] for text in texts for span in notices_in(text, miner.notices))
        if notice := next(found, None):
            self.notes.append(f"A platform's own text, such as {notice[:100]!r}, is not read as an opinion.")
        if mined.not_english:
            example = rows[mined.not_english[0]]
            self.notes.append(
                f"{len(mined.not_english):,} reviews are not in English, such as one of {example.item!r}. "
                "Their ratings count, but their text was not mined."
            )
        return with_mined(rows, mined.mentions, summary.stamp_of(reader))

    def _store(self, rows: Iterable[ReviewRow], total: int) -> None:
        def write(batch: list[ReviewRow]) -> None:
            self.outcomes.update(store_reviews(self.database, batch))

        self._write(write, rows, "Writing reviews", total)

    def _replace(self, rows: Iterable[ReviewRow], total: int | None = None) -> None:
        def write(batch: list[ReviewRow]) -> None:
            replace_mentions(self.database, batch)
            self.remined += len(batch)

        self._write(write, rows, "Renewing mentions", total)

    def _write(
        self,
        write: Callable[[list[ReviewRow]], None],
        rows: Iterable[ReviewRow],
        stage: str,
        total: int | None,
    ) -> None:
        def counted() -> Iterator[list[ReviewRow]]:
            done = 0
            for batch in in_batches(rows):
                self.progress(stage, done, total)
                yield batch
                done += len(batch)
                self.mentions += sum(len(row.mentions) for row in batch)

        write_ahead(write, counted())


def _texts_and_ratings(rows: Sequence[ReviewRow]) -> tuple[list[str], np.ndarray]:
    return [row.text for row in rows], np.array([row.rating for row in rows], float)
