"""Which reader does a job, and how long each would take."""

from collections import Counter
from collections.abc import Mapping
from typing import Literal

from basics.errors import UnavailableError
from basics.limits import cores
from basics.progress import duration
from concepts.languages.language import ENGLISH, LANGUAGES
from concepts.reading.reader import MULTILINGUAL, ReaderName, reader_named

Languages = Literal["auto", "all", "english"]
MULTILINGUAL_IF: dict[Languages, bool | None] = {"auto": None, "all": True, "english": False}
TELLING_BYTES = 20
_LANGUAGES_NAMED = 5
_FOREIGN_SHARE, _FOREIGN_REVIEWS = 0.02, 500  # either makes a corpus need the multilingual reader

# On one core of a server CPU with AVX2. They only give a user the order of magnitude.
_CHARACTERS_A_SECOND: dict[ReaderName, int] = {"careful": 35_000, "quick": 700_000}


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


def is_telling(text: str) -> bool:
    """Whether it is long enough for its language to be sure."""
    return len(text.encode(errors="replace")) >= TELLING_BYTES


def needs_multilingual(reviews: Mapping[str, int]) -> bool:
    """From the number of telling reviews in each language. A few strays are not worth a download."""
    foreign = sum(count for code, count in reviews.items() if code in LANGUAGES and code != ENGLISH.code)
    return foreign >= max(min(_FOREIGN_SHARE * sum(reviews.values()), _FOREIGN_REVIEWS), 1)


def multilingual_problem() -> str:
    try:
        _ = reader_named(MULTILINGUAL).parts
    except UnavailableError as error:
        return f"{error} The first `whytree load` that can fetch it reads the reviews in other languages."
    return ""


def unread_notes(unread: Counter[str], problem: str = "") -> list[str]:
    """From the number of reviews in each language that was not read."""
    if not unread:
        return []
    listed = ", ".join(f"{code} {count:,}" for code, count in unread.most_common(_LANGUAGES_NAMED))
    remedy = problem or ("`--languages all` would read more." if unread.keys() & LANGUAGES.keys() else "")
    note = f"{unread.total():,} reviews are in languages that were not read ({listed}). Their ratings count."
    return [f"{note} {remedy}".strip()]


def the_other(name: str, characters: int) -> str:
    """What the reader that is not `name` would do with this much text."""
    other: ReaderName = "quick" if name == "careful" else "careful"
    seconds = characters / _CHARACTERS_A_SECOND[other] / cores()
    return f"`--reader {other}` would take about {duration(seconds)}"
