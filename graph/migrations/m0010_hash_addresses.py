"""Users whose id is an e-mail address go by its keyed hash, and models forget the users deleted so far."""

import json
from functools import partial
from typing import Any

import numpy as np

from graph import user_key
from graph.connection import BATCH_ROWS, Transaction, batches
from graph.migrations import Stored
from graph.queries.reviews import mark_changed
from loaders.user_ids import is_address, stored_id


def apply(stored: Stored) -> None:
    database, file = stored.database, stored.folder / user_key.FILE_NAME
    users = {id for (id,) in database.stream("MATCH (user:User) RETURN user.id")}
    addresses = sorted(filter(is_address, users))
    key = user_key.start_hashing(database, file, for_all=False) if addresses else None

    def rename(_: dict[str, Any], arrays: dict[str, Any]) -> None:
        ids = [(id, stored_id(id, key)) for id in json.loads(arrays["users"].tobytes())]
        now = [new if old in users or new in users else f"\0{n}" for n, (old, new) in enumerate(ids)]
        arrays["users"] = np.frombuffer(json.dumps(now).encode(), np.uint8)

    stored.rewrite_models(rename)  # first, since the graph then still tells that there is work to do
    for path in stored.folder.glob("jobs/*") if addresses else ():  # their notes may name users
        if path.suffix in (".json", ".log"):
            path.unlink()
    for number, batch in enumerate(batches(addresses, BATCH_ROWS)):
        stored.progress("Hashing e-mail addresses", number * BATCH_ROWS, len(addresses))
        database.transaction(partial(_hash, rows=[[id, stored_id(id, key)] for id in batch]))


def _hash(transaction: Transaction, rows: list[list[str]]) -> None:
    query = """UNWIND $rows AS row MATCH (user:User {id: row[0]}) SET user.id = row[1]
               WITH user MATCH (user)-[:WROTE]->()-[:ABOUT]->(item) RETURN DISTINCT item.id"""
    mark_changed(transaction, transaction.run(query, rows=rows).value())
