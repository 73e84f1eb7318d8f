"""One real Neo4j serves the whole run, and is emptied for each test that asks for a workspace."""

import json
import os
from contextlib import closing, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

import pytest
from hypothesis import settings

from whytree.main import run
from workflows.database import reset
from workflows.settings import Settings
from workflows.workspace import Workspace

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str

    @property
    def objects(self):
        assert self.code == 0, self.stderr
        return [json.loads(line) for line in self.stdout.split("\n") if line]


@pytest.fixture(scope="session", autouse=True)
def own_environment(tmp_path_factory):
    """Keep the tests away from the developer's data. WHYTREE_TEST_WORKSPACE keeps a server between runs."""
    folder = os.environ.get("WHYTREE_TEST_WORKSPACE") or tmp_path_factory.mktemp("workspace")
    kept = {"WHYTREE_CACHE", "WHYTREE_MAVEN_URL", "WHYTREE_TEST_WORKSPACE", "WHYTREE_CHROMIUM"}
    with pytest.MonkeyPatch.context() as patch:
        for name in set(os.environ) - kept:
            if name.startswith(("NEO4J_", "WHYTREE_")):
                patch.delenv(name)
        patch.setenv("WHYTREE_WORKSPACE", str(folder))
        yield


@pytest.fixture(scope="session")
def running_workspace(own_environment):
    """The shared workspace, with whatever the last test left in it."""
    with closing(Workspace(Settings.from_environment())) as shared:
        yield shared
    if "WHYTREE_TEST_WORKSPACE" not in os.environ:
        shared.server.stop()


@pytest.fixture
def workspace(running_workspace):
    reset(running_workspace)
    return running_workspace


@pytest.fixture(scope="session")
def cli():
    """Run a command in this process: `cli("tree", "--json").objects`."""

    def call(*arguments):
        stdout, stderr = StringIO(), StringIO()
        with redirect_stdout(stdout), redirect_stderr(stderr), pytest.raises(SystemExit) as ended:
            run([str(argument) for argument in arguments])
        return Outcome(ended.value.code or 0, stdout.getvalue(), stderr.getvalue())

    return call


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not in ../shared/data; they may not be redistributed")
    return folder
