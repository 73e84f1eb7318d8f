"""Stored reviews read back, for a load to mine again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from graph.connection import BATCH_ROWS, Database, batches
from graph.queries.identity import ReviewRow
from graph.queries.reviews import SUPPLIED


def reviews_with_text(database: Database) -> Iterator[ReviewRow]:
    """Those that a miner reads: with text, and without supplied aspects."""
    for key, id, user, item, rating, time, text, mentions_from in database.stream(
        """MATCH (user:User)-[:WROTE]->(review:Review)-[:ABOUT]->(item:Item)
           WHERE review.text IS NOT NULL AND NOT coalesce(review.mentions_from, '') STARTS WITH $supplied
           RETURN review.key, review.id, user.id, item.id, review.rating, review.time, review.text,
                  review.mentions_from""",
        supplied=SUPPLIED,
    ):
        yield ReviewRow(id, user, item, rating, time or 0, text, mentions_from, key=key)


def latest_reviews(database: Database, pairs: Iterable[tuple[str, str]]) -> list[ReviewRow]:
    """Of each user and item that have one."""
    items_of = defaultdict(list)
    for user, item in sorted(pairs):
        items_of[user].append(item)
    query = """UNWIND $rows AS row MATCH (:User {id: row[0]})-[:WROTE]->(review)
               WITH row, review, head([(review)-[:ABOUT]->(item) | item.id]) AS item WHERE item IN row[1]
               RETURN review.id, row[0], item, review.rating, coalesce(review.time, 0) AS time,
                 coalesce(review.text, ''), review.mentions_from, [], review.key AS key ORDER BY time, key"""
    found = (row for rows in batches(items_of.items(), BATCH_ROWS) for row in database.read(query, rows=rows))
    return list({row[1:3]: ReviewRow(*row) for row in map(tuple, found)}.values())


def text_size(database: Database, miner: str) -> tuple[int, int]:
    """The characters that are there to be mined, and the number of reviews that this miner has not read."""
    ((characters, unread),) = database.read(
        """MATCH (review:Review)
           WHERE review.text IS NOT NULL AND NOT coalesce(review.mentions_from, '') STARTS WITH $supplied
           RETURN sum(size(review.text)),
                  count(CASE WHEN review.mentions_from = $miner THEN null ELSE 1 END)""",
        supplied=SUPPLIED,
        miner=miner,
    )
    return characters, unread
