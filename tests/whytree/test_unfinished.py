"""A restore, a reset or a load that is cut short."""

import json
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from api.app import create_app
from graph import transfer
from graph.backup_file import open_backup
from tests.cafe import REVIEWS, whole_graph
from workflows.jobs import load
from workflows.workspace import database
from workflows.workspace import workspace as workspaces

BACKUP = Path(__file__).parents[1] / "promises/46cebfd/shop/backup.zip"


@pytest.fixture
def cut_short(cli, monkeypatch):
    def run(module, function, *command):
        def die(*_):
            raise KeyboardInterrupt

        with monkeypatch.context() as patch:
            patch.setattr(module, function, die)
            assert cli(*command).code

    return run


@pytest.fixture
def server(workspace, monkeypatch):
    """It has seen the graph before the job began."""
    monkeypatch.setattr(workspaces, "CHECK_SECONDS", 0)
    client = TestClient(app := create_app(), base_url="http://localhost")
    client.get("/v1/search?q=cafe").raise_for_status()
    yield client
    app.state.workspace.close()


def test_half_a_restore_is_refused_by_all_but_the_restore(workspace, server, cli, cut_short, write, tmp_path):
    cut_short(transfer, "create_links", "restore", BACKUP)
    remedy, half = f"`whytree restore {BACKUP}`", transfer.count_nodes(workspace.connection)
    for command in (
        ["backup", tmp_path / "half.zip"],
        ["load", write(REVIEWS)],
        ["train"],
        ["tree"],
        ["models"],
    ):
        assert remedy in cli(*command).error, command
    assert remedy in cli("doctor").stdout
    posted = server.post("/v1/reviews", json=[{"user": "ida", "item": "cafe", "rating": 5}])
    for reply in posted, *map(server.get, ["/health/ready", "/v1/overview", "/v1/explanations?item=cafe"]):
        assert reply.status_code == 503 and remedy in reply.text
    assert transfer.count_nodes(workspace.connection) == half

    cli("restore", BACKUP).check()
    assert server.get("/v1/explanations?item=canteen").json()["item_reviews"] == 101
    assert "not empty" in cli("restore", BACKUP).error


def test_what_the_last_release_loaded_over_half_a_restore_is_kept_aside(cafe, cli):
    cafe.graph.write("CREATE (:WhytreeState {id: 'unfinished_restore', value: 'yes'})")
    cafe.graph.write("MATCH (marker:Whytree) SET marker.schema_version = 2 REMOVE marker.migrations")
    aside = cafe.backups_folder / "format-2.zip"
    assert all(words in cli("tree").error for words in ("A restore has not finished", str(aside)))
    cli("restore", BACKUP).check()
    with open_backup(aside) as saved:
        assert sum(node.labels == ["Review"] for node in saved.nodes()) == 5


def test_half_a_reset_is_named(cafe, cli, cut_short):
    cut_short(database, "delete_files", "reset", "--yes")
    assert "`whytree reset`" in cli("tree").error
    cli("reset", "--yes").check()
    assert cli("search", "cafe", "--json").objects == []


def test_half_a_load_is_named_until_it_is_run_again(cafe, server, cli, cut_short, write, tmp_path):
    more = write("user,item,rating,text\neve,bar,5,Great beer.\n", "more.csv")
    cut_short(load, "rebuild_tree", "load", more)
    remedy = f"`whytree load {more}` again"
    for command in ["tree"], ["load", write(REVIEWS)], ["backup", backup := tmp_path / "half.zip"]:
        assert (outcome := cli(*command)).code == 0 and remedy in outcome.stderr, command
    assert cli("train").error.count(remedy) == 1 and remedy in cli("doctor").stdout
    assert remedy in json.loads(server.get("/v1/tree").headers["whytree-warnings"])[0]
    with cafe.exclusive():  # as while the load still runs
        assert "did not finish" not in cli("tree").stderr

    assert "did not finish" not in cli("load", more).stderr + cli("tree").stderr
    assert "whytree-warnings" not in server.get("/v1/tree").headers
    whole = whole_graph(cafe)
    assert cli("load", write("user,item,rating\nann,cafe,many\n")).code and whole_graph(cafe) == whole

    cli("reset", "--yes").check()
    assert remedy in cli("restore", backup).stderr
    assert "did not finish" not in cli("db", "keep-partial").stderr + cli("tree").stderr
