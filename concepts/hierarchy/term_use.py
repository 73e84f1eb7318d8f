"""A term as the reviews use it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd

from concepts.text_vectors import Passage
from loaders.entities import unescaped

PASSAGES = 8  # the mentions of a term that the builder looks at
CHARACTERS_EACH_SIDE = 60
WORDS_EACH_SIDE = 5
PROPER_SHARE = 0.7
OPENING = re.compile(r"(?:^|[.!?:\n])\W*$")
WORD = re.compile(r"\w[\w'-]*|[.,!?]")


@dataclass(frozen=True)
class TermUse:
    term: str
    name: str  # as the reviews mostly write it
    mentions: int
    passages: tuple[Passage, ...] = ()  # a few words around some of its mentions
    opinions: tuple[str, ...] = ()  # what those mentions say of it

    @classmethod
    def of(cls, term: str, forms: Sequence[str], mentions: int, sample: Sequence[Sequence[str]] = ()) -> Self:
        """Each of the sample is the text before a mention, its words, the text after it, and its opinion."""
        said = Counter(words.lower() for _, words, _, _ in sample)
        name = min(forms, key=lambda form: (-said[form], form != term, len(form), form), default=term)
        # Capitals that no start of a sentence explains, such as those of "AirPrint" and "Times Square", stay.
        written = [
            words for before, words, _, _ in sample if words.lower() == name and not OPENING.search(before)
        ]
        proper = [words for words in written if words != name]
        if len(proper) > 1 and len(proper) > PROPER_SHARE * len(written):
            name = Counter(proper).most_common(1)[0][0]
        passages = (_passage(before, words, after) for before, words, after, _ in sample if words)
        opinions = (opinion.lower() for *_, opinion in sample if opinion)
        return cls(term, name, mentions, tuple(dict.fromkeys(passages)), tuple(opinions))


def uses_in(mentions: pd.DataFrame, texts: Sequence[str]) -> list[TermUse]:
    """From mentions with the columns review, term, form, start, end and perhaps opinion.

    An end of 0 is no place in a text.
    """
    uses = []
    opinions = mentions["opinion"].fillna("") if "opinion" in mentions else ""
    for term, said in mentions.assign(opinion=opinions).groupby("term"):
        chosen = said[:: len(said) // PASSAGES or 1][:PASSAGES]
        sample = [
            (
                texts[review][:start][-CHARACTERS_EACH_SIDE:],
                texts[review][start:end],
                texts[review][end:][:CHARACTERS_EACH_SIDE],
                opinion,
            )
            for review, start, end, opinion in chosen[["review", "start", "end", "opinion"]].to_numpy()
        ]
        uses.append(TermUse.of(str(term), sorted(said["form"].unique()), len(said), sample))
    return uses


def shorter_phrases(term: str) -> list[str]:
    """What a compound is a kind of, nearest first: "red wine glass" gives "wine glass" and "glass"."""
    words = term.partition(" of ")[0].split()
    return [phrase for start in range(len(words)) if (phrase := " ".join(words[start:])) != term]


def modifiers(term: str) -> list[str]:
    """What a compound is a part or a quality of, nearest first: "battery door latch" gives "battery door"."""
    words = term.split()
    return [" ".join(words[:stop]) for stop in range(len(words) - 1, 0, -1)] + words[1:-1]


def _passage(before: str, words: str, after: str) -> Passage:
    left, right = WORD.findall(unescaped(before)), WORD.findall(unescaped(after))
    return Passage(" ".join(left[-WORDS_EACH_SIDE:]), words, " ".join(right[:WORDS_EACH_SIDE]))
