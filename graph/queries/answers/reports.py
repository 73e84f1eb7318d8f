"""Reading across many items, for the analysts' reports."""

from collections.abc import Sequence
from typing import NamedTuple

from graph.connection import Database


class Peers(NamedTuple):
    """The other items that one is measured against."""

    category: str | None  # None for the whole shop
    ids: list[str]


def read_peers(database: Database, item: str) -> Peers:
    """Those of the item's narrowest category that has any."""
    found = database.read(
        """MATCH (item:Item {id: $item})-[:IN_CATEGORY]->()-[:SUBCATEGORY_OF*0..]->(category:Category)
           WHERE EXISTS { (category)<-[:SUBCATEGORY_OF*0..]-()<-[:IN_CATEGORY]-(other) WHERE other <> item }
           WITH item, category ORDER BY COUNT { (category)-[:SUBCATEGORY_OF*]->() } DESC, category.id LIMIT 1
           MATCH (category)<-[:SUBCATEGORY_OF*0..]-()<-[:IN_CATEGORY]-(other:Item) WHERE other <> item
           RETURN category.id, collect(DISTINCT other.id)""",
        item=item,
    )
    others = "MATCH (other:Item) WHERE other.id <> $item RETURN collect(other.id)"
    return Peers(*found[0]) if found else Peers(None, database.read(others, item=item)[0][0])


def authors_of(database: Database, keys: Sequence[str]) -> dict[str, str]:
    query = "UNWIND $keys AS key MATCH (:Review {key: key})<-[:WROTE]-(user) RETURN key, user.id"
    return dict(map(tuple, database.read(query, keys=keys)))
