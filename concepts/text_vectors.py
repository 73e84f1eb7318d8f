"""Short texts as vectors of a reader's base model, in which texts of like meaning lie close."""

from collections.abc import Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from concepts.reading.networks.base_model import ENGLISH_BASE, WIDTH, BaseModel

if TYPE_CHECKING:
    from concepts.reading.networks.runtime import Network

_MOST_PIECES = 40  # of a text, and of each part of a passage
_MOST_CHARACTERS = 400


class Passage(NamedTuple):
    before: str
    words: str
    after: str


def text_vectors(texts: Sequence[str], base: BaseModel = ENGLISH_BASE) -> np.ndarray:
    """Unit vectors, float32 [texts, 384]. Raises UnavailableError if the model cannot be had."""
    rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    vectors = np.empty((len(rows), WIDTH), np.float32)
    for row, states in _network(base)([base.tokenizer.framed(_pieces(text, base)) for text in rows]):
        vectors[row] = states.mean(axis=0)
    return unit_length(vectors)[[rows[text] for text in texts]]


def vectors_in_context(passages: Sequence[Passage]) -> np.ndarray:
    """A unit vector for the `words` of each passage, in the sense that they have there."""
    parts = [[_pieces(part) for part in passage] for passage in passages]
    vectors = np.empty((len(passages), WIDTH), np.float32)
    windows = [ENGLISH_BASE.tokenizer.framed(before + words + after) for before, words, after in parts]
    for row, states in _network(ENGLISH_BASE)(windows):
        before, words, _ = parts[row]
        vectors[row] = states[1 + len(before) :][: len(words) or 1].mean(axis=0)
    return unit_length(vectors)


def unit_length(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


@cache
def _network(base: BaseModel) -> "Network":
    from concepts.reading.networks import graphs
    from concepts.reading.networks.runtime import Network

    return Network(partial(graphs.transformer, base.weights()), base.word_table)


def _pieces(text: str, base: BaseModel = ENGLISH_BASE) -> list[int]:
    return base.tokenizer.pieces(" " + text[:_MOST_CHARACTERS])[:_MOST_PIECES]
