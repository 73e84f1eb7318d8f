"""The counts, phrases and quotes of one item. Each is worked out once, however many answers show it."""

import re
from collections.abc import Container, Iterator
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import Any

import numpy as np

from concepts.reading.publishable import is_publishable
from evidence.balance import Balance
from evidence.columns import Columns
from evidence.phrases import choose_phrases
from evidence.quotes import Candidate, choose_quotes, quote_of, ranked_candidates
from evidence.shapes import Phrase, Quote, Said

SPARE_QUOTES = 5  # some turn out to say the same
CONTEXT = 80  # characters beside a quote, in which a link or a name that it cuts through may begin
KEPT_CLAIMS = 32  # which bounds what an item in the cache can grow by


class ItemEvidence:
    """`blocked` are the shop's own words that no quote or phrase may hold."""

    def __init__(self, columns: Columns, name: str = "", blocked: tuple[str, ...] = ()) -> None:
        self.columns, self.name, self.blocked = columns, name, blocked
        self.table = columns.table
        self.encoded: Any = None
        """The item as the model with this tree reads it, for `explain` to keep here."""
        self._quotes: dict[tuple[int, int, int], tuple[list[tuple[Candidate, Quote]], list[Quote]]] = {}
        self._phrases: dict[tuple[int, int], list[Phrase]] = {}

    @cached_property
    def balance(self) -> Balance:
        return Balance(self.columns, self.name, partial(_may_quote, self.columns, self.blocked))

    def quotes(
        self, concept: int, polarity: int, most: int, taken: Container[str] = (), times: range | None = None
    ) -> list[Quote]:
        """`taken` are texts that the same answer already shows. With `times`, only of reviews from then."""
        if not most or not self.balance.of(concept)[polarity < 0]:
            return []
        if times or (kept := self._quotes.get((concept, polarity, most))) is None:
            found = list(islice(self._candidates(concept, polarity, times), most + SPARE_QUOTES))
            kept = found, choose_quotes(found, most)
            if not times and len(self._quotes) < KEPT_CLAIMS:
                self._quotes[concept, polarity, most] = kept
        found, usual = kept
        return choose_quotes(found, most, taken) if any(quote.text in taken for quote in usual) else usual

    def phrases(self, concept: int, polarity: int) -> list[Phrase]:
        if (found := self._phrases.get((concept, polarity))) is None:
            mentions, names = self.balance.mentions(concept, polarity), self.table.tree.names
            uses = choose_phrases(
                self.columns, mentions, concept, partial(_may_say, self.columns, self.blocked)
            )
            found = [
                Phrase(
                    text=use.text,
                    about=None if use.concept == concept else names[use.concept],
                    reviews=use.reviews,
                )
                for use in uses
            ]
            if len(self._phrases) < KEPT_CLAIMS:
                self._phrases[concept, polarity] = found
        return found

    def said(self, concept: int, quotes: int) -> Said:
        praised, criticised = self.balance.of(concept)
        praise, criticism = (self.quotes(concept, polarity, quotes) for polarity in (1, -1))
        return Said(praised=praised, criticised=criticised, praise=praise, criticism=criticism)

    def _candidates(
        self, concept: int, polarity: int, times: range | None
    ) -> Iterator[tuple[Candidate, Quote]]:
        mentions, quotable = self.balance.mentions(concept, polarity), self.balance.quotable
        if times:
            time = self.table.time[self.table.mentions["review"][mentions]]
            mentions = mentions[(time >= times.start) & (time < times.stop)]
        if np.any(quotable[mentions]):
            for candidate in ranked_candidates(self.columns, mentions, quotable, concept):
                if _may_quote(self.columns, self.blocked, candidate.mention):
                    yield candidate, quote_of(self.columns, candidate.mention)


def _may_quote(columns: Columns, blocked: tuple[str, ...], mention: int) -> bool:
    _, _, start, end, *_ = columns.passages[mention].item()
    return _may_show(_text_of(columns, mention), start, end, blocked)


def _may_say(columns: Columns, blocked: tuple[str, ...], mention: int) -> bool:
    """A mention's opinion is judged where it stands in the review, if it does."""
    text, opinion = _text_of(columns, mention), columns.passages["opinion"][mention]
    start = text.find(opinion, columns.passages["quote_start"][mention])
    if start < 0 and (start := text.find(opinion)) < 0:
        text, start = opinion, 0
    return _may_show(text, start, start + len(opinion), blocked)


def _text_of(columns: Columns, mention: int) -> str:
    return columns.texts["text"][columns.table.mentions["review"][mention]]


def _may_show(text: str, start: int, end: int, blocked: tuple[str, ...]) -> bool:
    if not (shown := text[start:end]) or (blocked and _pattern_of(blocked).search(shown)):
        return False
    first = max(start - CONTEXT, 0)
    return is_publishable(text[first : end + CONTEXT], start - first, end - first)


@lru_cache(maxsize=1)
def _pattern_of(words: tuple[str, ...]) -> re.Pattern[str]:
    """Each word whole, and in any case."""
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, words))})(?!\w)", re.IGNORECASE)
