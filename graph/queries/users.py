"""What is stored on a user."""

import json
from collections.abc import Sequence

from graph.connection import Database, Transaction
from graph.queries.locks import lock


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
