"""What is stored on a user, and taking a user or a review out again."""

import json
import time
from collections.abc import Sequence
from typing import LiteralString

from graph.connection import Database, Transaction
from graph.queries.deletions import Subject, remember_deletion
from graph.queries.locks import lock
from graph.queries.reviews import mark_changed


def has_users(database: Database) -> bool:
    return bool(database.read("MATCH (:User) RETURN 1 LIMIT 1"))


def known_users(database: Database, ids: Sequence[str]) -> set[str]:
    return {id for (id,) in database.read("UNWIND $ids AS id MATCH (:User {id: id}) RETURN id", ids=ids)}


def change_interests(database: Database, user: str, changes: dict[str, float]) -> dict[str, float]:
    """Store emphases by concept, and return all that hold. An emphasis of 1 undoes the stored one."""

    def work(transaction: Transaction) -> dict[str, float]:
        lock(transaction, users=[user])
        ((text,),) = transaction.run("MERGE (user:User {id: $user}) RETURN user.interests", user=user)
        merged = json.loads(text or "{}") | changes
        kept = {concept: emphasis for concept, emphasis in sorted(merged.items()) if emphasis != 1}
        transaction.run(
            "MATCH (user:User {id: $user}) SET user.interests = $text",
            user=user,
            text=json.dumps(kept) if kept else None,
        )
        return kept

    return database.transaction(work)


def review_keys(database: Database, id: str) -> list[str]:
    """More than one where two exports used the same id for different reviews."""
    return [key for (key,) in database.read("MATCH (review:Review {id: $id}) RETURN review.key", id=id)]


def delete_review(database: Database, key: str) -> bool:
    """Saved answers and the author's snapshot may repeat what the review said, so they go too."""
    query = """MATCH (user:User)-[:WROTE]->(review:Review {key: $id})
               WITH user, review, [review.time] AS times, [(review)-[:ABOUT]->(item) | item.id] AS items
               CALL (user) { MATCH (user)-[derived:CARES_ABOUT|EXPLAINED|RECOMMENDED]->() DELETE derived }
               DETACH DELETE review RETURN 1, times, items"""
    return _delete(database, query, "review", key) is not None


def delete_user(database: Database, id: str) -> int | None:
    """Return the number of reviews that went with the user, or None if there is no such user."""
    query = """MATCH (user:User {id: $id})
               WITH user, COUNT { (user)-[:WROTE]->() } AS reviews,
                 [(user)-[link:WROTE|BOUGHT]->(other) | coalesce(link.time, other.time)] AS times,
                 [(user)-[:WROTE]->()-[:ABOUT]->(item) | item.id] AS items
               CALL (user) { MATCH (user)-[:WROTE|GAVE]->(own) DETACH DELETE own }
               DETACH DELETE user RETURN reviews, times, items"""
    return _delete(database, query, "user", id)


def _delete(database: Database, query: LiteralString, subject: Subject, id: str) -> int | None:
    """The query returns how many reviews it deleted, the times of all that it deleted, and the items."""
    deleted = None  # outlives an attempt, since a commit whose answer was lost leaves the next one nothing

    def work(transaction: Transaction) -> None:
        nonlocal deleted
        touched = """MATCH (user:User)-[:WROTE]->(review:Review {key: $id})-[:ABOUT]->(item)
            RETURN item.id, user.id
            UNION MATCH (user:User {id: $id})-[:WROTE]->()-[:ABOUT]->(item) RETURN item.id, user.id"""
        pairs = transaction.run(touched, id=id).values()
        lock(transaction, (item for item, _ in pairs), (id, *(user for _, user in pairs)))
        for reviews, times, items in transaction.run(query, id=id).values():
            mark_changed(transaction, items)
            # A local time that was read as UTC can lie hours ahead.
            latest = max([int(time.time()), *(each for each in times if isinstance(each, int))])
            remember_deletion(transaction, subject, id, latest)
            deleted = reviews

    database.transaction(work)
    return deleted
