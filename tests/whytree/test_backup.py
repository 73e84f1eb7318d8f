import json
from pathlib import Path
from zipfile import ZipFile

import pytest

from graph import backup_file
from tests.cafe import count, parents, whole_graph

RELEASED = sorted((Path(__file__).parents[1] / "backups").glob("*.zip"))


def answers(cli):
    explanation = cli("explain", "--user", "dan", "--item", "cafe", "--json").object
    listed = cli("recommend", "--user", "dan", "--json").object
    return explanation | {"browser_url": None}, listed, parents(cli)


def test_all_is_carried_to_an_outside_server_and_back(cafe, cli, api, write, tmp_path, request, monkeypatch):
    cli("tree", "apply", write("id,name,parent,merge_into,hide\ncoffee,espresso,,,\n")).check()
    cli("train").check()
    api.post("/v1/feedback", json={"user": "dan", "up": ["cafe"]}).raise_for_status()
    before, graph = answers(cli), whole_graph(cafe)
    cli("backup", first := tmp_path / "first.zip").check()
    assert "not empty" in cli("restore", first).error and "exists already" in cli("backup", first).error
    cli("reset", "--yes").check()

    request.getfixturevalue("outside")
    cli("restore", first).check()
    assert answers(cli) == before
    cli("backup", second := tmp_path / "second.zip").check()
    cli("reset", "--yes").check()

    monkeypatch.undo()
    cli("restore", second).check()
    assert (answers(cli), whole_graph(cafe)) == (before, graph)


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_a_released_backup_opens_whole(workspace, cli, write, path):
    expected = json.loads(path.with_suffix(".json").read_text())
    manifest = cli("restore", path, "--json").object
    assert len(whole_graph(workspace)) == manifest["nodes"]
    explanation, listed, tree = answers(cli)
    assert explanation["rating"] == pytest.approx(expected["rating"], abs=0.01)  # it has lost its views
    assert {each["name"] for each in explanation["features"]} == set(expected["reasons"])
    assert ([each["id"] for each in listed["items"]], tree) == (expected["listed"], expected["parents"])
    assert cli("load", write("user,item,rating,text\neve,bar,5,Great beer.\n"), "--json").object["new"] == 1
    assert cli("train").code == 0 and parents(cli) == expected["parents"]


def test_a_damaged_or_newer_backup_changes_nothing(workspace, cli, write, monkeypatch):
    content = RELEASED[0].read_bytes()
    with ZipFile(other := write(b"", "other.zip"), "w") as archive:
        archive.writestr("notes.txt", "")
    for path in (
        write(content[:-200], "cut.zip"),
        write(content[:200] + b"!" + content[201:], "rotten.zip"),
        other,
    ):
        assert "or is damaged" in cli("restore", path).error
    monkeypatch.setattr(backup_file, "FORMAT_VERSION", 0)
    assert "format version 1" in cli("restore", RELEASED[0]).error
    assert count(workspace, "Review") == 0
