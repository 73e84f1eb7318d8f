"""The terms that a feature's words could stand for, and the nouns that can be a feature at all."""

import re
from functools import lru_cache
from typing import NamedTuple

from concepts.hierarchy.trades import atlas
from concepts.languages.en.dictionary import base_forms, can_be, is_word
from concepts.languages.en.function_words import (
    COMPOUND_HEADS,
    COMPOUND_MODIFIERS,
    FUNCTION_WORDS,
    LOOSE_MODIFIERS,
    POINTING_ADJECTIVES,
)
from concepts.languages.en.spelling import canonical, plain, singular, word_key
from concepts.languages.language import ENGLISH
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
_MEASURES = ENGLISH.words("measures")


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
    if len(whole) > 1 and _is_listed(term := _term(unescaped(phrase))):
        return (PossibleTerm(term, 0, len(phrase)),)
    if not runs[0]:
        return ()
    run = runs[0]
    if len(runs) > 1 and runs[1]:
        link, head = phrase[run[-1].end() :].lower().split(), singular(_spelling(run[-1]))
        if link[0][-2:] in ("'s", "’s") or (link[0] == "of" and (head in _MEASURES or is_empty(head))):
            run = runs[1]
    return _of_run(run[-LONGEST_TERM:])


def is_compound_of_its_own(term: str) -> bool:
    """ "Ice cream" is no kind of cream, and "battery life" says more than "life"."""
    return " " in term and (_is_listed(term) or is_empty(term.rpartition(" ")[2]))


def is_empty(term: str) -> bool:
    """ "Product" and "thing" are judged often and say nothing, unless a trade has a meaning for them."""
    return word_key(term) in atlas().general.empty


def can_name_a_feature(word: str) -> bool:
    """Not an adjective ("little"), a verb, a model's number or a scrap ("sn")."""
    if is_word(word):
        is_noun = can_be(word, "NOUN") or word.endswith("ing")
        return _is_listed(word) or (is_noun and not can_be(word, "ADJ") and not can_be(word, "ADV"))
    return _is_listed(word) or (len(word) > 3 and not any(map(str.isdigit, word)))


def is_common(term: str) -> bool:
    """Whether the atlas has it, or the dictionary all its words. Then it is no name and no typo."""
    return _is_listed(term) or all(is_word(word) or _is_listed(word) for word in term.lower().split())


def _can_be_a_noun(word: str) -> bool:
    """A word that the dictionary lacks passes, since most such words are goods or dishes."""
    return can_be(word, "NOUN") or not is_word(word) or _is_listed(word)


def _of_run(run: list[re.Match[str]]) -> tuple[PossibleTerm, ...]:
    words, end = [_spelling(word) for word in run], run[-1].end()
    head, verb = singular(words[-1]), (*base_forms(words[-1], "VERB"), words[-1])[0]
    is_noun = _can_be_a_noun(head) or (head.endswith("ing") and not can_be(head, "ADJ"))
    if (verb in _NAMED_BY_A_VERB and len(words) == 1) or (not is_noun and can_be(verb, "VERB")):
        term = _NAMED_BY_A_VERB.get(verb, verb)
        return (PossibleTerm(term, run[-1].start(), end, False),) if _can_be_a_noun(term) else ()
    if len(head) < 2 or not is_noun:
        return ()
    found = [PossibleTerm(_term(unescaped(run[-1][0])), run[-1].start(), end)]
    for first in reversed(range(len(words) - 1)):
        term = _term(" ".join(words[first:]))
        if not (_is_listed(term) or _can_modify(words[first], head)):
            break
        found.append(PossibleTerm(term, run[first].start(), end))
    return tuple(reversed(found))


def _term(words: str) -> str:
    """A proper noun is no plural: "ChromeOS" stays whole, however a review writes it."""
    written = plain(words)
    is_proper = written in atlas().proper_nouns or (words.endswith("S") and not words.isupper())
    return written if is_proper and not is_word(written) else canonical(words)


def _can_modify(word: str, head: str) -> bool:
    if word in POINTING_ADJECTIVES or word in LOOSE_MODIFIERS:
        return False
    if is_empty(head) and head not in COMPOUND_HEADS:
        return False
    return word in COMPOUND_MODIFIERS or not is_empty(word)


def _is_listed(term: str) -> bool:
    return word_key(term) in atlas().listing


def _spelling(word: re.Match[str]) -> str:
    return plain(unescaped(word[0]))
