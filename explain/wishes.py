"""Free text, such as "quiet room, good breakfast", as concepts of a tree."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from basics.errors import UnavailableError
from concepts.reading.terms.function_words import word_set
from concepts.reading.terms.spelling import canonical
from concepts.tree import ConceptTree
from evidence.empty_terms import is_empty_word, is_venue

LONGEST_TERM = 4  # words
# The cosine from which the nearest concept stands in, for words alone and for those beside a known term.
NEAR, NEAR_BESIDE_A_TERM = 0.55, 0.7
MISSPELT = 0.87  # difflib's ratio from which a word is taken for a term: one wrong letter in eight


def _by_word(terms_of: Mapping[str, str]) -> dict[str, list[str]]:
    return {word: terms.split(", ") for words, terms in terms_of.items() for word in words.split()}


# Words for a quality, and the terms under which reviews' verdicts on it may be kept, the best first.
# These are wishes of their own: "quiet room" asks about noise as well as the room.
QUALITIES = _by_word(
    {
        "quiet peaceful silent calm noisy loud noise": "noise, noise level, quiet",
        "clean spotless hygienic dirty": "cleanliness, housekeeping",
        "cheap affordable inexpensive budget expensive pricey overpriced": "price, value, value for money",
        "central centrally located walkable": "location",
        "durable sturdy rugged lasting lasts flimsy": "durability, build quality",
        "reliable dependable": "reliability, durability",
        "wait waiting queue": "wait, waiting time",
    }
)
# These only say that a thing is good, if their clause names one: "friendly staff".
MANNERS = _by_word(
    {
        "fast quick prompt slow": "wait, waiting time, speed, service",
        "friendly helpful polite attentive welcoming rude": "staff, service",
        "comfortable comfy": "comfort, bed",
        "spacious roomy big large huge small compact generous": "size, space, portion",
        "tasty delicious yummy fresh": "taste, flavor, food",
        "cozy cosy romantic lively relaxing charming": "atmosphere, ambience, decor",
        "easy simple": "ease, ease of use",
        "beautiful pretty stylish": "appearance, look, decor",
        "light lightweight heavy": "weight",
        "close near nearby convenient": "location",
    }
)
BREAKS = word_set(", ; . ! ? + & / and with but plus or also")
NEGATIONS = word_set("no not without never don't dont avoid hate dislike")
MUSTS = word_set("must essential required")
FILLER = word_set(
    """a an the i i'm i'd we me my our us you it its is are be am was has have having do does to of for in
    on at by from as that which where who some any very really too so quite more most much lot lots please
    want wants need needs like love prefer looking look find show get would should can care about somewhere
    good great best better nice excellent amazing awesome decent fine lovely perfect top well fantastic
    wonderful superb reasonable fair low long short stay eat serves serving offers this place"""
) | (NEGATIONS | MUSTS)
_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)?|[,;.!?+&/]")


class ReadWish(NamedTuple):
    concept: int
    words: str
    exact: bool
    must: bool


class Wishes(NamedTuple):
    found: list[ReadWish]
    unknown: list[str]  # the words that no concept stands for
    unknown_must: bool  # whether a must-have gave no concept at all

    @property
    def notes(self) -> list[str]:
        if not self.found and not self.unknown:
            return ["The text names nothing that an item can be good at."]
        return [f'No concept stands for "{words}".' for words in self.unknown]


def read_wishes(tree: ConceptTree, text: str, must: bool = False) -> Wishes:
    found: list[ReadWish] = []
    unknown: list[str] = []
    unknown_must = False
    whole: list[tuple[str, int | None]] = [(text, tree.number[text])] if text in tree.number else []
    for clause in [whole] if whole else _clauses(tree, text):
        words = [word for word, _ in clause]
        own, left = _read_clause(tree, clause, must or not MUSTS.isdisjoint(words))
        found += own
        unknown += left
        unknown_must |= bool(left) and not own and (must or not MUSTS.isdisjoint(words))
    return Wishes(found, unknown, unknown_must)


def _clauses(tree: ConceptTree, text: str) -> Iterator[list[tuple[str, int | None]]]:
    """Each clause's words, with the concept that each names. A term may hold a break: "fish and chips"."""
    tokens, names = _tokens(text.replace("\n", ",")), _names(tree)
    clause: list[tuple[str, int | None]] = []
    while tokens:
        for length in range(min(LONGEST_TERM, len(tokens)), 0, -1):
            words = " ".join(tokens[:length])
            concept = names.get(words, names.get(canonical(words)))
            if concept is not None:
                break
        del tokens[:length]
        if words in BREAKS:
            yield clause
            clause = []
        else:
            clause.append((words, None if _is_filler(words) else concept))
    yield clause


def _is_filler(words: str) -> bool:
    return words in FILLER or is_empty_word(words) or is_venue(words)


def _read_clause(
    tree: ConceptTree, clause: list[tuple[str, int | None]], must: bool
) -> tuple[list[ReadWish], list[str]]:
    names, is_negated = _names(tree), any(word in NEGATIONS for word, _ in clause)
    qualities, manners, things, left = [], [], [], []
    for word, concept in clause:
        terms = QUALITIES.get(word) or MANNERS.get(word, [])
        meant = next((names[term] for term in terms if term in names), concept)
        if word in MANNERS:
            manners.append((word, meant))
        elif meant is not None and terms:
            qualities.append((word, meant))
        elif meant is not None:
            things.append((word, meant))
        elif not _is_filler(word):
            left.append(word)
    # Reviews cannot show that an item is without seafood, as they can that it is not noisy.
    if is_negated and not qualities and not manners:
        return [], [" ".join(word for word, _ in clause)] if things or left else []
    if not things and not left:
        qualities += [(word, meant) for word, meant in manners if meant is not None]
        left = [word for word, meant in manners if meant is None]
    found = [ReadWish(concept, word, True, must) for word, concept in qualities + things]
    if left and (near := _nearest(tree, " ".join(left), NEAR_BESIDE_A_TERM if found else NEAR)) is not None:
        return [*found, ReadWish(near, " ".join(left), False, must)], []
    return found, [" ".join(left)] if left else []


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower().replace("’", "'"))


@lru_cache(maxsize=2)
def _names(tree: ConceptTree) -> dict[str, int]:
    known = [*((name, number) for number, name in enumerate(tree.names)), *tree.concept_of_term.items()]
    names = {" ".join(_tokens(name)): number for name, number in known if number != tree.root}
    return {canonical(name): number for name, number in names.items()} | names


def _nearest(tree: ConceptTree, words: str, least: float) -> int | None:
    from concepts.text_vectors import text_vectors

    if spelt := get_close_matches(words, _names(tree), 1, MISSPELT):
        return _names(tree)[spelt[0]]
    if (vectors := _name_vectors(tree)) is None:
        return None
    likeness = vectors @ text_vectors([words])[0]
    return int(likeness.argmax()) if likeness.max() >= least else None


@lru_cache(maxsize=2)
def _name_vectors(tree: ConceptTree) -> np.ndarray | None:
    """None without the encoder, so that a shop which cannot fetch it waits only once."""
    from concepts.text_vectors import text_vectors

    try:
        return text_vectors(tree.names[: tree.root]) if tree.root else None
    except UnavailableError:
        return None
