"""A language that whytree reads: its word lists, and its words and sentences as libraries find them."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

_FOLDER = Path(__file__).parent
_UP_TO_AN_APOSTROPHE = re.compile(r"[^'’]*['’]|[^'’]+")
_FROM_AN_APOSTROPHE = re.compile(r"['’]?[^'’]+|['’]")


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    has_spaces: bool = True
    is_head_first: bool = False  # "salle de bain", against "Badezimmer"
    capitalises_nouns: bool = False

    def words(self, kind: str) -> frozenset[str]:
        """A list of its words.toml, or none."""
        return self._words.get(kind, frozenset())

    def lines(self, name: str) -> list[str]:
        """Of a text file in its folder, without the comments."""
        text = (_FOLDER / self.code / f"{name}.txt").read_text("utf-8")
        return [line for line in text.splitlines() if line and not line.startswith("#")]

    def lower(self, text: str) -> str:
        """Accents stay, since they tell words apart."""
        text = text.replace("I", "ı") if self.code == "tr" else text
        return (
            unicodedata.normalize("NFKC", text.replace("İ", "i")).lower().replace("’", "'").replace("ё", "е")
        )

    def lemma(self, word: str) -> str:
        """In lower case."""
        return self.lower(_lemma(word, self.code) if self.has_spaces else word)

    def split(self, letters: str) -> list[str]:
        """A run of letters as the words that make it up: "l'accueil" is two, and so is "朝食は"."""
        if self.has_spaces:
            return (_UP_TO_AN_APOSTROPHE if self.is_head_first else _FROM_AN_APOSTROPHE).findall(letters)
        from icu4py.breakers import WordBreaker

        return list(WordBreaker(letters, self.code))

    def sentence_starts(self, text: str) -> Iterator[int]:
        from icu4py.breakers import SentenceBreaker

        start = 0
        for sentence in SentenceBreaker(text.encode(errors="replace").decode(), f"{self.code}@ss=standard"):
            yield start
            start += len(sentence)

    @cached_property
    def _words(self) -> dict[str, frozenset[str]]:
        """A list is an array, or one text of words."""
        lists = tomllib.loads((_FOLDER / self.code / "words.toml").read_text("utf-8"))
        return {
            kind: frozenset(own.split() if isinstance(own, str) else (x.replace("ё", "е") for x in own))
            for kind, own in lists.items()
        }


ENGLISH = Language("en")
LANGUAGES = {
    each.code: each
    for each in (
        ENGLISH,
        Language("de", capitalises_nouns=True),
        *(Language(code, is_head_first=True) for code in ("es", "fr", "pt", "it", "ru")),
        *(Language(code) for code in ("nl", "tr")),
        *(Language(code, has_spaces=False) for code in ("ja", "zh")),
    )
}
"""Those that are read. Text in any other is counted as unread, and never quoted."""


@lru_cache(maxsize=2**16)
def _lemma(word: str, code: str) -> str:
    from simplemma import lemmatize

    return lemmatize(word, code, low_memory=True)
