"""Reading the users and items that an answer is about, as they stand now."""

from collections.abc import Sequence
from typing import LiteralString, NamedTuple

from graph.connection import Database
from graph.queries.answers.mentions import ITEM, StoredItem
from graph.queries.item_spellings import spelled, spellings
from graph.state import ANSWERING

IDS_IN_A_QUERY = 1000


class StoredUser(NamedTuple):
    interests: str | None  # JSON: concept id to emphasis
    # item, rating, time, (term, polarity)
    reviews: list[tuple[str, float | None, int, list[tuple[str, int]]]]
    bought: list[tuple[str, int]]  # item, time


class CurrentRecords(NamedTuple):
    model: str | None
    wording: str | None
    users: dict[str, StoredUser]
    items: dict[str, StoredItem]


# Where its item is in the cache, this one round trip brings all that an answer needs.
_CURRENT: LiteralString = f"""
    OPTIONAL MATCH (wording:WhytreeState {{id: 'wording'}})
    RETURN {ANSWERING}, wording.value,
      COLLECT {{
        UNWIND $users AS id MATCH (user:User {{id: id}})
        RETURN [id, user.interests,
          [(user)-[:WROTE]->(review)-[:ABOUT]->(item) |
            [item.id, review.rating, coalesce(review.time, 0),
             [(review)-[mention:MENTIONS]->(term) | [term.id, mention.polarity]]]],
          [(user)-[bought:BOUGHT]->(item) | [item.id, coalesce(bought.time, 0)]]]
      }},
      COLLECT {{ UNWIND $items AS id MATCH (item:Item {{id: id}}) RETURN {ITEM} }}"""


def read_current(database: Database, users: Sequence[str], items: Sequence[str]) -> CurrentRecords:
    """Ids that the graph lacks are left out."""
    found_users: dict[str, StoredUser] = {}
    found_items: dict[str, StoredItem] = {}
    for start in range(0, max(len(users), len(items), 1), IDS_IN_A_QUERY):
        part = slice(start, start + IDS_IN_A_QUERY)
        ((model, wording, user_rows, item_rows),) = database.read(
            _CURRENT, users=users[part], items=[each for id in items[part] for each in spellings(id)]
        )
        for id, interests, reviews, bought in user_rows:
            # A review that is deleted during the read comes back with nulls.
            whole = sorted(
                (each for each in reviews if each[0] is not None), key=lambda each: (each[0], each[2])
            )
            found_users[id] = StoredUser(interests, whole, sorted(bought))
        stored = {row[0]: StoredItem(*row) for row in item_rows}
        found_items |= {id: stored[each] for id in items[part] if (each := spelled(id, stored)) in stored}
    return CurrentRecords(model, wording, found_users, found_items)
