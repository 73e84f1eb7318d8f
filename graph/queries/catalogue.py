"""Writing what is known of items, and who bought them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from basics.progress import Progress, silent
from graph.connection import BATCH_ROWS, Database, Transaction, batches
from graph.queries.deletions import Subject, covered, forget_deletions, read_salt
from graph.queries.item_spellings import spellings
from graph.queries.locks import ANY_USER, lock

PATH_SEPARATOR = " > "


class ItemRow(NamedTuple):
    """What is empty or None stays as it is in the graph."""

    id: str
    name: str
    categories: Sequence[Sequence[str]]
    available: bool | None
    price: float | None = None


class Purchase(NamedTuple):
    user: str
    item: str
    time: int
    written: str  # the user's id before it was hashed


def with_ancestors(paths: Iterable[Sequence[str]]) -> list[str]:
    """The ids of the categories at the ends of these paths, and of all above them."""
    return sorted({PATH_SEPARATOR.join(path[: depth + 1]) for path in paths for depth in range(len(path))})


def items_named(database: Database, ids: Iterable[str]) -> dict[str, str]:
    """The item that each id stands for: its own, or else the one that has it as an alias. Or none."""
    query = """UNWIND $ids AS id
               OPTIONAL MATCH (own:Item {id: id})
               OPTIONAL MATCH (:ItemAlias {id: id})-[:ALIAS_OF]->(other:Item)
               WITH id, coalesce(own.id, other.id) AS item WHERE item IS NOT NULL
               RETURN collect([id, item])"""
    options = {id: spellings(id) for id in ids}
    asked = batches({each for spelled in options.values() for each in spelled}, BATCH_ROWS)
    found = {id: item for batch in asked for id, item in database.read(query, ids=batch)[0][0]}
    return {id: found[each] for id, spelled in options.items() for each in spelled[::-1] if each in found}


def items_meant(database: Database, ids: Iterable[str]) -> dict[str, str]:
    """The same for a write, where an unknown id is a new item's."""
    new = {id: normalize("NFC", id) for id in ids}
    return new | items_named(database, new)


def store_items(database: Database, items: Sequence[ItemRow], progress: Progress = silent) -> None:
    """A file's. Those that have been deleted stay so."""
    deleted = covered(
        database, read_salt(database), ((n, 0, [("item", each.id)]) for n, each in enumerate(items))
    )
    back = items_named(database, (items[number].id for number in deleted))
    items = [each for number, each in enumerate(items) if number not in deleted or each.id in back]
    for number, batch in enumerate(batches(items, BATCH_ROWS)):
        progress("Writing items", number * BATCH_ROWS, len(items))
        database.transaction(partial(write_items, items=batch))


def publish_items(database: Database, items: Sequence[ItemRow], aliases: Mapping[str, str]) -> None:
    """Posted ones, in one transaction. Posting a deleted item lets files bring its reviews back."""

    def work(transaction: Transaction) -> None:
        write_items(transaction, items)
        write_aliases(transaction, aliases)
        forget_deletions(transaction, (("item", id) for id in (*aliases, *(each.id for each in items))))

    database.transaction(work)


def store_aliases(database: Database, aliases: Mapping[str, str]) -> None:
    for batch in batches(aliases.items(), BATCH_ROWS):
        database.transaction(partial(write_aliases, aliases=dict(batch)))


def write_aliases(transaction: Transaction, aliases: Mapping[str, str]) -> None:
    """Each of an item's other ids, such as a variant's or a SKU, with the item's own."""
    lock(transaction, items=aliases.values())
    transaction.run(
        """UNWIND $rows AS row MATCH (item:Item {id: row[1]})
           MERGE (alias:ItemAlias {id: row[0]})
           WITH alias, item WHERE NOT (alias)-[:ALIAS_OF]->(item)
           CALL (alias) { MATCH (alias)-[old:ALIAS_OF]->() DELETE old }
           CREATE (alias)-[:ALIAS_OF]->(item)""",
        rows=[[alias, item] for alias, item in aliases.items() if alias != item],
    )


def store_purchases(
    database: Database,
    purchases: Sequence[Purchase],
    progress: Progress = silent,
    received: int | None = None,
) -> int:
    """One link for each user and item, with the latest time. `received` is for a posted one that has none.

    Return how many were left out, since their user or item has been deleted.
    """
    left_out = 0
    for number, batch in enumerate(batches(purchases, BATCH_ROWS)):
        progress("Writing purchases", number * BATCH_ROWS, len(purchases))
        left_out += database.transaction(partial(_write_purchases, purchases=batch, received=received))
    return left_out


def write_items(transaction: Transaction, items: Sequence[ItemRow]) -> None:
    lock(transaction, items=(item.id for item in items))
    _merge_categories(transaction, {tuple(path) for item in items for path in item.categories})
    transaction.run(
        """UNWIND $rows AS row
           MERGE (item:Item {id: row.id})
           SET item.name = coalesce(row.name, item.name, row.id),
               item.available = coalesce(row.available, item.available),
               item.price = coalesce(row.price, item.price)
           WITH item, row WHERE size(row.categories) > 0
           CALL (item) { MATCH (item)-[old:IN_CATEGORY]->() DELETE old }
           WITH item, row UNWIND row.categories AS id
           MATCH (category:Category {id: id}) CREATE (item)-[:IN_CATEGORY]->(category)""",
        rows=[
            {
                "id": item.id,
                "name": item.name or None,
                "available": item.available,
                "price": item.price,
                "categories": sorted({PATH_SEPARATOR.join(path) for path in item.categories}),
            }
            for item in {item.id: item for item in items}.values()
        ],
    )


def _merge_categories(transaction: Transaction, paths: Iterable[Sequence[str]]) -> None:
    """A category's id is its whole path, since one name can stand under several parents."""
    names: dict[str, str] = {}
    links: set[tuple[str, str]] = set()
    for path in paths:
        ids = [PATH_SEPARATOR.join(path[: depth + 1]) for depth in range(len(path))]
        names.update(zip(ids, path, strict=True))
        links.update(pairwise(ids))
    transaction.run(
        "UNWIND $rows AS row MERGE (category:Category {id: row[0]}) SET category.name = row[1]",
        rows=sorted(names.items()),
    )
    transaction.run(
        """UNWIND $rows AS row MATCH (above:Category {id: row[0]}), (below:Category {id: row[1]})
           MERGE (below)-[:SUBCATEGORY_OF]->(above)""",
        rows=sorted(links),
    )


def _write_purchases(transaction: Transaction, purchases: Sequence[Purchase], received: int | None) -> int:
    users = [each.user for each in purchases] if received else [ANY_USER]
    lock(transaction, (each.item for each in purchases), users)

    def subjects(each: Purchase) -> list[Subject]:
        own: list[Subject] = [("user", each.user), ("user", each.written)]
        return own if received else [*own, ("item", each.item)]

    dated = ((n, each.time, subjects(each)) for n, each in enumerate(purchases) if each.time or not received)
    deleted = covered(transaction, read_salt(transaction), dated)
    kept = [each for number, each in enumerate(purchases) if number not in deleted]
    transaction.run(
        """UNWIND $rows AS row
           MERGE (user:User {id: row[0]})
           MERGE (item:Item {id: row[1]}) ON CREATE SET item.name = row[1]
           MERGE (user)-[bought:BOUGHT]->(item)
             ON CREATE SET bought.time = CASE row[2] WHEN 0 THEN $received END
           SET bought.time = CASE WHEN row[2] > coalesce(bought.time, 0) THEN row[2] ELSE bought.time END""",
        rows=[purchase[:3] for purchase in kept],
        received=received,
    )
    return len(purchases) - len(kept)
