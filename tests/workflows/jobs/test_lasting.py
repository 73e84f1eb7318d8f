"""What was stored is not lost, and what was deleted or edited does not come back."""

import re

import neo4j
import pytest

from tests.bolt_proxy import commit_of
from tests.cafe import REVIEWS, TAXONOMY, count, whole_graph

ANN = "ann@example.com"


@pytest.fixture
def load(workspace, cli, write):
    def load(rows, *options, header="user,item,rating,time\n"):
        return cli("load", write(header + rows), *options, "--json").object

    return load


@pytest.fixture
def post(api):
    return lambda route, *records: api.post(f"/v1/{route}", json=records).raise_for_status().json()


def ratings(workspace):
    rows = workspace.graph.read(
        "MATCH (user)-[:WROTE]->(r)-[:ABOUT]->(item) RETURN user.id, item.id, r.rating"
    )
    return sorted(map(tuple, rows))


@pytest.mark.parametrize(
    ("fields", "stored"),
    [
        ({}, 2),
        ({"text": "Great!"}, 2),
        ({"time": "2024-05-01"}, 2),
        ({"time": "2024-05-01T12:30:05"}, 1),
        ({"id": "r1"}, 1),
        ({"user": "guest:7"}, 1),
    ],
    ids=str,
)
def test_two_guests_who_say_the_same_are_two_unless_the_review_is_marked(workspace, post, fields, stored):
    receipts = [post("reviews", {"user": None, "item": "cafe", "rating": 5} | fields) for _ in range(2)]
    assert sum(receipt["new"] for receipt in receipts) == count(workspace, "Review") == stored


@pytest.mark.parametrize(("in_file", "in_post"), [("", None), ("2024-01-01", "2024-01-01")])
def test_an_old_file_does_not_undo_a_posted_edit(workspace, load, post, in_file, in_post):
    load(old := f"ann,cafe,5,{in_file}\n")
    for rating in 3, 2:
        post("reviews", {"user": "ann", "item": "cafe", "rating": rating, "time": in_post})
    assert load(old)["skipped"] == {"older than the stored review": 1}
    assert load("ann,cafe,4,\n")["skipped"] == {"without a date, where the stored review has one": 1}
    assert ratings(workspace) == [("ann", "cafe", 2)]
    assert post("reviews", {"user": "ann", "item": "cafe", "rating": 5, "time": in_post})["replaced"] == 1


@pytest.mark.parametrize("hashing", [[], ["--hash-users"]], ids=["plain", "hashed"])
def test_a_deletion_outlasts_loads_and_a_backup_and_keeps_no_id(
    workspace, load, post, cli, api, write, tmp_path, hashing
):
    rows = f"{ANN},cafe,5,\n{ANN},bar,4,2090-01-01\nbob,cafe,3,2024-01-01\nbob,bar,2,\n"
    events = "--events", write(f"user,item,time\n{ANN},pub,2024-01-01\nbob,pub,2024-01-01\n", "events.csv")
    load(rows, *events, *hashing)
    cli("delete", "user", "--user", ANN).check()
    api.delete("/v1/reviews?user=bob&item=cafe").raise_for_status()
    after = whole_graph(workspace)
    assert "example.com" not in "".join(after)
    for command in ["backup", tmp_path / "b.zip"], ["reset", "--yes"], ["restore", tmp_path / "b.zip"]:
        cli(*command).check()

    report = load(rows, *events)
    assert report["skipped"] == {"deleted from this workspace": 3}
    assert "Left out 1 purchases whose user or item has been deleted." in report["notes"]
    replayed = {"user": ANN, "item": "cafe", "time": "2024-01-01"}
    assert post("reviews", replayed | {"rating": 5})["deleted"] == 1
    assert post("purchases", replayed)["stored"] == 0
    assert whole_graph(workspace) == after

    # The person may come back, and the shop may publish a review again.
    assert load(f"{ANN},inn,5,2090-01-02\n")["new"] == 1
    assert post("reviews", {"user": "bob", "item": "cafe", "rating": 3, "time": "2024-01-01"})["new"] == 1


@pytest.mark.parametrize("key", [None, b"another workspace's"])
def test_without_the_key_of_hashed_users_a_change_is_refused(workspace, load, cli, api, key):
    load(f"{ANN},cafe,5,\n", "--hash-users")
    workspace.hash_key_file.write_bytes(key) if key else workspace.hash_key_file.unlink()
    for command in ["delete", "user"], ["delete", "review", "--item", "cafe"], ["interests", "food=up"]:
        assert "their key is not in" in cli(*command, "--user", ANN).error
    assert api.delete("/v1/users", params={"user": ANN}).status_code == 422
    ((hashed, _, _),) = ratings(workspace)
    assert "with 1 reviews" in cli("delete", "user", "--user", hashed).stdout


def test_a_variant_stays_with_its_product(workspace, load, post, api, write):
    load("ann,shirt-s,shirt,5\n", header="user,item,parent,rating\n")
    post("items", {"id": "shirt", "name": "Shirt", "aliases": ["shirt-m"]})
    load("bob,shirt-s,4,\n", "--events", write("user,item\ncat,shirt-m\n", "events.csv"))
    post("reviews", *({"user": user, "item": "shirt-m", "rating": 3} for user in ("dan", "eve")))
    post("purchases", {"user": "dan", "item": "shirt-s"})
    api.delete("/v1/reviews?user=eve&item=shirt-s").raise_for_status()
    receipt = post("items", {"id": "shirt-s", "name": "Small", "available": False})
    assert receipt["stored"] == 0 and "stands for the item 'shirt'" in receipt["notes"][0]
    assert api.post("/v1/items", json=[{"id": "hat", "aliases": ["shirt"]}]).status_code == 422

    assert ratings(workspace) == [("ann", "shirt", 5), ("bob", "shirt", 4), ("dan", "shirt", 3)]
    rows = workspace.graph.read("MATCH (item:Item) RETURN item.name, COUNT { (item)<-[:BOUGHT]-() }")
    assert list(map(tuple, rows)) == [("Shirt", 2)]


def test_a_commit_whose_answer_is_lost_is_neither_doubled_nor_misreported(
    workspace, load, proxy, cli, tmp_path
):
    load("ann,cafe,5,\nbob,cafe,4,\n")
    before = whole_graph(workspace)
    cli("backup", backup := tmp_path / "backup.zip").check()
    cli("reset", "--yes").check()
    lost = proxy.cut_once(commit_of(b"CREATE (source)"))
    cli("restore", backup).check()
    assert lost.is_set() and whole_graph(workspace) == before

    lost = proxy.cut_once(commit_of(b"DETACH DELETE user"))
    assert "with 1 reviews" in cli("delete", "user", "--user", "ann").stdout and lost.is_set()


def test_mentions_reach_their_terms_in_whatever_order_neo4j_unwinds(workspace, cli, write, monkeypatch):
    run = neo4j.ManagedTransaction.run

    def backwards(transaction, query, *rest, **named):
        unwinding = r"(COLLECT \{\s*UNWIND )(\$\w+|range\(.*?\))( AS)"
        return run(transaction, re.sub(unwinding, r"\1reverse(\2)\3", query), *rest, **named)

    monkeypatch.setattr(neo4j.ManagedTransaction, "run", backwards)
    for extra in "", "napkin\tservice\n":  # a new word has the stored reviews read again
        cli("load", write(REVIEWS), "--taxonomy", write(TAXONOMY + extra, "cafe.tsv")).check()
        rows = workspace.graph.read(
            """MATCH (review)-[said:MENTIONS]->(term) WHERE said.implied IS NULL
               RETURN term.id, substring(review.text, said.start, said.end - said.start)"""
        )
        assert len(rows) > 5 and all(term == written for term, written in rows)
