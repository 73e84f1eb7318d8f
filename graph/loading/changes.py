"""What a load changes in the catalogue."""

from basics.progress import Progress
from graph.connection import Database
from graph.loading.inputs import Inputs
from graph.queries.catalogue import (
    ItemRow,
    store_aliases,
    store_items,
    store_purchases,
)
from graph.review_rows import purchases_of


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
