"""The catalogue: items' names, category paths, availability and prices. Odd metadata never stops a load."""

import json
import re
import unicodedata
from itertools import accumulate
from pathlib import Path
from typing import Any

import pandas as pd

from basics import limits
from basics.errors import InputError
from loaders.entities import unescaped
from loaders.shops.availability import STOCK_NAMES, read_availability
from loaders.shops.item_ids import FileIds, read_linked_items
from loaders.shops.judging.rules import judged_columns
from loaders.shops.replies import variants_in
from loaders.tables.bad_rows import Warn, unheard
from loaders.tables.cells import NESTED, lengths
from loaders.tables.columns import ITEM_NAMES, OTHER_ID_NAMES, PARENT_NAMES, Layout, column_key
from loaders.tables.fields import display_name
from loaders.tables.json_records import python_literal
from loaders.tables.options import ReviewOptions
from loaders.tables.reader import read_table
from loaders.tables.table import Table

ITEMS = Layout(
    names={
        "item": "item item_id product_id asin business_id id url_handle "
        + ITEM_NAMES
        + " place_id gmap_id app_id location_id",
        **OTHER_ID_NAMES,
        "parent": PARENT_NAMES,
        "name": "name title item_name product_name product_title item_title business_name",
        "categories": """categories category category_path product_category product_type
            google_product_category genres genre cuisines cuisine tags""",
        "main_category": "main_category main_cat",
        **STOCK_NAMES,
        "price": "price variant_price regular_price unit_price current_price",
    },
    required=(("item", "parent"),),
    prefix="items.",
    judge=judged_columns,
    unnested=variants_in,
)
_MISSING = ("", "nan", "null", "none")
_PRICE = re.compile(r"[^\d#-]{0,12}(\d(?:[.,' \xa0]?\d){0,17})(?!\d)")


def read_items(
    path: Path, options: ReviewOptions | None = None, warn: Warn = unheard, files: list[FileIds] | None = None
) -> pd.DataFrame:
    """A row an item: id, name ("" if none), categories (a list of paths), available (None if unknown).

    Several rows for one id, such as its sizes, give the first name and every category; the item is
    available if any of them is. A file with prices gives a column `price` too: the lowest, or None.
    The items' other ids are added to `files`.
    """
    options = options or ReviewOptions()
    table = read_table(path, ITEMS, options)
    ids, item_ids = read_linked_items(table)
    if files is not None:
        files.append(item_ids)
    table.leave_out(lengths(ids) == 0, "no id")
    table.bad.settle(skip=True, warn=warn)
    for note in table.notes:
        warn(note)
    if not table.kept.any():
        table.bad.refuse("No item is left to load.")
        raise InputError(f"{path} holds no item with an id. Export it again.")
    if nameless := table.left_out.get("no id"):
        warn(f"Left out {nameless:,} rows of {path} that have no id.")
    if table.columns.keys() <= {"item", "parent", *OTHER_ID_NAMES}:
        warn(f"{path} has no column of names, categories or availability. Try --columns items.name=COLUMN.")

    names: dict[str, str] = {}
    paths: dict[str, dict[tuple[str, ...], None]] = {}
    available = read_availability(table, ids)
    prices: dict[str, float] = {}
    reader = _CategoryReader(table)
    cells = (ids, *(table[field] for field in ("name", "categories", "main_category", "price")))
    rows = zip(*(column.filter(table.kept).to_pylist() for column in cells), strict=True)
    for id, name, categories, main_category, cost in rows:
        names[id] = names.get(id) or _name(name)
        paths.setdefault(id, {}).update(dict.fromkeys(reader.paths(categories) or _paths([[main_category]])))
        if cost and (price := _price(cost)) is not None:
            prices[id] = min(price, prices.get(id, price))
    return pd.DataFrame(
        {
            "id": list(names),
            "name": list(names.values()),
            "categories": [[list(path) for path in paths[id]] for id in names],
            "available": pd.Series([available.get(id) for id in names], dtype=object),
            **({"price": pd.Series([prices.get(id) for id in names], dtype=object)} if prices else {}),
        }
    )


class _CategoryReader:
    """A flat list is a path in Amazon's files, and a set of labels in Yelp's, as objects, or as "tags"."""

    def __init__(self, table: Table) -> None:
        column = column_key(table.columns.get("categories", ""))
        self._is_plural = column.endswith("s")
        self._lists_are_labels = (
            column.startswith(("genre", "cuisine", "tag"))
            or column_key(table.columns.get("item", "")) == "businessid"
        )
        # WooCommerce parts its paths by commas, and writes a comma in a name as "\,".
        others = {column_key(table.columns.get("listed", "")), table.columns.get("available")}
        self._is_woocommerce = column == "categories" and bool(others & {"published", "In stock?"})
        self._known: dict[str, list[tuple[str, ...]]] = {}

    def paths(self, cell: str) -> list[tuple[str, ...]]:
        if cell not in self._known:
            self._known[cell] = _paths(self._levels(_structure(cell)))
        return self._known[cell]

    def _levels(self, value: Any) -> list[list[str]]:
        if isinstance(value, str) and (self._is_woocommerce or "\\," in value):
            return [path.replace("\\,", ",").split(">") for path in re.split(r"(?<!\\),", unescaped(value))]
        if isinstance(value, str):
            return [path.split(">") for path in self._separated(display_name(value))]
        entries = value if isinstance(value, list) else [value]
        if any(isinstance(entry, list) for entry in entries):
            return [_labels(entry) for entry in entries]
        labels = _labels(entries)
        are_terms = self._is_plural and any(isinstance(entry, dict) for entry in entries)
        if self._lists_are_labels or are_terms or any(">" in label for label in labels):
            return [label.split(">") for label in labels]
        return [labels]

    def _separated(self, text: str) -> list[str]:
        """A comma may be part of a name, as in "Food, Beverages & Tobacco > Beverages"."""
        if re.search("[|;]", text):
            return re.split("[|;]", text)
        pieces = text.split(",")
        lists_paths = all(">" in piece for piece in pieces) if ">" in text else self._is_plural
        return pieces if lists_paths else [text]


def _structure(cell: str) -> Any:
    """The list or object in a cell, also where a CSV export has written it out as text."""
    try:
        if cell.startswith(NESTED):
            return json.loads(cell[1:])
        if cell.startswith("[") and len(cell) <= limits.TEXT_LENGTH:
            return python_literal(cell)
    except (ValueError, RecursionError):
        pass
    return cell.removeprefix(NESTED)


def _labels(value: Any) -> list[str]:
    """The strings in a value or a list of values; of an object, its name."""
    entries = value if isinstance(value, list) else [value]
    named = (
        each.get("name", each.get("title", each.get("en"))) if isinstance(each, dict) else each
        for each in entries
    )
    return [label for label in named if isinstance(label, str)]


def _paths(raw_paths: list[list[str]]) -> list[tuple[str, ...]]:
    """A category's id is its whole path, so a path ends where it would be too long for one."""
    paths = []
    for raw in raw_paths[: limits.LIST_LENGTH]:
        levels = [
            name for name in map(display_name, raw[: limits.TREE_DEPTH]) if name.lower() not in _MISSING
        ]
        ends = accumulate(len(name) + len(" > ") for name in levels)
        if path := tuple(name for name, end in zip(levels, ends, strict=True) if end <= limits.ID_LENGTH):
            paths.append(path)
    return paths


def _name(cell: str) -> str:
    if cell.startswith(NESTED):
        cell = next(iter(_labels(_structure(cell))), "")
    return "" if cell in ("nan", "NaN", "null") else display_name(cell)


def _price(cell: str) -> float | None:
    """The first number in "$1,299.50", "1.299,50 €" or "from 9 - 12"."""
    if not (found := _PRICE.match(cell := unicodedata.normalize("NFKC", cell))):
        return None
    if re.fullmatch(r"\d{1,18}\.\d+([eE][-+]?\d\d?)?", cell):
        return float(cell)
    whole, *cents = re.split(r"[.,](?=\d{1,2}$)", found[1])
    return float(".".join([re.sub(r"\D", "", whole), *cents]))
