"""What users stored with each release opens whole: as it lies, and from its backup.

The tests compare what was stored, and leave sentences and counts of praise free to improve.
"""

import json
import re
import shutil
from functools import partial
from pathlib import Path

import pytest
from safetensors import safe_open

from basics.progress import silent
from graph import schema
from graph.backup_file import open_backup
from graph.migrations import Stored, m0001_complete_mentions
from graph.user_key import read_key
from loaders.user_ids import stored_id
from model.model_folder import FORMAT_VERSION
from tests.promises import raw_graph, tour

HERE = Path(__file__).parent
SNAPSHOTS = ("CARES_ABOUT", "PERFORMS_ON")
both_releases = pytest.mark.parametrize("release", ["862afb0", "46cebfd"])
both_ways = pytest.mark.parametrize("way", ["as it lies", "from its backup"])


@pytest.fixture
def install(workspace, run):
    """Put a recorded workspace in the shared one's place, and return the facts of its graph."""

    def install(release, name="shop", way="as it lies", with_constraints=False):
        folder = HERE / release / name
        graph = raw_graph.from_json((folder / "graph.json").read_text())
        if with_constraints:
            raw_graph.put_back_definitions(run, graph)
        if way == "as it lies":
            raw_graph.put_back(run, graph)
            shutil.copytree(folder / "files", workspace.folder, dirs_exist_ok=True)
        else:
            tour.command("restore {folder}/backup.zip", folder=folder)
        return raw_graph.facts(graph)

    return install


def with_hashed_addresses(facts, workspace):
    key = read_key(workspace.hash_key_file)
    return {re.sub(r"\w+@\w+\.com", lambda address: stored_id(address[0], key), fact) for fact in facts}


def remembered(release):
    return json.loads((HERE / release / "shop" / "answers.json").read_text())


def one(line):
    (answer,) = tour.command(f"{line} --json")
    return answer


def only(fields, answers):
    return [[answer[field] for field in fields.split()] for answer in answers]


@both_releases
@both_ways
def test_a_shop_opens_answers_and_goes_on(workspace, install, run, client, release, way):
    stored, then = install(release, way=way), remembered(release)
    now = tour.take([step for step in tour.ASKING if release == "46cebfd" or "canteen" not in step], client)
    stored = with_hashed_addresses(stored, workspace)
    assert "@example" not in str(raw_graph.dump(run)).lower()
    assert not any(b"@example" in path.read_bytes().lower() for path in workspace.models_folder.iterdir())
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
        "profile --user jane@example.com --json": "reviews interests",
        "feedback --user jane@example.com --json": "id verdict shown time",
        "weights --user jane@example.com --json": "kept rejected known",
        "explain --item canteen --json": "item_reviews",
        "corrections --json": "total",
    }.items():
        assert step not in then or sorted(only(fields, now[step])) == sorted(only(fields, then[step])), step
    pages = "similar Crab --compare Sea --json"
    assert only("id", now[pages][0]["items"]) == only("id", then[pages][0]["items"])
    assert now["GET /v1/why-not"][0]["status"] == "rejected"

    (answer,), (before,) = now["GET /v1/explanations"], then["GET /v1/explanations"]
    # The `default` of 862afb0 loses its views, which corrected its ratings a little.
    assert answer["rating"] == pytest.approx(before["rating"], abs=0.01 if release == "862afb0" else 1e-4)
    assert answer["sentence"].startswith("Try Harbour Café for its ")
    texts = dict(run("MATCH (review:Review) RETURN review.id, review.text"))
    quotes = [quote for feature in answer["features"] for quote in feature["quotes"]]
    assert quotes and all(quote["text"] in texts[quote["review"]] for quote in quotes)

    rated = tour.ratings_by_model("jane@example.com")
    assert [name for name, *_ in rated] == [model["name"] for model in then["models --json"]]
    for found, expected in zip(rated, then.get("ratings", []), strict=False):
        assert found == pytest.approx(expected, abs=1e-4)

    # The same reviews are no news, also those of guests, and a new one is read.
    again = [tour.POSTED, tour.POSTED | {"user": None}, tour.POSTED | {"user": "ida"}]
    assert only("unchanged new", [client.post("/v1/reviews", json=again).json()]) == [[2, 1]]
    assert run("MATCH (:User {id: 'ida'})-[:WROTE]->()-[:MENTIONS]->(term) RETURN term.id") == [["crab"]]
    assert only("unchanged new replaced", [one(tour.LOAD)]) == [[19, 0, 0]]
    one("train --config {in}/quick.toml")
    lost = stored - raw_graph.facts(raw_graph.dump(run))
    assert {fact for fact in lost if not any(each in fact for each in (*SNAPSHOTS, "active_model"))} == set()


def test_the_upgrade_leaves_nothing_old_but_a_backup_that_the_release_can_restore(workspace, install, run):
    install("46cebfd")
    reviews = run("MATCH (review:Review) RETURN count(review)")
    one("search canteen")
    assert schema.read_marker(workspace.connection).is_current
    assert run("MATCH (node:ItemTotals|ItemSides) RETURN node.id") == []
    assert run("MATCH (item:Item) WHERE item.revision IS NULL RETURN item.id") == []
    assert run("MATCH (review:Review) RETURN count(review)") == reviews
    for path in workspace.models_folder.iterdir():
        with safe_open(path, "np") as file:
            assert file.metadata()["format_version"] == str(FORMAT_VERSION)
            assert "reason_epochs" not in file.metadata()["header"]

    with (
        open_backup(workspace.backups_folder / "format-2.zip") as ours,
        open_backup(HERE / "46cebfd/shop/backup.zip") as theirs,
    ):
        assert ours.manifest == theirs.manifest
        for name in (f"models/{name}" for name in ours.manifest.models):
            assert ours.archive.read(name) == theirs.archive.read(name)


@pytest.mark.parametrize("name", ["shop", "hashed"])
def test_deletions_and_corrections_still_hold(install, run, name):
    install("46cebfd", name)
    again = one(tour.LATER_LOAD)
    assert (again["new"], again["skipped"]) == (0, {"deleted from this workspace": 3})
    if name == "shop":
        said = partial(run, "MATCH (:Review {id: 'r2'})-[:MENTIONS]->(term) RETURN term.id")
        marks = [each for each in one("corrections")["corrections"] if each["action"] == "misread"]
        assert len(marks) == 1 and ["coffee"] not in said()
        tour.command(f"correct undo {marks[0]['id']}")
        assert ["coffee"] in said()


def test_mentions_get_what_their_words_tell_and_no_confidence(workspace, run):
    run(
        """CREATE (review:Review {text: '🌧 This tuner and these strings, with the case: too loud'})
           WITH review UNWIND [{start: 7}, {start: 23}, {start: 41}, {start: 7, confidence: 0.9}, {},
             {start: 47, end: 55, implied: true}] AS said
           CREATE (review)-[mention:MENTIONS]->() SET mention = said"""
    )
    m0001_complete_mentions.apply(Stored(workspace.graph, workspace.folder, None, silent))
    assert run(
        """MATCH ()-[it:MENTIONS]->() RETURN it.start, it.confidence, it.itself, it.opinion
           ORDER BY it.start, it.confidence"""
    ) == [
        [7, 0.9, None, None],
        [7, None, True, None],
        [23, None, True, None],
        [41, None, None, None],
        [47, None, None, "too loud"],
        [None] * 4,
    ]


def test_old_mentions_stay_until_the_user_asks_for_new_ones(install, run, write):
    install("862afb0")
    mentions = "MATCH (user)-[:WROTE]->()-[said:MENTIONS]->() RETURN user.id = 'new', count(said.confidence)"
    edited = only("id name parent", remembered("862afb0")["tree --json"])
    more = write(
        "user,item,rating,text\nnew,cafe,5," + "The crab was superb. " * 2 + "We came on foot. " * 500
    )

    assert any("`whytree load --remine` would improve" in note for note in one(f"load {more}")["notes"])
    assert dict(run(mentions))[False] == 0 < dict(run(mentions))[True]

    renewed = one("load --remine")
    assert renewed["remined"] and not any("--remine" in note for note in renewed["notes"])
    assert dict(run(mentions))[False] > 0
    assert {id: rest for id, *rest in only("id name parent", tour.command("tree --json"))}["crab"] == {
        id: rest for id, *rest in edited
    }["crab"]


@both_releases
def test_tree_edits_outlive_reading_the_reviews_again(install, release):
    install(release)
    one(f"{tour.LOAD} --remine")
    tree = {concept["id"]: concept for concept in tour.command("tree --json")}
    assert (tree["shrimp"]["name"], tree["wine"]["parent"], tree["cellar"]["parent"]) == (
        "prawns",
        "cellar",
        "drinks",
    )
    assert "espresso" in tree["coffee"]["terms"] and not {"espresso", "music"} & tree.keys()


@both_releases
@both_ways
def test_hashed_users_are_still_found_by_the_shops_ids(install, run, client, release, way):
    stored = install(release, "hashed", way)
    assert only("unchanged new replaced", [one(tour.LOAD)]) == [[19, 0, 0]]
    assert stored - raw_graph.facts(raw_graph.dump(run)) == set()
    assert client.delete("/v1/users?user=ann").json()["reviews"] == 3


def test_a_graph_of_format_1_gains_what_deletions_and_aliases_need(install, run, client):
    install("862afb0", with_constraints=True)
    assert client.delete("/v1/users?user=ann").json()["reviews"] == 3
    assert ["Deletion"] in run("SHOW CONSTRAINTS YIELD labelsOrTypes RETURN labelsOrTypes[0]")
    # The release kept no variant ids, so they come with the next load of the file.
    assert one(tour.LOAD)["skipped"] == {"deleted from this workspace": 3}
    client.post("/v1/purchases", json=[{"user": "ida", "item": "grill-terrace"}]).raise_for_status()
    assert run("MATCH (:User {id: 'ida'})-[:BOUGHT]->(item) RETURN item.id") == [["grill"]]
