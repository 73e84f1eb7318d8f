"""Shops whose reviews have no authors, no ratings, or thumbs."""

import re

import numpy as np
import pytest

from concepts.unrated import item_ratings

TEXTS = {
    "cafe": ["The coffee was great.", "Excellent coffee.", "The coffee is delicious.", "I loved the coffee."],
    "bar": ["The coffee was awful.", "The pizza was great.", "Delicious pizza.", "The pizza is excellent."],
}
COMMANDS = (
    *("explain --item cafe", "compare cafe bar", "report item cafe", "report concept coffee"),
    *("recommend", "search caf", "tree", "models"),
    *("reviews --item cafe", "fixes --item bar", "find coffee", "rivals --item cafe"),
)
ROWS = [(item, text) for item, texts in TEXTS.items() for text in texts]


def table(header, rows):
    return header + "\n" + "".join(",".join(row) + "\n" for row in rows)


def test_items_and_texts_alone_give_all_but_ratings(workspace, cli, write, api):
    path = write(table("item,text", ROWS))
    assert "Ratings" not in cli("load", path, "--dry-run").stdout
    assert [cli("load", path, "--json").object["new"] for _ in range(2)] == [8, 0]
    assert workspace.graph.read("MATCH (review:Review) RETURN count(review.rating)")[0][0] == 0
    assert "predicts no ratings" in cli("train").stdout

    answer = cli("explain", "--item", "cafe", "--json").object
    assert (answer["rating"], answer["item_reviews"], answer["features"][0]["praised"]) == (None, 4, 4)
    report = api.get("/v1/reports/item?item=cafe").json()
    assert (report["reviews"], report["mean_rating"]) == (4, None)
    listed = cli("recommend", "--json").object
    assert [(entry["id"], entry["rating"]) for entry in listed["items"]] == [("cafe", None), ("bar", None)]
    assert "predicted_rating" not in listed["weights"]
    for command in COMMANDS:
        (outcome := cli(*command.split())).check()
        assert outcome.stdout and not re.search(r"\b(stars?|nan|None)\b", outcome.stdout), command
    assert "reviews with a rating" in cli("evaluate").error

    posted = {"user": "ann", "item": "cafe", "rating": None, "text": "The coffee was great."}
    assert api.post("/v1/reviews", json=[posted]).json()["new"] == 1
    assert cli("explain", "--user", "ann", "--item", "cafe", "--json").object["personal"]
    assert cli("recommend", "--user", "ann", "--json").object["items"][0]["id"] == "bar"


def test_thumbs_are_no_stars_and_unrated_reviews_do_not_move_the_mean(workspace, cli, write, api):
    thumbs = ["yes", "no", "", "", "no", "yes", "yes", "yes"]
    rows = [(*row, thumb) for row, thumb in zip(ROWS, thumbs, strict=True)]
    cli("load", write(table("item,text,recommended", rows))).check()
    assert cli("train", "--json").object["reviews"] == 8
    praised = "MATCH (:Item {id: 'cafe'})-[it:PERFORMS_ON]->(:Concept {id: 'coffee'}) RETURN it.praised"
    assert workspace.graph.read(praised)[0][0] == 4  # two of them in reviews without a thumb
    assert re.match(r"cafe: \d+% chance of a thumb up\n", cli("explain", "--item", "cafe").stdout)
    report = api.get("/v1/reports/item?item=cafe").json()
    assert (report["reviews"], report["rated"], report["mean_rating"]) == (4, 2, 0.5)
    for command in ("reviews --item cafe", "fixes --item bar", "find coffee"):
        assert "thumb" in (said := cli(*command.split()).stdout) and "stars" not in said, command


@pytest.mark.parametrize(
    ("ratings", "dealt"),
    [([5, 5, 5, 2, *[None] * 4], [2] * 2 + [5] * 6), ([None] * 10, [1] * 2 + [5] * 8), ([], [])],
)
def test_unrated_reviews_follow_an_items_ratings_or_else_its_opinions(ratings, dealt):
    assert item_ratings(np.array(ratings, float), np.repeat([-1, 1], [2, 8]), (1, 5)).tolist() == dealt
