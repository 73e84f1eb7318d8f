"""Purchases: who bought what, and when."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from basics.errors import InputError
from loaders.shops.exports import name_guests_by_address
from loaders.shops.item_ids import FileIds, read_linked_items
from loaders.shops.judging.rules import judged_columns
from loaders.shops.replies import lines_in
from loaders.tables.bad_rows import Warn, shown, unheard
from loaders.tables.cells import is_any_of, matches, text_array
from loaders.tables.columns import (
    ITEM_NAMES,
    OTHER_ID_NAMES,
    PARENT_NAMES,
    TIME_NAMES,
    USER_NAMES,
    Export,
    Layout,
)
from loaders.tables.dates import read_times
from loaders.tables.fields import (
    are_guests,
    latest_of_each_pair,
    read_id,
    reject_blank,
)
from loaders.tables.options import ReviewOptions
from loaders.tables.reader import read_table, table_from_records
from loaders.tables.table import Table

_PURCHASE = (
    r"(?i)^(|purchased?|buy|bought|order(ed)?|transaction|sale|paid"
    r"|(placed|completed).order|order.(placed|completed))$"
)
_UNDONE = r"(?i)^(wc-)?(refunded|voided|cancell?ed|failed|expired|returned|trash|(checkout-)?draft)$"
_SHOPIFY = Export("Shopify", "name lineitem_sku", {"order": "name"})
_LINE = {
    "item": "line.product_id",
    "sku": "line.sku line.variation_id line.variant_id",
    "quantity": "line.quantity",
}
_EXPORTS = (
    _SHOPIFY,
    Export(
        "Shopify", "financial_status line.product_id", _LINE | {"user": "email customer.email customer.id"}
    ),
    Export("WooCommerce", "line.product_id", _LINE | {"time": "date_created_gmt date_created"}),
    Export("WooCommerce", "customer_id billing_email"),
)


def _fields_without_header(cells: list[str]) -> Sequence[str]:
    is_time = len(cells) == 3 and re.match(r"\d{5}|\d+[-/.]\d+[-/.]\d", cells[2])
    return ("user", "item", "time") if is_time else ()


EVENTS = Layout(
    names={
        "user": USER_NAMES,
        "item": ITEM_NAMES,
        "parent": PARENT_NAMES,
        "time": TIME_NAMES
        + " event_time purchased_at purchase_date order_date ordered_at paid_at invoice_date",
        "event": "event event_type event_name action",
        "order": "order_id order_number",
        "status": "financial_status payment_status order_status status",
        "cancelled": "cancelled_at canceled_at",
        "quantity": "quantity lineitem_quantity",
        **OTHER_ID_NAMES,
    },
    required=(("user",), ("item", "parent")),
    headerless=_fields_without_header,
    prefix="events.",
    exports=_EXPORTS,
    judge=judged_columns,
    unnested=lines_in,
)


def read_events(
    path: Path, options: ReviewOptions | None = None, warn: Warn = unheard, files: list[FileIds] | None = None
) -> pd.DataFrame:
    """A row for each user and item that they bought: user, item, time (the latest; 0 if unknown).

    The items' other ids are added to `files`.
    """
    options = options or ReviewOptions()
    return _checked(read_table(path, EVENTS, options), options, warn, [] if files is None else files)


def events_from_records(
    records: Iterable[dict[str, Any]], source: str, options: ReviewOptions
) -> pd.DataFrame:
    return _checked(table_from_records(records, source, EVENTS, options), options, unheard, [])


def _checked(table: Table, options: ReviewOptions, warn: Warn, files: list[FileIds]) -> pd.DataFrame:
    source = table.bad.source
    other_events = ~matches(table["event"], _PURCHASE)
    if other_events.any():
        kinds = ", ".join(map(shown, table["event"].filter(other_events).unique()[:5].to_pylist()))
        table.leave_out(other_events, f"are not purchases ({kinds})")
    _fill_order_lines(table)
    is_undone = matches(table["cancelled"], "[1-9]") | matches(table["quantity"], r"^[-−–(] ?\d|\d-$")
    for statuses in (table["status"], *table.every("status").values()):
        is_undone |= matches(statuses, _UNDONE)
    table.leave_out(is_undone, "were refunded or cancelled")
    if table.export.maker == "WooCommerce":
        name_guests_by_address(table)
    users, (items, item_ids) = read_id(table, "user"), read_linked_items(table)
    files.append(item_ids)
    if table.export.maker:  # a tip, a gift card or a deleted product
        table.leave_out(is_any_of(items, ("", "0")), "have no SKU or product")
    reject_blank(table, items, "item")
    table.leave_out(are_guests(users), "name no buyer")
    times = read_times(table, options.date_order)
    table.bad.settle(options.skip_bad_rows, warn)
    reasons = [f"{count:,} rows of {source} {reason}" for reason, count in table.left_out.items()]
    if not table.kept.any():
        raise InputError(
            f"{'; '.join(reasons) or f'{source} holds no purchases'}. Write rows of user,item,time."
        )
    for note in (*(f"{reason}, and were left out." for reason in reasons), *table.notes):
        warn(note)
    purchases = pa.table({"user": users, "item": items, "time": times})
    return purchases.take(latest_of_each_pair(users, items, times, table.kept)).to_pandas()


def _fill_order_lines(table: Table) -> None:
    """Shopify gives what holds for a whole order only on the order's first line."""
    if table.export is _SHOPIFY and "order" in table.columns:
        orders = table["order"].to_pandas().replace("", None).ffill()
        for field in ("user", "time", "status", "cancelled"):
            cells = table[field].to_pandas().replace("", None).groupby(orders, dropna=False).ffill()
            table[field] = text_array(cells.fillna("").tolist())
