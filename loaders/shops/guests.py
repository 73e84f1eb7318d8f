"""Which reviews have no known author, and the ids that keep them apart."""

import hashlib
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa

from loaders.tables.bad_rows import EXAMPLES, shown
from loaders.tables.cells import is_any_of, lengths, matches
from loaders.tables.columns import column_key
from loaders.tables.fields import are_guests, pair_numbers
from loaders.tables.shelf import Shelf
from loaders.tables.table import Table
from loaders.user_ids import GUEST_PREFIX

DAY = 86_400
_ROWS_AT_ONCE = 10_000
# More different reviews of one item than a person's return explains. A phrase is sooner a label than a word.
_MANY_UNDER_A_NAME, _MANY_UNDER_AN_ID = 3, 5
_ROLE_ADDRESS = r"(?i)^[^@]*(anonym|no-?reply)[^@]*@"


def are_display_names(table: Table, users: pa.Array) -> np.ndarray:
    """What a reviewer is called, which others may be called too. Any other author is an account."""
    column = column_key(table.columns.get("user", ""))
    if table.literal or column.endswith("id"):
        return np.zeros(len(users), bool)
    is_handle = matches(users, r"^[a-z._-]+$") & (column == "user" or column.isdigit())
    return ~matches(users, r"[@\d]") & ~is_handle


def share_an_author(table: Table, reviews: pa.Table, is_name: np.ndarray) -> np.ndarray:
    """The rows whose author stands for several people: namesakes, or a site's word or address for anybody."""
    users, items = (reviews[field].combine_chunks() for field in ("user", "item"))
    named = table.kept & ~are_guests(users)
    repeats = named & pd.Index(pair_numbers(users, items)).duplicated(keep=False)
    if table.literal or not repeats.any():
        return np.zeros(len(users), bool)
    rows = reviews.filter(repeats).to_pandas().set_index(np.flatnonzero(repeats))
    has_id = rows["id"] != ""
    rows = rows[~(rows.duplicated() | (has_id & rows.duplicated(["user", "item", "id"])))]
    rows["name"] = is_name[rows.index]
    rows["many"] = rows.groupby(["user", "item"])["name"].transform("size")

    def on_items(least_reviews: int) -> pd.Series:
        return rows["item"].where(rows["many"] >= least_reviews).groupby(rows["user"]).transform("nunique")

    # Google keeps one review of a place for each account, so two ids under one name are namesakes'.
    most = 2 if table.export.maker.startswith("Google") and has_id.all() else _MANY_UNDER_A_NAME
    is_label = rows["name"] & ((on_items(most) > 0) | (on_items(2) >= _MANY_UNDER_A_NAME))
    is_bare = is_any_of(users, ("0", "-1"))
    if not (has_id.any() or column_key(table.columns.get("user", "")).endswith("id")):
        is_bare |= ~matches(users, r"[@\d]")
    is_label |= on_items(_MANY_UNDER_AN_ID) > np.where(is_bare[rows.index], 0, 1)
    is_label |= (rows["many"] > 1) & matches(users, _ROLE_ADDRESS)[rows.index]
    for cells in table.every("user").values():  # an account that goes by many names, or by "Anonymous"
        beside = cells.take(rows.index.to_numpy())
        names = pd.Series(beside.to_pylist(), rows.index).groupby(rows["user"]).transform("nunique")
        is_nameless = are_guests(beside) & (lengths(beside) > 0) & (rows["many"] >= _MANY_UNDER_AN_ID)
        is_label |= (rows["many"] >= _MANY_UNDER_A_NAME) & (is_nameless | (names >= _MANY_UNDER_A_NAME))
    shared = named & users.to_pandas().isin(rows["user"][is_label]).to_numpy()
    # Nobody comes back within the day, so two texts of one day are two people's.
    said = rows[rows["name"]].assign(day=rows["time"] // DAY).drop_duplicates(["user", "item", "text"])
    shared[said.index[said.duplicated(["user", "item", "day"], keep=False)]] = True
    if shared.any():
        labels = users.filter(shared).unique().sort()[:EXAMPLES].to_pylist()
        table.notes.append(
            f"{shared.sum():,} reviews are taken for different guests', since one author has several of one "
            f"item: {', '.join(map(shown, labels))}. If each name is one person, call the column user_id."
        )
    return shared


def guest_ids(reviews: pa.Table, shelf: Shelf | None = None) -> list[str]:
    """Ids that follow from the reviews alone, so that a second load finds the same guests."""
    seen: Counter[bytes] = Counter()
    guests = []
    for row in (row for batch in reviews.to_batches(_ROWS_AT_ONCE) for row in batch.to_pylist()):
        id, item = row["id"], row["item"]
        content = [*(shelf.restored([row["text"]]) if shelf else [row["text"]]), row["rating"], row["time"]]
        fingerprint = hashlib.sha256(ascii((item, id or content)).encode()).digest()
        seen[fingerprint] += 1
        repeat = f"-{seen[fingerprint]}" if seen[fingerprint] > 1 and not id else ""
        guests.append(f"{GUEST_PREFIX}{fingerprint[:10].hex()}{repeat}")
    return guests
