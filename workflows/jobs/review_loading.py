"""Bringing the graph's reviews and mentions up to date. Every step can be run again after a crash.

The next part of the reviews is planned and read while another thread writes the last.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import pandas as pd

from basics.progress import Progress
from graph.connection import Database, write_ahead
from graph.loading.parts import ROWS_IN_A_PART, Part
from graph.loading.stores import Store
from graph.queries import review_texts as stored
from graph.queries.identity import WRITTEN, Outcome, ReviewRow
from graph.queries.removal import remove_reviews
from graph.queries.reviews import replace_mentions
from graph.review_rows import in_batches, latest_of_pairs, spooled, with_supplied
from workflows.jobs.mining import Arrivals, LoadMiner

Write = Callable[[], None]


@dataclass
class ReviewLoader:
    database: Database
    store: Store
    miner: LoadMiner
    progress: Progress
    total: int  # of the file's reviews
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    mentions: int = 0
    remined: int = 0
    removed: int = 0
    stray_aspects: int = 0  # pairs of user and item that have no review

    def load_with_aspects(self, parts: Iterable[Part], terms: Sequence[str]) -> None:
        """They go to a user's latest review of the item, which an earlier load may have stored."""

        def writes(part: Part) -> list[Write]:
            changed, latest = self._changed(part), latest_of_pairs(row for row, _ in part.planned)
            settled = {
                (row.user, row.item)
                for row, outcome in part.planned
                if outcome != "unchanged" and latest[row.user, row.item] == row.key
            }
            pairs = list(zip(part.aspects["user"].tolist(), part.aspects["item"].tolist(), strict=True))
            kept = stored.latest_reviews(self.database, unwritten := set(pairs) - settled)
            self.stray_aspects += len(unwritten) - len(kept)

            def with_aspects(rows: list[ReviewRow], keys: dict[tuple[str, str], str]) -> Iterable[ReviewRow]:
                own = pd.Index([row.key for row in rows]).get_indexer([keys.get(pair, "") for pair in pairs])
                mentions = part.aspects.assign(review=own)[own >= 0]
                return with_supplied(rows, self.miner.with_quotes(rows, mentions, terms))

            renewed = zip(with_aspects(kept, latest_of_pairs(kept)), kept, strict=True) if kept else ()
            return [
                *self._writes(self._store, with_aspects(changed, latest) if changed else ()),
                *self._writes(
                    self._replace, [new for new, old in renewed if new.mentions_from != old.mentions_from]
                ),
                partial(self.store.remember, part.loaded),
            ]

        self._run(map(writes, parts))

    def load_and_mine(self, parts: Iterable[Part], known_terms: Sequence[str], has_text: bool) -> None:
        """The miner is settled before any review is mined, by all that arrive."""
        arrivals = Arrivals()
        changes: Iterable = ((arrivals.seen(self._changed(part)), part.loaded) for part in parts)
        changes = spooled(changes) if has_text else changes
        self.miner.settle(arrivals, known_terms)
        self._run(
            [
                *self._writes(self._store, self.miner.mined(rows)),
                partial(self.store.remember, loaded),
            ]
            for rows, loaded in changes
        )
        stale = stored.reviews_to_mine(self.database, self.miner.summary.stamp, ROWS_IN_A_PART)
        self._run(self._writes(self._replace, self.miner.mined(rows)) for rows in stale)

    def _changed(self, part: Part) -> list[ReviewRow]:
        """The rows to write, item by item so that an item's reviews lie together."""
        remove_reviews(self.database, part.removed)
        self.removed += len(part.removed)
        self._unwritten.update(outcome for _, outcome in part.planned if outcome not in WRITTEN)
        self._unwritten["unchanged"] += part.unchanged
        written = (row for row, outcome in part.planned if outcome in WRITTEN)
        return sorted(written, key=lambda row: (row.item, row.user))

    def __post_init__(self) -> None:
        self._unwritten = Counter[Outcome]()  # apart from `outcomes`, which the writing thread counts

    def _writes(self, write: Callable[[list[ReviewRow]], None], rows: Iterable[ReviewRow]) -> list[Write]:
        return [partial(write, batch) for batch in in_batches(rows)]

    def _store(self, batch: list[ReviewRow]) -> None:
        self.outcomes.update(self.store.add(batch))
        self.mentions += sum(len(row.mentions) for row in batch)
        self.progress("Writing reviews", self.outcomes.total() + self._unwritten.total(), self.total)

    def _replace(self, batch: list[ReviewRow]) -> None:
        replace_mentions(self.database, batch)
        self.remined += len(batch)
        self.mentions += sum(len(row.mentions) for row in batch)
        self.progress("Renewing mentions", self.remined, None)

    def _run(self, parts: Iterator[list[Write]]) -> None:
        write_ahead(lambda writes: [write() for write in writes], parts)
        self.outcomes += self._unwritten
        self._unwritten.clear()
