"""A load in parts, from several files and on a cluster stores what one plain load does."""

import os
import signal
import sqlite3
import subprocess
import sys
import time

import neo4j
import pandas as pd
import psutil
import pytest

from graph.loading import parts
from graph.server.importer import Importer
from graph.server.local import LocalServer
from tests.cafe import count, whole_graph
from workflows.demo.sample import generate_sample
from workflows.workspace.database import reset

SAMPLE = generate_sample(diners=30).reviews


@pytest.fixture
def plain(workspace, cli, write):
    """The file, and the graph that it gives. The workspace is then empty again."""
    path = write(SAMPLE.to_csv(index=False), "all.csv")
    cli("load", path).check()
    graph = whole_graph(workspace)
    reset(workspace)
    return path, graph


def test_small_parts_and_a_folder_of_files_give_the_same_graph(plain, workspace, cli, tmp_path, monkeypatch):
    monkeypatch.setattr("workflows.jobs.load.ROWS_IN_A_PART", 40)
    monkeypatch.setattr("workflows.jobs.load.ROWS_A_WORKER", 1)
    (folder := tmp_path / "export").mkdir()
    SAMPLE[:200].to_csv(folder / "a.csv", index=False)
    SAMPLE[190:].to_parquet(folder / "b.parquet")
    (folder / "_SUCCESS").touch()
    (bad := folder / "c.csv").write_text("user,item,rating\nann,cafe,eleven\n")
    assert "c.csv, line 2" in cli("load", folder).error and count(workspace, "Review") == 0
    bad.unlink()
    assert cli("load", folder, "--json").object["new"] == len(SAMPLE)
    assert whole_graph(workspace) == plain[1]
    assert cli("load", folder / "*.*", "--json").object["new"] == 0


def test_a_nightly_export_is_compared_only_where_it_differs(workspace, cli, write, monkeypatch):
    def load(reviews, *options):
        planned.clear()
        report = cli(
            "load", write(reviews.to_csv(index=False)), "--reader", "quick", *options, "--json"
        ).object
        return [report[name] for name in ("new", "replaced", "unchanged", "removed")], {
            row.item for row in planned
        }

    planned, plan_load = [], parts.plan_load
    monkeypatch.setattr(
        parts, "plan_load", lambda db, rows, **how: planned.extend(rows) or plan_load(db, rows, **how)
    )
    load(SAMPLE)
    edited, (user, item) = SAMPLE.assign(text=["The soup was cold.", *SAMPLE.text[1:]]), SAMPLE.iloc[0, :2]
    assert load(edited[::-1]) == ([0, 1, len(SAMPLE) - 1, 0], {item})
    workspace.graph.write(
        "MATCH (:User {id: $id})-->(it)-->(:Item {id: $item}) DETACH DELETE it", id=user, item=item
    )
    assert load(edited) == ([1, 0, len(SAMPLE) - 1, 0], {item})
    assert load(edited[1:], "--prune")[0] == [0, 0, len(SAMPLE) - 1, 1]


@pytest.fixture
def two_nodes():
    from ray.cluster_utils import Cluster

    cluster = Cluster()
    for head in {"include_dashboard": False}, {}:
        cluster.add_node(num_cpus=1, object_store_memory=100 * 2**20, **head)
    yield cluster
    cluster.shutdown()


def test_a_cluster_stores_the_same_though_a_worker_and_the_load_are_killed(plain, workspace, two_nodes):
    def read():
        try:
            files = workspace.readings_folder.glob("*.sqlite")
            return sum(
                sqlite3.connect(x).execute("SELECT count(*) FROM readings").fetchone()[0] for x in files
            )
        except sqlite3.OperationalError:
            return 0

    def busy_workers():
        nodes = (node.all_processes["raylet"][0].process.pid for node in two_nodes.list_all_nodes())
        for worker in (each for pid in nodes for each in psutil.Process(pid).children(recursive=True)):
            try:
                if "MapBatches" in " ".join(worker.cmdline()):
                    yield worker
            except psutil.Error:
                continue

    def until(found, load):
        while not (result := found()):
            assert load.poll() is None, load.communicate()
            time.sleep(0.01)
        return result

    small_parts = "from concepts.reading import corpus; corpus._SMALLEST_PART = 2000"
    script = f"{small_parts}; from whytree.main import run; run()"
    command = [sys.executable, "-c", script, "load", plain[0], "--ray", two_nodes.address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as load:
        until(read, load)
        os.kill(load.pid, signal.SIGKILL)
    saved = read()
    assert 0 < saved < SAMPLE.text.nunique() and count(workspace, "Review") == 0

    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as load:
        until(lambda: read() > saved and next(busy_workers(), None), load).kill()
        said, progress = load.communicate(timeout=600)
    assert load.returncode == 0 and "on 2 CPU workers of Ray" in said, progress
    assert f": {len(SAMPLE) - SAMPLE.text.nunique() + saved:,} of {len(SAMPLE):,}" in progress
    assert whole_graph(workspace) == plain[1]


@pytest.fixture
def in_bulk(monkeypatch):
    monkeypatch.setattr("workflows.jobs.first_load.FEWEST_IMPORTED", 1)


def test_a_bulk_import_that_is_killed_at_the_swap_ends_as_a_plain_load(workspace, cli, write, monkeypatch):
    odd = [
        'Great "soup",\r\n\r\nrude waiter \\',
        "The soup\x1f was cold 😀\rsadly",
        "'",
        "Das Frühstück war lecker.",
    ]
    reviews = pd.concat([SAMPLE, SAMPLE[:4].assign(user=['a,"b"', "x\\", "Zoë", "0"], text=odd)])
    path = write(reviews.to_json(orient="records", lines=True, date_format="iso"), "all.jsonl")
    cli("load", path).check()
    plain, indexes = whole_graph(workspace), workspace.graph.read("SHOW INDEXES YIELD name, state")
    reset(workspace)

    def killed(server):
        (server.home / "data/databases/neo4j").rename(server.home / "imported/half")
        raise KeyboardInterrupt

    monkeypatch.setattr("workflows.jobs.first_load.FEWEST_IMPORTED", 1)
    with monkeypatch.context() as patch:
        patch.setattr(LocalServer, "_move_import_in", killed)
        assert cli("load", path).code
    assert "did not finish" in cli("train").error
    assert cli("load", path, "--json").object["unchanged"] == len(reviews)
    assert whole_graph(workspace) == plain
    assert workspace.graph.read("SHOW INDEXES YIELD name, state") == indexes
    assert not list(workspace.server.home.glob("import*/*"))


def test_what_arrives_during_a_bulk_import_is_kept(workspace, cli, api, write, in_bulk, monkeypatch):
    def post(*_):
        review = {"user": "late", "item": "cafe", "rating": 5}
        api.post("/v1/reviews", json=[review]).raise_for_status()

    monkeypatch.setattr(Importer, "run", post)
    assert cli("load", write(SAMPLE.to_csv(index=False)), "--json").object["new"] == len(SAMPLE)
    assert count(workspace, "Review") == len(SAMPLE) + 1


def test_neo4j_is_not_restarted_under_another_client(workspace, cli, write, in_bulk):
    access, before = workspace.server.access(), workspace.server.process()
    with neo4j.GraphDatabase.driver(access.bolt_uri, auth=("neo4j", access.password)) as analyst:
        analyst.verify_connectivity()
        cli("load", write(SAMPLE.to_csv(index=False))).check()
    assert workspace.server.process() == before
