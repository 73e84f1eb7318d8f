"""The noun phrases that might name a feature, and what their contexts say of that."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from concepts.mining.dictionary import uses
from concepts.mining.features import is_feature_word, prior
from concepts.mining.function_words import COMPOUND_HEADS
from concepts.mining.grammar import Passage
from concepts.mining.terms import canonical, singular
from concepts.mining.tokens import after, before, latest
from concepts.mining.words import Role, describe

LONGEST = 4
_PREDICATE = re.compile(r"[NM](?=R?[BZV]R{0,2}[AE])")


class Phrases(NamedTuple):
    """Each phrase as the terms that it could be, longest first: "tube amp", then "amp"."""

    readings: list[tuple[tuple[str, int], ...]]  # (term, its number of tokens)
    stop: np.ndarray  # the token after the phrase
    judged: np.ndarray  # an opinion is attached to it: "great tone", "the tone is thin"
    pointed_at: np.ndarray  # "this pedal"
    capitalised: np.ndarray  # in mid-sentence, as a name is
    partitive: np.ndarray  # "a piece of"


def find_phrases(passage: Passage) -> Phrases:
    tokens = passage.tokens
    is_noun = passage.tagged("NM") & passage.is_english
    for first, stop, _ in passage.known:
        is_noun[first : stop if stop - first > 1 else first] = False
    touches_next = after(tokens.start) - tokens.end == 1
    continues = is_noun & passage.tagged("N") & after(is_noun) & touches_next
    head = np.flatnonzero(is_noun & ~continues)
    first = np.maximum(latest(~continues)[head - 1] + 1, head - LONGEST + 1)

    spelling = tokens.spelling.tolist()
    modifier = np.where(passage.tagged("AEG") & touches_next, tokens.spelling, "")[first - 1]
    readings = [
        _readings(adjective, *spelling[start : last + 1])
        for adjective, start, last in zip(modifier.tolist(), first.tolist(), head.tolist(), strict=True)
    ]
    opinion = np.abs(passage.valence) > 1
    judged = (opinion & passage.tagged("A"))[first - 1] | passage.matching(_PREDICATE)[head]
    judged |= (opinion & passage.tagged("VZE"))[first - 2] & passage.tagged("D")[first - 1]
    demonstrative = tokens.has(Role.DEMONSTRATIVE)
    capitalised = tokens.has(Role.CAPITALISED) & ~before(passage.tagged("."))
    return Phrases(
        readings,
        head + 1,
        judged,
        demonstrative[first - 1],
        capitalised[head],
        tokens.spelling[head + 1] == "of",
    )


@lru_cache(maxsize=2**17)
def _readings(adjective: str, *nouns: str) -> tuple[tuple[str, int], ...]:
    head = singular(nouns[-1])
    stands_alone = is_feature_word(head)
    readings = [(canonical(head), 1)] if stands_alone else []
    for length in range(2, len(nouns) + 1):
        term = canonical(" ".join(nouns[-length:]))
        is_listed = uses(term, "noun") > 0
        if not (_modifies(nouns[-length]) or is_listed) or not (stands_alone or head in COMPOUND_HEADS):
            return tuple(reversed(readings))
        readings.append((term, length))
    if adjective and readings:
        term = canonical(" ".join([adjective, *nouns]))
        if _classifies(adjective, term):
            readings.append((term, len(nouns) + 1))
    return tuple(reversed(readings))


def _modifies(noun: str) -> bool:
    return is_feature_word(singular(noun)) or noun in ("customer", "user", "house", "wait")


def _classifies(adjective: str, term: str) -> bool:
    """ "Hard drive" is a kind of drive; "good drive" is not."""
    return uses(term, "noun") > 0 and describe(adjective).valence < 1.5 and prior(term) > 0.45
