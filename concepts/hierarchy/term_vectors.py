"""Terms and the atlas's words as vectors, in which those that belong together lie close."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from concepts.hierarchy.term_use import TermUse
from concepts.text_vectors import text_vectors, unit_length, vectors_in_context

STUDIED_TERMS, PASSAGES_READ = 1500, 4  # reading passages is the cost of a build, so it is bounded
BLANK_TERMS = 20  # the mean of a few terms says little, so this many blanks count among them
_MOST_REMEMBERED = 20_000
_remembered: dict[str, np.ndarray] = {}


def word_vectors(words: Sequence[str]) -> np.ndarray:
    """A server places one posted term after another, so vectors are remembered."""
    if len(_remembered) > _MOST_REMEMBERED:
        _remembered.clear()
    found = {word: _remembered[word] for word in words if word in _remembered}
    missing = [word for word in dict.fromkeys(words) if word not in found]
    found.update(zip(missing, text_vectors(missing), strict=True))
    _remembered.update(found)
    return np.array([found[word] for word in words])


@dataclass(frozen=True)
class TermVectors:
    """Unit vectors [terms, width], less what all of these terms have in common."""

    mean: np.ndarray
    word: np.ndarray
    context: np.ndarray  # the term in its passages; zero if it has none
    opinion: np.ndarray  # what is said of it; likewise

    @classmethod
    def of(cls, uses: Sequence[TermUse], words: Sequence[str]) -> Self:
        """`words` are those that the terms will be compared with."""
        mean = word_vectors(words).mean(axis=0)
        passages = [use.passages[:PASSAGES_READ] for use in uses[:STUDIED_TERMS]]
        opinions = [use.opinions for use in uses[:STUDIED_TERMS]]
        return cls(
            mean,
            unit_length(word_vectors([use.term for use in uses]) - mean),
            _pooled(vectors_in_context([each for own in passages for each in own]), passages, len(uses)),
            _pooled(text_vectors([each for own in opinions for each in own]), opinions, len(uses)),
        )

    @property
    def usage(self) -> np.ndarray:
        return unit_length(self.word + self.context + self.opinion)


def _pooled(vectors: np.ndarray, owners: Sequence[Sequence[object]], terms: int) -> np.ndarray:
    pooled = np.zeros((terms, vectors.shape[1]), np.float32)
    centred = vectors - vectors.sum(axis=0) / (len(vectors) + BLANK_TERMS)
    np.add.at(pooled, np.repeat(np.arange(len(owners)), list(map(len, owners))), centred)
    return unit_length(pooled)
