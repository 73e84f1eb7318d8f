"""The concept tree in the graph, and what it is built from."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import get_args

from basics.errors import InputError
from concepts.hierarchy.term_use import CHARACTERS_EACH_SIDE
from concepts.tree import Concept, ConceptTree, Relation
from graph.connection import Database, Transaction
from graph.state import write_state


@dataclass(frozen=True)
class StoredTerm:
    forms: list[str]
    mentions: int
    english: str | None = None  # of a term in another language: its twin, or what it is a kind of
    is_kind: bool = False


def read_terms(database: Database) -> dict[str, StoredTerm]:
    rows = database.read(
        """MATCH (term:Term)
           RETURN term.id, term.forms, COUNT { (term)<-[:MENTIONS]-() },
             term.english, term.is_kind IS NOT NULL
           ORDER BY term.id"""
    )
    return {id: StoredTerm(sorted(forms or []), *rest) for id, forms, *rest in rows}


def read_uses(database: Database) -> dict[str, dict[str, int]]:
    """For each language, how many people name each term in it."""
    uses: dict[str, dict[str, int]] = {}
    for language, term, people in database.read(
        """MATCH (user)-[:WROTE]->(review:Review)-[said:MENTIONS WHERE said.implied IS NULL]->(term)
           WHERE review.language IS NOT NULL
           RETURN review.language AS language, term.id AS id, count(DISTINCT user) ORDER BY language, id"""
    ):
        uses.setdefault(language, {})[term] = people
    return uses


def read_passages(database: Database, terms: Sequence[str], most: int) -> dict[str, list[list[str]]]:
    """Some mentions of each term as [text before, its words, text after, opinion], in any load order."""
    rows = database.read(
        """UNWIND $terms AS id
           MATCH (term:Term {id: id})
           RETURN id, COLLECT {
               MATCH (term)<-[mention:MENTIONS]-(review:Review)
               WITH review, mention ORDER BY review.key, mention.start, mention.opinion LIMIT $most
               WITH coalesce(review.text, '') AS text, coalesce(mention.opinion, '') AS opinion,
                    coalesce(mention.start, 0) AS start, coalesce(mention.end, 0) AS end
               RETURN [right(left(text, start), $reach), substring(text, start, end - start),
                       substring(text, end, $reach), opinion]
           }""",
        terms=terms,
        most=most,
        reach=CHARACTERS_EACH_SIDE,
    )
    return {row[0]: row[1] for row in rows}


def read_tree(database: Database, root: str) -> ConceptTree:
    """The tree as it stands, which an analyst may have edited. Raises InputError if it is no tree."""
    rows = database.read(
        """MATCH (concept:Concept)
           RETURN concept.id, toStringOrNull(concept.name),
                  COLLECT { MATCH (concept)-[:IS_A]->(parent:Concept) RETURN DISTINCT parent.id },
                  COLLECT { MATCH (term:Term)-[:NAMES]->(concept) RETURN DISTINCT term.id },
                  head([(concept)-[link:IS_A WHERE link.relation IN $relations]->() | link.relation])
           ORDER BY concept.id""",
        relations=get_args(Relation),
    )
    for id, name, *_ in rows:
        if not isinstance(id, str) or not id:
            raise InputError(f"The concept named {name!r} has no id. Set its `id` to a short text.")
    for id, _, parents, *_ in rows:
        if len(parents) > 1:
            raise InputError(
                f"{id!r} has {len(parents)} parents: {', '.join(map(repr, sorted(parents)))}. "
                "Delete all but one of its IS_A links."
            )
        if not parents and id != root:
            raise InputError(f"{id!r} has no parent. Give it an IS_A link; only {root!r} goes without.")
    if not rows:
        raise InputError("Every concept has been deleted.")
    return ConceptTree(
        Concept(id, name or id, parents[0] if parents else None, tuple(sorted(terms)), relation or "kind")
        for id, name, parents, terms, relation in rows
    )


def unplaced_terms(database: Database, terms: Sequence[str]) -> list[str]:
    found = database.read(
        "MATCH (term:Term WHERE term.id IN $terms) WHERE NOT (term)-[:NAMES]->() RETURN term.id", terms=terms
    )
    return [id for (id,) in found]


def write_tree(
    database: Database, tree: ConceptTree, state: Mapping[str, str], standing: ConceptTree | None = None
) -> None:
    """Replace the tree, and the state that goes with it, in one transaction. Surviving nodes are kept.

    What the `standing` tree has already is not written again.
    """
    there = set(zip(standing.concepts, standing.level.tolist(), strict=True)) if standing else set()
    levelled = zip(tree.concepts, tree.level.tolist(), strict=True)
    rows = [
        asdict(concept) | {"level": level} for concept, level in levelled if (concept, level) not in there
    ]

    def work(transaction: Transaction) -> None:
        transaction.run(
            """MATCH (concept:Concept WHERE concept.id IN $ids)
               UNWIND [(concept)-[up:IS_A]->() | up] + [(concept)<-[names:NAMES]-() | names] AS link
               DELETE link""",
            ids=[row["id"] for row in rows],
        )
        transaction.run(
            "MATCH (concept:Concept) WHERE NOT coalesce(concept.id, '') IN $ids DETACH DELETE concept",
            ids=tree.ids,
        )
        transaction.run(
            """UNWIND $rows AS row
               MERGE (concept:Concept {id: row.id}) SET concept.name = row.name, concept.level = row.level
               WITH concept, row UNWIND row.terms AS id
               MATCH (term:Term {id: id}) CREATE (term)-[:NAMES]->(concept)""",
            rows=rows,
        )
        transaction.run(
            """UNWIND $rows AS row
               MATCH (concept:Concept {id: row.id}), (parent:Concept {id: row.parent})
               CREATE (concept)-[:IS_A {relation: row.relation}]->(parent)""",
            rows=rows,
        )
        for key, text in state.items():
            write_state(transaction, key, text)

    database.transaction(work)
