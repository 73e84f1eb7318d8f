"""How neatly some words are written. Where many reviews say a thing, the neatest can be shown."""

import math
import re
from functools import lru_cache

from concepts.languages.en.dictionary import is_word
from concepts.languages.en.function_words import FUNCTION_WORDS
from concepts.languages.en.phrases import is_common
from concepts.statements.network import is_one_piece

# What is left of a text's merit after each occurrence.
_BLEMISHES = [
    (re.compile(pattern), share)
    for pattern, share in [
        (r"[a-z]{2}[.!?]+\W+\w", 0.3),  # a second sentence
        (r"[a-z][,.;][A-Za-z]|[a-z]{3}\d| [,.;]|[][]", 0.3),  # a slip of the finger
        (r"--|\s-|-\s|[:*+~=<>#_]", 0.5),  # notes, and no sentence
        (r"\b[A-Z]{4,}\b", 0.4),
        (r"\bi\b", 0.5),
        (
            r"(?i)^(?:while|although|though|not only|granted|because|if|even|once|nor|as)\b",
            0.4,
        ),  # half a thought
        (r'[(/&"]', 0.7),
        (r"^[a-z]", 0.6),  # cut from the middle of a sentence
    ]
]
_MISSPELT, _RUN_ON, _CAPITAL = 0.3, 0.25, 0.65
_WORD = re.compile(r"(?<![\w'’])[A-Za-z]{2,}(?![\w'’])")


def tidiness_of_marks(text: str) -> float:
    """By capitals and punctuation alone, which holds in other languages too."""
    return math.prod(share ** len(pattern.findall(text)) for pattern, share in _BLEMISHES)


def tidiness(text: str) -> float:
    """From 0 to 1."""
    found = tidiness_of_marks(text)
    for word in _WORD.finditer(text):
        is_first = not any(map(str.isalnum, text[: word.start()]))
        found *= _share_of(word[0].lower() if is_first else word[0])
    return found


@lru_cache(maxsize=2**15)
def _share_of(word: str) -> float:
    """A capital in mid-sentence is a name's, or shows where an export joined a headline to its text."""
    if word.istitle():
        return _RUN_ON if word.lower() in FUNCTION_WORDS else _CAPITAL if is_word(word.lower()) else 1
    return _MISSPELT if may_be_a_slip(word) else 1


@lru_cache(maxsize=2**15)
def may_be_a_slip(word: str) -> bool:
    """So may a rare dish or a brand, which only other reviews can tell from one."""
    return word.islower() and not (word in FUNCTION_WORDS or is_one_piece(word) or is_common(word))
