"""whytree and a server that is somebody else's."""

import pytest

from benchmarks.product import free_port
from graph import schema
from tests.cafe import REVIEWS, count

QUERY = """MATCH (person:Person)-[rated:RATED]->(film:Film)
           RETURN person.name AS user, film.title AS item, rated.stars AS rating, rated.on AS time"""


@pytest.fixture
def films(workspace):
    workspace.graph.write(
        "CREATE (:Person {name: 'ann'})-[:RATED {stars: 4, on: date('2024-03-01')}]->(:Film {title: 'Up'})"
    )
    return workspace


@pytest.fixture
def source(films, monkeypatch):
    access = films.server.access()
    monkeypatch.setenv("WHYTREE_SOURCE_URI", access.bolt_uri)
    monkeypatch.setenv("WHYTREE_SOURCE_PASSWORD", access.password)
    return films


def test_someone_elses_data_is_never_changed(films, outside, cli, write):
    films.graph.write("MATCH (marker:Whytree) DELETE marker")
    try:
        for command in ["load", write(REVIEWS)], ["reset", "--yes"], ["demo", "--no-serve"]:
            assert "not whytree's, so nothing was changed" in cli(*command).error
        assert films.graph.read("MATCH (node) RETURN count(node)")[0][0] == 2
    finally:
        schema.clear(films.graph)


def test_a_newer_graph_is_refused_by_its_version(workspace, cli, monkeypatch):
    monkeypatch.setattr(schema, "VERSION", 1)
    assert "format version 3" in cli("tree").error


def test_reviews_come_out_of_an_analysts_graph(source, cli):
    assert cli("load", "--from-cypher", QUERY, "--json").object["new"] == 1
    rows = source.graph.read(
        "MATCH (user)-[:WROTE]->(r)-[:ABOUT]->(item) RETURN user.id, item.id, r.rating, r.time"
    )
    assert list(map(tuple, rows)) == [("ann", "Up", 4, 1709251200)]


def test_an_analysts_query_cannot_write(source, cli):
    assert "may only read" in cli("load", "--from-cypher", "MATCH (film:Film) DETACH DELETE film").error
    assert count(source, "Film") == 1


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("NEO4J_URI", "bolt://127.0.0.1:{port}", "Check that it is running"),
        ("NEO4J_URI", "neo4j+s://127.0.0.1:{port}", "Check that it is running"),
        ("NEO4J_URI", "127.0.0.1:{port}", "address is not valid"),
        ("NEO4J_USERNAME", "nobody", "Check NEO4J_USERNAME and NEO4J_PASSWORD"),
        ("NEO4J_DATABASE", "elsewhere", "Check NEO4J_DATABASE"),
    ],
)
def test_a_server_that_cannot_be_used_says_why(outside, cli, monkeypatch, name, value, message):
    monkeypatch.setenv(name, value.format(port=free_port()))
    assert message in cli("tree").error
