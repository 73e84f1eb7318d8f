"""A user's thumbs up and down, and the weights that they set. Products and pages are kept apart."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal, LiteralString, NamedTuple

from graph.connection import BATCH_ROWS, Database, Transaction, batches
from graph.queries.locks import lock
from graph.queries.reviews import fingerprint

Kind = Literal["products", "pages"]
LABELS: dict[Kind, LiteralString] = {"products": "Item", "pages": "Page"}


class Thumb(NamedTuple):
    target: str
    verdict: int  # 1 or -1
    shown: list[str]  # the list that it stood in, from the top
    corpus: list[str]  # what that list was asked for
    time: int
    values: str | None  # JSON: the metrics of `shown` at the time. None once the user's weights are reset


class StoredPreferences(NamedTuple):
    weights: dict[str, float]
    thumbs: list[Thumb]  # the latest first
    kept: dict[str, Any] | None


def store_thumbs(
    database: Database, user: str, kind: Kind, thumbs: Sequence[Thumb], withdrawn: Sequence[str]
) -> None:
    """A thumb takes the place of the user's earlier one on that entry for that corpus.

    A rejection holds for every corpus, so a thumbs up takes all of them back.
    """
    rows = [
        {"id": fingerprint(user, kind, thumb.target, thumb.corpus), "kind": kind, **thumb._asdict()}
        for thumb in thumbs
    ]

    def work(transaction: Transaction) -> None:
        lock(transaction, users=[user])
        transaction.run(
            """MATCH (:User {id: $user})-[:GAVE]->(old:Feedback {kind: $kind})
               WHERE old.target IN $withdrawn OR any(
                 row IN $rows
                 WHERE old.target = row.target AND (old.corpus = row.corpus OR old.verdict < row.verdict))
               DETACH DELETE old""",
            user=user,
            kind=kind,
            withdrawn=withdrawn,
            rows=rows,
        )
        transaction.run(
            f"""UNWIND $rows AS row MERGE (user:User {{id: $user}})
                CREATE (user)-[:GAVE]->(feedback:Feedback) SET feedback = row
                WITH feedback MATCH (target:{LABELS[kind]} {{id: feedback.target}})
                CREATE (feedback)-[:JUDGES]->(target)""",
            user=user,
            rows=rows,
        )

    database.transaction(work)


def read_preferences(
    database: Database, users: Sequence[str], kind: Kind, most_lessons: int
) -> dict[str, StoredPreferences]:
    """Only the latest `most_lessons` thumbs come with their values. Users with nothing are left out."""
    query = """
        UNWIND $users AS id MATCH (user:User {id: id})
        WHERE user.weights IS NOT NULL OR (user)-[:GAVE]->()
        WITH user, COLLECT {
          MATCH (user)-[:GAVE]->(each:Feedback {kind: $kind}) RETURN each ORDER BY each.time DESC, each.id
        } AS given
        RETURN user.id, user.weights, COLLECT {
          UNWIND range(0, size(given) - 1) AS place WITH place, given[place] AS each
          RETURN [each.target, each.verdict, each.shown, each.corpus, each.time,
            CASE WHEN place < $most THEN each.values END] ORDER BY place
        }"""
    found = {}
    for batch in batches(users, BATCH_ROWS):
        for id, weights, rows in database.read(query, users=batch, kind=kind, most=most_lessons):
            thumbs = [Thumb(*row) for row in rows if row[0] is not None]  # null if deleted during the read
            stored = json.loads(weights or "{}")
            found[id] = StoredPreferences(stored.get(kind, {}), thumbs, stored.get(f"kept {kind}"))
    return found


def change_weights(database: Database, user: str, kind: Kind, changes: Mapping[str, float]) -> None:
    _change(database, user, kind, changes)


def keep_settings(database: Database, user: str, kind: Kind, settings: Mapping[str, Any]) -> None:
    _change(database, user, f"kept {kind}", settings)


def _change(database: Database, user: str, key: str, changes: Mapping[str, Any]) -> None:
    def work(transaction: Transaction) -> None:
        lock(transaction, users=[user])
        ((text,),) = transaction.run("MERGE (user:User {id: $user}) RETURN user.weights", user=user)
        stored = json.loads(text or "{}")
        _write_weights(transaction, user, stored | {key: {**stored.get(key, {}), **changes}})

    database.transaction(work)


def forget_weights(database: Database, user: str, kind: Kind) -> None:
    """The thumbs stay, and so do the rejections, but they teach nothing any more."""

    def work(transaction: Transaction) -> None:
        lock(transaction, users=[user])
        for (text,) in transaction.run(
            """MATCH (user:User {id: $user})
               CALL (user) { MATCH (user)-[:GAVE]->(each:Feedback {kind: $kind}) REMOVE each.values }
               RETURN user.weights""",
            user=user,
            kind=kind,
        ).values():
            stored = json.loads(text or "{}")
            _write_weights(transaction, user, {k: stored[k] for k in stored.keys() - {kind, f"kept {kind}"}})

    database.transaction(work)


def _write_weights(transaction: Transaction, user: str, weights: dict[str, Any]) -> None:
    text = json.dumps(weights, sort_keys=True) if weights else None
    transaction.run("MATCH (user:User {id: $user}) SET user.weights = $text", user=user, text=text)
