"""Finding things by part of a name, and what a workspace holds at a glance."""

from typing import Any, Literal, LiteralString

from graph.connection import Database

Kind = Literal["user", "item", "concept", "page"]
SAMPLED = 5000  # examples come from this many nodes of a kind, so the overview costs the same at any size

# What each is called, and further words to find it by.
_NAMED: dict[Kind, LiteralString] = {
    "item": "MATCH (node:Item) WITH node, coalesce(node.name, node.id) AS name, [node.id] AS others",
    "concept": """MATCH (node:Concept) WHERE (node)-[:IS_A]->()
                  WITH node, node.name AS name, [(node)<-[:NAMES]-(term) | term.id] AS others""",
    "user": "MATCH (node:User) WITH node, node.id AS name, [] AS others",
    "page": "MATCH (node:Page) WHERE node.words IS NOT NULL WITH node, node.id AS name, [] AS others",
}


def find_named(database: Database, kind: Kind, text: str, most: int) -> list[tuple[str, str]]:
    """(id, name) where every word of the text is part of a name, in any case. The nearest come first."""
    rows = database.read(
        f"""{_NAMED[kind]}
            WITH node, name, [each IN [name] + others | toLower(toString(each))] AS names
            WHERE any(each IN names WHERE all(word IN $words WHERE each CONTAINS word))
            RETURN node.id, toString(name)
            ORDER BY $text IN names DESC, names[0] STARTS WITH $text DESC, size(names[0]), node.id
            LIMIT $most""",
        text=text.lower(),
        words=text.lower().split(),
        most=most,
    )
    return [(id, name) for id, name in rows]


def read_counts(database: Database) -> dict[str, int]:
    return database.read(
        """CALL () { MATCH (node:Review) RETURN count(node) AS reviews }
           CALL () { MATCH (node:User) RETURN count(node) AS users }
           CALL () { MATCH (node:Item) RETURN count(node) AS items }
           CALL () { MATCH (node:Concept) RETURN count(node) AS concepts }
           CALL () { MATCH (node:Page) WHERE node.words IS NOT NULL RETURN count(node) AS pages }
           RETURN reviews, users, items, concepts, pages"""
    )[0].data()


def read_examples(database: Database, most: int) -> dict[Kind, Any]:
    """[id, name] of some of each kind that have much to show. Twice as many concepts, to choose from."""
    ((users, items, concepts, pages),) = database.read(
        """RETURN COLLECT {
             MATCH (user:User) WITH user LIMIT $sampled
             WITH user, COUNT { (user)-[:WROTE]->() } AS reviews WHERE reviews > 0
             RETURN [user.id, user.id] ORDER BY reviews DESC, user.id LIMIT $most
           }, COLLECT {
             MATCH (item:Item) WITH item LIMIT $sampled
             RETURN [item.id, coalesce(item.name, item.id)]
             ORDER BY COUNT { (item)<-[:ABOUT]-() } DESC, item.id LIMIT $most
           }, COLLECT {
             MATCH (concept:Concept) WHERE (concept)-[:IS_A]->() AND concept.id IS NOT NULL
             RETURN [concept.id, coalesce(toString(concept.name), concept.id)]
             ORDER BY COUNT { (concept)<-[:CARES_ABOUT]-() } DESC, concept.id LIMIT 2 * $most
           }, COLLECT {
             MATCH (page:Page) WHERE page.words IS NOT NULL WITH page LIMIT $sampled
             RETURN [page.id, page.id] ORDER BY COUNT { (page)<-[:LINKS_TO]-() } DESC, page.id LIMIT $most
           }""",
        sampled=SAMPLED,
        most=most,
    )
    return {"user": users, "item": items, "concept": concepts, "page": pages}
