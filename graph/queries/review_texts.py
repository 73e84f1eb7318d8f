"""Stored reviews read back, for a load to mine again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from concepts.reading.choice import TELLING_BYTES
from graph.connection import BATCH_ROWS, Database, batches
from graph.queries.identity import ReviewRow
from graph.queries.reviews import SUPPLIED


def first_reviews(database: Database, most: int, after: str = "", but: str | None = None) -> list[ReviewRow]:
    """In their keys' order, those with text and without supplied aspects. `but` is a miner's stamp."""
    query = """MATCH (review:Review) WHERE review.key > $after AND review.text IS NOT NULL
                 AND NOT coalesce(review.mentions_from, '') STARTS WITH $supplied
                 AND coalesce(review.mentions_from <> $but, true)
               WITH review ORDER BY review.key LIMIT $most
               MATCH (user:User)-[:WROTE]->(review)-[:ABOUT]->(item:Item)
               RETURN review.key, review.id, user.id, item.id, review.rating, coalesce(review.time, 0),
                 review.text, review.mentions_from"""
    found = database.stream(query, after=after, but=but, most=most, supplied=SUPPLIED)
    return sorted((replace(ReviewRow(*fields), key=key) for key, *fields in found), key=lambda row: row.key)


def reviews_to_mine(database: Database, stamp: str, size: int) -> Iterator[list[ReviewRow]]:
    """Those that this miner has not read, some at a time."""
    after = ""
    while rows := first_reviews(database, size, after, stamp):
        after = rows[-1].key
        yield rows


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


def reviews_by_language(database: Database) -> Counter[str]:
    """Of those whose text is long enough to tell."""
    query = """MATCH (review:Review) WHERE review.language IS NOT NULL AND size(review.text) >= $least
               RETURN review.language, count(*)"""
    return Counter(dict(map(tuple, database.read(query, least=TELLING_BYTES))))


def text_size(database: Database) -> int:
    """The characters that are there to be mined."""
    query = """MATCH (review:Review)
               WHERE review.text IS NOT NULL AND NOT coalesce(review.mentions_from, '') STARTS WITH $supplied
               RETURN sum(size(review.text))"""
    return database.read(query, supplied=SUPPLIED)[0][0]
