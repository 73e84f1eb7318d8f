"""The side that each of an item's reviews takes on each term, packed into a few bytes.

A copy is kept beside the item, since reading a whole shop's mentions takes seconds. It holds for one revision
of the item and one active model, and `mark_changed` drops it.
"""

import json
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from itertools import chain
from typing import LiteralString, NamedTuple

import numpy as np

from basics.progress import Progress, silent
from graph.connection import Database, batches
from graph.queries.answers.copies import MARK_COPIES

ITEMS_AT_ONCE = 200
QUICKLY_PACKED = 1000  # reviews
# A change to these needs a new number in REVISION. `user` is a hash of the author's id.
REVIEW = np.dtype([("key", "S20"), ("time", "<i8"), ("rating", "<f8"), ("is_copy", "?"), ("user", "<i8")])
MENTION = np.dtype([("review", "<i4"), ("term", "<i4"), ("polarity", "i1")])

# A null list of ids stands for the whole shop.
ITEMS: LiteralString = """CALL () {
    UNWIND $items AS id MATCH (item:Item {id: id}) RETURN item
    UNION ALL WITH 1 AS one WHERE $items IS NULL MATCH (item:Item) RETURN item }"""
MODEL: LiteralString = "OPTIONAL MATCH (marker:Whytree {id: 'whytree'}) WITH marker.active_model AS model"
REVISION: LiteralString = "'1 ' + model + coalesce(item.revision, '')"
NODE: LiteralString = "(sides:WhytreeState {id: 'sides of ' + item.id})"


class Sides(NamedTuple):
    item: str
    revision: str
    reviews: bytes
    mentions: bytes
    terms: str  # JSON; a mention has its term's place here


def read_sides(database: Database, revisions: dict[str, str]) -> Iterator[Sides]:
    """Of these items: as they are kept, or else from their reviews."""
    ((kept,),) = database.read(
        f"""UNWIND $asked AS asked WITH {{id: asked[0]}} AS item, asked[1] AS revision
            MATCH {NODE} WHERE sides.revision = revision
            RETURN collect([item.id, revision, sides.reviews, sides.mentions, sides.terms])""",
        asked=list(map(list, revisions.items())),
    )
    found = {row[0]: Sides(*row) for row in kept if None not in row}  # null if dropped during the read
    yield from found.values()
    for some in batches((each for each in revisions.items() if each[0] not in found), ITEMS_AT_ONCE):
        yield from _packed(database, dict(some))


def keep_sides(database: Database, items: Sequence[str] | None, progress: Progress = silent) -> None:
    """Of all items that lack them. Of named ones only if that is quick, since a post is waiting."""
    due = database.read(
        f"""{MODEL} WHERE model IS NOT NULL {ITEMS}
            WITH item, {REVISION} AS revision WHERE $items IS NULL OR COUNT {{ (item)<-[:ABOUT]-() }} <= $most
            OPTIONAL MATCH {NODE} WITH item, revision, sides WHERE coalesce(sides.revision <> revision, true)
            RETURN item.id, revision""",
        items=items,
        most=QUICKLY_PACKED,
    )
    for number, some in enumerate(batches(due, ITEMS_AT_ONCE)):
        progress("Packing each item's reviews", number * ITEMS_AT_ONCE, len(due))
        # It takes the writers' turn, so that it cannot bring back a review that is being deleted.
        database.write(
            f"""MERGE (turn:WhytreeState {{id: 'turn'}}) SET turn.value = '' WITH turn {MODEL}
                UNWIND $rows AS row MATCH (item:Item {{id: row.item}}) WHERE row.revision = {REVISION}
                MERGE {NODE} SET sides:ItemSides, sides += row""",
            rows=[each._asdict() for each in _packed(database, dict(map(tuple, some)))],
        )


def _packed(database: Database, revisions: dict[str, str]) -> Iterator[Sides]:
    """The query gives a mention as three times its review's place, plus one, plus its polarity."""
    query = f"""
        UNWIND $items AS id MATCH (item:Item {{id: id}})
        CALL (item) {{
          MATCH (item)<-[:ABOUT]-(review) {MARK_COPIES}
          RETURN collect(review) AS reviews, collect([coalesce(review.key, ''), coalesce(review.time, 0),
            review.rating, is_copy, coalesce([(review)<-[:WROTE]-(user) | user.id][0], '')]) AS facts
        }}
        RETURN id, facts, COLLECT {{
          UNWIND range(0, size(reviews) - 1) AS place
          WITH place, reviews[place] AS review MATCH (review)-[mention:MENTIONS]->(term)
          WITH term, collect(3 * place + 1 + mention.polarity) AS said RETURN [term.id, said]
        }}"""
    for id, facts, terms in database.read(query, items=list(revisions)):
        codes = np.fromiter(chain.from_iterable(said for _, said in terms), np.int64)
        mentions = np.zeros(len(codes), MENTION)
        mentions["review"], mentions["polarity"] = codes // 3, codes % 3 - 1
        mentions["term"] = np.arange(len(terms)).repeat([len(said) for _, said in terms])
        reviews = np.array([(*rest, _hashed(user)) for *rest, user in facts], REVIEW)
        names = json.dumps([term for term, _ in terms])
        yield Sides(id, revisions[id], reviews.tobytes(), mentions.tobytes(), names)


def _hashed(user: str) -> int:
    return int.from_bytes(blake2b(user.encode(), digest_size=8).digest(), signed=True)
