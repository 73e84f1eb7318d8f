"""Mentions that another tool has mined: Sentires lines, or a table with a row for each."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from basics import limits
from basics.errors import InputError
from loaders.shops.judging.rules import judged_columns
from loaders.shops.ratings import parse_rating
from loaders.tables.bad_rows import Warn, unheard
from loaders.tables.cells import TEXT, distinct, lengths, text_array, trimmed
from loaders.tables.columns import ITEM_NAMES, PARENT_NAMES, USER_NAMES, Layout
from loaders.tables.fields import are_guests, display_name, read_id, read_item_ids, reject_blank
from loaders.tables.options import ReviewOptions
from loaders.tables.reader import read_table
from loaders.tables.table import Table

_POLARITIES = {
    "positive": 1,
    "pos": 1,
    "+": 1,
    "negative": -1,
    "neg": -1,
    "-": -1,
    "neutral": 0,
    "conflict": 0,
}
_SEPARATOR = "\x1f"
_ROWS_AT_ONCE = 50_000


def _fields_without_header(cells: list[str]) -> Sequence[str]:
    return ("user", "item", "mentions") if len(cells) > 2 and cells[2].count(":") >= 2 else ()


ASPECTS = Layout(
    names={
        "user": USER_NAMES,
        "item": ITEM_NAMES,
        "parent": PARENT_NAMES,
        "mentions": "mentions aspects",
        "term": "term aspect feature aspect_term",
        "opinion": "opinion opinion_word",
        "polarity": "polarity sentiment",
    },
    required=(("user",), ("item", "parent"), ("term", "mentions"), ("polarity", "mentions")),
    headerless=_fields_without_header,
    open_ended=True,
    prefix="aspects.",
    judge=judged_columns,
)


def read_aspects(path: Path, options: ReviewOptions | None = None, warn: Warn = unheard) -> pd.DataFrame:
    """A row a mention: user, item, term, opinion, polarity (-1, 0 or 1)."""
    options = options or ReviewOptions()
    table = read_table(path, ASPECTS, options)
    users, items = read_id(table, "user"), read_item_ids(table)
    reject_blank(table, items, "item")
    table.leave_out(are_guests(users), "guest")

    mentions, rows, field = _mentions(table)
    spellings, positions = mentions.dictionary, mentions.indices.to_numpy()
    parsed = [_parsed(spelling) for spelling in spellings.to_pylist()]
    unreadable = np.array([mention is None for mention in parsed], bool)[positions]
    table.reject(
        np.bincount(rows[unreadable], minlength=len(table.lines)) > 0,
        field,
        "unreadable mention",
        f"cannot read {{value}}. A mention is term:opinion:polarity, with a term of at most "
        f"{limits.ID_LENGTH} characters and a polarity from -1 to 1.",
    )
    table.bad.settle(options.skip_bad_rows, warn)
    for note in table.notes:
        warn(note)
    if guests := table.left_out.get("guest"):
        warn(f"Left out {guests:,} rows of {path}: without a named user they belong to no one review.")
    positions, rows = positions[table.kept[rows]], rows[table.kept[rows]]
    if not len(rows):
        raise InputError(f"{path} holds no mentions. Write lines of user,item,term:opinion:polarity,...")

    terms, opinions, polarities = zip(*(mention or ("", "", 0) for mention in parsed), strict=True)

    def coded(cells: pa.Array, places: np.ndarray) -> pd.Categorical:
        values, codes = distinct(cells)
        is_used = np.zeros(len(values), bool)
        is_used[codes := codes[places]] = True
        numbers = np.cumsum(is_used, dtype=np.int32) - 1
        return pd.Categorical.from_codes(numbers[codes], values.filter(is_used).to_pandas())

    columns = {"user": coded(users, rows), "item": coded(items, rows)}
    columns |= {
        "term": coded(text_array(terms), positions),
        "opinion": coded(text_array(opinions), positions),
    }
    return pd.DataFrame(columns | {"polarity": np.array(polarities, np.int8)[positions]}, copy=False)


def _mentions(table: Table) -> tuple[pa.DictionaryArray, np.ndarray, str]:
    """Each mention as one string, its row in the table, and the field to show if it is unreadable."""
    if "mentions" not in table.columns:
        reject_blank(table, read_id(table, "term"), "term")
        parts = (table[field] for field in ("term", "opinion", "polarity"))
        joined = pc.binary_join_element_wise(*parts, pa.scalar(_SEPARATOR, TEXT))
        return joined.dictionary_encode(), np.arange(len(joined)), "polarity"
    cells, coded, rows = table.verbatim("mentions"), [], []
    for first in range(0, len(cells) + 1, _ROWS_AT_ONCE):
        lists = pc.split_pattern(cells[first : first + _ROWS_AT_ONCE], ",")
        filled = lengths(mentions := trimmed(lists.flatten())) > 0
        coded.append(mentions.filter(filled).dictionary_encode())
        rows.append(pc.list_parent_indices(lists).to_numpy()[filled].astype(np.int32) + first)
    return pa.chunked_array(coded).unify_dictionaries().combine_chunks(), np.concatenate(rows), "mentions"


def _parsed(mention: str) -> tuple[str, str, int] | None:
    parts = mention.rsplit(_SEPARATOR if _SEPARATOR in mention else ":", 2)
    if len(parts) < 3 or len(parts[0]) > limits.ID_LENGTH or not (term := display_name(parts[0])):
        return None
    polarity = parts[2].strip().lower()
    score = _POLARITIES[polarity] if polarity in _POLARITIES else parse_rating(polarity, top=1)
    return (term, display_name(parts[1]), int(np.sign(score))) if abs(score) <= 1 else None
