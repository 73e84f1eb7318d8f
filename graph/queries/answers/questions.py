"""What the list of reviews reads, beside the table of mentions."""

from collections.abc import Sequence
from typing import Any

from graph.connection import Database
from graph.queries.answers.mentions import ITEMS


def keys_with_text(database: Database, items: Sequence[str] | None, text: str) -> list[str]:
    """Of the reviews that hold the text, in any case."""
    query = f"""{ITEMS} MATCH (item)<-[:ABOUT]-(review)
                WHERE toLower(review.text) CONTAINS toLower($text) RETURN collect(review.key)"""
    return database.read(query, items=items, text=text)[0][0]


def read_with_words(database: Database, items: Sequence[str], choices: Sequence[Sequence[str]]) -> list[Any]:
    """The item, key, text and spans of complaints of each review that holds one of every choice of words."""
    query = f"""{ITEMS} MATCH (item)<-[:ABOUT]-(review) WITH item, review, toLower(review.text) AS text
        WHERE all(choice IN $choices WHERE any(word IN choice WHERE text CONTAINS word))
        RETURN collect([item.id, review.key, review.text, [(review)-[said:MENTIONS]->()
          WHERE said.polarity < 0 AND said.quote_end IS NOT NULL | [said.quote_start, said.quote_end]]])"""
    return database.read(query, items=items, choices=choices)[0][0]


def items_reviewed_by(database: Database, user: str) -> list[str]:
    query = "MATCH (:User {id: $user})-[:WROTE]->()-[:ABOUT]->(item) RETURN collect(DISTINCT item.id)"
    return database.read(query, user=user)[0][0]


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
