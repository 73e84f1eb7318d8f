"""A review is what the shop says it is, through commands and routes."""

import pytest

from graph.queries.dataset import read_dataset
from tests.cafe import count, whole_graph

HEADER = "review_id,user,item,rating,time,status\n"
ROWS = """1,ann,inn,5,2023-01-01,ok
2,ann,inn,2,2024-01-01,ok
3,bob,inn,4,2024-01-01,ok
1,cat,bar,3,2024-01-01,ok
"""


@pytest.fixture
def load(workspace, cli, write):
    return lambda rows, *options, header=HEADER: cli("load", write(header + rows), *options, "--json").object


def stored(workspace):
    query = "MATCH (user)-[:WROTE]->(review)-[:ABOUT]->(item) RETURN item.id + review.id + user.id"
    return " ".join(sorted(row[0] for row in workspace.graph.read(query)))


def test_a_review_is_fetched_and_deleted_by_its_id_whatever_its_author_is_called(workspace, load, cli, api):
    assert load(ROWS)["new"] == 4
    assert read_dataset(workspace.graph).reviews["rating"].sort_values().tolist() == [2, 3, 4]
    assert load(renamed := ROWS.replace("bob", "rob"))["replaced"] == 1 and count(workspace, "User") == 3
    review = {"id": "3", "user": "rob", "item": "inn", "rating": 4, "time": 1704067200, "text": ""}
    assert api.get("/v1/review?id=3").json() == review == cli("review", 3, "--json").object
    assert "Name its item" in api.get("/v1/review?id=1").json()["error"]["message"]
    assert api.delete("/v1/reviews?id=3&id=1").status_code == 422 and count(workspace, "Review") == 4
    assert api.delete("/v1/reviews?id=3&id=1&item=inn").json() == {"reviews": 2}
    assert api.get("/v1/review?id=3").status_code == 404
    assert load(renamed)["skipped"] == {"deleted from this workspace": 2}
    assert stored(workspace) == "bar1cat inn2ann"


def test_many_reviews_and_an_item_are_deleted_for_good(workspace, load, cli, api, write):
    items = (
        "--items",
        write("item,name\nbar,The Bar\n", "items.csv"),
        "--events",
        write("user,item\nann,bar\n", "e.csv"),
    )
    load(ROWS, *items)
    names = [{"user": "ann", "item": "inn"}, {"id": "9"}]
    receipt = api.post("/v1/reviews/deletions", json=names).json()
    assert (receipt["reviews"], receipt["not_found"][0]["id"]) == (2, "9")
    assert (
        "1 reviews are deleted. 1 were not" in cli("delete", "reviews", write("id\n3\n2\n", "ids.csv")).stdout
    )
    assert api.delete("/v1/items?item=bar").json() == {"reviews": 1}
    assert "no item 'bar'" in cli("delete", "item", "--item", "bar").error
    after = whole_graph(workspace)
    assert load(ROWS, *items)["skipped"] == {"deleted from this workspace": 4}
    assert whole_graph(workspace) == after and count(workspace, "Item") == 1
    api.post("/v1/items", json=[{"id": "bar"}]).raise_for_status()
    assert load(ROWS)["new"] == 1


def test_a_review_goes_when_it_is_unpublished_or_pruned_and_returns(workspace, load, cli, write):
    load(ROWS)
    assert load("2,ann,inn,2,2024-01-01,spam\n")["removed"] == 1
    assert (
        load(ROWS.replace("bar,3,2024-01-01,ok", "bar,3,2024-01-01,flagged"), "--where", "status=ok")[
            "removed"
        ]
        == 1
    )
    assert stored(workspace) == "inn1ann inn2ann inn3bob" and load(ROWS)["new"] == 1
    one, bad = "3,bob,inn,4,2024-01-01,ok\n", "1,ann,inn,9,2023-01-01,ok\n"
    assert "line 3" in cli("load", write(HEADER + one + bad), "--prune", "--skip-bad-rows").error
    assert load(ROWS + "9,eve,bar,1,,spam\n", "--where", "item=inn", "--prune")["removed"] == 0
    assert load(one, "--prune")["removed"] == 2 and stored(workspace) == "bar1cat inn3bob"
    assert load(ROWS)["new"] == 2


def test_a_placeholder_name_keeps_every_review_and_one_stays_deleted(workspace, load, api, write):
    header = "Product Name,User Name,Rating,Review\n"
    rows = """Steam iron,Flipkart Customer,5,The handle is sturdy.
Steam iron,Flipkart Customer,1,The tank leaks on my shirts.
Steam iron,buyer one,4,The price is fair.
Kettle,Amazon Customer,5,The lid is solid.
Kettle,Amazon Customer,1,The switch broke in a week.
"""
    assert load(rows, header=header)["new"] == 5 == count(workspace, "User")
    ((id,),) = workspace.graph.read(
        "MATCH (review:Review) WHERE review.text CONTAINS 'tank' RETURN review.id"
    )
    api.delete("/v1/reviews", params={"id": id}).raise_for_status()
    report = load(rows, header=header)
    assert (report["unchanged"], report["skipped"]) == (4, {"deleted from this workspace": 1})


def test_addresses_are_hashed_unasked_and_still_name_their_users(workspace, load, api, write):
    ann = "ann@example.com"
    api.post("/v1/purchases", json=[{"user": ann, "item": "pub"}]).raise_for_status()
    load(ROWS.replace("ann", ann), "--aspects", write(f"{ann},inn,bed:soft:1\n", "aspects.txt"))
    api.post("/v1/reviews", json=[{"user": ann, "item": "bar", "rating": 4, "id": "7"}]).raise_for_status()
    assert "example" not in "".join(whole_graph(workspace)) and count(workspace, "User") == 3
    assert workspace.graph.read("MATCH (review)-[:MENTIONS]->() RETURN review.id")[0][0] == "2"
    assert api.get("/v1/review?id=3").json()["user"] == "bob"
    hashed = api.get("/v1/review", params={"id": "1", "user": ann}).json()["user"]
    assert api.delete("/v1/reviews", params={"user": hashed, "item": "bar"}).json() == {"reviews": 1}
    assert api.delete("/v1/users", params={"user": ann}).json() == {"reviews": 2}
