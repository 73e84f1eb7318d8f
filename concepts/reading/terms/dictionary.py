"""What an English dictionary knows of a word: its parts of speech and its base forms."""

from functools import lru_cache
from typing import Literal

Part = Literal["NOUN", "VERB", "ADJ", "ADV"]


def is_word(word: str) -> bool:
    return bool(_entry(word))


def can_be(word: str, part: Part) -> bool:
    return part in _entry(word)


def base_forms(word: str, part: Part) -> tuple[str, ...]:
    """The commonest first; none if the word is never this part of speech."""
    return _entry(word).get(part, ())


@lru_cache(maxsize=2**17)
def _entry(word: str) -> dict[Part, tuple[str, ...]]:
    from lemminflect import getAllLemmas  # slow to import

    return getAllLemmas(word)
