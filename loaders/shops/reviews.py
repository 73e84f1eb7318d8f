"""Reviews from a file or from records, checked as a whole before anything is written."""

from collections.abc import Iterable, Mapping
from copy import copy, deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from basics.errors import InputError
from loaders.shops import exports
from loaders.shops.guests import are_display_names, guest_ids, share_an_author
from loaders.shops.item_ids import FileIds, read_linked_items
from loaders.shops.ratings import FIVE_STARS, parse_ratings, read_ratings
from loaders.shops.review_columns import TEXTS, review_layout, settle_item_column
from loaders.shops.texts import whole_texts
from loaders.shops.versions import latest_versions
from loaders.tables.cells import NESTED, last_values, lengths, trimmed
from loaders.tables.columns import (
    OTHER_ID_NAMES,
)
from loaders.tables.dates import read_times
from loaders.tables.fields import (
    are_guests,
    display_name,
    read_id,
    reject_blank,
)
from loaders.tables.files import open_text
from loaders.tables.options import ReviewOptions
from loaders.tables.reader import read_table, table_from_records
from loaders.tables.shelf import Shelf
from loaders.tables.table import Table

_UNREPORTED = {*OTHER_ID_NAMES, *exports.STATUS_NAMES, "reply_to", "thumb"}


@dataclass(frozen=True)
class ReviewFile:
    reviews: pd.DataFrame
    """id ("" if the shop gave none), user, item, rating (or NaN), time (0 if unknown), text."""
    withdrawn: pd.DataFrame
    """The same of the reviews that the file marks as spam, deleted or otherwise unpublished."""
    guests: dict[str, str]
    """A guest's id -> the name that the file gives, if it is one that a user could be stored under."""
    display_names: frozenset[str]
    read: int
    superseded: int
    """Rows that gave way to a later version of the same review."""
    skipped: dict[str, int]
    bad_rows: int
    examples: list[str]
    columns: dict[str, str]
    scale: tuple[float, float] | None
    """None if no review has a rating."""
    item_names: dict[str, str]
    item_ids: FileIds
    notes: list[str]

    @property
    def parents(self) -> dict[str, str]:
        """A size's or colour's id -> the item that it was joined into."""
        return self.item_ids.parents

    def with_items(self, item_of: Mapping[str, str]) -> "ReviewFile":
        """The reviews under their items' own ids, where two may turn out to be one."""
        if not any(item in item_of for item in self.reviews["item"].unique()):
            return self
        reviews = self.reviews.assign(item=self.reviews["item"].map(item_of).fillna(self.reviews["item"]))
        latest = reviews[latest_versions(reviews, one_of_a_pair=False)]
        return replace(
            self,
            reviews=latest.reset_index(drop=True),
            superseded=self.superseded + len(reviews) - len(latest),
            item_names={item_of.get(item, item): name for item, name in self.item_names.items()},
        )


def read_reviews(path: Path, options: ReviewOptions | None = None, shelf: Shelf | None = None) -> ReviewFile:
    """With a shelf, long texts are left there, and its tokens stand in for them."""
    options = options or ReviewOptions()
    return _checked(read_table(path, review_layout(options), options, shelf), options, shelf)


def reviews_from_records(
    records: Iterable[dict[str, Any]], source: str, options: ReviewOptions | None = None
) -> ReviewFile:
    options = options or ReviewOptions()
    return _checked(table_from_records(records, source, review_layout(options), options), options)


def read_texts(path: Path, options: ReviewOptions | None = None) -> pd.DataFrame:
    """Every row's text, untrimmed so that offsets hold in the file's own, and its rating or NaN."""
    options = options or ReviewOptions()
    if (lines := _plain_lines(path, options.encoding)) is None:
        table = read_table(path, TEXTS, options)
    else:
        table = table_from_records(({"text": line} for line in lines), str(path), TEXTS, options)
    table.keep_where(options.where)
    texts = whole_texts(table, options, table.verbatim("text"))
    table.bad.refuse()
    ratings = parse_ratings(table, (options.scale or FIVE_STARS)[1])
    ratings[np.isinf(ratings)] = np.nan
    return pd.DataFrame({"text": texts.filter(table.kept).to_pandas(), "rating": ratings[table.kept]})


def _plain_lines(path: Path, encoding: str) -> list[str] | None:
    """A .txt file holds a review a line, unless it is a table that a spreadsheet saved with tabs."""
    if path.suffix.lower() != ".txt":
        return None
    with open_text(path, encoding) as text:
        return (
            None if "\t" in text.head.partition("\n")[0] else [line.rstrip("\r\n") for line in text.lines()]
        )


def _checked(table: Table, options: ReviewOptions, shelf: Shelf | None = None) -> ReviewFile:
    table.keep_where(options.where)
    withdrawn = exports.leave_out_unpublished(table, options.where)
    exports.leave_out_non_reviews(table)
    exports.put_in_common_terms(table, options)
    settle_item_column(table, options)
    users, ids = read_id(table, "user"), read_id(table, "id")
    items, item_ids = read_linked_items(table)
    reject_blank(table, items, "item")
    texts = trimmed(whole_texts(table, options, table["text"]))
    ratings, scale = read_ratings(table, options.scale, lengths(texts) > 0)
    times = read_times(table, options.date_order)
    table.notes += [note for field, note in table.missed.items() if field not in table.columns]
    table.bad.settle(options.skip_bad_rows)
    if not table.kept.any():
        table.bad.refuse("No row is left to load.")
    if not (table.kept | withdrawn).any():
        reasons = ", ".join(f"{reason} ({count:,})" for reason, count in table.left_out.items())
        remedy = " ".join([f"Left out: {reasons}.", *table.notes]) if reasons else "Export it again."
        raise InputError(f"{table.bad.source} holds no reviews. {remedy}")

    if withdrawn.any():
        times = np.where(withdrawn, _times_unjudged(table, withdrawn, options), times)
    cells = pa.table(
        {"id": ids, "user": users, "item": items, "rating": ratings, "time": times, "text": texts}
    )
    is_name = are_display_names(table, users)
    shared = share_an_author(table, cells, is_name)
    # Withdrawn rows come last, so that one never takes the id of a guest who wrote the same.
    guests = np.concatenate(
        [np.flatnonzero((are_guests(users) | shared) & rows) for rows in (table.kept, withdrawn)]
    )
    names, reviews = guest_ids(cells.take(guests), shelf), cells.to_pandas()
    reviews.loc[guests, "user"] = names
    rivals = table.kept | (
        withdrawn & (lengths(ids) > 0)
    )  # one id may be in the file as published, then as spam
    latest = np.ones(len(reviews), bool)
    latest[rivals] = latest_versions(reviews[rivals], one_of_a_pair=table.literal)
    return ReviewFile(
        reviews=reviews[latest & table.kept].reset_index(drop=True),
        withdrawn=reviews[latest & withdrawn].reset_index(drop=True),
        guests=dict(zip(names, pc.if_else(shared, users, "").take(guests).to_pylist(), strict=True)),
        display_names=frozenset(users.filter(is_name).unique().to_pylist()),
        read=table.read,
        superseded=int((table.kept & ~latest).sum()),
        skipped={**table.left_out, **table.bad.counts},
        bad_rows=table.bad.counts.total(),
        examples=table.bad.examples,
        columns={field: column for field, column in table.columns.items() if field not in _UNREPORTED},
        scale=scale,
        item_names=_item_names(table, items),
        item_ids=item_ids,
        notes=table.notes,
    )


def _times_unjudged(table: Table, rows: np.ndarray, options: ReviewOptions) -> np.ndarray:
    """With those of rows that were left out, where a bad date is no fault."""
    aside = copy(table)
    aside.kept, aside.wanted, aside.bad, aside.notes = (
        table.kept | rows,
        table.kept | rows,
        deepcopy(table.bad),
        [],
    )
    return read_times(aside, options.date_order)


def _item_names(table: Table, items: pa.Array) -> dict[str, str]:
    if "item_name" not in table.columns:
        return {}
    names = last_values(items, table["item_name"], table.kept)
    return {item: display_name(name) for item, name in names.items() if not name.startswith(NESTED)}
