"""whytree as its users run it, in processes of its own, for benchmarks and tests."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import httpx

from workflows.workspace.settings import Settings
from workflows.workspace.workspace import Workspace

DATA = Path(__file__).parents[2] / "shared" / "data"
START_SECONDS = 300
# A process starts with its parent's peak memory as its own, so the command is given a small parent.
PRINT_PEAK_MEMORY = """import psutil, resource, subprocess, sys, time
command, own = psutil.Popen(sys.argv[1:], stdout=subprocess.DEVNULL), 0
while command.poll() is None:
    own = max(own, command.memory_info().rss)
    time.sleep(0.02)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, own)
sys.exit(command.returncode)"""


class Run(NamedTuple):
    seconds: float
    peak_mb: float  # of the command, or of a program that it waits for, such as Neo4j's importer
    own_peak_mb: float  # of the command alone, sampled


class Server(NamedTuple):
    url: str
    process: subprocess.Popen[bytes]
    log: Path


class Product:
    def __init__(self, folder: Path, **settings: str) -> None:
        self.folder = folder
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
        self.environment = inherited | {"WHYTREE_WORKSPACE": str(folder)} | settings
        self.workspace = Workspace(Settings(folder, heap=settings.get("WHYTREE_NEO4J_HEAP", "1g")))

    def start(self, *arguments: object, **streams: Any) -> subprocess.Popen[bytes]:
        return subprocess.Popen(_command(arguments), env=self.environment, **streams)

    def run(self, *arguments: object) -> Run:
        """The peak memory leaves out the Neo4j server's."""
        started = time.perf_counter()
        measured = [sys.executable, "-c", PRINT_PEAK_MEMORY, *_command(arguments)]
        ended = subprocess.run(measured, env=self.environment, capture_output=True, text=True)
        if ended.returncode:
            raise RuntimeError(f"whytree {arguments[0]} failed: {ended.stderr[-2000:]}")
        unit = 2**20 if sys.platform == "darwin" else 1024
        peak, own = map(int, ended.stdout.split())
        return Run(time.perf_counter() - started, peak / unit, own / 2**20)

    def objects(self, *arguments: object) -> list[Any]:
        output, _ = self.start(*arguments, "--json", stdout=subprocess.PIPE).communicate()
        return [json.loads(line) for line in output.splitlines()]

    @contextmanager
    def serving(self, *arguments: object) -> Iterator[Server]:
        port = free_port()
        log = self.folder / f"serve-{port}.log"
        self.folder.mkdir(parents=True, exist_ok=True)
        with log.open("wb") as file, self.start("serve", "--port", port, *arguments, stderr=file) as process:
            try:
                wait_for(url := f"http://127.0.0.1:{port}", process)
                yield Server(url, process, log)
            finally:
                process.terminate()


def _command(arguments: tuple[object, ...]) -> list[str]:
    return [sys.executable, "-m", "whytree", *map(str, arguments)]


@contextmanager
def scratch_product(**settings: str) -> Iterator[Product]:
    """A workspace that goes, with its Neo4j, at the end."""
    with TemporaryDirectory() as folder:
        product = Product(Path(folder), **settings)
        try:
            product.run("db", "start")
            yield product
        finally:
            product.workspace.close()
            product.workspace.server.stop()


def client_of(url: str, **options: Any) -> httpx.Client:
    return httpx.Client(base_url=url, timeout=120, trust_env=False, **options)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(url: str, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + START_SECONDS
    with client_of(url) as client:
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                client.get("/health/live")
                return
            time.sleep(0.1)
    raise RuntimeError(f"The server at {url} did not start.")
