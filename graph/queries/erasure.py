"""What the graph still holds of deleted users, beyond their own nodes."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from graph.connection import Database
from graph.queries.reviews import drop_unused_terms

ERASING = "erasing "  # starts the key of a state that `delete_user` leaves


class Remains(NamedTuple):
    state: str  # its key
    user: str
    terms: list[str]
    texts: list[str]


def read_remains(database: Database) -> list[Remains]:
    query = "MATCH (it:WhytreeState) WHERE it.id STARTS WITH $prefix RETURN it.id, it.value"
    return [Remains(key, **json.loads(text)) for key, text in database.read(query, prefix=ERASING)]


def drop_own_terms(database: Database, terms: Iterable[str], text: str) -> set[str]:
    """Drop the terms that nobody mentions, and the forms that only `text` had. Return the terms that stay."""
    for _ in range(3):  # a post may get in the way
        if drop_unused_terms(database):
            break
    database.write(
        """UNWIND $terms AS id MATCH (term:Term {id: id})
           WITH term, [form IN term.forms WHERE form <> id AND $text CONTAINS form AND NOT EXISTS {
             (term)<-[:MENTIONS]-(review) WHERE toLower(review.text) CONTAINS form }] AS own
           WHERE size(own) > 0 SET term.forms = [form IN term.forms WHERE NOT form IN own]""",
        terms=sorted(set(terms)),
        text=text,
    )
    return set(database.read("MATCH (term:Term) RETURN collect(term.id)")[0][0])


def unwritten(database: Database, words: Iterable[str]) -> set[str]:
    """Those that no review holds."""
    query = """UNWIND $words AS word WITH word
               WHERE NOT EXISTS { (review:Review) WHERE toLower(review.text) CONTAINS word } RETURN word"""
    return {word for (word,) in database.read(query, words=list(words))}


def drop_answers_naming(database: Database, concepts: Iterable[str]) -> None:
    database.write(
        """CALL () {
             MATCH (concept:Concept WHERE concept.id IN $ids)<-[:REASON|CAVEAT|BECAUSE|ON]-(naming)
             DETACH DELETE naming }
           MATCH ()-[saved:EXPLAINED|RECOMMENDED]->()
           WHERE any(id IN coalesce(saved.reasons, []) + coalesce(saved.caveats, []) WHERE id IN $ids)
           DELETE saved""",
        ids=list(concepts),
    )
