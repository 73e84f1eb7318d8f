"""The one cache of what reviews say. It is bounded in bytes, and keyed by each item's revision."""

import threading
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache

from concepts.tree import ConceptTree
from evidence.columns import Columns, columns_of
from evidence.item import ItemEvidence
from evidence.sayings import REMARK, Saying, remarks_in
from evidence.table import MentionTable
from graph.connection import Database
from graph.queries.answers.mentions import StoredItem, read_reviews
from graph.queries.answers.questions import read_with_words

# Estimates in bytes, which benchmarks.speed.memory checks, with all that is later derived from a table.
TABLE_BYTES, REVIEW_BYTES, MENTION_BYTES = 2000, 70, 40
EVIDENCE_BYTES, CONCEPT_BYTES, TEXT_BYTES, PASSAGE_BYTES = 20_000, 30, 300, 600


class _Entry(NamedTuple):
    revision: Hashable
    value: Any
    size: int


class EvidenceCache:
    """Safe to share between threads.

    Half of it holds tables, which a question about the whole shop needs for every item. The other half
    holds the far larger texts and quotes of the items that were shown last.
    """

    def __init__(self, size: int) -> None:
        self._tables, self._evidence = (
            LRUCache[Hashable, _Entry](size // 2, lambda each: each.size) for _ in range(2)
        )
        self._lock = threading.Lock()

    @property
    def size(self) -> float:
        return self._tables.currsize + self._evidence.currsize

    def tables(
        self, database: Database, tree: ConceptTree, items: Sequence[StoredItem]
    ) -> list[MentionTable]:
        found = {item.id: self._current(self._tables, item) for item in items}
        for item, evidence in self._read(database, tree, [item for item in items if found[item.id] is None]):
            found[item.id] = evidence.table
        for item in items:
            if found[item.id].tree is not tree:
                found[item.id] = self._keep_table(item.id, item.revision, found[item.id].on(tree))
        return [found[item.id] for item in items]

    def joined(self, database: Database, tree: ConceptTree, items: Sequence[StoredItem]) -> MentionTable:
        key, revision = hash(tuple(item.id for item in items)), hash((tree, *items))
        with self._lock:
            kept = self._tables.get(key)
        if kept and kept.revision == revision and kept.value.tree is tree:
            return kept.value
        return self._keep_table(key, revision, MentionTable.joined(tree, self.tables(database, tree, items)))

    def evidence(
        self, database: Database, tree: ConceptTree, items: Sequence[StoredItem], blocked: tuple[str, ...]
    ) -> list[ItemEvidence]:
        found = {item.id: self._current(self._evidence, item) for item in items}
        unread = [item for item in dict.fromkeys(items) if found[item.id] is None]
        found |= {item.id: each for item, each in self._read(database, tree, unread, blocked)}
        for item in items:
            if (own := found[item.id]).table.tree is not tree or (own.name, own.blocked) != (
                item.name,
                blocked,
            ):
                columns = own.columns._replace(table=own.table.on(tree))
                found[item.id] = self._keep(item.id, item.revision, ItemEvidence(columns, item.name, blocked))
        return [found[item.id] for item in items]

    def remarks(self, database: Database, items: Sequence[StoredItem], saying: Saying) -> np.ndarray:
        """Only the items that have changed since the last search for it are searched."""
        with self._lock:
            kept = self._tables.get(saying)
        searched, found = kept.value if kept else (np.zeros(0, np.int64), np.zeros(0, REMARK))
        versions = np.array(list(map(hash, items)), np.int64)
        if new := {
            items[row].id: versions[row] for row in np.flatnonzero(~np.isin(versions, searched)).tolist()
        }:
            read = read_with_words(database, list(new), saying.sought)
            found = np.append(found, remarks_in(saying, ((new[id], *review) for id, *review in read)))
            searched = np.union1d(searched, versions)
            size = TABLE_BYTES + searched.nbytes + found.nbytes
            self._put(self._tables, saying, _Entry(None, (searched, found), size))
        return found[np.isin(found["version"], versions)]

    def _current(self, shelf: LRUCache[Hashable, _Entry], item: StoredItem) -> Any:
        with self._lock:
            kept = shelf.get(item.id)
        return kept.value if kept and kept.revision == (item.revision, item.reviews) else None

    def _read(
        self,
        database: Database,
        tree: ConceptTree,
        items: Sequence[StoredItem],
        blocked: tuple[str, ...] = (),
    ) -> Iterator[tuple[StoredItem, ItemEvidence]]:
        """Of an item that is here in an earlier revision, only what has changed. A deleted item is empty."""
        left = {item.id: item for item in items}
        with self._lock:
            earlier: dict[str, Any] = {id: self._evidence[id] for id in left if id in self._evidence}
        had = {id: each.revision[0] for id, each in earlier.items() if each.revision[0] != left[id].revision}
        for id, revision, changed, reviews in read_reviews(database, items, had):
            item, before = left.pop(id), None if changed is None else earlier[id].value.columns
            columns = columns_of(tree, reviews, before, changed or ())
            if before and len(columns.table) != item.reviews:  # more has changed than the item tells
                whole = next(read_reviews(database, [item], {}), None)
                columns = columns_of(tree, whole.reviews if whole else [])
            yield item, self._keep(id, revision, ItemEvidence(columns, item.name, blocked))
        yield from ((item, ItemEvidence(columns_of(tree, []), item.name, blocked)) for item in left.values())

    def _keep(self, id: str, revision: str, evidence: ItemEvidence) -> ItemEvidence:
        table = self._keep_table(id, revision, evidence.table)
        self._put(self._evidence, id, _Entry((revision, len(table)), evidence, _size_of(evidence.columns)))
        return evidence

    def _keep_table(self, key: Hashable, revision: Hashable, table: MentionTable) -> MentionTable:
        size = TABLE_BYTES + REVIEW_BYTES * len(table) + MENTION_BYTES * len(table.mentions)
        self._put(
            self._tables,
            key,
            _Entry((revision, len(table)) if isinstance(key, str) else revision, table, size),
        )
        return table

    def _put(self, shelf: LRUCache[Hashable, _Entry], key: Hashable, entry: _Entry) -> None:
        if entry.size <= shelf.maxsize:
            with self._lock:
                shelf[key] = entry


def _size_of(columns: Columns) -> int:
    characters = sum(map(len, columns.texts["text"].tolist()))
    return (
        EVIDENCE_BYTES
        + CONCEPT_BYTES * len(columns.table.tree)
        + characters
        + TEXT_BYTES * len(columns.texts)
        + PASSAGE_BYTES * len(columns.passages)
    )


class Shop:
    """Some items as they stand now. An item is a place in `items`. Nothing is read until it is needed."""

    def __init__(
        self,
        cache: EvidenceCache,
        database: Database,
        tree: ConceptTree,
        items: Sequence[StoredItem],
        blocked: tuple[str, ...],
    ) -> None:
        self.tree, self.items = tree, items
        self._cache, self._database, self._blocked = cache, database, blocked

    @cached_property
    def table(self) -> MentionTable:
        return self._cache.joined(self._database, self.tree, self.items)

    def tables(self) -> list[MentionTable]:
        return self._cache.tables(self._database, self.tree, self.items)

    def evidence(self, items: Iterable[int]) -> list[ItemEvidence]:
        return self._cache.evidence(
            self._database, self.tree, [self.items[item] for item in items], self._blocked
        )

    def remarks(self, saying: Saying) -> np.ndarray:
        return self._cache.remarks(self._database, self.items, saying)

    def only(self, items: Iterable[int]) -> "Shop":
        return Shop(
            self._cache, self._database, self.tree, [self.items[item] for item in items], self._blocked
        )
