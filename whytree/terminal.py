"""What every command needs to talk to a person or a script."""

import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from basics.progress import Progress, duration

if TYPE_CHECKING:
    from pydantic import BaseModel

    from workflows.workspace.workspace import Workspace

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON lines, and nothing else, to stdout.")]

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
SECONDS_BETWEEN_LOG_LINES = 10


def say(text: str = "") -> None:
    """Print to stdout. A review cannot steer the terminal, since control characters are shown as spaces."""
    print(CONTROL_CHARACTERS.sub(" ", text))


def note(text: str) -> None:
    """Print to stderr, which `--json` leaves to people."""
    print(CONTROL_CHARACTERS.sub(" ", text), file=sys.stderr)


def print_json(answers: "Iterable[BaseModel]") -> None:
    for answer in answers:
        print(answer.model_dump_json())


def print_table(header: list[str], rows: Iterable[Iterable[object]]) -> None:
    lines = [header, *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        say("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar on a terminal; in a log, a line for each stage and one every few seconds."""
    if not sys.stderr.isatty():
        yield _ProgressLog()
        return
    from rich.console import Console
    from rich.progress import Progress as Bars
    from rich.progress import TaskID

    with Bars(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        stages: dict[str, TaskID] = {}

        def show(stage: str, done: int, total: int | None) -> None:
            if stage not in stages:
                for task in stages.values():
                    bars.remove_task(task)
                stages.clear()
                stages[stage] = bars.add_task(stage, total=total)
            bars.update(stages[stage], completed=done, total=total)

        yield show


class _ProgressLog:
    def __init__(self) -> None:
        self._shown_at: dict[str, float] = {}
        self._began: dict[str, tuple[float, int]] = {}

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        now = time.monotonic()
        if stage not in self._shown_at or now - self._shown_at[stage] > SECONDS_BETWEEN_LOG_LINES:
            self._shown_at[stage] = now
            began, done_then = self._began.setdefault(stage, (now, done))
            line = f"{stage}: {done:,} of {total:,}" if total else f"{stage}..."
            if total and done_then < done < total:
                line += f", {duration((now - began) * (total - done) / (done - done_then))} left"
            note(line)


@contextmanager
def open_workspace() -> "Iterator[Workspace]":
    """The workspace that the environment names."""
    from workflows.workspace.settings import Settings
    from workflows.workspace.workspace import Workspace

    with closing(Workspace(Settings.from_environment(), _ProgressLog())) as workspace:
        try:
            yield workspace
            if workspace.has_written:
                from workflows.jobs.following import follow

                follow(workspace, _ProgressLog())
            if workspace.warnings:
                workspace.check()  # this command may have finished the load
        finally:
            for warning in workspace.warnings:
                note(f"Warning: {warning}")
