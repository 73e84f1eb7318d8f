"""Reading which items there are to recommend, as the shop has them now."""

from collections.abc import Sequence
from typing import NamedTuple

from graph.connection import BATCH_ROWS, Database, batches
from graph.queries.catalogue import PATH_SEPARATOR, with_ancestors
from graph.state import ANSWERING, CATALOGUE_EDITION


class Listing(NamedTuple):
    id: str
    name: str
    categories: list[str]  # ids, with those above
    customers: int


class Availability(NamedTuple):
    model: str | None
    item_count: int
    edition: str | None
    unavailable: list[str]
    watched: list[Listing]


def read_availability(database: Database, watched: Sequence[str]) -> Availability:
    """All that a list must check afresh, in one round trip. `watched` are the items newer than the model."""
    ((model, count, edition, unavailable, listings),) = database.read(
        "CALL () { MATCH (item:Item) RETURN count(item) AS items } RETURN "
        + ANSWERING
        + """, items, head(COLLECT { MATCH (it:WhytreeState {id: $edition}) RETURN it.value }),
             COLLECT { MATCH (item:Item {available: false}) RETURN item.id },
             COLLECT {
               UNWIND $watched AS id MATCH (item:Item {id: id})
               RETURN [id, coalesce(nullIf(item.name, id), ''),
                 [(item)-[:IN_CATEGORY]->(category) | category.id], COUNT { (item)<-[:ABOUT|BOUGHT]-() }]
             }""",
        watched=watched,
        edition=CATALOGUE_EDITION,
    )
    found = [
        Listing(id, name, with_ancestors(each.split(PATH_SEPARATOR) for each in own), customers)
        for id, name, own, customers in sorted(listings)
    ]
    return Availability(model, count, edition, unavailable, found)


def read_item_ids(database: Database) -> list[str]:
    return database.read("MATCH (item:Item) RETURN collect(item.id)")[0][0]


def read_names(database: Database, ids: Sequence[str]) -> dict[str, str]:
    query = "UNWIND $ids AS id MATCH (item:Item {id: id}) RETURN collect([id, coalesce(item.name, id)])"
    return {
        id: name for part in batches(ids, BATCH_ROWS) for id, name in database.read(query, ids=part)[0][0]
    }


def read_baskets(
    database: Database, ids: Sequence[str], customers: int, items: int
) -> dict[str, list[list[str]]]:
    """For each item, what some of its customers have reviewed or bought, up to so many of each."""
    query = """
        UNWIND $ids AS id MATCH (item:Item {id: id})
        RETURN id, COLLECT {
          MATCH (item)<-[:ABOUT|BOUGHT]-()<-[:WROTE*0..1]-(user:User)
          WITH DISTINCT user ORDER BY user.id LIMIT $customers
          RETURN COLLECT {
            MATCH (user)-[:WROTE*0..1]->()-[:ABOUT|BOUGHT]->(other:Item)
            RETURN DISTINCT other.id AS other ORDER BY other LIMIT $items
          }
        }"""
    return {
        id: baskets
        for part in batches(ids, 200)
        for id, baskets in database.read(query, ids=part, customers=customers, items=items)
    }


def items_in_category(database: Database, word: str) -> list[str] | None:
    """The items in and beneath every category with this id or name, in any case. None if there is none."""
    ((found, ids),) = database.read(
        """MATCH (category:Category) WHERE toLower($word) IN [toLower(category.id), toLower(category.name)]
           OPTIONAL MATCH (category)<-[:SUBCATEGORY_OF*0..]-()<-[:IN_CATEGORY]-(item:Item)
           RETURN count(category) > 0, collect(DISTINCT item.id)""",
        word=word,
    )
    return ids if found else None


def category_names(database: Database) -> list[str]:
    return database.read("MATCH (category:Category) RETURN collect(DISTINCT category.name)")[0][0]
