"""Text to mentions: the features that a review names, for or against, each with a clause to quote."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pandas as pd

from concepts.mining.grammar import Passage
from concepts.mining.lexicon import Lexicon, Usage, learn_lexicon
from concepts.mining.opinions import read_opinions
from concepts.mining.phrases import find_phrases
from concepts.mining.polarity import judge
from concepts.mining.quotes import quote
from concepts.mining.terms import canonical
from concepts.mining.tokens import Phrasebook
from loaders.progress import Progress, silent

Features = Literal["default", "paper"]


@dataclass(frozen=True)
class Mined:
    mentions: pd.DataFrame
    not_english: list[int]


class Miner:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._known = Phrasebook(lexicon.known)

    @classmethod
    def general(cls) -> Self:
        return cls(Lexicon({}, None, frozenset()))

    @classmethod
    def fit(
        cls,
        texts: Sequence[str],
        ratings: np.ndarray,
        scale: tuple[float, float],
        *,
        features: Features = "default",
        known_terms: Iterable[str] = (),
        progress: Progress = silent,
    ) -> Self:
        known = frozenset(map(canonical, known_terms))
        usage, book = Usage(), Phrasebook(known)
        for _, batch in _batches(list(texts)):
            usage.add(find_phrases(Passage(batch, book)))
        return cls(learn_lexicon(usage, known))

    def to_json(self) -> str:
        terms = self.lexicon.terms
        return json.dumps(
            [self.lexicon.scores, None if terms is None else sorted(terms), sorted(self.lexicon.known)],
            sort_keys=True,
        )

    @classmethod
    def from_json(cls, text: str) -> Self:
        scores, terms, known = json.loads(text)
        return cls(Lexicon(scores, None if terms is None else frozenset(terms), frozenset(known)))

    def mine(self, texts: Sequence[str], progress: Progress = silent) -> Mined:
        parts = [self._mine_batch(offset, batch) for offset, batch in _batches(list(texts) or [""])]
        columns = {name: np.concatenate([part[name] for part, _ in parts]) for name in parts[0][0]}
        return Mined(pd.DataFrame(columns), [review for _, foreign in parts for review in foreign])

    def _mine_batch(self, offset: int, texts: list[str]) -> tuple[dict[str, np.ndarray], list[int]]:
        passage = Passage(texts, self._known)
        tokens = passage.tokens
        found = [*self.lexicon.choose(find_phrases(passage)), *(k for k in passage.known if k[1] - k[0] > 1)]
        found.sort()
        first, stop = (np.array([each[side] for each in found], dtype=np.int64) for side in (0, 1))
        opinions = read_opinions(passage)
        verdicts = judge(passage, opinions.valence, first, stop)
        quotes = quote(passage, opinions, verdicts, first, stop)
        review, start, end = tokens.review[first], tokens.start[first], tokens.end[stop - 1]
        origin = tokens.text_starts[review]
        return {
            "review": review + offset,
            "term": np.array([term for _, _, term in found], dtype=object),
            "form": np.array(
                [tokens.text[a:b].lower() for a, b in zip(start.tolist(), end.tolist(), strict=True)],
                dtype=object,
            ),
            "start": start - origin,
            "end": end - origin,
            "polarity": verdicts.polarity,
            "strength": quotes.strength,
            "quote_start": quotes.start - origin,
            "quote_end": quotes.end - origin,
        }, (np.flatnonzero(passage.foreign_reviews) + offset).tolist()


def _batches(texts: list[str]) -> Iterator[tuple[int, list[str]]]:
    for start in range(0, len(texts), 500):
        yield start, texts[start : start + 500]
