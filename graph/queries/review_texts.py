"""Stored reviews read back, for a load to mine again."""

from collections.abc import Iterator, Sequence

from graph.connection import BATCH_ROWS, Database, batches
from graph.queries.identity import ReviewRow
from graph.queries.reviews import SUPPLIED


def reviews_with_text(database: Database) -> Iterator[ReviewRow]:
    """Those that a miner reads: with text, and without supplied aspects."""
    for _, id, user, item, rating, time, text, mentions_from in database.stream(
        """MATCH (user:User)-[:WROTE]->(review:Review)-[:ABOUT]->(item:Item)
           WHERE review.text IS NOT NULL AND NOT coalesce(review.mentions_from, '') STARTS WITH $supplied
           RETURN review.key, review.id, user.id, item.id, review.rating, review.time, review.text,
                  review.mentions_from""",
        supplied=SUPPLIED,
    ):
        yield ReviewRow(id, user, item, rating, time or 0, text, mentions_from)


def stored_reviews(database: Database, keys: Sequence[str]) -> list[ReviewRow]:
    query = """UNWIND $keys AS key
               MATCH (user:User)-[:WROTE]->(review:Review {key: key})-[:ABOUT]->(item:Item)
               RETURN collect([review.id, user.id, item.id, review.rating, coalesce(review.time, 0),
                               coalesce(review.text, ''), review.mentions_from])"""
    return [
        ReviewRow(*row)
        for batch in batches(keys, BATCH_ROWS)
        for row in database.read(query, keys=batch)[0][0]
    ]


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
