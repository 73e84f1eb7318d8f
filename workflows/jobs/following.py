"""When the snapshots are renewed: at the end of a command that has written, and soon after such a request."""

import json
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from basics.errors import NotReadyError, WhytreeError
from basics.progress import Progress, silent
from graph.queries.snapshots import read_standing
from workflows.workspace.workspace import Workspace

LEAST_PAUSE, LONGEST_PAUSE = 2, 60  # seconds, in which further posts gather
PAUSE_AFTER_WORK = 9  # times as long as the last round took, which leaves nine tenths of a core to requests
log = logging.getLogger("whytree")


def follow(workspace: Workspace, progress: Progress = silent, patience: float = -1) -> None:
    """It goes on where a killed one was. With nothing to do it costs one query."""
    workspace.folder.mkdir(parents=True, exist_ok=True)
    with FileLock(workspace.folder / "snapshots.lock", patience), suppress(NotReadyError):
        standing = read_standing(workspace.graph)
        followed = json.loads(standing.followed or "{}").get("for", [None, standing.wording])
        if standing.has_stale or followed != [standing.answering, standing.wording]:
            from workflows.jobs.snapshots import write_snapshots

            write_snapshots(workspace, standing, progress)


class _EndedError(Exception):
    pass


@contextmanager
def following(workspace: Workspace, due: threading.Event) -> Iterator[None]:
    """For a server, which sets `due` after each request that may have written."""
    ended = threading.Event()

    def go_on(*_: object) -> None:
        if ended.is_set():
            raise _EndedError

    def work() -> None:
        pause: float = LEAST_PAUSE
        while not ended.is_set() and due.wait() and not ended.wait(pause):
            due.clear()
            started = time.monotonic()
            try:
                if workspace.is_free():
                    follow(workspace, go_on, patience=0)
                else:
                    due.set()
            except (WhytreeError, Timeout, _EndedError):
                due.set()
            except Exception:
                log.exception("The snapshots for analysts could not be renewed.")
            pause = min(max(LEAST_PAUSE, PAUSE_AFTER_WORK * (time.monotonic() - started)), LONGEST_PAUSE)

    due.set()  # for what a killed server left
    (thread := threading.Thread(target=work)).start()
    try:
        yield
    finally:
        ended.set()
        due.set()
        thread.join()
