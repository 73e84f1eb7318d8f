"""Explanations that were saved, with what each rests on. A pair of user and item keeps its latest."""

from collections.abc import Sequence
from typing import Any

from graph.connection import Database, Transaction, batches
from graph.queries.locks import ANY_USER, LOCKING, lock_names

AT_ONCE = 500


def save_explanations(database: Database, rows: Sequence[dict[str, Any]]) -> None:
    """Each row has a user, an item, the node's `properties`, `links` to concepts and `quotes`.

    A link is [type, concept, properties], and a quote [author, review, text, properties].
    """

    def work(transaction: Transaction, batch: Sequence[dict[str, Any]]) -> None:
        transaction.run(
            f"""{LOCKING} UNWIND $rows AS row MATCH (user:User {{id: row.user}}), (item:Item {{id: row.item}})
                CALL (user, item) {{ MATCH (user)-[:WAS_GIVEN]->(old)-[:OF]->(item) DETACH DELETE old }}
                MERGE (user)-[short:EXPLAINED]->(item)
                SET short = row.properties,
                  short.reasons = [link IN row.links WHERE link[0] = 'REASON' | link[1]],
                  short.caveats = [link IN row.links WHERE link[0] = 'CAVEAT' | link[1]]
                CREATE (user)-[:WAS_GIVEN]->(given:Explanation {{id: randomUUID()}})-[:OF]->(item)
                SET given += row.properties
                WITH * CALL (given, row) {{
                  UNWIND row.links AS link MATCH (concept:Concept {{id: link[1]}})
                  CREATE (given)-[made:$(link[0])]->(concept) SET made = link[2] }}
                UNWIND row.quotes AS quote
                MATCH (:User {{id: quote[0]}})-[:WROTE]->(review {{id: quote[1]}})-[:ABOUT]->(item)
                WHERE review.text CONTAINS quote[2]
                WITH given, quote, review, size(split(review.text, quote[2])[0]) AS start
                CREATE (given)-[made:QUOTES {{start: start, end: start + size(quote[2])}}]->(review)
                SET made += quote[3]""",
            rows=batch,
            locks=lock_names((row["item"] for row in batch), [ANY_USER]),
        )

    for batch in batches({(row["user"], row["item"]): row for row in rows}.values(), AT_ONCE):
        database.transaction(lambda transaction: work(transaction, batch))  # noqa: B023 (it runs at once)
