"""A shop's use of whytree. A release runs it to record a workspace, and today's code asks about that."""

import json
import shlex
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.wiki import MockWiki, serving
from whytree import main

INPUTS = Path(__file__).parent / "inputs"
LOAD = "load {in}/reviews.csv --items {in}/items.csv --events {in}/purchases.csv --taxonomy {in}/taxonomy.tsv"
POSTED = {"user": "gus", "item": "cafe", "rating": 4, "text": "The crab was lovely.", "time": "2024-07-01"}
LATER_LOAD = "load {in}/later-reviews.csv --aspects {in}/aspects.csv"
# Past a hundred reviews, 46cebfd stored an item's totals.
CROWD = [
    {
        "user": f"u{n}",
        "item": "canteen",
        "rating": 4 - n % 2,
        "text": ["Great soup.", "Cold soup.", None][n % 3],
    }
    for n in range(101)
]

# A step is a command line, or a route with its query and its body.
DELETING = [
    "delete user --user gone@example.com",
    "delete review --id m6",
    "delete review --user lee --item cafe",
]
BUILDING = [
    f"{LOAD} --json",
    f"{LATER_LOAD} --json",
    ("POST /v1/reviews", "", CROWD),
    "tree apply {in}/edits.csv --json",
    "load-pages {in}/pages.xml --json",
    "fetch-pages Salt --api {wiki} --contact shop@example.com --json",
    "train --variant paper --config {in}/quick.toml --json",
    "train --variant uniform-views --config {in}/quick.toml --json",
    "train --config {in}/quick.toml --json",
    "wording --personal 'Try {{item}} for its {{features}}.' --block damn --json",
    "interests --user dan seafood=up --json",
    "feedback --user dan --up cafe --json",
    "feedback --user fay --down bar --json",
    "feedback --user dan --pages --corpus Crab --up Shrimp --down Coffee --json",
    "weights --user dan --set predicted_rating=2 --json",
    "explain --user dan --item cafe --save --detail --json",
    "explain --user ann --item grill --save --json",
    "recommend --user cat --save --json",
    ("POST /v1/reviews", "", [POSTED, POSTED | {"user": None}, POSTED | {"user": "hal", "time": None}]),
    ("POST /v1/items", "", [{"id": "stall", "name": "New Stall", "categories": [["Places", "Stalls"]]}]),
    ("POST /v1/purchases", "", [{"user": "gus", "item": "stall"}]),
    "interests --user jane@example.com coffee=off --json",
    "feedback --user jane@example.com --down grill --json",
    "weights --user jane@example.com --keep --set predicted_rating=3 --diversity 0.3 --json",
    "correct misread --item cafe --review r2 --term coffee",
    "correct rename steak grills",
    "correct move patio service",
    *DELETING,
]
ASKING = [
    "explain --item cafe --json",
    "recommend --user dan --json",
    "why-not --user ann --item grill --top 1 --json",
    "compare cafe bar --user ann --json",
    "report item cafe --json",
    "report concept seafood --json",
    "search cafe --json",
    "profile --user dan --json",
    "interests --user dan --json",
    "similar Crab --compare Sea --json",
    "similar cafe --items --json",
    "feedback --user dan --json",
    "feedback --user dan --pages --json",
    "weights --user dan --json",
    "profile --user jane@example.com --json",
    "feedback --user jane@example.com --json",
    "weights --user jane@example.com --json",
    "explain --item canteen --json",
    "corrections --json",
    "wording --json",
    "tree --json",
    "models --json",
    ("GET /v1/explanations", "user=dan&item=cafe&detail=true"),
    ("POST /v1/explanations", "", {"pairs": [{"user": "ann", "item": "bar"}, {"item": "stall"}]}),
    ("GET /v1/recommendations", "user=cat&sample=3"),
    ("POST /v1/recommendations", "", {"cart": ["cafe"]}),
    ("GET /v1/recommendations/choices", ""),
    ("GET /v1/similar-items", "item=cafe"),
    ("GET /v1/why-not", "user=fay&item=bar"),
    ("GET /v1/similar", "page=Prawn&sample=2&user=dan"),
    ("GET /v1/similar/choices", ""),
    ("GET /v1/comparisons", "item=cafe&item=bar"),
    ("GET /v1/reports/item", "item=bar"),
    ("GET /v1/reports/concept", "concept=coffee"),
    ("GET /v1/search", "q=cra"),
    ("GET /v1/overview", ""),
    ("GET /v1/tree", ""),
    ("GET /v1/profiles", "user=ann"),
    ("GET /v1/feedback", "user=fay"),
    ("GET /v1/weights", "user=fay"),
    ("GET /v1/wording", ""),
    ("GET /health/live", ""),
    ("GET /health/ready", ""),
]


def command(line, **places):
    """What it prints as JSON."""
    places = {name: shlex.quote(str(place)) for name, place in {"in": INPUTS, **places}.items()}
    stdout, stderr = StringIO(), StringIO()
    with redirect_stdout(stdout), redirect_stderr(stderr), pytest.raises(SystemExit) as ended:
        main.run(shlex.split(line.format(**places)))
    assert not ended.value.code, f"{line}: {stderr.getvalue()}"
    return [json.loads(each) for each in stdout.getvalue().split("\n") if each and "--json" in line]


def take(steps, client):
    """Return each step's answers."""
    answers = {}
    salt = SimpleNamespace(title="Salt", links=["Sea", "Pepper"], categories=["Spices"], words=3)
    with serving(MockWiki([salt], {})) as wiki:
        for step in steps:
            if isinstance(step, str):
                answers[step] = command(step, wiki=wiki.api)
            else:
                route, query, *body = step
                response = client.request(*route.split(), params=query, json=body[0] if body else None)
                assert response.status_code == 200, f"{route}: {response.text}"
                answers[route] = [response.json()]
    return answers


def ratings_by_model(user):
    """Each model's rating of the café and of the bar. The last model is left active."""
    found = []
    for model in command("models --json"):
        command(f"models use {model['name']}")
        answers = [command(f"explain --user {user} --item {item} --json")[0] for item in ("cafe", "bar")]
        found.append([answers[0]["model"], *(answer["rating"] for answer in answers)])
    return found
