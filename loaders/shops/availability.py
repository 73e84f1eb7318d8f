"""Whether an item can be bought: it is listed, and some size or colour of it is in stock."""

import re
from collections.abc import Iterable

import pyarrow as pa

from loaders.tables.columns import column_key
from loaders.tables.fields import plain_ids
from loaders.tables.table import Table

STOCK_NAMES = {
    "available": """available is_available availability in_stock stock_status variant.available is_open stock
        stock_quantity inventory variant_inventory_qty inventory_quantity variant.inventory_quantity""",
    "listed": """published published_on_online_store active status visibility_in_catalog
        visibility_in_catalogue catalog_visibility""",
    "tracker": "variant_inventory_tracker inventory_tracker variant.inventory_management",
    "oversold": "variant_inventory_policy continue_selling_when_out_of_stock",
    "type": "type",
}
_YES = "true yes y available instock active open publish published preorder backorder onbackorder continue"
_NO = """false no n unavailable outofstock soldout inactive closed discontinued draft archived unpublished
    unlisted private pending future trash hidden"""
_MEANINGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)


def read_availability(table: Table, items: pa.Array) -> dict[str, bool]:
    """Of the items of which the file tells. What an item's own rows say of its listing holds for variants."""
    listed: dict[str, bool] = {}
    stocked: dict[str, bool] = {}
    listings: list[Iterable[bool | None]]
    listings = [map(_meaning, cells.to_pylist()) for cells in table.every("listed").values()]
    if column_key(table.columns.get("listed", "")) == "published":  # WooCommerce's 2 awaits review
        listings.append(False if cell == "2" else None for cell in table["listed"].to_pylist())
    columns = [items, plain_ids(table["item"]), *(table[field] for field in STOCK_NAMES if field != "listed")]
    rows = zip(table.kept, *(cells.to_pylist() for cells in columns), *listings, strict=True)
    for kept, item, own_id, stock, tracker, oversold, type, *listing in rows:
        if not kept:
            continue
        in_stock = _meaning(stock)
        # Shopify sells what it does not count, or is told to go on selling.
        if stock and (_meaning(oversold) or ("tracker" in table.columns and not tracker)):
            in_stock = True
        if in_stock and type == "variable":  # in WooCommerce, only its variations are sold
            in_stock = None
        if False in listing:
            in_stock = False
        if own_id == item and any(said is not None for said in listing):
            listed[item] = listed.get(item, False) or False not in listing
        if in_stock is not None:
            stocked[item] = stocked.get(item, False) or in_stock
    return {item: listed.get(item, True) and stocked.get(item, True) for item in listed | stocked}


def _meaning(cell: str) -> bool | None:
    if number := re.fullmatch(r"'?(-?\d+(?:\.\d+)?)", cell):  # WooCommerce guards -1 with an apostrophe
        return float(number[1]) > 0
    return _MEANINGS.get(column_key(cell[:50]))
