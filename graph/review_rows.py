"""Files' reviews as rows to store, joined with their mentions, in batches that fit a small Neo4j heap."""

import pickle
from collections.abc import Iterable, Iterator
from functools import cache
from tempfile import TemporaryFile
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from concepts.languages.identify import language_of
from concepts.reading.miner import Mined
from concepts.records import row_starts
from graph.queries.catalogue import Purchase
from graph.queries.identity import ReviewRow, fingerprint
from graph.queries.reviews import SUPPLIED
from loaders.shops.reviews import ReviewFile
from loaders.user_ids import stored_id

BATCH_WEIGHT = 20_000  # a mention weighs 1
REVIEW_WEIGHT = 3
CHARACTERS_IN_A_UNIT = 200
_Part = TypeVar("_Part")
SPAN = ["start", "end"]
QUOTE = ["strength", "quote_start", "quote_end"]


def rows_of(file: ReviewFile, key: bytes | None) -> list[ReviewRow]:
    """With the users' ids as they are stored. The withdrawn rows come last."""

    @cache
    def author(user: str) -> tuple[str, tuple[str, ...], bool]:
        name = file.guests.get(user, user)
        id = user if user in file.guests else stored_id(user, key)
        aliases = tuple({name, stored_id(name, key)} - {id, ""})
        return id, aliases, user not in file.guests and user not in file.display_names

    rows = []
    for table, is_withdrawn in (file.reviews, False), (file.withdrawn, True):
        table = table.assign(rating=table["rating"].astype(object).where(table["rating"].notna(), None))
        columns = (table[name].tolist() for name in ("id", "user", "item", "rating", "time", "text"))
        for id, user, item, rating, time, text in zip(*columns, strict=True):
            user, aliases, has_account = author(user)
            rows.append(
                ReviewRow(
                    id, user, item, rating, time, text, None, (), "", aliases, has_account, is_withdrawn
                )
            )
    return rows


def purchases_of(events: pd.DataFrame, key: bytes | None) -> list[Purchase]:
    rows = events[["user", "item", "time"]].itertuples(index=False)
    return [Purchase(stored_id(user, key), item, time, user) for user, item, time in rows]


def latest_of_pairs(rows: Iterable[ReviewRow]) -> dict[tuple[str, str], str]:
    """The key of each user's latest review of an item."""
    return {(row.user, row.item): row.key for row in sorted(rows, key=lambda row: row.time)}


def with_mined(rows: list[ReviewRow], mined: Mined, stamp: str) -> Iterator[ReviewRow]:
    """`mined` is of these rows' texts."""
    for row, said, language in zip(
        rows, _by_review(mined.mentions, len(rows)), mined.reading.languages, strict=True
    ):
        row.language = language
        yield row.with_mentions(stamp if row.text else None, said)


def with_supplied(rows: list[ReviewRow], mentions: pd.DataFrame) -> Iterator[ReviewRow]:
    for row, said in zip(rows, _by_review(mentions, len(rows)), strict=True):
        row.language = language_of(row.text) if row.text else ""
        yield row.with_mentions(SUPPLIED + fingerprint(said), said)


def borrow_quotes(supplied: pd.DataFrame, mined: pd.DataFrame) -> pd.DataFrame:
    """Give a supplied mention the place of a mined one, where both name the same term in the same way."""
    same = ["review", "term", "polarity"]
    supplied, mined = (each.assign(nth=each.groupby(same).cumcount()) for each in (supplied, mined))
    borrowed = ["confidence", *SPAN, *QUOTE]
    mined = mined[[*same, "nth", *borrowed]].astype({"term": supplied["term"].dtype})
    joined = supplied.merge(mined, "left", [*same, "nth"])
    types = mined.dtypes[borrowed].to_dict()
    return joined.fillna(dict.fromkeys(types, 0)).astype(types)


def spooled(parts: Iterable[_Part]) -> Iterator[_Part]:
    """All are made now, and wait on disk for their turn."""
    file, count = TemporaryFile(), 0  # noqa: SIM115 (the iterator closes it)
    for part in parts:
        pickle.dump(part, file)
        count += 1

    def waiting() -> Iterator[_Part]:
        with file:
            file.seek(0)
            yield from (pickle.load(file) for _ in range(count))

    return waiting()


def in_batches(rows: Iterable[ReviewRow]) -> Iterator[list[ReviewRow]]:
    batch: list[ReviewRow] = []
    weight = 0
    for row in rows:
        batch.append(row)
        weight += REVIEW_WEIGHT + len(row.mentions) + len(row.text) // CHARACTERS_IN_A_UNIT
        if weight >= BATCH_WEIGHT:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


def _by_review(mentions: pd.DataFrame, reviews: int) -> Iterator[list[tuple[str, str, dict[str, Any]]]]:
    """Converted a block at a time, since a mention takes far more memory as Python objects."""
    mentions = mentions.sort_values("review", kind="stable")
    starts = row_starts(mentions["review"].to_numpy(), reviews)
    for first in range(0, reviews, BATCH_WEIGHT):
        bounds = starts[first : first + BATCH_WEIGHT + 1]
        said = _as_properties(mentions.iloc[bounds[0] : bounds[-1]])
        yield from (said[start:stop] for start, stop in np.c_[bounds[:-1], bounds[1:]] - bounds[0])


def _as_properties(mentions: pd.DataFrame) -> list[tuple[str, str, dict[str, Any]]]:
    properties = [{"polarity": polarity} for polarity in mentions["polarity"].tolist()]
    alone = (
        (name, [name])
        for name in ("opinion", "confidence", "implied", "itself", "english", "is_kind", "gloss")
    )
    for needed, names in (*alone, ("end", SPAN), ("strength", QUOTE)):
        if needed in mentions:
            values = zip(*(mentions[name].tolist() for name in names), strict=True)
            for own, present, value in zip(properties, mentions[needed].tolist(), values, strict=True):
                if present:
                    own.update(zip(names, value, strict=True))
    return list(zip(mentions["term"].tolist(), mentions["form"].tolist(), properties, strict=True))
