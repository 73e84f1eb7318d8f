"""Reading items' reviews with their mentions: the one source of all that is counted or quoted."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, LiteralString, NamedTuple

from graph.connection import Database
from graph.queries.reviews import SUPPLIED

REVIEWS_IN_A_QUERY = 2000


class StoredItem(NamedTuple):
    id: str
    name: str
    revision: str = ""
    reviews: int = 0  # it tells of reviews that were added or deleted in someone's own Cypher
    price: float | None = None
    available: bool = True


class StoredMention(NamedTuple):
    term: str
    polarity: int
    start: int = 0
    end: int = 0
    quote_start: int = 0
    quote_end: int = 0
    confidence: float = 0  # 0 if no reader gave one
    strength: float = 0  # of its quote; 0 if it has none
    itself: bool = False  # it points at the item: "this tuner"
    implied: bool = False
    opinion: str = ""
    english: str = ""  # in another language: the term's twin,
    gloss: str = ""  # and what the opinion says


class StoredReview(NamedTuple):
    key: str
    id: str
    author: str
    time: int  # 0 is no date
    rating: float | None
    text: str
    supplied: bool  # its mentions came from an aspects file
    mentions: Sequence[Sequence[Any]]  # each in the order of StoredMention
    language: str = "en"


class ItemReviews(NamedTuple):
    item: str
    revision: str
    changed: list[str] | None  # the keys that these reviews replace; None if they are all of the item's
    reviews: list[StoredReview]


ITEM: LiteralString = """[item.id, coalesce(item.name, item.id), coalesce(item.revision, ''),
    COUNT { (item)<-[:ABOUT]-() }, item.price, coalesce(item.available, true)]"""
# A null list of ids stands for the whole shop.
ITEMS: LiteralString = """CALL () {
    UNWIND $items AS id MATCH (item:Item {id: id}) RETURN item
    UNION ALL WITH 1 AS one WHERE $items IS NULL MATCH (item:Item) RETURN item }"""
_REVIEWS: LiteralString = f"""
    UNWIND $asked AS asked MATCH (item:Item {{id: asked[0]}})
    WITH item, asked[1] AS had, coalesce(item.revision, '') AS revision, coalesce(item.changes, []) AS changes
    WITH item, revision, changes,
      [n IN range(0, size(changes) - 1) WHERE changes[n] STARTS WITH had + ' '][0] AS first
    WITH item, revision, CASE WHEN first IS NOT NULL THEN COLLECT {{
      UNWIND changes[first..] AS change UNWIND split(change, ' ')[1..] AS key RETURN DISTINCT key
    }} END AS keys
    RETURN item.id, revision, keys, COLLECT {{
      UNWIND CASE WHEN keys IS NULL THEN [(item)<-[:ABOUT]-(own) | own] ELSE COLLECT {{
        UNWIND keys AS key MATCH (own:Review {{key: key}})-[:ABOUT]->(about) WHERE about = item RETURN own
      }} END AS review
      RETURN [coalesce(review.key, ''), coalesce(review.id, ''),
        coalesce([(review)<-[:WROTE]-(user) | user.id][0], ''), coalesce(review.time, 0), review.rating,
        coalesce(review.text, ''), coalesce(review.mentions_from, '') STARTS WITH '{SUPPLIED}',
        [(review)-[said:MENTIONS]->(term) | [term.id, said.polarity, coalesce(said.start, 0),
          coalesce(said.end, 0), coalesce(said.quote_start, 0), coalesce(said.quote_end, 0),
          coalesce(said.confidence, 0), coalesce(said.strength, 0), coalesce(said.itself, false),
          coalesce(said.implied, false), coalesce(said.opinion, ''), coalesce(said.english, ''),
          coalesce(said.gloss, '')]], coalesce(review.language, 'und')]
    }}"""


def read_items(database: Database, ids: Sequence[str] | None) -> list[StoredItem]:
    """Those that exist, or the whole shop's, in the order of their ids."""
    ((rows,),) = database.read(f"{ITEMS} RETURN collect({ITEM})", items=ids)
    return sorted(StoredItem(*row) for row in rows if row[0] is not None)


def read_reviews(
    database: Database, items: Sequence[StoredItem], had: Mapping[str, str]
) -> Iterator[ItemReviews]:
    """Where the caller `had` a recent revision of an item, only the reviews that have changed since."""
    asked: list[list[str | None]] = []
    size = 0
    for item in items:
        asked.append([item.id, had.get(item.id)])
        size += item.reviews + 1
        if size >= REVIEWS_IN_A_QUERY or item is items[-1]:
            for id, revision, changed, rows in database.read(_REVIEWS, asked=asked):
                yield ItemReviews(id, revision, changed, [StoredReview(*row) for row in rows])
            asked, size = [], 0
