"""What each token says for or against, once idioms, negation and wishes have acted on it."""

from functools import cache
from typing import NamedTuple

import numpy as np

from concepts.mining.grammar import Passage
from concepts.mining.opinion_words import IDIOMS, WISHES
from concepts.mining.tokens import Phrasebook, after, before, latest
from concepts.mining.words import Role

_NEGATION_REACH = 6
_WISH = -2.0
_EXCESS = -2.2
_SIZE = 1.8
_BARE_NEGATION = -1.0
_INTENSITY = 1.3
_SUPPOSED = 0.25


class Opinions(NamedTuple):
    valence: np.ndarray
    negated: np.ndarray
    supposed: np.ndarray  # within a condition, a hope or a question


def read_opinions(passage: Passage) -> Opinions:
    tokens = passage.tokens
    valence = _with_sizes(passage, passage.valence)
    is_negator, is_wish = tokens.has(Role.NEGATOR), np.zeros(len(tokens), dtype=bool)
    excess = before(tokens.has(Role.EXCESS)) & passage.tagged("ARDOE")
    valence[excess] = _EXCESS
    for first, stop, phrase in _phrasebook().find(tokens):
        if phrase in IDIOMS:
            valence[first:stop], is_negator[first:stop] = 0, False
            valence[first] = IDIOMS[phrase]
        else:
            is_wish[first] = True
    valence[before(tokens.has(Role.INTENSIFIER))] *= _INTENSITY
    valence[is_negator] = 0

    negated = _negate(passage, valence, is_negator)
    wished = _scope(passage, is_wish, passage.opens_clause)
    valence[wished] = -0.5 * np.abs(valence[wished])
    valence[is_wish] = _WISH
    supposed = _scope(passage, tokens.has(Role.SUPPOSITION), passage.opens_clause | passage.tagged(","))
    supposed &= ~wished
    valence[supposed] *= _SUPPOSED
    return Opinions(valence, negated | wished, supposed)


@cache
def _phrasebook() -> Phrasebook:
    return Phrasebook([*IDIOMS, *WISHES])


def _scope(passage: Passage, opens: np.ndarray, closes: np.ndarray) -> np.ndarray:
    opened = latest(opens)
    return (opened > 0) & (opened >= latest(closes))


def _negate(passage: Passage, valence: np.ndarray, is_negator: np.ndarray) -> np.ndarray:
    """Turn the valences that a negator reaches, in place, and return which tokens those are."""
    tokens, place = passage.tokens, np.arange(len(valence))
    closes = passage.opens_clause | passage.tagged(",K") | (tokens.spelling == "and")
    negator = latest(is_negator)
    negated = _scope(passage, is_negator, closes) & (place - negator <= _NEGATION_REACH)
    # "Never had a better one" and "could not be happier" praise.
    emphatic = (tokens.spelling[negator] == "never") | passage.tagged("W")[negator]
    comparative = tokens.has(Role.COMPARATIVE)
    negated &= ~(emphatic & (latest(comparative) > negator))
    valence[negated] *= np.where(valence[negated] > 0, -1, -0.8)

    # With no opinion to turn, "it does not charge" still complains; "I have not tried it" does not.
    turned = np.bincount(negator[negated], np.abs(valence[negated]), len(valence)) > 0
    own_doing = before(passage.tagged("I")) | (before(passage.tagged("I"), 2) & before(passage.tagged("WBX")))
    bare = is_negator & ~turned & ~after(comparative)
    valence[bare] = np.where(own_doing[bare], 0.3, 1) * _BARE_NEGATION
    return negated


def _with_sizes(passage: Passage, valence: np.ndarray) -> np.ndarray:
    """Give "high" in "high price" and "the quality is high" the sign of what it measures."""
    tokens = passage.tokens
    size = tokens.spread(word.size for word in tokens.words) * passage.tagged("AR")
    is_noun = passage.tagged("NM")
    desirability = tokens.spread(word.desirability for word in tokens.words) * is_noun
    following = np.where(after(is_noun, 2) & after(is_noun), after(desirability, 2), after(desirability))
    subject = latest(is_noun)
    preceding = desirability[subject] * (passage.clause[subject] == passage.clause)
    measured = size * np.where(after(is_noun), following, preceding)
    return np.where(measured != 0, _SIZE * measured, valence).astype(np.float32)
