"""Nothing of a deleted user stays in the workspace, nor comes into a later backup."""

import gzip
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from zipfile import ZipFile

from concepts.forgetting import with_terms_only
from concepts.tree import Concept, ConceptTree
from tests.cafe import REVIEWS, TAXONOMY, parents
from workflows.background.jobs import Job, JobFiles

QUICK = Path(__file__).parents[2] / "promises" / "inputs" / "quick.toml"
USER = "quillon-7"
OWN = f"""{USER},cafe,5,2024-02-01,The zorbnik was delicious. The coffees were superb. I came from Vexmoor.
{USER},bar,1,2024-02-02,The zorbnik was awful.
"""
TRACES = b"quillon", b"zorbnik", b"coffees", b"vexmoor"


def traces(workspace, cli, backup):
    """Where each is found, outside Neo4j's own files. The backup stands for the graph."""
    cli("backup", backup).check()
    paths = (path for path in workspace.folder.rglob("*") if path.is_file())
    files = {str(path): path.read_bytes() for path in paths if workspace.folder / "neo4j" not in path.parents}
    with ZipFile(backup) as archive:
        files |= {name: archive.read(name) for name in archive.namelist()}
    return {(trace, name) for name, content in files.items() for trace in TRACES if trace in content.lower()}


def read_texts(workspace):
    files = workspace.readings_folder.iterdir()
    return sum(sqlite3.connect(path).execute("SELECT count(*) FROM readings").fetchone()[0] for path in files)


def test_a_deleted_user_leaves_no_trace(workspace, cli, api, write, tmp_path):
    cli("load", write(REVIEWS + OWN), "--taxonomy", write(TAXONOMY, "cafe.tsv")).check()
    for variant in "paper", "default":
        cli("train", "--variant", variant, "--config", QUICK).check()
    cli("correct", "rename", "zorbnik", "zorbniks").check()
    cli("explain", "--user", "ann", "--item", "cafe", "--save").check()
    uploads = [
        api.post("/v1/uploads?name=next.csv", content=content).json()["id"]
        for content in (REVIEWS, OWN, gzip.compress(OWN.encode()))
    ]
    workspace.jobs_folder.mkdir()
    failed = Job(id="a" * 16, kind="load", step="load", started=0, state="failed", error=f"line 2: {USER!r}")
    JobFiles(workspace, failed.id).write(failed)
    assert {trace for trace, _ in traces(workspace, cli, tmp_path / "before.zip")} == set(TRACES)
    assert "zorbnik" in api.get("/v1/reports/tree").text and read_texts(workspace) == 7

    assert api.delete("/v1/users", params={"user": USER}).json() == {"reviews": 2}

    assert traces(workspace, cli, tmp_path / "after.zip") == set() and read_texts(workspace) == 5
    assert [path.name for path in workspace.uploads_folder.iterdir()] == uploads[:1]
    assert api.get("/v1/search?q=zorb").raise_for_status().text == "[]"
    assert "zorbnik" not in api.get("/v1/reports/tree").raise_for_status().text
    assert parents(cli)["coffee"] == "drinks"
    for model in 1, 2:
        cli("models", "use", model).check()
        assert cli("explain", "--user", "bob", "--item", "cafe", "--json").object["personal"]
        assert cli("recommend", "--user", "bob", "--json").object["items"]

    # While a job has the workspace, the request leaves the files to it.
    with workspace.exclusive(), ThreadPoolExecutor(4) as pool:
        users = "ann", "bob", "cat", "dan"
        assert all(pool.map(lambda user: api.delete("/v1/users", params={"user": user}).is_success, users))
    cli("backup", tmp_path / "last.zip").check()
    with ZipFile(tmp_path / "last.zip") as archive:
        assert not any(
            b"delicious" in (own := archive.read(name)) or b'"bob"' in own for name in archive.namelist()
        )
    assert not cli("explain", "--item", "cafe", "--json").object["features"]


def test_a_concept_loses_the_name_that_only_a_deleted_user_wrote():
    tree = ConceptTree(
        [
            Concept("all", "all", None),
            Concept("zorbnik", "zorbniks", "all", ("zorbnik",)),
            Concept("strap", "strap", "zorbnik", ("strap",)),
            Concept("blorp", "blorp", "all", ("blorp", "knob")),
            Concept("food", "food", "all", ("food",)),
            Concept("crab", "crab", "food", ("crab",)),
            Concept("drinks", "drinks", "all"),
            Concept("tea", "tea", "drinks", ("tea",)),
            Concept("added", "added", "all"),
        ]
    )
    left = with_terms_only(tree, {"strap", "knob", "crab"})
    assert {each.id: each.parent for each in left.concepts[:-1]} == {
        **dict.fromkeys(["strap", "knob", "food", "added"], "all"),
        "crab": "food",
    }
