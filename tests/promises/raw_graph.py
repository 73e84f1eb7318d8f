"""A database copied out and in with the plain driver, so that none of whytree's own code touches it."""

import json
from contextlib import contextmanager
from pathlib import Path

import neo4j

# docs/graph.md leaves whytree free to change these.
BOOKKEEPING = {
    "WhytreeState",
    "digest",
    "mentions_from",
    "schema_version",
    "migrations",
    "revision",
    "changes",
    "stale",
    "pointed",
    "loaded",
}
DEFINITIONS = (
    "SHOW CONSTRAINTS YIELD name, createStatement RETURN 'CONSTRAINT', name, createStatement",
    """SHOW INDEXES YIELD name, createStatement, owningConstraint, type
       WHERE owningConstraint IS NULL AND type <> 'LOOKUP' RETURN 'INDEX', name, createStatement""",
)


@contextmanager
def raw_queries(workspace_folder):
    """A function that runs Cypher on that workspace's running server."""
    access = json.loads(Path(workspace_folder, "neo4j", "access.json").read_text())
    uri, login = f"bolt://127.0.0.1:{access['bolt_port']}", ("neo4j", access["password"])
    with neo4j.GraphDatabase.driver(uri, auth=login, notifications_min_severity="OFF") as driver:
        yield lambda query, **parameters: [
            list(row) for row in driver.execute_query(query, parameters, database_="neo4j").records
        ]


def dump(run):
    """A link names its ends by their places among the nodes."""
    nodes = run(
        "MATCH (n) RETURN elementId(n), labels(n), properties(n) ORDER BY labels(n), coalesce(n.key, n.id)"
    )
    place = {id: number for number, (id, *_) in enumerate(nodes)}
    links = run("MATCH (a)-[link]->(b) RETURN elementId(a), type(link), elementId(b), properties(link)")
    return {
        "definitions": _definitions(run),
        "nodes": [node for _, *node in nodes],
        "links": sorted(([place[a], kind, place[b], own] for a, kind, b, own in links), key=repr),
    }


def to_json(value):
    return json.dumps(value, separators=(",", ":"), default=lambda content: {"bytes": content.hex()})


def from_json(text):
    return json.loads(text, object_hook=lambda it: bytes.fromhex(it["bytes"]) if [*it] == ["bytes"] else it)


def put_back_definitions(run, graph):
    """These constraints and indexes, and no others. It is slow, since Neo4j then plans every query anew."""
    present = _definitions(run)
    for kind, name, _ in (each for each in present if each not in graph["definitions"]):
        run(f"DROP {kind} `{name}`")
    for *_, statement in (each for each in graph["definitions"] if each not in present):
        run(statement)


def put_back(run, graph):
    """Leave the database with these nodes and links, and no others."""
    run("MATCH (node) DETACH DELETE node")
    made = run(
        """UNWIND range(0, size($nodes) - 1) AS place
           CREATE (node:$($nodes[place][0])) SET node = $nodes[place][1] RETURN place, elementId(node)""",
        nodes=graph["nodes"],
    )
    ids = dict(made)
    run(
        """UNWIND $links AS row MATCH (a) WHERE elementId(a) = row[0] MATCH (b) WHERE elementId(b) = row[2]
           CREATE (a)-[link:$(row[1])]->(b) SET link = row[3]""",
        links=[[ids[a], kind, ids[b], own] for a, kind, b, own in graph["links"]],
    )


def facts(graph):
    """Each node, link and property as a line of its own, so that a graph with more is a superset."""
    names = [f"{labels[0]} {own.get('key') or own.get('id')}" for labels, own in graph["nodes"]]
    owners = [(name, own) for name, (_, own) in zip(names, graph["nodes"], strict=True)]
    owners += [
        (f"{names[a]} {kind} {names[b]} {own.get('start')}", own) for a, kind, b, own in graph["links"]
    ]
    return {
        f"{name} {key} {value!r}"
        for name, own in owners
        for key, value in {"exists": True, **own}.items()
        if BOOKKEEPING.isdisjoint([name.split()[0], key])
    }


def _definitions(run):
    return sorted(row for query in DEFINITIONS for row in run(query))
