"""A term as the reviews use it."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd

PASSAGES = 4
CHARACTERS_EACH_SIDE = 60
WORDS_EACH_SIDE = 5
WORD = re.compile(r"[^\W\d_][\w'-]*")


@dataclass(frozen=True)
class TermUse:
    term: str
    name: str  # as the reviews mostly write it
    mentions: int
    contexts: tuple[str, ...] = ()  # a few words around some of its mentions

    @classmethod
    def of(
        cls, term: str, forms: Sequence[str], mentions: int, passages: Sequence[Sequence[str]] = ()
    ) -> Self:
        """A passage is the text before a mention, the mention, and the text after it."""
        said = [words.lower() for _, words, _ in passages]
        name = min(forms, key=lambda form: (-said.count(form), form != term, len(form), form), default=term)
        return cls(term, name, mentions, tuple(_context(*passage) for passage in passages))


def uses_in(mentions: pd.DataFrame, texts: Sequence[str]) -> list[TermUse]:
    """From mentions with the columns review, term, form, start and end. An end of 0 is no place in a text."""
    uses = []
    for term, said in mentions.groupby("term"):
        placed = said.loc[said["end"] > 0, ["review", "start", "end"]].to_numpy()
        passages = [
            (
                texts[review][:start][-CHARACTERS_EACH_SIDE:],
                texts[review][start:end],
                texts[review][end:][:CHARACTERS_EACH_SIDE],
            )
            for review, start, end in placed[:: len(placed) // PASSAGES or 1][:PASSAGES]
        ]
        uses.append(TermUse.of(str(term), sorted(said["form"].unique()), len(said), passages))
    return uses


def shorter_phrases(term: str) -> list[str]:
    """What a compound is a kind of, nearest first: "red wine glass" gives "wine glass" and "glass"."""
    words = term.partition(" of ")[0].split()
    return [phrase for start in range(len(words)) if (phrase := " ".join(words[start:])) != term]


def _context(before: str, mention: str, after: str) -> str:
    left, right = WORD.findall(html.unescape(before)), WORD.findall(html.unescape(after))
    return " ".join([*left[-WORDS_EACH_SIDE:], mention, *right[:WORDS_EACH_SIDE]])
