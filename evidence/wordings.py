"""How well some words of one review would stand for all the reviews that say the same."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from concepts.languages.en.tidiness import may_be_a_slip
from concepts.statements.network import SAME, summed_meanings, words_of
from concepts.text_vectors import unit_length
from evidence.statements import Statement

TELLING = 0.3  # the length of a word's meaning. "The", "was" and "incredibly" have less


class Backing(NamedTuple):
    """For each candidate."""

    statements: np.ndarray  # those of its matches that have its least shared word, or one like it
    idle_words: np.ndarray


def backing(
    candidates: Sequence[Statement], statements: Sequence[Statement], matches: np.ndarray, name: str
) -> Backing:
    """ "Loud on weekends" may match every "too loud", but its count would claim that all spoke of weekends.

    `matches` is [candidates, statements]. The words of the concept's `name` need no backing.
    """
    texts = [*(each.text for each in candidates), *(f"{each.text} {each.subject}" for each in statements)]
    columns = dict[str, int]()
    places = [
        (row, columns.setdefault(x, len(columns))) for row, text in enumerate(texts) for x in words_of(text)
    ]
    has = np.zeros((len(texts), len(columns)), np.float32)
    has[*np.array(places, int).reshape(-1, 2).T] = 1
    own, theirs = has[: len(candidates)] > 0, has[len(candidates) :]
    used = np.flatnonzero(own.any(axis=0))

    words = [*columns, *words_of(name)]
    sums = summed_meanings(words)
    vectors, is_idle = unit_length(sums), np.linalg.norm(sums[used], axis=1) < TELLING
    alike = vectors @ vectors[used].T >= SAME
    # A slip means much the same as the word that was meant, so only the very same letters back it.
    for place, word in enumerate(words[column] for column in used):
        if word.isalpha() and may_be_a_slip(word):
            alike[:, place], is_idle[place] = [each == word for each in words], False
    is_free = is_idle | alike[len(columns) :].any(axis=0)
    counts = matches @ (theirs @ alike[: len(columns)] > 0).astype(np.float32)
    least = np.where(own[:, used] & ~is_free, counts, matches.sum(axis=1, keepdims=True)).min(axis=1)
    return Backing(least, (own[:, used] & is_idle).sum(axis=1))
