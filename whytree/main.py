"""The `whytree` command."""

import errno
import gc
import io
import os
import sys
from importlib import import_module

import typer

from basics.errors import WhytreeError
from basics.limits import cores
from whytree.terminal import note

TOPICS = [
    "workspace.serve",
    "jobs.load",
    "jobs.mine",
    "jobs.train",
    "jobs.background",
    "jobs.evaluate",
    "answers.explain",
    "answers.topics",
    "answers.recommend",
    "answers.feedback",
    "answers.analysis",
    "answers.questions",
    "workspace.browse",
    "workspace.widget",
    "answers.users",
    "workspace.database",
    "workspace.backup",
    "workspace.assistants",
    "jobs.tree",
    "jobs.corrections",
    "pages.loading",
    "pages.similar",
]

app = typer.Typer(
    help="Tells a person why an item suits them. Start with `whytree demo`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for topic in TOPICS:
    app.add_typer(import_module(f"whytree.commands.{topic}").app)

# The libraries make a million objects that live to the end, and the default searches them again and again.
gc.set_threshold(10_000)


def _keep_to_the_quota() -> None:
    """Libraries start a thread for each of the machine's cores, and a container's quota stalls them all."""
    if (allowed := cores()) < (os.cpu_count() or 1):
        from threadpoolctl import threadpool_limits

        for setting in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS":
            os.environ.setdefault(setting, str(allowed))
        threadpool_limits(min(allowed, int(os.environ["OMP_NUM_THREADS"].partition(",")[0])))


def main() -> None:
    _keep_to_the_quota()
    run()


def run(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a review may hold what the locale cannot write
    try:
        app(arguments, prog_name="whytree")
    except WhytreeError as error:
        note(f"Error: {error}")
        sys.exit(1)
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        remedy = (
            "Free some disk space and run the command again."
            if full
            else "Check the path and its permissions."
        )
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        note(f"Error: {place}{error.strerror or error}. {remedy}")
        sys.exit(1)
