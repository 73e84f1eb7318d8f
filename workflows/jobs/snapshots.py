"""Keeping the graph's snapshots for analysts up with the reviews, the tree and the active model."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from basics.errors import UnavailableError
from basics.progress import Progress
from concepts.reading.networks.base_model import ENGLISH_BASE
from concepts.records import row_starts
from concepts.text_vectors import text_vectors
from concepts.tree import ConceptTree
from evidence.cache import EvidenceCache, Shop
from evidence.table import MentionTable
from explain.active_model import ActiveModel
from explain.attention import attended
from explain.pairs import items_of, users_of
from explain.utility import BROAD, NARROW, NO_TASTE
from graph.connection import Database, batches, write_ahead
from graph.queries import snapshots
from graph.queries.answers.mentions import StoredItem, read_items
from graph.queries.answers.records import read_current
from graph.queries.identity import fingerprint
from graph.queries.snapshots import FOLLOWED, Snapshot, Standing
from graph.state import write_state
from workflows.answers.records import wording_from
from workflows.jobs.tree_state import TreeState, lone_root
from workflows.workspace.workspace import Workspace

USERS_AT_ONCE, ITEMS_AT_ONCE, POINTED_AT_ONCE = 500, 200, 20
TASTES = {BROAD: "broad", NARROW: "narrow", NO_TASTE: None}
Links = list[list[tuple[Any, ...]]]


def write_snapshots(workspace: Workspace, standing: Standing, progress: Progress) -> None:
    """Before the first training there are only key points."""
    database, blocked = workspace.graph, tuple(wording_from(standing.wording).blocked_words)
    model = workspace.model_named(standing.answering) if standing.answering else None
    tree = model.tree if model else state.tree() if (state := TreeState.read(database)) else lone_root()
    _mark_outdated(database, standing, model, tree, blocked)

    # Read first: an item that changes from here on stays stale, so that its key points are not passed over.
    items = snapshots.read_stale(database, "Item") if model else {}
    # A pass over a whole shop would push a server's busy items out of its cache, and only fill a command's.
    cache = workspace.evidence if model and len(items) <= ITEMS_AT_ONCE else EvidenceCache(0)

    def shop_of(ids: Sequence[str]) -> Shop:
        stored = {item.id: item for item in read_items(database, ids)}
        items = [stored.get(id, StoredItem(id, id)) for id in ids]
        return Shop(cache, database, tree, items, blocked)

    def renew(
        stage: str, stale: dict[str, float], size: int, links_of: Callable[[Sequence[str]], Links], write: Any
    ) -> None:
        def made() -> Iterator[list[Snapshot]]:
            for number, ids in enumerate(batches(stale, size)):
                progress(stage, number * size, len(stale))
                yield [Snapshot(id, stale[id], links) for id, links in zip(ids, links_of(ids), strict=True)]

        write_ahead(partial(write, tree.ids), made())

    write_points = partial(snapshots.replace_points, database)
    unpointed = snapshots.read_unpointed(database)
    renew("Writing key points", unpointed, POINTED_AT_ONCE, lambda ids: _points(shop_of(ids)), write_points)
    if model:
        write_items, write_users = (partial(snapshots.replace_links, database, x) for x in ("Item", "User"))
        renew(
            "Writing items' concepts",
            items,
            ITEMS_AT_ONCE,
            lambda ids: _performs(model, shop_of(ids)),
            write_items,
        )
        users = snapshots.read_stale(database, "User")
        renew("Writing users' concepts", users, USERS_AT_ONCE, partial(_cares, database, model), write_users)
        _write_vectors(database)


def _mark_outdated(
    database: Database,
    standing: Standing,
    model: ActiveModel | None,
    tree: ConceptTree,
    blocked: tuple[str, ...],
) -> None:
    """Those whose reviews are as they were, but would now be summed up differently."""
    # Hashes, since a term may be a word of someone who is deleted later.
    places = {_hash(term): _hash(tree.id_paths[concept]) for term, concept in tree.concept_of_term.items()}
    now: dict[str, Any] = {
        "for": [standing.answering, standing.wording],
        "User": model and model.name,
        "Item": model and (model.scorer.config.reads_counts or model.name),
        "blocked": list(blocked),
        "places": places,
    }
    before = json.loads(standing.followed or "{}")
    if before.get("blocked") != now["blocked"]:
        snapshots.mark_all(database, "Item", with_points=True)
    for label in "User", "Item":
        if before.get(label) != now[label]:
            snapshots.mark_all(database, label)
    if moved := {term for term, _ in before.get("places", places).items() ^ places.items()}:
        snapshots.mark_mentioning(database, (id for id in snapshots.term_ids(database) if _hash(id) in moved))
    if before != now:
        write_state(database, FOLLOWED, json.dumps(now))


def _hash(value: object) -> str:
    return fingerprint(value)[:12]


def _points(shop: Shop) -> Links:
    return [
        [
            (point.concept, point.id, point.text, side, len(item.points.reviews(point)))
            for side in (1, -1)
            for point in item.points.of(side)
            if not item.balance.is_empty(point.concept)
        ]
        for item in shop.evidence(range(len(shop.items)))
    ]


def _performs(model: ActiveModel, shop: Shop) -> Links:
    scorer, tables = model.scorer, shop.tables()
    encoded = scorer.encode_items(items_of(model, shop.items, tables))
    counts = (each.toarray() for each in MentionTable.joined(model.tree, tables).counts)
    return _links(scorer.quality(encoded, np.arange(len(tables))), *counts)


def _cares(database: Database, model: ActiveModel, ids: Sequence[str]) -> Links:
    held = attended(model.scorer, users_of(read_current(database, ids, []), model, ids).records)
    tastes = np.array([TASTES[each] for each in (NO_TASTE, BROAD, NARROW)], object)[held.taste]
    return _links(held.interest, held.mentions, held.attention, held.own_attention, tastes)


def _links(values: np.ndarray, *others: np.ndarray) -> Links:
    """For each row, (concept, value, others...) wherever it has a value."""
    linked = row, concept = np.nonzero(values)
    found = (each[linked] for each in (values, *others))
    columns = (each.astype(float).round(3) if each.dtype.kind == "f" else each for each in found)
    links = list(zip(concept.tolist(), *(column.tolist() for column in columns), strict=True))
    return [links[start:stop] for start, stop in pairwise(row_starts(row, len(values)))]


def _write_vectors(database: Database) -> None:
    """Of ids, which are words and outlast a renaming. They are no reason to download the encoder."""
    if ENGLISH_BASE.is_at_hand() and (ids := snapshots.concepts_without_vector(database)):
        with suppress(UnavailableError):
            vectors = text_vectors([id.replace("-", " ") for id in ids])
            snapshots.write_vectors(database, zip(ids, vectors.tolist(), strict=True))
