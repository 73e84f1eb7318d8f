"""The key that hashes user ids. It lies outside the graph, where a reader could use it to test addresses."""

import os
import re
from pathlib import Path

from basics.errors import InputError
from graph.connection import Database, Transaction
from graph.queries.identity import fingerprint
from graph.queries.locks import ANY_USER, lock
from graph.queries.users import has_users, known_users
from graph.state import read_state, write_state
from loaders.user_ids import hashes_all, new_key, stored_id

FILE_NAME = "user-hash.key"
FINGERPRINT = "hash_key_fingerprint"
STORED_ID = re.compile(r"[0-9a-f]{32}|guest:.*")


def read_key(file: Path) -> bytes | None:
    return file.read_bytes() if file.exists() else None


def checked_key(file: Path, expected: str | None) -> bytes | None:
    """The one that the graph's ids were hashed with, if any were. Another would give a person two ids."""
    if expected and fingerprint(key := read_key(file)) != expected:
        raise InputError(
            f"User ids in this graph are hashed, but their key is not in {file}. "
            "Set WHYTREE_WORKSPACE to the folder that loaded them, or restore a backup."
        )
    return key if expected else None


def start_hashing(database: Database, file: Path, for_all: bool) -> bytes:
    """Of all ids, or of addresses. Once on, it stays on, and of two writers that start it one key wins."""
    key = checked_key(file, read_state(database, FINGERPRINT))
    if key and (hashes_all(key) or not for_all):
        return key
    if for_all and has_users(database):
        raise InputError(
            "This workspace already holds user ids that are not hashed. Run `whytree reset`, then load "
            "everything with --hash-users."
        )

    def work(transaction: Transaction) -> None:
        lock(transaction, users=[ANY_USER])
        if (
            for_all
            or not transaction.run("MATCH (it:WhytreeState {id: $id}) RETURN 1", id=FINGERPRINT).value()
        ):
            store_key(transaction, file, new_key(for_all))

    database.transaction(work)
    return checked_key(file, read_state(database, FINGERPRINT)) or b""


def store_key(target: Database | Transaction, file: Path, key: bytes) -> None:
    if read_key(file) != key:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(mode=0o600)
        with file.open("wb") as opened:
            opened.write(key)
            opened.flush()
            os.fsync(opened.fileno())  # the ids that it hashes are lost without it
    write_state(target, FINGERPRINT, fingerprint(key))


def as_stored(database: Database, ids: list[str], key: bytes | None) -> list[str]:
    """A caller may give the shop's id or its hash."""
    alike = [id for id in ids if STORED_ID.fullmatch(id)] if hashes_all(key) else []
    stored = known_users(database, alike) if alike else set()
    return [id if id in stored else stored_id(id, key) for id in ids]
