"""One item under several ids: its variants, its handle and its SKUs, each of which some file goes by."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basics import limits
from loaders.tables.bad_rows import Warn, shown
from loaders.tables.cells import converted, last_values, lengths, mask, matches
from loaders.tables.columns import OTHER_ID_NAMES, column_key
from loaders.tables.fields import plain_ids, read_item_ids
from loaders.tables.table import Table

StoredItems = Callable[[list[str]], Mapping[str, str]]
"""Of these ids, each that is stored -> its item: itself, or the item that it is another id of."""

_NO_ID = r"(?i)^(0|-|n/?a|nan|null|none|default)?$|[\x00-\x1f\x{fffd}\x{ffff}]|^\d([.,]\d+)?e\+\d+$"
_SHORT_NUMBER = r"^\d{1,9}$"
_SKU_KEYS = set(map(column_key, OTHER_ID_NAMES["sku"].split()))


@dataclass(frozen=True)
class FileIds:
    """What one file says of its items' ids."""

    items: list[str] = field(default_factory=list)
    parents: dict[str, str] = field(default_factory=dict)
    """A size's or colour's id -> its item."""
    others: dict[str, str] = field(default_factory=dict)
    """A handle, a SKU or another spelling -> its item."""


def composed(id: str) -> str:
    """An accent is one character with its letter, or one after it, as macOS writes it. Both are one id."""
    return unicodedata.normalize("NFC", id)


def read_linked_items(table: Table) -> tuple[pa.Array, FileIds]:
    """Each row's item, which may be blank, and the other ids that the rows give their items."""
    items, own = read_item_ids(table), table["item"]
    plain = own if table.literal else plain_ids(own)
    is_variant = mask(pc.not_equal(plain, items))
    further = _further_ids(table)
    if is_variant.any():
        # WooCommerce names a parent by its SKU, or as "id:12".
        known = set(plain.to_pylist())
        skus = {sku: id for cells in further for sku, id in last_values(cells, plain, ~is_variant).items()}
        items = converted(items, lambda id: id if id in known else skus.get(id, id).removeprefix("id:"))
    others = _unambiguous([*further, pc.if_else(mask(pc.equal(own, plain)), "", own)], items, table.kept)
    parents = last_values(plain, items, is_variant & table.kept)
    for cells in further:
        items = pc.if_else(lengths(items) > 0, items, cells)
    listed = [id for id in items.filter(table.kept).unique().to_pylist() if id and id not in others]
    return items, FileIds(listed, parents, others)


def _further_ids(table: Table) -> list[pa.Array]:
    """A handle is no id of one size or colour, so it does not count where the item is a SKU."""
    item = table.columns.get("item", "")
    columns = ({} if column_key(item) in _SKU_KEYS else table.every("handle")) | table.every("sku")
    further = (plain_ids(cells) for column, cells in columns.items() if column != item)
    return [pc.if_else(matches(ids, _NO_ID) | (lengths(ids) > limits.ID_LENGTH), "", ids) for ids in further]


def _unambiguous(columns: list[pa.Array], items: pa.Array, rows: np.ndarray) -> dict[str, str]:
    """Leaves out an id that two items share, and one that is or could become an item's own."""
    others, items = pa.concat_arrays(columns), pa.concat_arrays([items] * len(columns))
    usable = np.tile(rows, len(columns)) & (lengths(others) > 0) & (lengths(items) > 0)
    if not usable.any():
        return {}
    usable &= ~mask(pc.is_in(others, items)) & ~(
        matches(others, _SHORT_NUMBER) & matches(items, _SHORT_NUMBER)
    )
    pairs = pa.table({"other": others, "item": items}).filter(usable).to_pandas().drop_duplicates()
    return dict(pairs.drop_duplicates("other", keep=False).itertuples(index=False))


def joined_ids(files: list[FileIds], stored_items: StoredItems | None, warn: Warn) -> dict[str, str]:
    """Every id that stands for an item other than itself -> that item.

    An item keeps the id that it is stored under, or else the one that the earliest file gave it. Two stored
    items never become one.
    """
    ids = dict.fromkeys(id for file in files for id in (*file.items, *file.parents, *file.others))
    stored = stored_items(list(ids)) if stored_items and ids else {}
    item_of = {**{item: item for item in stored.values()}, **stored}
    settled, apart = set(item_of), {}
    for item in (item for file in files for item in file.items if item not in item_of):
        if (plain := composed(item)) != item:
            item_of |= {item: plain, plain: item_of.get(plain, plain)}

    def end(id: str) -> str:
        while item_of.get(id, id) != id:
            id = item_of[id]
        return id

    for file in files:
        matched = defaultdict(set)
        for other, item in file.others.items():
            if other in item_of and item not in item_of:
                matched[item].add(end(other))
        taken = set(map(end, file.items))
        for item, found in matched.items():
            if len(found) == 1 and not found & taken:
                item_of[item] = min(found)
                taken |= found
        item_of |= {item: item for item in file.items if item not in item_of}
        for other, item in (file.others | file.parents).items():
            if end(other) != end(item):
                if other in settled or end(other) != other:
                    apart[other] = item
                else:
                    item_of[other] = item
    for other, item in list(apart.items())[:1]:
        warn(
            f"{len(apart):,} ids stay with the item that they had, though a file gives them to another: "
            f"{shown(other)} to {shown(item)}, for one. To join them, reset, and load the files together."
        )
    _warn_of_twins((item for item in item_of if item_of[item] == item), warn)
    return {id: end(id) for id in item_of if item_of[id] != id}


def _warn_of_twins(items: Iterable[str], warn: Warn) -> None:
    """Ids that may be one item's stay apart, since many shops' ids do differ by no more."""
    first, zeros, spellings = dict[str, str](), list[tuple[str, str]](), list[tuple[str, str]]()
    for id in sorted(items):
        spelling = " ".join(unicodedata.normalize("NFKC", id).casefold().split())
        key = id.lstrip("0") if id.isdecimal() else spelling
        if first.setdefault(key, id) != id:
            (zeros if id.isdecimal() else spellings).append((first[key], id))
    for twins, how, remedy in (
        (zeros, "leading zeros", "If a spreadsheet dropped the zeros, export the column as text."),
        (spellings, "letter case or spacing", "If they are one item, spell it one way."),
    ):
        if twins:
            one, other = map(shown, twins[0])
            warn(f"{len(twins):,} items differ from another only by {how}, as {one} from {other}. {remedy}")
