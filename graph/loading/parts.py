"""A load's reviews, some whole items at a time, each with what storing it would do.

An item remembers a digest of its rows in the last file, until anything changes its reviews. So a nightly
export is compared with the graph only where it differs.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from graph.connection import Database
from graph.loading.inputs import Inputs, LoadRequest
from graph.queries.catalogue import items_named
from graph.queries.identity import WRITTEN, Outcome, ReviewRow, Version, fingerprint
from graph.queries.loaded import Loaded, items_as_loaded
from graph.queries.versions import plan_load
from graph.review_rows import rows_of
from loaders.user_ids import stored_id

ROWS_IN_A_PART = 20_000
_NO_ROWS = pd.DataFrame({"item": pd.array([], "str")})


class Part(NamedTuple):
    planned: list[tuple[ReviewRow, Outcome]]
    removed: list[Version]
    aspects: pd.DataFrame  # with the users' ids as they are stored
    unchanged: int  # the rows of items that are as the last load left them, and so are not planned
    loaded: list[Loaded]  # to be stored once the rest is


def planned_parts(
    database: Database, request: LoadRequest, inputs: Inputs, key: bytes | None, size: int = ROWS_IN_A_PART
) -> Iterator[Part]:
    file, withdrawn = inputs.reviews, _NO_ROWS
    if file:
        items = file.withdrawn["item"]
        withdrawn = file.withdrawn.assign(item=items.map(items_named(database, items.unique())).fillna(items))
    tables = (
        file.reviews if file else _NO_ROWS,
        withdrawn,
        _NO_ROWS if inputs.aspects is None else inputs.aspects,
    )
    manner = fingerprint(request.prune, bool(request.options.where), key, inputs.aspects is None)
    for reviews, withdrawn, aspects in _by_items(tables, size):
        loaded = _digests((reviews, withdrawn, aspects), manner) if file else {}
        same = items_as_loaded(database, list(loaded.values()))
        passed_over = reviews[reviews["item"].isin(same)]
        reviews, withdrawn, aspects = (
            each[~each["item"].isin(same)] for each in (reviews, withdrawn, aspects)
        )
        if "user" in aspects:
            aspects = aspects.astype(dict.fromkeys(aspects.select_dtypes("category"), "str"))
            aspects["user"] = aspects["user"].map({id: stored_id(id, key) for id in aspects["user"].unique()})
        if not file:
            yield Part([], [], aspects, 0, [])
            continue
        reviews, withdrawn = (
            each.assign(text=inputs.shelf.restored(each["text"].tolist())) for each in (reviews, withdrawn)
        )
        rows = rows_of(replace(file, reviews=reviews, withdrawn=withdrawn), key)
        planned, removed, absent = plan_load(database, rows, agreeing=int((passed_over["id"] != "").sum()))
        if request.options.where:  # an item that it leaves out is not named by a row of spam
            named = set(reviews["item"].unique())
            absent = [each for each in absent if each.item in named]
        unsettled = same | {row.item for row, outcome in planned if outcome not in (*WRITTEN, "unchanged")}
        settled = [each for each in loaded.values() if each.item not in unsettled]
        yield Part(planned, removed + absent * request.prune, aspects, len(passed_over), settled)


def _by_items(tables: tuple[pd.DataFrame, ...], size: int) -> Iterator[list[pd.DataFrame]]:
    """In the order of the items' ids. An item's rows keep the file's order."""
    counts = [table["item"].value_counts() for table in tables]
    weights = (
        pd.concat([own.set_axis(own.index.astype("str")) for own in counts], axis=1).fillna(0).sort_index()
    )
    rows = np.maximum(weights.iloc[:, :2].sum(axis=1), weights.iloc[:, 2] / 5)
    part_of, _ = pd.factorize((rows.cumsum() - rows) // size)
    places = []
    for table in tables:
        codes, items = pd.factorize(table["item"])
        part = part_of[weights.index.get_indexer(items)].astype(np.int32)[codes]
        order = np.argsort(part, kind="stable").astype(np.int32)
        places.append(np.split(order, np.searchsorted(part[order], np.arange(1, part_of.max(initial=0) + 1))))
    for own in zip(*places, strict=True):
        yield [table.iloc[rows] for table, rows in zip(tables, own, strict=True)]


def _digests(tables: tuple[pd.DataFrame, ...], manner: str) -> dict[str, Loaded]:
    """Whatever the order of the rows."""
    sums: list[dict[str, int]] = [
        pd.util.hash_pandas_object(table, index=False).groupby(table["item"].astype("str")).sum().to_dict()
        if len(table)
        else {}
        for table in tables
    ]
    return {
        item: Loaded(item, fingerprint(manner, *(own.get(item) for own in sums)), rows)
        for item, rows in tables[0]["item"].value_counts().to_dict().items()
    }
