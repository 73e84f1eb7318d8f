"""What a load changes, but for mentions: which reviews come and go, and the catalogue."""

from dataclasses import replace

from basics.progress import Progress
from graph.connection import Database
from graph.loading.inputs import Inputs, LoadRequest
from graph.queries.catalogue import (
    ItemRow,
    items_named,
    store_aliases,
    store_items,
    store_purchases,
)
from graph.queries.identity import Outcome, ReviewRow, Version
from graph.queries.versions import plan_load
from graph.review_rows import purchases_of, rows_of
from loaders.shops.reviews import ReviewFile


def plan_reviews(
    database: Database, request: LoadRequest, file: ReviewFile | None, key: bytes | None
) -> tuple[list[tuple[ReviewRow, Outcome]], list[Version]]:
    """Each row with what storing it would do, and the stored reviews that are to be removed."""
    if file is None:
        return [], []
    items = file.withdrawn["item"]
    items = items.map(items_named(database, items.unique())).fillna(items)
    planned, withdrawn, absent = plan_load(
        database, rows_of(replace(file, withdrawn=file.withdrawn.assign(item=items)), key)
    )
    if request.options.where:  # an item that it leaves out is not named by a row of spam
        named = {row.item for row, _ in planned}
        absent = [each for each in absent if each.item in named]
    return planned, withdrawn + absent * request.prune


def store_catalogue(database: Database, inputs: Inputs, key: bytes | None, progress: Progress) -> int:
    """Return the number of purchases that a deletion keeps out."""
    names = inputs.reviews.item_names if inputs.reviews else {}
    store_items(database, [ItemRow(id, name, [], None) for id, name in names.items()], progress)
    if inputs.items is not None:
        rows = inputs.items.filter(ItemRow._fields).itertuples(index=False)
        store_items(database, [ItemRow(*row) for row in rows], progress)
    purchases = [] if inputs.events is None else purchases_of(inputs.events, key)
    deleted = store_purchases(database, purchases, progress)
    store_aliases(database, inputs.aliases)
    return deleted
