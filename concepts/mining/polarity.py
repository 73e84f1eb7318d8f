"""Which opinions bear on which mention."""

from typing import NamedTuple

import numpy as np

from concepts.mining.grammar import Passage
from concepts.mining.tokens import after, before, latest
from concepts.mining.words import Role

_WINDOW = np.arange(-24, 25)
# An opinion's weight falls by e for each unit of distance.
_WORD_DISTANCE = 0.06
_JOINT_DISTANCE = 0.15
_CLAUSE_DISTANCE = 0.5
_ATTACHED = 3.0
_ATTACHED_ELSEWHERE = 0.4
_ABOUT_ANOTHER = 0.25
_ACROSS_CONTRAST = -0.3
_CLEAR = 0.6
_NEUTRAL = 0.22


class Verdicts(NamedTuple):
    polarity: np.ndarray  # int8
    in_clause: np.ndarray  # the part of the score that the mention's own clause gave


def judge(passage: Passage, valence: np.ndarray, first: np.ndarray, stop: np.ndarray) -> Verdicts:
    """A mention takes the opinions of its clause, and those of its sentence when the clause has none."""
    tokens, head = passage.tokens, (stop - 1)[:, None]
    valence = valence.copy()
    inside = np.cumsum(np.bincount(first, minlength=len(tokens)) - np.bincount(stop, minlength=len(tokens)))
    valence[inside > 0] = 0
    near = (head + _WINDOW).clip(0, len(tokens) - 1)

    steps = (
        _WORD_DISTANCE + _JOINT_DISTANCE * passage.tagged(",CKQ") + _CLAUSE_DISTANCE * passage.opens_clause
    )
    position = np.cumsum(steps * (inside == 0))
    weight = np.exp(-np.abs(position[near] - position[head])) * (
        passage.sentence[near] == passage.sentence[head]
    )
    described = _described_noun(passage)[near]
    attached = (described >= first[:, None]) & (described <= head)
    weight *= np.where(attached, _ATTACHED, np.where(described > 0, _ATTACHED_ELSEWHERE, 1))
    said = valence[near] * weight

    same_clause = passage.clause[near] == passage.clause[head]
    in_clause = (said * same_clause).sum(axis=1)
    contrasts = np.cumsum(tokens.has(Role.CONTRAST))
    has_mention = np.bincount(passage.clause, inside) > 0
    said *= np.where(has_mention[passage.clause[near]], _ABOUT_ANOTHER, 1)
    said *= np.where((contrasts[near] != contrasts[head]) & (near < head), _ACROSS_CONTRAST, 1)
    around = (said * ~same_clause).sum(axis=1)
    score = np.where(np.abs(in_clause) >= _CLEAR, in_clause, in_clause + around)
    return Verdicts((np.sign(score) * (np.abs(score) >= _NEUTRAL)).astype(np.int8), in_clause)


def _described_noun(passage: Passage) -> np.ndarray:
    """For an adjective that stands before its noun, the place of that noun; 0 for every other token."""
    is_noun, is_adjective = passage.tagged("NM"), passage.tagged("A")
    joins = passage.tagged(",C") & before(is_adjective) & after(is_adjective) & ~passage.opens_clause
    last = len(is_noun) - 1
    next_other = last - latest(~(is_adjective | joins)[::-1])[::-1]
    return np.where(is_adjective & is_noun[next_other], next_other, 0)
