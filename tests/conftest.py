"""Each process of a run has one real Neo4j, which is emptied for each test that asks for a workspace."""

import json
import os
from contextlib import closing, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

import httpx
import pytest
from hypothesis import settings

from api.app import create_app
from basics.progress import silent
from graph.server import launch
from tests.bolt_proxy import bolt_proxy
from tests.saved_workspace import SavedWorkspace
from tests.serving import serving
from whytree.main import run
from workflows.demo.run import prepare_demo
from workflows.workspace.database import reset
from workflows.workspace.settings import Settings
from workflows.workspace.workspace import Workspace

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SLOW_FIXTURES = {"running_workspace", "browser", "shared_data"}
# For a server that lives for minutes on one core: no optimising compiler, and no second check of pinned jars.
SHORT_LIVED_JAVA = "-XX:TieredStopAtLevel=1 -XX:ParallelGCThreads=1 -Xverify:none"


@dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str

    def check(self):
        assert self.code == 0, self.stderr

    @property
    def objects(self):
        self.check()
        return [json.loads(line) for line in self.stdout.split("\n") if line]

    @property
    def object(self):
        (only,) = self.objects
        return only

    @property
    def error(self):
        assert self.code != 0, self.stdout
        return self.stderr


@pytest.fixture(scope="session", autouse=True)
def own_environment(tmp_path_factory):
    """Keep the tests away from the developer's data. WHYTREE_TEST_WORKSPACE keeps a server between runs."""
    home = os.environ.get("WHYTREE_TEST_WORKSPACE") or tmp_path_factory.mktemp("workspace")
    folder = Path(home, os.environ.get("PYTEST_XDIST_WORKER", ""))
    kept = {"WHYTREE_CACHE", "WHYTREE_MAVEN_URL", "WHYTREE_TEST_WORKSPACE", "WHYTREE_CHROMIUM"}
    with pytest.MonkeyPatch.context() as patch:
        for name in set(os.environ) - kept:
            if name.startswith(("NEO4J_", "WHYTREE_")):
                patch.delenv(name)
        patch.setenv("WHYTREE_WORKSPACE", str(folder))
        patch.setenv("JDK_JAVA_OPTIONS", SHORT_LIVED_JAVA)
        # Or else Neo4j plans each query anew whenever the graph has been emptied or filled.
        patch.setitem(launch.FIXED_SETTINGS, "dbms.cypher.min_replan_interval", "1h")
        yield


@pytest.fixture(scope="session")
def running_workspace(own_environment):
    """The shared workspace, with whatever the last test left in it."""
    with closing(Workspace(Settings.from_environment())) as shared:
        shared.server.start()
        yield shared
    if "WHYTREE_TEST_WORKSPACE" not in os.environ:
        shared.server.stop()


@pytest.fixture(scope="session")
def holding():
    """What the shared workspace is known to hold."""
    return set()


@pytest.fixture
def workspace(running_workspace, holding):
    """The shared workspace, empty."""
    holding.clear()
    reset(running_workspace)
    return running_workspace


@pytest.fixture(scope="session")
def saved_demo(running_workspace, holding, tmp_path_factory):
    reset(running_workspace)
    prepare_demo(running_workspace, silent)
    holding.add("demo")
    return SavedWorkspace(running_workspace, tmp_path_factory.mktemp("demo"))


@pytest.fixture
def demo(running_workspace, saved_demo, holding):
    """The shared workspace with the trained demo, for tests that change nothing in it."""
    if "demo" not in holding:
        saved_demo.put_back()
        holding.add("demo")
    return running_workspace


@pytest.fixture
def own_demo(demo, holding):
    """The same, for a test that changes it. The next test pays a second or two to undo that."""
    holding.clear()
    return demo


@pytest.fixture
def outside(running_workspace, tmp_path, monkeypatch):
    """Commands get a new folder, and reach the shared Neo4j as a user's own server."""
    access = running_workspace.server.access()
    monkeypatch.setenv("WHYTREE_WORKSPACE", str(tmp_path / "outside"))
    monkeypatch.setenv("NEO4J_URI", access.bolt_uri.replace("bolt", "neo4j"))
    monkeypatch.setenv("NEO4J_PASSWORD", access.password)


@pytest.fixture
def proxy(running_workspace, monkeypatch):
    """Commands and new servers reach the shared Neo4j through a network that the test controls."""
    access = running_workspace.server.access()
    with bolt_proxy(access.bolt_port) as proxy:
        monkeypatch.setenv("NEO4J_URI", proxy.uri)
        monkeypatch.setenv("NEO4J_PASSWORD", access.password)
        yield proxy


@pytest.fixture(scope="session")
def api_url(running_workspace):
    """A real server over the shared workspace."""
    with serving(create_app()) as url:
        yield url


@pytest.fixture(scope="session")
def api(api_url):
    with httpx.Client(base_url=api_url, timeout=120, trust_env=False) as client:
        yield client


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the tests that `make quick` leaves out, and deal the tests to the workers, the longest work first.

    One worker builds the demo and opens the browser, and starts with the tests that only read the demo.
    The other tests go a file at a time to whichever worker is free.
    """
    slow_files = {test.path for test in items if SLOW_FIXTURES.intersection(test.fixturenames)}

    def turn(test):
        needs = set(test.fixturenames)
        if "demo" in needs:
            return 1 if "own_demo" in needs else 0
        return 2 if "browser" in needs else 3 if test.path in slow_files else 4

    for test in items:
        if SLOW_FIXTURES.intersection(test.fixturenames):
            test.add_marker("slow")
        test.add_marker(pytest.mark.xdist_group("demo" if turn(test) <= 2 else test.module.__name__))
    items.sort(key=turn)


@pytest.fixture(scope="session")
def cli():
    """Run a command in this process: `cli("tree", "--json").objects`."""

    def call(*arguments):
        stdout, stderr = StringIO(), StringIO()
        with redirect_stdout(stdout), redirect_stderr(stderr), pytest.raises(SystemExit) as ended:
            run([str(argument) for argument in arguments])
        return Outcome(ended.value.code or 0, stdout.getvalue(), stderr.getvalue())

    return call


@pytest.fixture
def write(tmp_path):
    """Saves text or bytes exactly as given, and returns the path."""

    def save(content, name="file.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not in ../shared/data; they may not be redistributed")
    return folder
