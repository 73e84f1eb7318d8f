"""Writing reviews with their mentions. A review and its mentions always commit together."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, LiteralString

from neo4j.exceptions import ConstraintError

from graph.connection import Database, Transaction
from graph.queries.identity import WRITTEN, Outcome, ReviewRow, Version
from graph.queries.identity import fingerprint as fingerprint
from graph.queries.identity import review_key as review_key
from graph.queries.locks import ANY_USER, lock, lock_names
from graph.queries.misreadings import Misread
from graph.queries.versions import find_versions, judge

MINED, SUPPLIED = "miner:", "aspects:"
CHANGES_KEPT, KEYS_IN_A_CHANGE = 32, 20
MARKING: LiteralString = """CALL () {
    UNWIND $ids AS id MATCH (item:Item {id: id})
    WITH item, coalesce(item.changes, []) + [coalesce(item.revision, '') + ' ' + $keys] AS changes
    SET item.revision = randomUUID(), item.changes = CASE WHEN $keys <> '' THEN changes[-$kept..] END,
      item.stale = rand(), item.pointed = null, item.loaded = null }"""

_TERMS: LiteralString = """
    CALL () {
      UNWIND $terms AS seen MERGE (term:Term {id: seen[0]})
      FOREACH (twin IN seen[2..] | SET term.english = twin[0], term.is_kind = twin[1])
      WITH term, seen[1] AS forms WHERE any(form IN forms WHERE NOT form IN coalesce(term.forms, []))
      SET term.forms =
        COLLECT { UNWIND coalesce(term.forms, []) + forms AS form RETURN DISTINCT form ORDER BY form }
    }
    WITH COLLECT {
      UNWIND range(0, size($terms) - 1) AS place
      OPTIONAL MATCH (term:Term {id: $terms[place][0]}) RETURN term ORDER BY place
    } AS terms"""
_MENTIONS: LiteralString = """// ends a query that has `review`, `row` and `terms`
    WITH review, row, terms UNWIND row[0] AS said
    WITH review, said, terms[said[0]] AS term
    CREATE (review)-[mention:MENTIONS]->(term) SET mention = said[1]"""


def mark_changed(transaction: Transaction, item_ids: Iterable[str], keys: Sequence[str] = ()) -> None:
    """For whoever, under their locks, changes these items' reviews, mentions or authors.

    Given the `keys` of all the reviews that changed, and if they are few, a cache need read only those.
    An entry of `changes` is the revision before a write, then its keys. A deletion gives none, and so
    leaves none behind.
    """
    transaction.run(MARKING, **change_of(item_ids, keys))


def change_of(item_ids: Iterable[str], keys: Sequence[str]) -> dict[str, Any]:
    """The parameters of `MARKING`, for a query that takes it along."""
    listed = " ".join(keys) if len(keys) <= KEYS_IN_A_CHANGE else ""
    return {"ids": sorted(set(item_ids)), "keys": listed, "kept": CHANGES_KEPT}


def store_reviews(database: Database, rows: Sequence[ReviewRow], received: int = 0) -> list[Outcome]:
    """One transaction. A post has the time when it was `received`, which stands in for a missing one.

    A file's rows have their keys from `plan_load`.
    """
    keys, users, items = ([getattr(row, field) for row in rows] for field in ("key", "user", "item"))
    ids, authors, about = ([row.id for row in rows], users, items) if received else ([], [], None)

    def work(transaction: Transaction) -> list[Outcome]:
        stored, salt = find_versions(
            transaction, keys, ids, authors, about, lock_names(items, users if received else [ANY_USER])
        )
        own, judged = judge(transaction, rows, stored, salt, bool(received))
        if written := [(row, old) for row, (each, old) in zip(own, judged, strict=True) if each in WRITTEN]:
            _write(transaction, written, received)
        return [each for each, _ in judged]

    return database.transaction(work)


def review_properties(row: ReviewRow, old: Version | None = None, received: int = 0) -> dict[str, Any]:
    return {
        "key": row.key,
        "id": row.id or row.key,
        "rating": row.rating,
        "time": row.time or received or None,
        "text": row.text or None,
        "language": row.language or None,
        "digest": row.digest,
        "edited_from": (old and sorted({*old.edited_from, *([old.digest] if received else [])})) or None,
        "mentions_from": row.mentions_from,
    }


def _write(transaction: Transaction, written: list[tuple[ReviewRow, Version | None]], received: int) -> None:
    rows = [row for row, _ in written]
    # An edit that leaves the text alone keeps its marks.
    marks = [Misread.from_json(old.misread if old and old.text == row.text else None) for row, old in written]
    terms, mentions = _by_term(rows, marks)
    properties = [
        review_properties(row, old, received) | (misread.properties() if misread.marks else {})
        for (row, old), misread in zip(written, marks, strict=True)
    ]
    if doomed := [row.key for row, old in written if old]:
        transaction.run("UNWIND $keys AS key MATCH (old:Review {key: key}) DETACH DELETE old", keys=doomed)
    transaction.run(
        f"""CALL () {{ UNWIND $users AS id MERGE (user:User {{id: id}}) SET user.stale = rand() }}
            CALL () {{ UNWIND $ids AS id MERGE (item:Item {{id: id}}) ON CREATE SET item.name = id }}
            {MARKING} {_TERMS}
            UNWIND $rows AS row
            MATCH (user:User {{id: row[2]}}), (item:Item {{id: row[3]}})
            CREATE (user)-[:WROTE]->(review:Review)-[:ABOUT]->(item) SET review = row[1] {_MENTIONS}""",
        users=sorted({row.user for row in rows}),
        terms=terms,
        rows=[[*own, row.user, row.item] for row, *own in zip(rows, mentions, properties, strict=True)],
        **change_of((row.item for row in rows), [row.key for row in rows]),
    )
    if renamed := [old.user for row, old in written if old and old.user != row.user]:
        lock(transaction, users=[ANY_USER, *renamed])
        drop_idle_users(transaction, renamed)


def drop_idle_users(transaction: Transaction, ids: Sequence[str]) -> None:
    """Those of whom nothing is stored any more. The others have lost a review, and are stale."""
    transaction.run(
        """UNWIND $ids AS id MATCH (user:User {id: id}) SET user.stale = rand()
           WITH user WHERE NOT (user)-[:WROTE|BOUGHT|GAVE]->() AND size(keys(user)) = 2
           CALL (user) { MATCH (user)-[:WAS_GIVEN]->(given) DETACH DELETE given } DETACH DELETE user""",
        ids=sorted(set(ids)),
    )


def replace_mentions(database: Database, rows: Sequence[ReviewRow]) -> None:
    """Give stored reviews these mentions, unless a review has changed since it was read."""

    def work(transaction: Transaction) -> None:
        locks = lock_names(row.item for row in rows)
        stored = {
            old.key: old for old in find_versions(transaction, (row.key for row in rows), locks=locks)[0]
        }
        same = [row for row in rows if row.key in stored and stored[row.key].text == row.text]
        rewrite_mentions(transaction, same, [Misread.from_json(stored[row.key].misread) for row in same])

    database.transaction(work)


def rewrite_mentions(transaction: Transaction, rows: Sequence[ReviewRow], marks: Sequence[Misread]) -> None:
    """For a caller that holds the items' locks."""
    terms, mentions = _by_term(rows, marks)
    transaction.run(
        f"""{MARKING} {_TERMS}
            UNWIND $rows AS row MATCH (review:Review {{key: row[1]}})<-[:WROTE]-(user)
            SET review += row[2], user.stale = rand()
            WITH review, row, terms CALL (review) {{ MATCH (review)-[old:MENTIONS]->() DELETE old }}
            {_MENTIONS}""",
        terms=terms,
        rows=[
            [said, row.key, misread.properties() | {"mentions_from": row.mentions_from}]
            for row, said, misread in zip(rows, mentions, marks, strict=True)
        ],
        **change_of((row.item for row in rows), [row.key for row in rows]),
    )


def drop_unused_terms(database: Database) -> bool:
    """False if a post has mentioned one meanwhile. Neo4j then refuses to delete any."""
    with suppress(ConstraintError):
        database.write(
            """WITH COLLECT {
                 MATCH (review:Review) WHERE review.corrected IS NOT NULL
                 UNWIND review.misread_terms AS id RETURN DISTINCT id
               } AS held
               MATCH (term:Term) WHERE NOT (term)<-[:MENTIONS]-() AND NOT term.id IN held
               CALL (term) { MATCH (term)-[link:!MENTIONS]-() DELETE link }
               DELETE term"""
        )
        return True
    return False


def terms_of(rows: Sequence[ReviewRow]) -> list[list[Any]]:
    """Each term's id and forms and, if it is foreign, a pair of its English twin and `is_kind`."""
    forms: dict[str, set[str]] = {}
    twins: dict[str, list[Any]] = {}
    for row in rows:
        for term, form, said in row.mentions:
            forms.setdefault(term, set()).add(form)
            if said.get("english", term) != term:
                twins[term] = [[said["english"], said.get("is_kind")]]
    return [[term, sorted(forms[term]), *twins.get(term, ())] for term in sorted(forms)]


def _by_term(rows: Sequence[ReviewRow], marks: Sequence[Misread]) -> tuple[list[Any], list[list[Any]]]:
    """The terms, and each row's mentions by their term's place among them.

    Misread mentions are held back. Their terms stay in the tree, for an undo to find.
    """
    terms = terms_of(rows)
    place = {term: number for number, (term, *_) in enumerate(terms)}
    kept = (
        each.hold_back(row.mentions) if each.marks else row.mentions
        for row, each in zip(rows, marks, strict=True)
    )
    return terms, [[[place[term], properties] for term, _, properties in mentions] for mentions in kept]
