"""Where a load's reviews go: into the running graph, or into files that become the graph at once."""

import random
import uuid
from collections import Counter
from collections.abc import Sequence
from typing import Protocol

import pyarrow as pa

from graph import schema
from graph.connection import Database
from graph.queries.identity import Outcome, ReviewRow
from graph.queries.loaded import Loaded, remember_loaded
from graph.queries.reviews import review_properties, store_reviews, terms_of
from graph.server.importer import Importer

_WROTE, _ABOUT = ("User", "WROTE", "Review"), ("Review", "ABOUT", "Item")
_MENTIONS = ("Review", "MENTIONS", "Term")


class Store(Protocol):
    def add(self, rows: Sequence[ReviewRow]) -> list[Outcome]: ...

    def remember(self, items: Sequence[Loaded]) -> None: ...


class RunningGraph:
    def __init__(self, database: Database, prune: bool) -> None:
        self._database, self._prune = database, prune

    def add(self, rows: Sequence[ReviewRow]) -> list[Outcome]:
        return store_reviews(self._database, rows)

    def remember(self, items: Sequence[Loaded]) -> None:
        remember_loaded(self._database, items, self._prune)


class NewGraph:
    """What `RunningGraph` would make of an empty one."""

    def __init__(self, importer: Importer) -> None:
        self._importer = importer
        self._users: list[pa.Array] = []  # as Python's strings they would outweigh the rest of a load
        self._reviews_of = Counter[str]()
        self._loaded: dict[str, Loaded] = {}
        self._forms: dict[str, set[str]] = {}
        self._twins: dict[str, dict[str, object]] = {}

    def add(self, rows: Sequence[ReviewRow]) -> list[Outcome]:
        importer = self._importer
        for row in rows:
            importer.node("Review", row.key, review_properties(row))
            importer.link(_WROTE, row.user, row.key, {})
            importer.link(_ABOUT, row.key, row.item, {})
            for term, _, said in row.mentions:
                importer.link(_MENTIONS, row.key, term, said)
        for term, forms, *twin in terms_of(rows):
            self._forms.setdefault(term, set()).update(forms)
            for english, is_kind in twin:
                self._twins[term] = {"english": english, "is_kind": is_kind}
        self._users.append(pa.array({row.user for row in rows}, pa.large_string()))
        self._reviews_of.update(row.item for row in rows)
        return ["new"] * len(rows)

    def remember(self, items: Sequence[Loaded]) -> None:
        self._loaded.update((each.item, each) for each in items)

    def finish(self, own_nodes: schema.OwnNodes) -> None:
        node = self._importer.node
        for label, properties in own_nodes:
            node(label, properties["id"], properties | ({"unindexed": True} if label == "Whytree" else {}))
        for user in pa.chunked_array(self._users, pa.large_string()).unique():
            node("User", id := user.as_py(), {"id": id, "stale": random.random()})
        for id, count in self._reviews_of.items():
            loaded = (
                f"{own.digest} {count}" if (own := self._loaded.get(id)) and own.reviews == count else None
            )
            marks = {"revision": str(uuid.uuid4()), "stale": random.random(), "loaded": loaded}
            node("Item", id, {"id": id, "name": id, **marks})
        for term, forms in self._forms.items():
            node("Term", term, {"id": term, "forms": sorted(forms), **self._twins.get(term, {})})
