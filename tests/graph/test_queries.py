"""Every query that whytree holds or shows is run by a real Neo4j."""

import ast
import re
from pathlib import Path

import neo4j
import pytest

from evidence.questions.requests import ReviewRequest
from graph.browser.guide import guide_queries
from tests.wiki import ORCHARD
from workflows.answers.reviews import list_reviews

ROOT = Path(__file__).parents[2]
# "CALL (own) {" is a fragment, which the tests of its whole queries run.
WHOLE_QUERY = re.compile(
    r"\s*(MERGE |(MATCH|OPTIONAL|UNWIND|WITH|CALL(?! \()) .*(RETURN|SET|CREATE|MERGE|DELETE)\s+\S)", re.S
)
HARBOUR = "imaginary-harbour"


def literal_queries(path):
    nodes = list(ast.walk(ast.parse(path.read_text())))
    pieces = {id(part) for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
    texts = (node.value for node in nodes if isinstance(node, ast.Constant) and id(node) not in pieces)
    return [text for text in texts if isinstance(text, str) and WHOLE_QUERY.match(text)]


def test_neo4j_accepts_every_query_in_the_source(demo):
    queries = [query for path in (ROOT / "graph").rglob("*.py") for query in literal_queries(path)]
    access = demo.server.access()
    with (
        neo4j.GraphDatabase.driver(access.bolt_uri, auth=("neo4j", access.password)) as driver,
        driver.session() as session,
    ):
        assert all(session.run(f"EXPLAIN {query}").consume().plan for query in queries) and len(queries) > 60


@pytest.fixture
def busy_demo(own_demo, cli):
    """With pages, saved answers and a thumbs down."""
    cli("load-pages", ORCHARD).check()
    cli("recommend", "--user", "diner-001", "--top", 40, "--save").check()
    cli("explain", "--user", "diner-001", "--item", HARBOUR, "--save").check()
    cli("feedback", "--user", "diner-002", "--down", HARBOUR).check()
    return own_demo


def test_the_guide_and_the_manual_answer_what_they_ask(busy_demo, cli):
    found = {query.title: busy_demo.graph.read(query.cypher) for query in guide_queries()}
    seafood = cli("report", "concept", "seafood", "--json").object
    model = cli("models", "--json").object["name"]

    def ends(row):
        return row[0].start_node["id"], row[0].end_node["id"]

    def descends(rows, key):
        return len(rows) > 1 and list(map(key, rows)) == sorted(map(key, rows), reverse=True)

    def net(row):
        return row["praised"] - row["criticised"]

    def is_counted(rows, polarity, total):
        asked = {"concept": rows[0]["concept"], "polarity": polarity, "item": ids.get(rows[0].get("item"))}
        return list_reviews(busy_demo, ReviewRequest(**asked)).total == total > 0

    answer = cli("explain", "--user", "diner-001", "--item", HARBOUR, "--json").object
    quoted = [quote["text"] for each in answer["features"] + answer["caveats"] for quote in each["quotes"]]
    ids = dict(map(tuple, busy_demo.graph.read("MATCH (item:Item) RETURN item.name, item.id")))
    checks = {
        "The reviews behind a count": lambda rows: is_counted(rows, -1, len(rows)),
        "A trend": lambda rows: is_counted(rows, 1, sum(row["praised"] for row in rows)),
        "Rising complaints": lambda rows: is_counted(rows, -1, rows[0]["lately"] + rows[0]["before"]),
        "What complaints cost": lambda rows: (
            descends(rows, lambda row: row["starsLost"]) and is_counted(rows, -1, rows[0]["criticised"])
        ),
        "Rivals": lambda rows: descends(rows, lambda row: row["shared"]) and rows[0]["aheadOn"],
        "Good at two things": lambda rows: len(rows[0]["meets"]) == 2,
        "The concept tree": lambda rows: ("seafood", "dining") in map(ends, rows),
        "A subtree": lambda rows: len(rows) >= 4 and len({ends(row)[1] for row in rows}) == 1,
        "Praise and criticism, rolled up": lambda rows: (
            ("seafood", seafood["praised"], seafood["criticised"]) in map(tuple, rows)
        ),
        "A user's interests": lambda rows: (
            rows[0]["user"] == "diner-001" and descends(rows, lambda row: row["mentions"])
        ),
        "A parent, or one child?": lambda rows: (
            all(row["kept"] > 0.5 and len(row["children"]) > 1 for row in rows) and rows
        ),
        "Why this reason?": lambda rows: any(
            row["reason"] == "seafood" and "crab" in row["because"] for row in rows
        ),
        "Which explanations quoted this review?": lambda rows: rows[0]["quote"] in quoted,
        "Concepts that are alike": lambda rows: len(rows) == 10 and descends(rows, lambda row: row["score"]),
        "Communities of taste": lambda rows: descends(rows, lambda row: row["users"]),
        "An item's key points": lambda rows: descends(rows, lambda row: row["reviews"]),
        "What an item is known for": lambda rows: descends(rows, net),
        "The evidence for a reason": lambda rows: (
            all(row["quote"] for row in rows) and any(row["term"] in row["quote"] for row in rows)
        ),
        "The best items on a concept": lambda rows: descends(rows, net) and net(rows[0]) > 0,
        "Users with like tastes": lambda rows: "diner-002" in [row["other"] for row in rows],
        "Complaints by category": lambda rows: descends(rows, lambda row: row["criticised"]),
        "To whom do we recommend this, and for what?": lambda rows: (
            [(row["user"], row["model"]) for row in rows] == [("diner-001", model)]
        ),
        "The reasons that we give most": lambda rows: ("seafood", 1) in map(tuple, rows),
        "What users turn down": lambda rows: list(map(tuple, rows)) == [(HARBOUR, 1)],
        "A page's neighbourhood": lambda rows: len(rows) > 3 and len({ends(row)[0] for row in rows}) == 1,
    }
    assert [title for title, rows in found.items() if not checks[title](rows)] == []

    manual = "".join(path.read_text() for path in sorted((ROOT / "docs").glob("*.md")))
    shown = re.findall(r"```cypher\n(.*?)\n// (.*?)\n```", manual, re.DOTALL)
    assert len(shown) == manual.count("```cypher") > 0
    for query, first_row in shown:
        # A mention on the edge of the reader's threshold may fall either way on another CPU.
        cells = [pytest.approx(int(cell), 0.06) if cell.isdigit() else cell for cell in first_row.split(", ")]
        assert list(busy_demo.graph.read(query)[0]) == cells
