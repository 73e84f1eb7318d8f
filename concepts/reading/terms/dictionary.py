"""What WordNet knows of a word: its parts of speech, how common each is, and its base form."""

from functools import cache, lru_cache
from typing import Literal, NamedTuple

from concepts.wordnet import file_lines, lines_starting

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


class Sense(NamedTuple):
    part: Part
    uses: float


@lru_cache(maxsize=2**17)
def senses(lemma: str) -> tuple[Sense, ...]:
    """The senses of a lower-case dictionary form; none when WordNet lacks it."""
    found = []
    for line in lines_starting("index.sense", lemma.replace(" ", "_") + "%"):
        sense, _, rank, count = line.rpartition("%")[2].split()
        weight = int(count) + _UNSEEN_SENSE * (1 + 1 / int(rank))
        found.append(Sense(_PARTS[sense[0]], weight))
    return tuple(found)


def uses(lemma: str, part: Part) -> float:
    """How often the lemma is used as this part of speech; 0 when it never is."""
    found = senses(lemma)
    return sum(sense.uses for sense in found if sense.part == part) if found else 0


def base_form(word: str, part: Part) -> str | None:
    """The commonest lemma of which the word is an inflection, if there is one."""
    regular = [word[: -len(old)] + new for old, new in _ENDINGS[part] if word.endswith(old)]
    bases = [base for base in _irregular(part).get(word, regular) if len(base) > 1 and uses(base, part)]
    return max(bases, key=lambda base: uses(base, part), default=None)


@cache
def _irregular(part: Part) -> dict[str, list[str]]:
    return {word: bases for word, *bases in map(str.split, file_lines(f"{part}.exc"))}
