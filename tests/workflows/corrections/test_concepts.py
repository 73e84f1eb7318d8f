"""The command line corrects, and a server in another Workspace answers, as a replica would."""

import pytest

from tests import cafe
from workflows.corrections import concepts

ITEM, USER = "imaginary-harbour", "diner-001"
PRAISED = """MATCH (:Item {id: $item})<-[:ABOUT]-(review)-[said:MENTIONS]->()-[:NAMES]->(own)
             MATCH (own)-[:IS_A*0..]->(concept)
             WITH concept, review, sum(said.polarity) AS net WHERE net > 0 AND (concept)-[:IS_A]->()
             RETURN concept.id, concept.name,
               count(DISTINCT CASE WHEN size(split(review.text, ' ')) > 11
                 THEN review.text ELSE review END)"""


def explained(api):
    return api.get("/v1/explanations", params={"item": ITEM, "user": USER, "detail": True}).json()


def test_every_answer_follows_each_correction_and_its_undoing(own_demo, api, cli):
    def praised():
        found = {(each["id"], each["name"], each["praised"]) for each in explained(api)["detail"]["concepts"]}
        counted = {tuple(row) for row in own_demo.graph.read(PRAISED, item=ITEM)}
        assert {each for each in found if each[2]} == counted
        return {id: (name, count) for id, name, count in counted}

    cli("interests", "--user", "diner-002", "crab=off", "steak=up", "coffee=down").check()
    untouched, before = explained(api), praised()
    quote = untouched["features"][0]["quotes"][0]
    misread = {"item": ITEM, "quote": quote["text"]} | {
        key: quote[key] for key in ("review", "term", "start")
    }
    made = [api.post("/v1/corrections/mentions", json=misread).json()]
    assert praised()[quote["path"][-1]][1] == before[quote["path"][-1]][1] - 1
    assert quote not in [each for feature in explained(api)["features"] for each in feature["quotes"]]

    for words in (
        "move shrimp wine",
        "merge crab oysters",
        "rename seafood shellfish",
        "merge steak seafood",
        "hide service --branch",
    ):
        made.append(cli("correct", *words.split(), "--json").object)
        after = praised()
    assert after["wine"][1] > before.get("wine", ("", 0))[1] and after["oysters"][1] > before["oysters"][1]
    assert after["seafood"][0] == "shellfish" and not after.keys() & {"crab", "service", "waiter"}
    listed = api.get("/v1/recommendations", params={"user": USER, "interest": "shellfish=up"})
    for answer in (listed, api.get(f"/v1/profiles?user={USER}"), api.get(f"/v1/reports/item?item={ITEM}")):
        assert '"id":"crab"' not in answer.raise_for_status().text and '"name":"seafood"' not in answer.text
    assert sorted(api.get("/v1/corrections").json()["corrections"], key=str) == sorted(made, key=str)

    def stored(*settings):
        return cli("interests", "--user", "diner-002", *settings, "--json").object["interests"]

    assert stored() == api.get("/v1/profiles?user=diner-002").json()["interests"]
    assert stored() == {"oysters": 0, "seafood": 4, "coffee": 0.25}
    assert stored("shellfish=usual", "coffee=usual") == {"oysters": 0}

    for each in made:
        api.delete("/v1/corrections", params={"id": each["id"]}).raise_for_status()
    assert explained(api) == untouched and stored() == {"crab": 0}


def test_changes_outlive_a_load_and_a_backup_and_wrong_ones_are_refused(workspace, cli, write, tmp_path, api):
    def refusal(words):
        return cli("correct", *words.split()).error

    assert "no tree yet" in refusal("hide crab")
    cli("load", write(cafe.REVIEWS), "--taxonomy", write(cafe.TAXONOMY, "tree.tsv")).check()
    built = cafe.parents(cli)
    assert "itself" in refusal("move seafood crab") and "itself" in refusal("merge crab crab")
    assert "Merge the two" in refusal("rename crab Shrimp")
    assert "Did you mean 'crab'" in refusal("hide crabb")
    assert "root" in refusal(f"hide {next(iter(built))}")
    merged = cli("correct", "merge", "beer", "wine", "--json").object
    assert "only one of the terms of 'wine'" in refusal("hide beer")
    cli("correct", "undo", merged["id"]).check()
    trees = []
    for words in (
        "accept wine",
        "rename wine red",
        "move wine seafood",
        "rename wine wine",
        "move wine drinks",
    ):
        before = cli("tree", "--json").objects
        trees.append((before, cli("correct", *words.split(), "--json").object["id"]))
    for before, id in trees[:0:-1]:
        cli("correct", "undo", id).check()
        assert cli("tree", "--json").objects == before
    for words in ("move crab drinks", "move seafood crab"):
        cli("correct", *words.split()).check()
    assert "Undo that move first" in refusal("undo move:crab")

    cli("load", "--remine").check()
    cli("backup", tmp_path / "backup.zip").check()
    cli("reset", "--yes").check()
    cli("restore", tmp_path / "backup.zip").check()
    assert cafe.parents(cli) == built | {"crab": "drinks", "seafood": "crab"}
    assert api.delete("/v1/corrections?id=accept:wine").json()["text"] == "Accepted wine under drinks."
    with workspace.exclusive(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(concepts, "PATIENCE_SECONDS", 0)
        assert api.delete("/v1/corrections?id=move:seafood").status_code == 503
    for id in ("move:seafood", "move:crab"):
        cli("correct", "undo", id).check()
    assert cafe.parents(cli) == built
