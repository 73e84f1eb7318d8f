"""What WordNet knows of a word: its parts of speech, how common each is, and what its nouns denote."""

from bisect import bisect_left
from collections import Counter
from enum import IntEnum
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from loaders.downloads import wordnet_text

Part = Literal["noun", "verb", "adj", "adv"]

_PARTS: dict[str, Part] = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
_ENDINGS: dict[Part, list[tuple[str, str]]] = {
    "noun": [("s", ""), ("es", ""), ("ies", "y"), ("men", "man")],
    "verb": [("s", ""), ("es", ""), ("ies", "y"), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")],
    "adj": [("er", "e"), ("er", ""), ("est", "e"), ("est", ""), ("ier", "y"), ("iest", "y")],
    "adv": [],
}
# WordNet's counts come from a small corpus, so a sense that it never met still gets a little weight.
_UNSEEN_SENSE = 0.3

Field = IntEnum(
    "Field",
    "TOP ACT ANIMAL ARTIFACT ATTRIBUTE BODY COGNITION COMMUNICATION EVENT FEELING FOOD GROUP LOCATION MOTIVE "
    "OBJECT PERSON PHENOMENON PLANT POSSESSION PROCESS QUANTITY RELATION SHAPE STATE SUBSTANCE TIME",
    start=3,
)
"""WordNet's lexicographer files for nouns, by their numbers."""


class Entry(NamedTuple):
    uses: dict[Part, float]
    fields: dict[Field, float]  # the noun's uses, by what its senses denote


@lru_cache(maxsize=2**16)
def entry(lemma: str) -> Entry:
    """The entry of a lower-case dictionary form, empty when WordNet lacks it."""
    lines, key = _senses(), lemma.replace(" ", "_")
    uses: dict[Part, float] = Counter()  # type: ignore[assignment]
    fields: dict[Field, float] = Counter()  # type: ignore[assignment]
    for line in lines[bisect_left(lines, key + "%") : bisect_left(lines, key + "&")]:
        sense, _, rank, count = line[len(key) + 1 :].split()
        weight = int(count) + _UNSEEN_SENSE * (1 + 1 / int(rank))
        uses[_PARTS[sense[0]]] += weight
        if sense[0] == "1":
            fields[Field(int(sense[2:4]))] += weight
    return Entry(uses, fields)


def uses(lemma: str, part: Part) -> float:
    """How often the lemma is used as this part of speech; 0 when it never is."""
    return entry(lemma).uses.get(part, 0)


def base_form(word: str, part: Part) -> str | None:
    """The commonest lemma of which the word is an inflection, if there is one."""
    regular = [word[: -len(old)] + new for old, new in _ENDINGS[part] if word.endswith(old)]
    bases = [base for base in _irregular(part).get(word, regular) if len(base) > 1 and uses(base, part)]
    return max(bases, key=lambda base: uses(base, part), default=None)


@cache
def _senses() -> list[str]:
    """The sense index is sorted, so it is searched as it is and never parsed whole."""
    return wordnet_text("index.sense").splitlines()


@cache
def _irregular(part: Part) -> dict[str, list[str]]:
    return {word: bases for word, *bases in map(str.split, wordnet_text(f"{part}.exc").splitlines())}
