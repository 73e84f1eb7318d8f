"""What a shop's questions read: items, single reviews in full, and quotes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from graph.connection import Database
from graph.queries.answers.evidence import FoundQuote
from graph.queries.answers.sides import ITEMS, MODEL, REVISION


class ShopItem(NamedTuple):
    id: str
    name: str
    revision: str
    price: float | None
    available: bool


class QuoteSearch(NamedTuple):
    reviews: list[str]  # keys
    polarity: int
    weights: dict[str, float]  # by term; it multiplies a quote's strength


def read_shop_items(database: Database, items: Sequence[str] | None) -> list[ShopItem]:
    ((rows,),) = database.read(
        f"""{MODEL} {ITEMS}
            RETURN collect([item.id, coalesce(item.name, item.id), {REVISION}, item.price,
              coalesce(item.available, true)])""",
        items=items,
    )
    return sorted(ShopItem(*row) for row in rows if row[0] is not None)


def keys_with_text(database: Database, items: Sequence[str] | None, text: str) -> list[str]:
    """Of the reviews that hold the text, in any case."""
    query = f"""{ITEMS} MATCH (item)<-[:ABOUT]-(review)
                WHERE toLower(review.text) CONTAINS toLower($text) RETURN collect(review.key)"""
    return database.read(query, items=items, text=text)[0][0]


def keys_by_item(database: Database, user: str) -> dict[str, str]:
    """Of a user's reviews."""
    query = "MATCH (:User {id: $user})-[:WROTE]->(review)-[:ABOUT]->(item) RETURN item.id, review.key"
    return dict(map(tuple, database.read(query, user=user)))


def read_whole_reviews(database: Database, keys: Sequence[str]) -> dict[str, dict[str, Any]]:
    """By key, with their mentions."""
    query = """
        UNWIND $keys AS key MATCH (user:User)-[:WROTE]->(review:Review {key: key})
        RETURN key, review {.id, .rating, .time, user: user.id, text: coalesce(review.text, ''),
          mentions: COLLECT {
            MATCH (review)-[mention:MENTIONS]->(term)
            RETURN mention {.polarity, .start, .end, .quote_start, .quote_end, .opinion, term: term.id}
            ORDER BY mention.start, term.id
          }}"""
    return {key: review for key, review in database.read(query, keys=keys) if review["id"] is not None}


def search_quotes(
    database: Database, searches: Sequence[QuoteSearch], most: int, least_confidence: float
) -> list[list[FoundQuote]]:
    """The strongest for each search. Those with less than that confidence come last."""
    query = """
        UNWIND range(0, size($searches) - 1) AS number WITH number, $searches[number] AS search
        RETURN COLLECT {
          UNWIND search[0] AS key MATCH (review:Review {key: key})-[mention:MENTIONS]->(term)
          WHERE mention.polarity = search[1]
          WITH review, mention, term, search[2][term.id] AS weight
          WHERE weight IS NOT NULL AND mention.quote_end > mention.quote_start
          WITH review, mention, term, mention.quote_start AS start
          ORDER BY coalesce(mention.confidence, 1) < $least, weight * coalesce(mention.strength, 0) DESC,
            review.key, mention.start LIMIT $most
          RETURN [substring(review.text, start, mention.quote_end - start),
            [(review)<-[:WROTE]-(user) | user.id][0], review.id, term.id,
            mention.start - start, mention.end - start]
        } AS quotes ORDER BY number"""
    found = database.read(query, searches=list(map(list, searches)), most=most, least=least_confidence)
    return [[FoundQuote(*quote) for quote in quotes if None not in quote] for (quotes,) in found]
