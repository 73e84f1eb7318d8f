"""Jobs as files in the workspace, which every worker and replica can read.

A job's process holds a lock for as long as it lives, so one that was killed is told from a slow one.
"""

import re
import secrets
import threading
import time
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field

from basics.errors import NotFoundError, UnavailableError
from graph.loading.reports import LoadReport
from workflows.background.child import start_command
from workflows.background.orders import LoadOrder, TrainOrder
from workflows.background.uploads import ID
from workflows.workspace.models import ModelSummary
from workflows.workspace.workspace import Workspace

STARTING = "Starting"
START_SECONDS = 120
JOBS_KEPT = 20
Step = Literal["load", "train"]


class Job(BaseModel):
    id: str
    kind: Step
    state: Literal["running", "done", "failed", "stopped"] = "running"
    step: Step
    stage: str = STARTING
    done: int = 0
    total: int | None = Field(None, description="Of this stage's units, if that is known.")
    started: float
    ended: float | None = None
    error: str | None = None
    load: LoadReport | None = None
    model: ModelSummary | None = None


class JobFiles:
    def __init__(self, workspace: Workspace, id: str) -> None:
        self.record, self.alive, self.stop, self.log, self.hushed, self._partial = self.all = [
            workspace.jobs_folder / f"{id}.{suffix}"
            for suffix in ("json", "lock", "stop", "log", "hushed", "partial")
        ]

    def read(self) -> Job:
        return Job.model_validate_json(self.record.read_bytes())

    def write(self, job: Job) -> None:
        if self.hushed.exists():
            job.error = job.error and "It failed. Its message was erased when a user was deleted."
            if job.load:
                job.load.notes, job.load.examples, job.load.dropped_aspects = [], [], {}
        self._partial.write_text(job.model_dump_json(), "utf-8")
        self._partial.replace(self.record)


def start_job(workspace: Workspace, order: LoadOrder | TrainOrder) -> Job:
    """What can be refused without reading a file is refused here, and makes no job."""
    kind: Step = "train"
    if isinstance(order, LoadOrder):
        kind = "load"
        order.request(workspace)
    job = Job(id=secrets.token_hex(8), kind=kind, step=kind, started=time.time())
    files, sent = JobFiles(workspace, job.id), order.model_dump_json().encode()
    workspace.jobs_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(workspace.jobs_folder / "starting.lock"):
        earlier = list_jobs(workspace)
        if running := [each.id for each in earlier if each.state == "running"]:
            raise UnavailableError(f"The job {running[0]} is still running. Wait for it, or stop it.")
        for old in earlier[JOBS_KEPT - 1 :]:
            for path in JobFiles(workspace, old.id).all:
                path.unlink(missing_ok=True)
        files.write(job)
    with files.log.open("wb") as log:
        child = start_command(workspace, "jobs", "run", job.id, output=log)
    threading.Thread(target=child.communicate, args=(sent,), daemon=True).start()
    return job


def read_job(workspace: Workspace, id: str) -> Job:
    if not re.fullmatch(ID, id) or not (files := JobFiles(workspace, id)).record.exists():
        raise NotFoundError(f"There is no job {id[:40]!r}. The last {JOBS_KEPT} are kept.")
    job = files.read()
    if job.state != "running" or (job.stage == STARTING and time.time() < job.started + START_SECONDS):
        return job
    try:
        with FileLock(files.alive, timeout=0):
            if (job := files.read()).state == "running":
                job.state, job.ended = "failed", files.record.stat().st_mtime
                job.error = (
                    "The job's process ended before its time, perhaps for want of memory. It is safe to "
                    f"start it again. {files.log.name} in the workspace's jobs folder may say more."
                )
                files.write(job)
    except Timeout:
        pass
    return job


def list_jobs(workspace: Workspace) -> list[Job]:
    """Newest first."""
    found = (read_job(workspace, path.stem) for path in workspace.jobs_folder.glob("*.json"))
    return sorted(found, key=lambda job: -job.started)


def forget_messages(workspace: Workspace) -> None:
    """They quote rows of files. A job that still runs leaves them out from now on."""
    for id in [job.id for job in list_jobs(workspace)]:
        (files := JobFiles(workspace, id)).hushed.touch()
        files.log.write_bytes(b"")
        if (job := files.read()).state != "running":
            files.write(job)


def stop_job(workspace: Workspace, id: str) -> Job:
    """It stops when it next reports its progress."""
    if (job := read_job(workspace, id)).state == "running":
        JobFiles(workspace, id).stop.touch()
    return job
