"""Copying the whole graph out and in again, over Bolt, so that it works with any server."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, LiteralString, NamedTuple

from graph.connection import Database, Transaction
from graph.schema import KEYS

COPIED: dict[LiteralString, LiteralString] = {label: key for label, key in KEYS.items() if label != "Whytree"}
# What these point to is read after them, so it is in the copy even if reviews arrive meanwhile.
READ_FIRST: tuple[LiteralString, ...] = ("Review", "Feedback")


class Node(NamedTuple):
    labels: list[str]
    properties: dict[str, Any]
    links: list[tuple[str, str, Any, dict[str, Any]]]  # type, the target's label and key, properties

    @property
    def key(self) -> Any:
        return self.properties.get(COPIED[self.labels[0]])


def read_nodes(database: Database) -> Iterator[Node]:
    """Each node with its outgoing links. Its first label is whytree's; an analyst may have added more."""
    for label in dict.fromkeys((*READ_FIRST, *COPIED)):
        for _, others, properties, links in database.stream(
            f"""MATCH (node:{label})
                RETURN node.{COPIED[label]},
                  [label IN labels(node) WHERE label <> '{label}'], properties(node),
                  COLLECT {{
                    MATCH (node)-[link]->(target)
                    WITH link, target, [label IN labels(target) WHERE label IN keys($keys)][0] AS label
                    WHERE label IS NOT NULL
                    RETURN [type(link), label, target[$keys[label]], properties(link)]
                  }}""",
            keys=COPIED,
        ):
            if (node := Node([label, *others], properties, links)).key is not None:
                yield node


def count_nodes(database: Database) -> int:
    return database.read("MATCH (node) RETURN count(node)")[0][0]


def count_foreign_nodes(database: Database) -> int:
    query = "MATCH (node) WHERE none(label IN labels(node) WHERE label IN $ours) RETURN count(node)"
    return database.read(query, ours=list(KEYS))[0][0]


def create_nodes(database: Database, nodes: Iterable[Node]) -> None:
    by_label = defaultdict(list)
    for node in nodes:
        by_label[node.labels[0]].append([node.key, node.properties, node.labels[1:]])

    def work(transaction: Transaction) -> None:
        for label, key in COPIED.items():
            if rows := by_label.get(label):
                found = f"UNWIND $rows AS row MERGE (node:{label} {{{key}: row[0]}})"
                transaction.run(f"{found} SET node = row[1]", rows=rows)
                if relabelled := [row for row in rows if row[2]]:
                    transaction.run(f"{found} SET node:$(row[2])", rows=relabelled)

    database.transaction(work)


def create_links(database: Database, nodes: Iterable[Node]) -> None:
    """Each node's links take the place of those that it has, so a batch can be written twice."""
    keys, by_labels = defaultdict(list), defaultdict(list)
    for node in {(node.labels[0], repr(node.key)): node for node in nodes}.values():
        keys[node.labels[0]].append(node.key)
        targets = defaultdict(list)
        for kind, label, key, properties in node.links:
            targets[label].append([kind, key, properties])
        for label, links in targets.items():
            by_labels[node.labels[0], label].append([node.key, links])

    def work(transaction: Transaction) -> None:
        for source, source_key in COPIED.items():
            if own := keys.get(source):
                transaction.run(
                    f"UNWIND $keys AS key MATCH (:{source} {{{source_key}: key}})-[old]->() DELETE old",
                    keys=own,
                )
            for target, target_key in COPIED.items():
                if rows := by_labels.get((source, target)):
                    transaction.run(
                        f"""UNWIND $rows AS row MATCH (source:{source} {{{source_key}: row[0]}})
                            UNWIND row[1] AS link MATCH (target:{target} {{{target_key}: link[1]}})
                            CREATE (source)-[made:$(link[0])]->(target) SET made = link[2]""",
                        rows=rows,
                    )

    database.transaction(work)


def drop_ownerless(database: Database) -> None:
    """A review that was deleted while the copy was made can be in it without its author."""
    database.write("MATCH (node:Review|Feedback) WHERE NOT (node)<-[:WROTE|GAVE]-() DETACH DELETE node")
