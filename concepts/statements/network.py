"""A table of word pieces for meanings, and a small convolutional network that judges wording.

Both ship with the package, and take microseconds for a statement. `training.py` makes them.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import safe_open

from concepts.reading.networks.base_model import CLOSING_PIECE, OPENING_PIECE, Tokenizer
from concepts.reading.networks.weights import FOLDER, read_weights
from concepts.text_vectors import unit_length

WEIGHTS = Path(__file__).with_name("weights.safetensors")
SAME = 0.7  # the cosine from which two meanings are one; training pushes pairs to either side of it
_BARE = 0.75  # the cosine with the centre of a group such as "great", "superb" and "loved"
LAYERS = ("first", "second")
_MOST_WORDS, _AT_ONCE = 60, 256
_WORD = re.compile(r"[^\W_]{1,30}(?:'[^\W_]{1,3})?|[!-/:-@\[-`{-~“”–—…]")
_NEGATION = re.compile(r"not|no|never|without|nothing|cannot|\w+n't|(?:do|did|does|is|was|ca|wo)nt")


class Appraisal(NamedTuple):
    """Each is from 0 to 1, for each text."""

    whole: np.ndarray  # it stands alone, in good grammar
    says: np.ndarray  # 0 for "works great", a half for "great location", 1 for "close to the metro"
    aside: np.ndarray  # it speaks of the seller, the courier, a rival or hearsay
    praises: np.ndarray


def meanings(texts: Sequence[str]) -> np.ndarray:
    """Unit vectors [texts, width], or zeros for no words. "Not loud" lies by "quiet", and "loud" does not."""
    return unit_length(summed_meanings(texts))


def summed_meanings(texts: Sequence[str]) -> np.ndarray:
    """Before scaling, so that the sum of two is the meaning of both texts together."""
    return np.array(list(map(_summed, texts)), np.float32).reshape(len(texts), len(_weights()["negation"]))


def is_bare(vectors: np.ndarray) -> np.ndarray:
    """Whether each meaning is only good or bad."""
    return (vectors @ _weights()["bare"].T).max(axis=1) >= _BARE


def words_like(word: str, least: float) -> list[str]:
    """Those among the base model's pieces whose meanings have at least this cosine with its own."""
    table = _weights()["meanings"]
    near = np.flatnonzero(table @ meanings([word])[0] >= least * np.linalg.norm(table, axis=1))
    return [
        found for found in map(_tokenizer().compiled.id_to_token, near.tolist()) if found and found.isalpha()
    ]


def is_one_piece(word: str) -> bool:
    """Whether the base model knows it whole, as it does the common words."""
    return len(_pieces(word)) == 1


def judge(texts: Sequence[str]) -> Appraisal:
    found = [_outputs(texts[start : start + _AT_ONCE]) for start in range(0, len(texts), _AT_ONCE)]
    outputs = np.concatenate([np.zeros((0, len(Appraisal._fields)), np.float32), *found])
    # Rounding hides the last bits, which can differ with a text's place in its batch.
    return Appraisal(*(1 / (1 + np.exp(-outputs.T.astype(float).clip(-30, 30)))).round(2))


def words_of(text: str) -> list[str]:
    """And marks, in lower case."""
    return _WORD.findall(text.lower().replace("’", "'"))[:_MOST_WORDS]


def framed_pieces(text: str) -> list[int]:
    return [OPENING_PIECE, *chain.from_iterable(map(_pieces, words_of(text))), CLOSING_PIECE]


def plain_and_negated(text: str) -> tuple[list[int], list[int]]:
    """The pieces before the first negation, and those after it."""
    bags: tuple[list[int], list[int]] = [], []
    is_negated = False
    for word in words_of(text):
        if _negates(word):
            is_negated = True
        elif word[0].isalnum():
            bags[is_negated].extend(_pieces(word))
    return bags


def _outputs(texts: Sequence[str]) -> np.ndarray:
    """The texts run end to end, with a row of zeros after each."""
    weights, framed = _weights(), [[*framed_pieces(text), 0] for text in texts]
    pieces, sizes = np.fromiter(chain.from_iterable(framed), np.int32), np.array(list(map(len, framed)))
    states, starts, is_real = weights["forms"][pieces], sizes.cumsum() - sizes, (pieces > 0)[:, None]
    for layer in LAYERS:
        padded = np.concatenate([states[:1] * 0, states * is_real, states[:1] * 0])
        windows = np.hstack([padded[:-2], padded[1:-1], padded[2:]])
        states = np.maximum(windows @ weights[f"{layer}.weight"].T + weights[f"{layer}.bias"], 0) * is_real
    means = np.add.reduceat(states, starts) / (sizes[:, None] - 1).astype(np.float32)
    pooled = np.hstack([np.maximum.reduceat(states, starts), means])
    hidden = np.maximum(pooled @ weights["mix.weight"].T + weights["mix.bias"], 0)
    return hidden @ weights["heads.weight"].T + weights["heads.bias"]


@lru_cache(maxsize=2**14)
def _summed(text: str) -> np.ndarray:
    weights = _weights()
    plain, negated = (weights["meanings"].take(pieces, 0).sum(0) for pieces in plain_and_negated(text))
    return plain + negated @ weights["negation"]


@lru_cache(maxsize=2**15)
def _negates(word: str) -> bool:
    return bool(_NEGATION.fullmatch(word))


@lru_cache(maxsize=2**15)
def _pieces(word: str) -> list[int]:
    return _tokenizer().pieces(word)


@cache
def _tokenizer() -> Tokenizer:
    """The base model's, of which the quick reader ships a copy."""
    with safe_open(FOLDER / "quick.safetensors", "numpy") as file:
        return Tokenizer.of(file.get_tensor("tokenizer").tobytes())


@cache
def _weights() -> dict[str, np.ndarray]:
    return read_weights(WEIGHTS)[0]
