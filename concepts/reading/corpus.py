"""Reading many texts: on every core, each distinct text once, and saved as it goes."""

import hashlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from basics.progress import Progress, silent
from concepts.reading.choice import cores, the_other
from concepts.reading.layout import laid_out
from concepts.reading.markup import readable
from concepts.reading.notices import Notices, find_notices
from concepts.reading.reader import Reader, Reading

# A part is what a kill can lose on each core. A small job is cut finer, so that every core has work.
_SMALLEST_PART, _LARGEST_PART = 20_000, 250_000
_PARTS_A_CORE = 8
_IMPLIES_ON_DISK = "topic"


def read_all(
    reader: Reader,
    texts: Sequence[str],
    progress: Progress = silent,
    saved: Path | None = None,
    notices: Notices | None = None,
) -> Reading:
    """`saved` is a folder for finished parts, so that no later job reads them again. They hold no text.

    Without `notices`, these texts are the corpus in which they are looked for.
    """
    notices = find_notices(texts) if notices is None else notices
    plain = [readable(text, notices) for text in texts]
    reading = _read_or_recalled(reader, plain, progress, saved)
    return Reading(laid_out(texts, plain, reading.opinions), reading.not_english, notices)


def _read_or_recalled(
    reader: Reader, texts: Sequence[str], progress: Progress, saved: Path | None
) -> Reading:
    keys = pd.Index([_key(text) for text in texts], dtype=np.int64)
    folder = saved and saved / reader.version
    parts = list(_saved_parts(folder, keys.unique())) if folder else []
    done = np.concatenate([np.zeros(0, np.int64), *(part["key"] for part in parts)])
    unread = np.flatnonzero(~keys.duplicated() & ~keys.isin(done))

    def read(rows: np.ndarray) -> pd.DataFrame:
        part = _keyed(reader.read([texts[row] for row in rows]), keys[rows].to_numpy())
        if folder and len(rows):
            folder.mkdir(parents=True, exist_ok=True)
            part.rename(columns={"implies": _IMPLIES_ON_DISK}).to_parquet(
                partial := folder / f"{keys[rows[0]]}.partial"
            )
            partial.replace(partial.with_suffix(".parquet"))
        return part

    lengths, waiting = [len(texts[row]) for row in unread.tolist()], len(unread)
    if parts and not waiting:
        return _by_review(pd.concat(parts, ignore_index=True), keys)
    stage = f"Reading with the {reader.name} reader ({the_other(reader.name, sum(lengths))})"
    progress(stage, len(texts) - waiting, len(texts))
    _ = reader.parts  # loaded once, before the threads ask for them
    batches = _in_parts(unread, lengths)
    pool = ThreadPoolExecutor(cores())
    try:
        for rows, part in zip(batches, pool.map(read, batches), strict=True):
            parts.append(part)
            waiting -= len(rows)
            progress(stage, len(texts) - waiting, len(texts))
    finally:
        pool.shutdown(cancel_futures=True)
    return _by_review(pd.concat(parts, ignore_index=True), keys)


def forget_readings(saved: Path, texts: Sequence[str], notices: Notices) -> None:
    keys = [_key(readable(text, each)) for text in texts for each in {notices, Notices()}]
    for path in saved.glob("*/*.parquet") if keys else ():
        try:
            part = pd.read_parquet(path)
            if (own := part["key"].isin(keys)).any():
                part[~own].to_parquet(path)  # if this is cut short, its texts are read again
        except (ValueError, OSError):
            path.unlink()


def _key(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)


def _in_parts(rows: np.ndarray, lengths: list[int]) -> list[np.ndarray]:
    """At least one, so that even no text gives a table with its columns."""
    size = np.clip(sum(lengths) // (_PARTS_A_CORE * cores()), _SMALLEST_PART, _LARGEST_PART)
    cuts = np.flatnonzero(np.diff(np.cumsum(lengths) // size)) + 1
    return [rows[first:stop] for first, stop in pairwise([0, *cuts, len(rows)])]


def _keyed(reading: Reading, keys: np.ndarray) -> pd.DataFrame:
    """The opinions by their text's key, after a blank row for each text that says it was read."""
    opinions = reading.opinions
    blanks = pd.DataFrame(
        {name: np.zeros(len(keys), kind) for name, kind in opinions.drop(columns="implies").dtypes.items()}
    )
    blanks = blanks.assign(review=np.arange(len(keys)), implies="")
    both = pd.concat([blanks, opinions], ignore_index=True).astype({"implies": "str"})
    review = both.pop("review").to_numpy()
    return both.assign(key=keys[review], is_foreign=np.isin(review, reading.not_english))


def _saved_parts(folder: Path, keys: pd.Index) -> Iterator[pd.DataFrame]:
    for path in sorted(folder.glob("*.parquet")):
        try:
            part = pd.read_parquet(path).rename(columns={_IMPLIES_ON_DISK: "implies"})
            yield part[keys.get_indexer(part["key"]) >= 0]
        except (ValueError, OSError):  # A power cut can leave a file short. Its texts are read again.
            path.unlink()


def _by_review(keyed: pd.DataFrame, keys: pd.Index) -> Reading:
    found = pd.DataFrame({"review": np.arange(len(keys)), "key": keys}).merge(keyed, on="key")
    opinions = found[found["end"] > 0].drop(columns=["key", "is_foreign"])
    opinions = opinions.sort_values(["review", "start"], kind="stable", ignore_index=True)
    return Reading(opinions, found["review"][found["is_foreign"]].to_numpy())
