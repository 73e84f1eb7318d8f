"""One body of data: its graph, its models and the folder that holds them."""

import math
import shlex
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import neo4j
from filelock import FileLock, Timeout

from basics.errors import NotReadyError, UnavailableError
from basics.progress import Progress, silent
from graph import schema, state
from graph.connection import Database
from graph.server.local import USERNAME, LocalServer
from workflows.workspace.settings import Settings

if TYPE_CHECKING:
    from evidence.cache import EvidenceCache
    from explain.active_model import ActiveModel

CHECK_SECONDS = 1  # a server notices within this time that a job has left the graph unfinished


class Workspace:
    """Safe to share between threads. Nothing is started or read until it is needed."""

    def __init__(self, settings: Settings, progress: Progress = silent, serving: bool = False) -> None:
        self.settings = settings
        self.folder = settings.folder
        self.models_folder = self.folder / "models"
        self.uploads_folder = self.folder / "uploads"
        self.jobs_folder = self.folder / "jobs"
        self.readings_folder = self.folder / "readings"
        self.backups_folder = self.folder / "backups"  # of the graph as it was before a migration
        self.hash_key_file = self.folder / "user-hash.key"
        self.server = LocalServer(self.folder / "neo4j", settings.heap, settings.page_cache)
        self._progress = progress
        self._serving = serving
        self._graph: Database | None = None
        self._checked_until = 0.0
        self.warnings: list[str] = []
        """One for each load that was cut short, as of the last `check`."""
        self.has_written = False
        self._trained: ActiveModel | None = None
        self._answering: tuple[str, ActiveModel] | None = None
        self._opening = threading.RLock()
        self._job = FileLock(self.folder / "job.lock")

    @property
    def connection(self) -> Database:
        """The database as it lies, in whichever format."""
        if self._graph is None:
            with self._opening:
                self._graph = self._graph or self._connect()
        return self._graph

    @property
    def graph(self) -> Database:
        """Whole, and in today's format."""
        # Outside the lock, where callers would wait for a silent server in turn.
        if time.monotonic() > self._checked_until:
            self.check()
        return self.connection

    @property
    def may_restart(self) -> bool:
        """Whether Neo4j is the workspace's own, and this process serves nobody from it."""
        return not (self.settings.outside or self._serving)

    @cached_property
    def evidence(self) -> "EvidenceCache":
        from evidence.cache import EvidenceCache

        return EvidenceCache(self.settings.evidence_megabytes * 2**20)

    def writable_graph(self) -> Database:
        """Marks an empty database as whytree's, and refuses someone else's."""
        if self.check() is None:
            schema.mark(self.connection)
        self.has_written = True
        return self.connection

    def marker(self) -> schema.Marker | None:
        """An older graph is upgraded first."""
        if (marker := schema.read_marker(self.connection)) and marker.unindexed:
            schema.index_import(self.connection)
        if marker is None or marker.is_current:
            return marker
        from workflows.workspace.upgrade import upgrade

        upgrade(self, self._progress)
        return schema.read_marker(self.connection)

    def check(self) -> schema.Marker | None:
        """Refuse the half graph that a restore or a reset leaves until it ends."""
        if (marker := self.marker()) and marker.unfinished:
            saved = "".join(
                f" What it held before its upgrade is in {it}." for it in self.backups_folder.glob("*.zip")
            )
            raise NotReadyError(
                f"A {marker.unfinished.split()[0]} has not finished, so the graph is incomplete. Unless it "
                f"is still running, run `whytree {marker.unfinished}`, which begins it anew.{saved}"
            )
        self.warnings = [
            f"A load did not finish, so only a part of it is stored. Run `whytree {command}` again, with the "
            "same options. `whytree db keep-partial` keeps that part as it is instead."
            for command in (marker.loads if marker and marker.loads and self.is_free() else ())
        ]
        self._checked_until = time.monotonic() + CHECK_SECONDS if self._serving else math.inf
        return marker

    def require_whole(self) -> None:
        """For a job that would build on a part of a load as if it were all."""
        self.check()
        if warnings := self.warnings:
            self.warnings = []  # the error says it
            raise NotReadyError(" ".join(warnings))

    @contextmanager
    def loading(self, command: str, file: Path | None) -> Iterator[None]:
        """Around a load's writes. It is unfinished until a file with that name gets through them."""
        key = f"{schema.LOADING}{command} {file.name if file else ''}"
        state.write_state(
            self.writable_graph(), key, f"{command} {shlex.quote(str(file.absolute()))}" if file else command
        )
        yield
        state.drop_state(self.graph, key)

    def is_free(self) -> bool:
        """Whether no other process or thread has a job running."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with suppress(Timeout), self._job.acquire(blocking=False):
            return True
        return False

    @contextmanager
    def exclusive(self, patience: float = -1) -> Iterator[None]:
        """Wait until no other load, training or tree edit runs in this workspace; or only so many seconds."""
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            self._job.acquire(blocking=False)
        except Timeout:
            self._progress("Waiting for another job in this workspace", 0, None)
            try:
                self._job.acquire(patience)
            except Timeout:
                raise UnavailableError("A load or a training is running. Try again when it ends.") from None
        try:
            yield
        finally:
            self._job.release()

    def model(self) -> "ActiveModel":
        """The model that the graph names as active at this moment, on the tree as it has been edited."""
        return self.model_named(state.answering_model(self.graph))

    def model_named(self, name: str | None) -> "ActiveModel":
        """For a caller whose own query has already read `state.ANSWERING`."""
        if name is None:
            self.check()
            steps = "`whytree load REVIEWS`, then " if schema.is_empty(self.graph) else ""
            raise NotReadyError(f"There is no trained model yet. Run {steps}`whytree train`.")
        if (answering := self._answering) is not None and answering[0] == name:
            return answering[1]
        with self._opening:
            if self._answering is None or self._answering[0] != name:
                self._answering = self._opened(name)
            return self._answering[1]

    def _opened(self, name: str) -> "tuple[str, ActiveModel]":
        """The tree may have changed again since its edition was read, so it is named anew."""
        from explain.active_model import ActiveModel
        from workflows.jobs.tree_state import TreeState, edition_of

        trained, _, edition = name.partition("@")
        if self._trained is None or self._trained.name != trained:
            self._trained = ActiveModel.open(self.models_folder, trained)
        if not edition or (stored := TreeState.read(self.graph)) is None:
            return trained, self._trained
        tree = stored.tree()
        model = self._trained.on(tree)
        model.heirs = stored.edits.heirs()
        return f"{trained}@{edition_of(tree)}", model

    def bookmarks(self) -> list[str]:
        return self._graph.bookmarks() if self._graph else []

    def close(self) -> None:
        if self._graph is not None:
            self._graph.close()
            self._graph, self._checked_until = None, 0.0

    def _connect(self) -> Database:
        if outside := self.settings.outside:
            return Database(outside.uri, outside.auth, outside.database, serving=self._serving)
        access = self.server.start(self._progress)
        return Database(
            access.bolt_uri,
            (USERNAME, access.password),
            "neo4j",
            remedy="Run `whytree db start`.",
            # A restarted server takes another port if its own is in use by then.
            resolver=lambda _: [neo4j.Address(("127.0.0.1", (self.server.access() or access).bolt_port))],
            serving=self._serving,
        )
