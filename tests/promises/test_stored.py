"""What users stored with the release opens whole: as it lies, and from its backup.

The tests compare what was stored, and leave sentences and counts of praise free to improve.
"""

import json
import shutil
from pathlib import Path

import pytest

from graph.queries import totals
from tests.promises import raw_graph, tour

RELEASE = Path(__file__).parent / "862afb0"
SNAPSHOTS = ("CARES_ABOUT", "PERFORMS_ON")


@pytest.fixture(params=["as it lies", "from its backup"])
def install(request, workspace, run):
    """Put a recorded workspace in the shared one's place, and return the facts of its graph."""

    def install(name):
        graph = json.loads((RELEASE / name / "graph.json").read_text())
        if request.param == "as it lies":
            raw_graph.put_back(run, graph)
            shutil.copytree(RELEASE / name / "files", workspace.folder, dirs_exist_ok=True)
        else:
            tour.command("restore {release}/backup.zip", release=RELEASE / name)
        return raw_graph.facts(graph)

    return install


def one(line):
    (answer,), _ = tour.command(f"{line} --json")
    return answer


def only(fields, answers):
    return [[answer[field] for field in fields.split()] for answer in answers]


def test_a_shop_opens_answers_and_goes_on(install, run, client, tmp_path):
    stored = install("shop")
    then = json.loads((RELEASE / "shop" / "answers.json").read_text())
    now, _ = tour.take(tour.ASKING, client, tmp_path)
    assert stored - raw_graph.facts(raw_graph.dump(run)) == set()
    for step, fields in {
        "tree --json": "id name parent level terms",
        "wording --json": "personal blocked_words",
        "interests --user dan --json": "interests",
        "feedback --user dan --json": "id verdict shown corpus time",
        "feedback --user dan --pages --json": "id verdict shown corpus time",
        "weights --user dan --json": "set judgements rejected",
        "models --json": "name active seed reviews",
        "explain --item cafe --json": "name personal item_reviews model",
        "GET /v1/explanations": "personal user_reviews item_reviews",
    }.items():
        assert sorted(only(fields, now[step])) == sorted(only(fields, then[step])), step
    pages = "similar Crab --compare Sea --json"
    assert only("id", now[pages][0]["items"]) == only("id", then[pages][0]["items"])
    assert now["GET /v1/why-not"][0]["status"] == "rejected"

    (answer,), (before,) = now["GET /v1/explanations"], then["GET /v1/explanations"]
    assert answer["rating"] == pytest.approx(before["rating"], abs=1e-4)
    assert answer["sentence"].startswith("Try Harbour Café for its ")
    texts = dict(run("MATCH (review:Review) RETURN review.id, review.text"))
    quotes = [quote for feature in answer["features"] for quote in feature["quotes"]]
    assert quotes and all(quote["text"] in texts[quote["review"]] for quote in quotes)

    for model in then["models --json"]:
        tour.command(f"models use {model['name']}")
        assert one("explain --user ann --item bar")["model"] == model["name"]

    # The same reviews are no news, also those of guests, and a new one is read.
    again = [tour.POSTED, tour.POSTED | {"user": None}, tour.POSTED | {"user": "ida"}]
    assert only("unchanged new", [client.post("/v1/reviews", json=again).json()]) == [[2, 1]]
    assert run("MATCH (:User {id: 'ida'})-[:WROTE]->()-[:MENTIONS]->(term) RETURN term.id") == [["crab"]]
    assert only("unchanged new replaced", [one(tour.LOAD)]) == [[19, 0, 0]]
    one("train --config {in}/quick.toml")
    lost = stored - raw_graph.facts(raw_graph.dump(run))
    assert {fact for fact in lost if not any(each in fact for each in (*SNAPSHOTS, "active_model"))} == set()


def test_the_first_write_adds_what_deletions_and_aliases_need(install, run, client):
    install("shop")
    assert client.delete("/v1/users?user=ann").json()["reviews"] == 3
    assert {"Deletion constraints", "ItemAlias constraints"} <= raw_graph.schema(run).keys()
    assert run("MATCH (marker:Whytree) RETURN marker.schema_version") == [[3]]
    # The release kept no variant ids, so they come with the next load of the file.
    assert one(tour.LOAD)["skipped"] == {"deleted from this workspace": 3}
    client.post("/v1/purchases", json=[{"user": "ida", "item": "grill-terrace"}]).raise_for_status()
    assert run("MATCH (:User {id: 'ida'})-[:BOUGHT]->(item) RETURN item.id") == [["grill"]]


def test_items_get_totals_at_their_first_write_and_answer_as_before(install, run, client, monkeypatch):
    install("shop")
    monkeypatch.setattr(totals, "MANY_REVIEWS", 2)
    before = one("explain --user ann --item cafe")
    assert run("MATCH (totals:ItemTotals) RETURN totals.id") == []
    client.post("/v1/items", json=[{"id": "cafe", "name": before["name"]}]).raise_for_status()
    assert run("MATCH (totals:ItemTotals) RETURN totals.id") == [["totals of cafe"]]
    assert before["features"] and one("explain --user ann --item cafe") == before


def test_old_mentions_stay_until_the_user_asks_for_new_ones(install, run, write):
    install("shop")
    mentions = "MATCH (user)-[:WROTE]->()-[said:MENTIONS]->() RETURN user.id = 'new', count(said.confidence)"
    edited = only(
        "id name parent", json.loads((RELEASE / "shop" / "answers.json").read_text())["tree --json"]
    )
    more = write("user,item,rating,text\nnew,cafe,5," + "The crab was superb. " * 400)

    assert any("`whytree load --remine` would improve" in note for note in one(f"load {more}")["notes"])
    assert dict(run(mentions))[False] == 0 < dict(run(mentions))[True]

    renewed = one("load --remine")
    assert renewed["remined"] and not any("--remine" in note for note in renewed["notes"])
    assert dict(run(mentions))[False] > 0
    assert {id: rest for id, *rest in only("id name parent", tour.command("tree --json")[0])}["crab"] == {
        id: rest for id, *rest in edited
    }["crab"]


def test_tree_edits_outlive_reading_the_reviews_again(install):
    install("shop")
    one(f"{tour.LOAD} --remine")
    tree = {concept["id"]: concept for concept in tour.command("tree --json")[0]}
    assert (tree["shrimp"]["name"], tree["wine"]["parent"], tree["cellar"]["parent"]) == (
        "prawns",
        "cellar",
        "drinks",
    )
    assert "espresso" in tree["coffee"]["terms"] and not {"espresso", "music"} & tree.keys()


def test_hashed_users_are_still_found_by_the_shops_ids(install, run, client):
    stored = install("hashed")
    assert only("unchanged new replaced", [one(tour.LOAD)]) == [[19, 0, 0]]
    assert stored - raw_graph.facts(raw_graph.dump(run)) == set()
    assert client.delete("/v1/users?user=ann").json()["reviews"] == 3
