"""The terms that a feature's words could stand for, and the nouns that can be a feature at all."""

import re
from functools import lru_cache
from typing import NamedTuple

from concepts.reading.terms.dictionary import base_form, senses, uses
from concepts.reading.terms.function_words import (
    COMPOUND_HEADS,
    COMPOUND_MODIFIERS,
    FUNCTION_WORDS,
    GENERIC_NOUNS,
    LOOSE_MODIFIERS,
    POINTING_ADJECTIVES,
    word_set,
)
from concepts.reading.terms.spelling import canonical, plain, singular
from loaders.entities import unescaped

LONGEST_TERM = 3
_WORD = re.compile(r"(?:&\#?\w{1,8};|[\w\u0300-\u036f])+(?:['’]\w+)?|[^\s-]")
# Features that reviews name by a verb: "works well", "easy to install", "poorly made".
_NAMED_BY_A_VERB = {
    **dict.fromkeys(["work", "perform", "function"], "performance"),
    **dict.fromkeys(["make", "build", "construct"], "build quality"),
    **dict.fromkeys(["use", "operate"], "ease of use"),
    "install": "installation",
    "assemble": "assembly",
    "adjust": "adjustment",
    "serve": "service",
    "last": "durability",
}
# "A glass of wine" is about wine, and "the quality of the sound" about sound.
_MEASURES = word_set(
    "glass cup bowl plate piece slice bottle set pack side level quality selection variety choice"
)


class PossibleTerm(NamedTuple):
    term: str
    start: int  # within the phrase
    end: int
    is_written: bool = True  # whether those words are the term's own, and not a verb that stands for it


@lru_cache(maxsize=2**16)
def possible_terms(phrase: str) -> tuple[PossibleTerm, ...]:
    """The longest first, down to the head noun: "the front desk staff" ends with "staff"."""
    runs: list[list[re.Match[str]]] = [[]]
    whole = list(_WORD.finditer(phrase))
    for word in whole:
        spelling = _spelling(word)
        if spelling[:1].isalpha() and spelling not in FUNCTION_WORDS and not spelling.endswith("'s"):
            runs[-1].append(word)
        elif runs[-1]:
            runs.append([])
    if len(whole) > 1 and (_is_listed(term := canonical(unescaped(phrase))) or term == "ease of use"):
        return (PossibleTerm(term, 0, len(phrase)),)
    if not runs[0]:
        return ()
    run = runs[0]
    if len(runs) > 1 and runs[1]:
        link, head = phrase[run[-1].end() :].lower().split(), singular(_spelling(run[-1]))
        if link[0][-2:] in ("'s", "’s") or (link[0] == "of" and (head in _MEASURES or head in GENERIC_NOUNS)):
            run = runs[1]
    return _of_run(run[-LONGEST_TERM:])


def is_compound_of_its_own(term: str) -> bool:
    """ "Ice cream" is no kind of cream, and "battery life" says more than "life"."""
    return " " in term and (_is_listed(term) or term.rpartition(" ")[2] in GENERIC_NOUNS)


def is_empty(term: str) -> bool:
    """ "Product" and "place" are judged often, and say nothing of what is good."""
    return term in GENERIC_NOUNS


def is_mostly_a_noun(word: str, least_share: float) -> bool:
    """A word that WordNet lacks passes, since most such words are goods or dishes."""
    noun = max(uses(word, "noun"), uses(singular(word), "noun"))
    verb = uses(base_form(word, "verb") or word, "verb")
    # Reviews name things more often than the prose that WordNet counted, and seldom use a verb's bare form.
    return 2 * noun >= least_share * (2 * noun + 0.4 * verb + uses(word, "adj") + uses(word, "adv"))


def _of_run(run: list[re.Match[str]]) -> tuple[PossibleTerm, ...]:
    words, end = [_spelling(word) for word in run], run[-1].end()
    head, verb = singular(words[-1]), base_form(words[-1], "verb") or words[-1]
    if (verb in _NAMED_BY_A_VERB and len(words) == 1) or (not uses(head, "noun") and uses(verb, "verb")):
        term = _NAMED_BY_A_VERB.get(verb, verb)
        return (
            (PossibleTerm(term, run[-1].start(), end, False),) if uses(verb, "noun") or term != verb else ()
        )
    if len(head) < 2 or (senses(head) and not uses(head, "noun")):
        return ()
    found = [PossibleTerm(canonical(head), run[-1].start(), end)]
    for first in reversed(range(len(words) - 1)):
        term = canonical(" ".join(words[first:]))
        if not (_is_listed(term) or _can_modify(words[first], head)):
            break
        found.append(PossibleTerm(term, run[first].start(), end))
    return tuple(reversed(found))


def _can_modify(word: str, head: str) -> bool:
    if word in POINTING_ADJECTIVES or word in LOOSE_MODIFIERS:
        return False
    if head in GENERIC_NOUNS and head not in COMPOUND_HEADS:
        return False
    return word in COMPOUND_MODIFIERS or singular(word) not in GENERIC_NOUNS


def _is_listed(term: str) -> bool:
    return uses(term, "noun") > 0


def _spelling(word: re.Match[str]) -> str:
    return plain(unescaped(word[0]))
