"""What a reader has found in each text, kept in SQLite by the text's hash. No word of a text is there."""

import hashlib
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from concepts.reading.networks.heads import IMPLIED_TERMS
from concepts.records import row_starts

_OFFSETS = ("start", "end", "opinion_start", "opinion_end", "quote_start", "quote_end")
_OPINION = np.dtype(
    [
        *((name, "<i4") for name in _OFFSETS),
        *((name, "<f8") for name in ("confidence", "strength")),
        *((name, "?") for name in ("named", "itself", "capitalised")),
        *((name, "i1") for name in ("polarity", "implies")),
    ]
)
_IMPLIED = pd.Index([term or "" for term in IMPLIED_TERMS])
_KEYS_IN_A_QUERY = 900


def key_of(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)


def packed(opinions: pd.DataFrame, texts: int) -> list[bytes]:
    """Each text's rows of what `Reader.read` gave."""
    rows, columns = (
        np.empty(len(opinions), _OPINION),
        opinions.assign(implies=_IMPLIED.get_indexer(opinions["implies"])),
    )
    for name in _OPINION.names or ():
        rows[name] = columns[name]
    return [
        rows[start:stop].tobytes()
        for start, stop in pairwise(row_starts(opinions["review"].to_numpy(), texts))
    ]


def unpacked(found: Sequence[bytes]) -> pd.DataFrame:
    opinions = pd.DataFrame(np.frombuffer(b"".join(found), _OPINION)).astype(
        dict.fromkeys((*_OFFSETS, "polarity"), int)
    )
    review = np.arange(len(found)).repeat([len(each) // _OPINION.itemsize for each in found])
    return opinions.assign(review=review, implies=_IMPLIED[opinions["implies"]])


def recall(path: Path, keys: Sequence[int]) -> dict[int, bytes]:
    found: dict[int, bytes] = {}
    with _opened(path) as database:
        for start in range(0, len(keys), _KEYS_IN_A_QUERY):
            some = keys[start : start + _KEYS_IN_A_QUERY]
            found.update(
                database.execute(f"SELECT * FROM readings WHERE key IN ({','.join('?' * len(some))})", some)
            )
    return found


def keep(path: Path, readings: Mapping[int, bytes]) -> None:
    with _opened(path) as database:
        database.executemany("INSERT OR REPLACE INTO readings VALUES (?, ?)", readings.items())


def forget(folder: Path, keys: Sequence[int]) -> None:
    for path in folder.glob("*.sqlite") if keys else ():
        with _opened(path) as database:
            database.executemany("DELETE FROM readings WHERE key = ?", ([key] for key in keys))


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    """It is only a cache, so a damaged one is begun anew."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(_connected(path)) as database, database:
            yield database
    except sqlite3.OperationalError as error:  # such as a full disk
        raise OSError(None, str(error), path) from error
    except sqlite3.DatabaseError:
        path.unlink()


def _connected(path: Path) -> sqlite3.Connection:
    def attempt() -> sqlite3.Connection:
        database = sqlite3.connect(path, timeout=60)
        database.executescript(
            """PRAGMA secure_delete = ON; PRAGMA synchronous = OFF;
               CREATE TABLE IF NOT EXISTS readings (key INTEGER PRIMARY KEY, opinions BLOB)"""
        )
        return database

    with suppress(sqlite3.DatabaseError):
        return attempt()
    path.unlink(missing_ok=True)
    return attempt()
