"""The constraints, and the marker that says a database is whytree's."""

from collections.abc import Sequence
from typing import Any, LiteralString, NamedTuple

from basics.errors import InputError
from graph.connection import Database
from graph.migrations import STEPS

VERSION = 3
LOADING = "loading "  # how the key of an unfinished load's state begins

KEYS: dict[LiteralString, LiteralString] = {
    "Whytree": "id",
    "WhytreeState": "id",
    "User": "id",
    "Item": "id",
    "Review": "key",
    "Term": "id",
    "Concept": "id",
    "Category": "id",
    "Page": "id",
    "PageCategory": "id",
    "Redirect": "id",
    "Feedback": "id",
    "ItemAlias": "id",
    "Deletion": "id",
    "Explanation": "id",
    "KeyPoint": "key",
}
"""The unique property of each label."""
_SUMMED: tuple[LiteralString, ...] = ("User", "Item")  # in snapshots
OwnNodes = list[tuple[str, dict[str, Any]]]


class Marker(NamedTuple):
    version: int
    migrations: Sequence[str]  # the steps that have ended, or that the graph never needed
    unfinished: str | None = None  # the restore or reset that has left half a graph, as a command
    loads: Sequence[str] = ()  # likewise, the loads that have begun and not ended
    unindexed: bool = False  # a bulk import makes no constraints

    @property
    def is_current(self) -> bool:
        return self.version == VERSION and set(STEPS) <= set(self.migrations)


def read_marker(database: Database) -> Marker | None:
    """Refuses a graph in a newer format."""
    found = database.read(
        """MATCH (it:Whytree)
           RETURN coalesce(it.schema_version, 1), coalesce(it.migrations, []), it.unfinished,
             COLLECT { MATCH (load:WhytreeState) WHERE load.id STARTS WITH $loading RETURN load.value },
             it.unindexed IS NOT NULL""",
        loading=LOADING,
    )
    marker = Marker(*found[0]) if found else None
    if marker and marker.version > VERSION:
        raise InputError(
            f"The graph at {database.uri} has format version {marker.version}, and this whytree reads up to "
            f"version {VERSION}. Upgrade whytree."
        )
    return marker


def refuse_foreign(database: Database) -> None:
    # The marker is looked for second, since another whytree may claim the database between the two reads.
    if database.read("MATCH (node) WHERE NOT node:Whytree RETURN 1 LIMIT 1") and not read_marker(database):
        raise InputError(
            f"The database at {database.uri} holds data that is not whytree's, so nothing was changed. "
            "Point NEO4J_URI or NEO4J_DATABASE at an empty database, or unset NEO4J_URI to use the "
            "workspace's own."
        )


def mark(database: Database, migrations: Sequence[str] = STEPS) -> None:
    """Make the database whytree's, in today's format but for the steps that are not listed."""
    refuse_foreign(database)
    _create_constraints(database)
    database.write(
        "MERGE (it:Whytree {id: 'whytree'}) SET it.schema_version = $version, it.migrations = $done",
        version=VERSION,
        done=list(migrations),
    )


def index_import(database: Database) -> None:
    _create_constraints(database)
    database.write("MATCH (it:Whytree) REMOVE it.unindexed")


def own_nodes(database: Database) -> OwnNodes:
    """The marker and the states, each with its label."""
    query = "MATCH (it:Whytree|WhytreeState) RETURN labels(it)[0], properties(it) ORDER BY it.id"
    return [(label, properties) for label, properties in database.read(query)]


def mark_unfinished(database: Database, command: str | None) -> None:
    database.write("MATCH (it:Whytree) SET it.unfinished = $command", command=command)


def forget_loads(database: Database) -> None:
    database.write("MATCH (load:WhytreeState) WHERE load.id STARTS WITH $it DELETE load", it=LOADING)


def is_empty(database: Database) -> bool:
    return not database.read("MATCH (node) WHERE NOT node:Whytree AND NOT node:WhytreeState RETURN 1 LIMIT 1")


def clear(database: Database) -> None:
    """Delete all but the marker, in steps that fit a small heap however many links a node has."""
    database.write("MATCH (marker:Whytree) REMOVE marker.active_model")
    database.write_in_steps("MATCH ()-[link]->() CALL (link) { DELETE link } IN TRANSACTIONS OF 20000 ROWS")
    database.write_in_steps(
        """MATCH (node) WHERE NOT node:Whytree
           CALL (node) { DETACH DELETE node } IN TRANSACTIONS OF 10000 ROWS"""
    )


def _create_constraints(database: Database) -> None:
    statements: list[LiteralString] = [
        f"CREATE CONSTRAINT unique_{label} IF NOT EXISTS FOR (node:{label}) REQUIRE node.{key} IS UNIQUE"
        for label, key in KEYS.items()
    ]
    statements.append("CREATE INDEX review_id IF NOT EXISTS FOR (review:Review) ON (review.id)")
    statements.append("CREATE INDEX review_corrected IF NOT EXISTS FOR (review:Review) ON (review.corrected)")
    statements += [
        f"CREATE INDEX stale_{label} IF NOT EXISTS FOR (it:{label}) ON (it.stale)" for label in _SUMMED
    ]
    statements.append(
        """CREATE VECTOR INDEX concept_vectors IF NOT EXISTS FOR (concept:Concept) ON (concept.vector)
           OPTIONS {indexConfig: {`vector.dimensions`: 384, `vector.similarity_function`: 'cosine'}}"""
    )
    database.transaction(lambda transaction: [transaction.run(each).consume() for each in statements])
    database.read("CALL db.awaitIndexes(86400)")
