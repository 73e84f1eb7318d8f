"""The fields that several kinds of file share, checked so that Neo4j will take them."""

import re
import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basics import limits
from loaders.entities import unescaped
from loaders.tables.bad_rows import TOO_LONG, shown
from loaders.tables.cells import NESTED, distinct, is_any_of, lengths, mask, matches, shared_if_same
from loaders.tables.table import Table

_PLACEHOLDER_AUTHORS = (
    *("", "anonymous", "anon", "anonym", "anonyme", "anonymous user", "anonymous customer", "guest"),
    *("a customer", "amazon customer", "kindle customer", "verified buyer", "verified customer"),
    *("verified reviewer", "a google user", "[deleted]"),
)
_MARKUP = re.compile(r"</?(b|i|u|p|br|em|strong|span|div|font|sup|sub)\b[^<>]*>|\x1b\[[\d;]*m", re.IGNORECASE)


def read_id(table: Table, field: str) -> pa.Array:
    """The field's ids, which may be blank. Rejects the rows where it is no usable id."""
    ids = table[field]
    if field not in table.columns:
        return ids
    reject_nested(table, field)
    ids = ids if table.literal else _as_meant(table, field)
    table.reject(
        lengths(ids) > limits.ID_LENGTH,
        field,
        TOO_LONG,
        f"{{value}} in {{column}} is longer than {limits.ID_LENGTH} characters. Use a shorter id.",
    )
    table.reject(
        matches(ids, r"[\x00-\x1f\x7f-\x9f\x{fffd}]"),
        field,
        "damaged id",
        "{value} in {column} has a control character or a broken one. Remove it.",
    )
    table.reject(
        matches(ids, r"^(\d([.,]\d+)?[eE]\+\d+|\d{16,}\.0|#(N/A|REF!|VALUE!|NAME\?|DIV/0!))$"),
        field,
        "damaged id",
        "{value} in {column} is what a spreadsheet left of an id. Export the column as text.",
    )
    return ids


def _as_meant(table: Table, field: str) -> pa.Array:
    ids = plain_ids(written := table[field])
    if (changed := mask(pc.not_equal(ids, written))).any():
        row = changed.argmax()
        table.notes.append(
            f"{table.bad.source}: ids in {shown(table.columns[field])} such as {shown(written[row].as_py())} "
            f"are read as {shown(ids[row].as_py())}, which is what a spreadsheet or a data frame began with."
        )
    return ids


def plain_ids(cells: pa.Array) -> pa.Array:
    """Without a spreadsheet's guard, as in ="007" and '007, or a float column's decimals, as in 5863.0."""
    ids = shared_if_same(pc.replace_substring_regex(cells, r"""^="([^"]*)"$|^'(\d+)$""", r"\1\2"), cells)
    if matches(ids, r"^\d+[.,]\d*[1-9]\d*$").any():
        return ids  # beside 2.1, the id 2.0 is a version or a chapter
    return shared_if_same(pc.replace_substring_regex(ids, r"^(-?\d{1,15})[.,]00?$", r"\1"), ids)


def reject_nested(table: Table, field: str) -> None:
    table.reject(
        mask(pc.starts_with(table.verbatim(field), NESTED)),
        field,
        "nested value",
        "{column} holds a list or an object, {value}. Give it one plain value.",
    )


def read_item_ids(table: Table) -> pa.Array:
    """The parent product where a row names one, so that sizes and colours are one item. May be blank."""
    items = read_id(table, "item")
    if "parent" not in table.columns:
        return items
    parents = read_id(table, "parent")
    return pc.if_else(is_any_of(parents, ("", "0")), items, parents)


def reject_blank(table: Table, cells: pa.Array, field: str) -> None:
    table.reject(lengths(cells) == 0, field, f"no {field}", "{column} is blank. Fill it in.")


def are_guests(users: pa.Array) -> np.ndarray:
    return is_any_of(users, _PLACEHOLDER_AUTHORS)


def pair_numbers(users: pa.Array, items: pa.Array) -> np.ndarray:
    return distinct(users)[1].astype(np.int64) * len(items) + distinct(items)[1]


def latest_of_each_pair(users: pa.Array, items: pa.Array, times: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """The kept rows that no other supersedes, in file order. Of equal times, the later row wins."""
    rows = np.flatnonzero(kept)
    if len(rows) < 2:
        return rows
    pairs = pair_numbers(users, items)[rows]
    order = np.lexsort((times[rows], pairs))
    is_last = np.append(np.diff(pairs[order]) != 0, True)
    return np.sort(rows[order[is_last]])


def display_name(text: str) -> str:
    """One line without HTML or control characters, cut to the length of an id."""
    text = unescaped(text[: 4 * limits.ID_LENGTH])
    text = re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", _MARKUP.sub(" ", text))
    return " ".join(unicodedata.normalize("NFC", text).split())[: limits.ID_LENGTH]
