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


def inflections(word: str) -> set[str]:
    """Of a word in its base form: "slips" and "slipped" for "slip". Any other has none."""
    from lemminflect import getAllInflections

    return {form for forms in getAllInflections(word).values() for form in forms}


def has_degrees(word: str) -> bool:
    """Whether it is an adjective with a superlative of its own, such as "loudest"."""
    return can_be(word, "ADJ") and any(form.endswith("est") for form in inflections(word) - {word})


@lru_cache(maxsize=2**17)
def _entry(word: str) -> dict[Part, tuple[str, ...]]:
    from lemminflect import getAllLemmas  # slow to import

    return getAllLemmas(word)
