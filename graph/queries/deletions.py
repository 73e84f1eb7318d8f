"""What is remembered of a deletion, so that an old file cannot undo it: a salted hash, and a time."""

import hmac
import secrets
import time
from collections.abc import Iterable, Sequence
from typing import Literal, LiteralString

from graph.connection import BATCH_ROWS, Database, Transaction, batches

Subject = tuple[Literal["user", "item", "review"], str]
"""With a user's or an item's id, or one of a review's traces."""
SALT: LiteralString = "head(COLLECT { MATCH (salt:WhytreeState {id: 'deletion_salt'}) RETURN salt.value })"


def remember_deletions(
    transaction: Transaction, subjects: Iterable[Subject], dates: Iterable[int | None]
) -> None:
    """`dates` are those on what was deleted. A local time that was read as UTC can lie hours ahead."""
    ((salt,),) = transaction.run(
        """MERGE (salt:WhytreeState {id: 'deletion_salt'}) ON CREATE SET salt.value = $new
           RETURN salt.value""",
        new=secrets.token_hex(16),
    )
    transaction.run(
        """UNWIND $hashes AS hash MERGE (deletion:Deletion {id: hash})
           SET deletion.time = CASE WHEN deletion.time > $time THEN deletion.time ELSE $time END""",
        hashes=sorted({_hash(salt, each) for each in subjects}),
        time=max([int(time.time()), *filter(None, dates)]),
    )


def forget_deletions(transaction: Transaction, subjects: Iterable[Subject]) -> None:
    if salt := read_salt(transaction):
        hashes = [_hash(salt, each) for each in subjects]
        transaction.run("UNWIND $hashes AS hash MATCH (it:Deletion {id: hash}) DELETE it", hashes=hashes)


def read_salt(source: Database | Transaction) -> str | None:
    """None until something is deleted."""
    run = source.read if isinstance(source, Database) else source.run
    return next(iter(run(f"RETURN {SALT}")))[0]


def covered(
    source: Database | Transaction, salt: str | None, things: Iterable[tuple[int, int, Sequence[Subject]]]
) -> set[int]:
    """Each thing is a number, a time (0 for none) and its subjects. Return those that a deletion covers."""
    run, numbers = source.read if isinstance(source, Database) else source.run, set()
    query = "UNWIND $hashes AS hash MATCH (deletion:Deletion {id: hash}) RETURN hash, deletion.time"
    for batch in batches(things, BATCH_ROWS) if salt else ():
        hashes = {each: _hash(str(salt), each) for _, _, subjects in batch for each in subjects}
        times = dict(map(tuple, run(query, hashes=list(hashes.values()))))
        for number, date, subjects in batch:
            if any(date <= times.get(hashes[each], -1) for each in subjects):
                numbers.add(number)
    return numbers


def _hash(salt: str, subject: Subject) -> str:
    return hmac.digest(salt.encode(), ascii(subject).encode(), "sha256")[:16].hex()
