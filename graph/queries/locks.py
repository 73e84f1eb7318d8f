"""Writers wait only for those of the same items and users.

A lock is the unique index's, on the id of a node that is made and deleted at once. It works for an item that
does not exist yet, and leaves nothing. All are taken first and in one order, so that no two writers wait for
each other here. A clash that Neo4j finds on a shared term is retried by `Database.transaction`.
"""

from collections.abc import Iterable
from typing import LiteralString

from graph.connection import Transaction

LOCKING: LiteralString = "CALL () { UNWIND $locks AS name MERGE (lock:WhytreeState {id: name}) DELETE lock }"
"""Starts a query that is given `locks=lock_names(...)`, to save a round trip."""

ANY_USER = ""
"""A file's many rows lock this in the place of their users. Whoever deletes a user takes it too."""


def lock_names(items: Iterable[str] = (), users: Iterable[str] = ()) -> list[str]:
    return sorted({f"item {id}" for id in items} | {f"user {id}" for id in users})


def lock(transaction: Transaction, items: Iterable[str] = (), users: Iterable[str] = ()) -> None:
    transaction.run(LOCKING, locks=lock_names(items, users))
