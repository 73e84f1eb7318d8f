"""What answers would say of each user and item, written into the graph for analysts. No answer reads it back.

Whoever changes a review gives its author and its item a new random `stale`. A snapshot is written only if
that has not changed since it was read, so it can never bring back the words of a deleted review.
"""

import time
from collections.abc import Iterable, Sequence
from typing import Any, Literal, LiteralString, NamedTuple

from graph.connection import Database
from graph.state import ANSWERING

Label = Literal["User", "Item"]
FOLLOWED = "snapshots"
"""The key of the state that says which model and tree they are of."""

_CONCEPTS: LiteralString = """// starts a query
    WITH COLLECT {
    UNWIND range(0, size($concepts) - 1) AS place
    OPTIONAL MATCH (concept:Concept {id: $concepts[place]}) RETURN concept ORDER BY place
    } AS concepts"""
# Setting a property takes the node's lock before the property is read.
_UNCHANGED: LiteralString = "SET owner.stale = owner.stale WITH * WHERE owner.stale = row[1]"
_LINKS: dict[Label, tuple[LiteralString, LiteralString]] = {
    "User": (
        "CARES_ABOUT",
        "interest: link[1], mentions: link[2], attention: link[3], own_attention: link[4], taste: link[5]",
    ),
    "Item": ("PERFORMS_ON", "quality: link[1], praised: link[2], criticised: link[3]"),
}


class Standing(NamedTuple):
    answering: str | None
    wording: str | None
    followed: str | None
    has_stale: bool


class Snapshot(NamedTuple):
    id: str
    stale: float
    links: Sequence[Any]  # each is a place among the concepts, and then its properties in the query's order


def read_standing(database: Database) -> Standing:
    return Standing(
        *database.read(
            f"""RETURN {ANSWERING},
                  head(COLLECT {{ MATCH (it:WhytreeState {{id: 'wording'}}) RETURN it.value }}),
                  head(COLLECT {{ MATCH (it:WhytreeState {{id: $followed}}) RETURN it.value }}),
                  EXISTS {{ (it:Item) WHERE it.stale IS NOT NULL }}
                    OR EXISTS {{ (it:User) WHERE it.stale IS NOT NULL }}""",
            followed=FOLLOWED,
        )[0]
    )


def read_stale(database: Database, label: Label) -> dict[str, float]:
    query: LiteralString = f"MATCH (it:{label}) WHERE it.stale IS NOT NULL RETURN it.id, it.stale"
    return dict(sorted(map(tuple, database.stream(query))))


def read_unpointed(database: Database) -> dict[str, float]:
    """The stale items whose key points are not those of their reviews."""
    query = """MATCH (item:Item) WHERE item.stale IS NOT NULL AND item.pointed IS NULL
                 AND (EXISTS { (item)<-[:ABOUT]-(review) WHERE review.text IS NOT NULL }
                   OR (item)-[:HAS_POINT]->())
               RETURN item.id, item.stale"""
    return dict(sorted(map(tuple, database.stream(query))))


def mark_all(database: Database, label: Label, with_points: bool = False) -> None:
    database.write_in_steps(
        f"""MATCH (it:{label}) CALL (it) {{
              SET it.stale = rand(), it.pointed = CASE WHEN NOT $with_points THEN it.pointed END
            }} IN TRANSACTIONS OF 10000 ROWS""",
        with_points=with_points,
    )


def term_ids(database: Database) -> list[str]:
    return database.read("MATCH (term:Term) RETURN collect(term.id)")[0][0]


def mark_mentioning(database: Database, terms: Iterable[str]) -> None:
    database.write_in_steps(
        """MATCH (term:Term WHERE term.id IN $terms)<-[:MENTIONS]-()-[:WROTE|ABOUT]-(it) WITH DISTINCT it
           CALL (it) { SET it.stale = rand(), it.pointed = null } IN TRANSACTIONS OF 10000 ROWS""",
        terms=list(terms),
    )


def replace_links(database: Database, label: Label, concepts: list[str], rows: Sequence[Snapshot]) -> None:
    kind, properties = _LINKS[label]
    database.write(
        f"""{_CONCEPTS} UNWIND $rows AS row MATCH (owner:{label} {{id: row[0]}}) {_UNCHANGED}
            REMOVE owner.stale
            WITH * CALL (owner) {{ MATCH (owner)-[old:{kind}]->() DELETE old }}
            UNWIND row[2] AS link
            WITH owner, link, concepts[link[0]] AS concept WHERE concept IS NOT NULL
            CREATE (owner)-[:{kind} {{{properties}, as_of: $now}}]->(concept)""",
        concepts=concepts,
        rows=list(map(list, rows)),
        now=int(time.time()),
    )


def replace_points(database: Database, concepts: list[str], rows: Sequence[Snapshot]) -> None:
    database.write(
        f"""{_CONCEPTS} UNWIND $rows AS row MATCH (owner:Item {{id: row[0]}}) {_UNCHANGED}
            SET owner.pointed = true
            WITH * CALL (owner) {{ MATCH (owner)-[:HAS_POINT]->(old) DETACH DELETE old }}
            UNWIND row[2] AS link
            WITH owner, link, concepts[link[0]] AS concept WHERE concept IS NOT NULL
            CREATE (owner)-[:HAS_POINT]->(:KeyPoint {{key: link[1] + ' ' + owner.id, id: link[1],
              text: link[2], polarity: link[3], reviews: link[4], as_of: $now}})-[:ON]->(concept)""",
        concepts=concepts,
        rows=list(map(list, rows)),
        now=int(time.time()),
    )


def concepts_without_vector(database: Database) -> list[str]:
    query = "MATCH (concept:Concept WHERE concept.vector IS NULL)-[:IS_A]->() RETURN DISTINCT concept.id"
    return [id for (id,) in database.read(query)]


def write_vectors(database: Database, rows: Iterable[tuple[str, list[float]]]) -> None:
    database.write_batches(
        """UNWIND $rows AS row MATCH (concept:Concept {id: row[0]})
           CALL db.create.setNodeVectorProperty(concept, 'vector', row[1])""",
        rows,
    )
