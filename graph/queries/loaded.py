"""Which items' reviews are still just as a file left them. `reviews.MARKING` forgets it."""

from collections.abc import Sequence
from typing import NamedTuple

from graph.connection import Database


class Loaded(NamedTuple):
    item: str
    digest: str  # of its rows in the file
    reviews: int


def items_as_loaded(database: Database, items: Sequence[Loaded]) -> set[str]:
    """The count tells of reviews that were added or deleted in someone's own Cypher."""
    query = """UNWIND $rows AS row MATCH (item:Item {id: row[0]})
               WHERE item.loaded = row[1] + ' ' + COUNT { (item)<-[:ABOUT]-() } RETURN collect(item.id)"""
    return set(database.read(query, rows=list(map(list, items)))[0][0]) if items else set()


def remember_loaded(database: Database, items: Sequence[Loaded], exactly: bool) -> None:
    """`exactly` leaves out an item with a review that the file lacks, which a post may just have brought."""
    database.write_batches(
        """UNWIND $rows AS row MATCH (item:Item {id: row[0]})
           WITH item, row, COUNT { (item)<-[:ABOUT]-() } AS reviews
           WHERE reviews = row[2] OR (reviews > row[2] AND NOT $exactly)
           SET item.loaded = row[1] + ' ' + reviews""",
        list(map(list, items)),
        exactly=exactly,
    )
