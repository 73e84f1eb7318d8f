"""Starting, finding and stopping the server of one workspace."""

import json
import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path

import psutil
from filelock import FileLock

from basics.errors import UnavailableError
from basics.progress import Progress, silent
from graph.server import launch
from graph.server.jars import fetch_jars

USERNAME = "neo4j"
START_SECONDS = 600
STOP_SECONDS = 120
# Below the range that systems lend to outgoing connections, so a port stays free over a restart.
PORTS = range(20_000, 32_000)


@dataclass(frozen=True)
class Access:
    bolt_port: int
    http_port: int
    password: str

    @property
    def bolt_uri(self) -> str:
        return f"bolt://127.0.0.1:{self.bolt_port}"

    @property
    def browser_url(self) -> str:
        return f"http://localhost:{self.http_port}/browser/"


class LocalServer:
    def __init__(self, home: Path, heap: str = "1g", page_cache: str = "1g") -> None:
        self.home = home.resolve()
        self.heap = heap
        self.page_cache = page_cache
        self.log = self.home / "console.log"
        self._access_file = self.home / "access.json"
        self._pid_file = self.home / "pid"
        self._importing, self._imported = self.home / "importing", self.home / "imported"

    def access(self) -> Access | None:
        """How the server is reached while it runs; None before its first start."""
        try:
            return _read_access(self._access_file, self._access_file.stat().st_mtime_ns)
        except FileNotFoundError:
            return None

    def process(self) -> psutil.Process | None:
        """The running server. A recorded id may since have passed to another program."""
        with suppress(FileNotFoundError, ValueError, psutil.Error):
            process = psutil.Process(int(self._pid_file.read_text()))
            if f"--home-dir={self.home}" in process.cmdline():
                return process
        return None

    def start(self, progress: Progress = silent) -> Access:
        """Return once the server answers. Callers that arrive together get the same one."""
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self.home / "lock"):
            access = self.access()
            if access is None or self.process() is None:
                access = self._launch(access, progress)
            self._wait_until_open(access, progress)
            return access

    def stop(self) -> bool:
        """Stop the server, and say whether it was running."""
        if not self.home.exists():
            return False
        with FileLock(self.home / "lock"):
            return self._stop()

    @contextmanager
    def importing(self) -> Iterator[Path]:
        """An empty folder in which to make a store, for the holder of the workspace's job lock."""
        self._importing.mkdir()
        try:
            yield self._importing
        finally:
            self.discard_import()

    def discard_import(self) -> None:
        shutil.rmtree(self._importing, ignore_errors=True)

    def take_import(self, may_replace: Callable[[], bool]) -> bool:
        """Stop, to start next on the imported store. No command can connect once `may_replace` is asked."""
        with FileLock(self.home / "lock"):
            if is_taken := may_replace():
                self._stop()
                (self._importing / "data").rename(self._imported)
            return is_taken

    def _stop(self) -> bool:
        if (process := self.process()) is None:
            return False
        process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        while self.process() is not None:
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(0.1)
        return True

    def _move_import_in(self) -> None:
        """It goes on where a killed one was."""
        for part in "databases", "transactions":
            if (new := self._imported / part / "neo4j").exists():
                shutil.rmtree(old := self.home / "data" / part / "neo4j", ignore_errors=True)
                new.rename(old)
        shutil.rmtree(self._imported, ignore_errors=True)

    def _launch(self, last: Access | None, progress: Progress) -> Access:
        environment = launch.environment(self.home, fetch_jars(progress))
        progress("Starting Neo4j", 0, None)
        self._move_import_in()
        bolt_port = _free_port(last.bolt_port if last else None)
        http_port = _free_port(last.http_port if last else None, taken=bolt_port)
        access = Access(bolt_port, http_port, last.password if last else secrets.token_hex(16))
        launch.write_configuration(self.home, bolt_port, http_port, self.page_cache)
        with self.log.open("w") as log:

            def java(command: list[str]) -> subprocess.Popen[bytes]:
                return subprocess.Popen(
                    command,
                    cwd=self.home,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )

            if last is None and java(launch.password_command(self.home, access.password)).wait():
                raise self._failure("could not be given its password")
            partial = self._access_file.with_suffix(".partial")
            partial.touch(mode=0o600)
            partial.write_text(json.dumps(asdict(access)))
            partial.replace(self._access_file)
            self._pid_file.write_text(str(java(launch.server_command(self.home, self.heap)).pid))
        return access

    def _wait_until_open(self, access: Access, progress: Progress) -> None:
        """The HTTP port opens last, after recovery and after Bolt."""
        started = time.monotonic()
        while not _is_open(access.http_port):
            progress("Starting Neo4j", 0, None)
            time.sleep(0.1)
            if self.process() is None:
                raise self._failure("stopped while starting")
            if time.monotonic() - started > START_SECONDS:
                raise self._failure(f"did not answer within {START_SECONDS} seconds")

    def _failure(self, what: str) -> UnavailableError:
        lines = [line for line in self.log.read_text(errors="replace").splitlines() if line[:1].strip()]
        return UnavailableError(
            f"Neo4j {what}: {' '.join(lines[-2:])[:600]}\n"
            f"Its log is {self.log}. Check the free disk and memory, then run `whytree db start`."
        )


@lru_cache(maxsize=1)
def _read_access(path: Path, version: int) -> Access:
    """Every explanation asks, for its link to Browser."""
    return Access(**json.loads(path.read_text()))


def _is_open(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _free_port(preferred: int | None, taken: int | None = None) -> int:
    port = preferred or secrets.choice(PORTS)
    while True:
        if port != taken:
            with suppress(OSError), socket.create_server(("127.0.0.1", port)):
                return port
        port = secrets.choice(PORTS)
