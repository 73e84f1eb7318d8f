"""Setting and lifting the marks of misreadings.py."""

from collections.abc import Callable
from typing import TypeVar

from graph.connection import Database, Transaction
from graph.queries.locks import lock
from graph.queries.misreadings import Mark, Misread
from graph.queries.reviews import ReviewRow, rewrite_mentions

T = TypeVar("T")


def reviews_of_item(database: Database, item: str, id: str) -> dict[str, str]:
    """The key of each author's review with this id. Two exports may have used the same one."""
    query = """MATCH (user:User)-[:WROTE]->(review:Review {id: $id})-[:ABOUT]->(item:Item)
               WHERE item.id = $item RETURN user.id, review.key"""
    return {row[0]: row[1] for row in database.read(query, item=item, id=id)}


def change_marks(database: Database, key: str, change: Callable[[ReviewRow, list[Mark]], T]) -> T | None:
    """`change` gets the review with every mention, marked or not, and edits the list of its marks.

    None if there is no such review.
    """

    def work(transaction: Transaction) -> T | None:
        about = "MATCH (:Review {key: $key})-[:ABOUT]->(item) RETURN item.id"
        lock(transaction, items=transaction.run(about, key=key).value())
        found = transaction.run(
            """MATCH (user:User)-[:WROTE]->(review:Review {key: $key})-[:ABOUT]->(item:Item)
               RETURN review.misread,
                 [(review)-[mention:MENTIONS]->(term) |
                   [term.id, coalesce(term.forms[0], term.id), properties(mention)]],
                 review.id, user.id, item.id, review.rating, coalesce(review.time, 0),
                 coalesce(review.text, ''), review.mentions_from""",
            key=key,
        ).single()
        if found is None:
            return None
        stored, mentions, *fields = found
        misread, row = Misread.from_json(stored), ReviewRow(*fields)
        row.key = key
        row.mentions = sorted(
            [*map(tuple, mentions), *misread.held], key=lambda each: (each[2].get("start", -1), each[0])
        )
        result = change(row, misread.marks)
        rewrite_mentions(transaction, [row], [misread])
        return result

    return database.transaction(work)
