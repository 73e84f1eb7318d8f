"""Which reader does a job, and how long each would take."""

import os

from basics.errors import UnavailableError
from basics.progress import duration
from concepts.reading.reader import ReaderName, reader_named

# On one core of a server CPU with AVX2. They only give a user the order of magnitude.
_CHARACTERS_A_SECOND: dict[ReaderName, int] = {"careful": 17_000, "quick": 700_000}


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def chosen_reader(asked: ReaderName | None, usual: ReaderName = "careful") -> tuple[ReaderName, str | None]:
    """The quick reader needs no download, so it stands in where the usual one cannot be had, with why."""
    if asked:
        return asked, None
    try:
        _ = reader_named(usual).parts
    except UnavailableError as error:
        return "quick", (
            f"{error} The quick reader, which is less accurate, has read in its place. "
            "The first `whytree load` that can fetch it reads these reviews again."
        )
    return usual, None


def the_other(name: ReaderName, characters: int) -> str:
    """What the reader that is not `name` would do with this much text."""
    other: ReaderName = "quick" if name == "careful" else "careful"
    seconds = characters / _CHARACTERS_A_SECOND[other] / cores()
    return f"`--reader {other}` would take about {duration(seconds)}"
