"""The frame that runs migrations, tried with steps of its own."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest

from graph import migrations, schema
from graph.backup_file import open_backup
from workflows.workspace.backup import restore
from workflows.workspace.database import reset
from workflows.workspace.workspace import Workspace

SHOP = "MATCH (item:Item) RETURN item.name"


@pytest.fixture
def ran(workspace, monkeypatch):
    """An old graph, and two further steps that each add their letter to its item's name."""
    workspace.graph.write("CREATE (:Item {id: 'cafe', name: ''})")
    workspace.graph.write("MATCH (marker:Whytree) SET marker.schema_version = 2 REMOVE marker.migrations")
    ran = SimpleNamespace(letters=[], dies_at=None)
    for letter in "ab":

        def apply(stored, letter=letter):
            if letter == ran.dies_at:
                raise KeyboardInterrupt
            ran.letters.append(letter)
            stored.database.write("MATCH (item:Item) SET item.name = item.name + $it", it=letter)

        monkeypatch.setitem(sys.modules, f"graph.migrations.m9999_{letter}", SimpleNamespace(apply=apply))
    migrations.STEPS.extend(["m9999_a", "m9999_b"])
    yield ran
    del migrations.STEPS[-2:]


def opened(workspace):
    with closing(Workspace(workspace.settings)) as anew:
        return anew.graph.read(SHOP)[0][0]


def test_steps_run_once_however_many_open_the_graph(workspace, ran):
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(opened, [workspace] * 4)) == ["ab"] * 4
    assert ran.letters == ["a", "b"]


def test_a_killed_upgrade_goes_on_and_its_backup_stays_that_of_before(workspace, ran, tmp_path):
    ran.dies_at = "b"
    with pytest.raises(KeyboardInterrupt):
        opened(workspace)
    assert schema.read_marker(workspace.connection).version == schema.VERSION  # older releases keep out
    ran.dies_at = None
    assert opened(workspace) == "ab"

    before = (workspace.backups_folder / "format-2.zip").rename(tmp_path / "before.zip")
    with open_backup(before) as saved:
        assert saved.manifest.schema_version == 2
        assert [node.properties for node in saved.nodes()] == [{"id": "cafe", "name": ""}]
    reset(workspace)
    restore(workspace, before)
    assert workspace.connection.read(SHOP)[0][0] == "ab"
    assert not workspace.backups_folder.exists()


def test_doctor_and_reset_upgrade_nothing(workspace, ran, cli):
    assert "will back it up and upgrade it" in cli("doctor").stdout
    cli("reset", "--yes").check()
    assert ran.letters == [] and schema.read_marker(workspace.connection).is_current
