"""Which of a trade's own concepts an opinion speaks of, when it names none: "it vanishes in 30 minutes"."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np

from basics.errors import UnavailableError
from concepts.hierarchy.trade_files import Entry, Trade
from concepts.hierarchy.trades import Trades
from concepts.languages.en.dictionary import base_forms, can_be
from concepts.languages.en.function_words import FUNCTION_WORDS
from concepts.languages.en.spelling import canonical
from concepts.statements.network import is_bare, meanings
from concepts.text_vectors import text_vectors

# The least cosine with a cue: as a rule, and where the reader heard something that the trade does not have.
ALIKE, ALIKE_IF_FOREIGN = 0.55, 0.3
SAYS_THE_SAME = 0.8  # by the meanings of statements
_OF_ANY_TRADE = "value for money"
_WORD = re.compile(r"[a-z]{3,}")


def cued_terms(trades: Trades) -> set[str]:
    return {term for _, term in _cues(trades) if term}


def terms_by_trade(
    trades: Trades, heard: Sequence[str], opinions: Sequence[str], clauses: Sequence[str], by_vectors: bool
) -> list[str]:
    """A term or "" for each opinion. `heard` is what the reader took it to imply, in any trade.

    An opinion that says the same as a cue goes to its concept. The base model's vectors cost as much as
    reading, so they judge only the rest that have a word of a cue, or are heard as no concept of the trade's.
    """
    said = _by_meaning(trades, opinions)
    if not trades.leading:
        return [found or term for found, term in zip(said, heard, strict=True)]
    entries = {term: trades.entry(term) for term in set(heard)}
    own = [entry for trade in trades.leading for entry in trade.entries]
    terms = [found or (term if entries[term] else "") for found, term in zip(said, heard, strict=True)]
    terms = [_narrowed(trades, term, opinion) for term, opinion in zip(terms, opinions, strict=True)]
    cues = [(cue, canonical(entry.name)) for entry in own for cue in entry.cues]
    words, is_own = set().union(*(_stems(cue) for cue, _ in cues)), {t: e in own for t, e in entries.items()}
    rows = [
        row
        for row, term in enumerate(heard)
        if not said[row]
        and _says_something(opinions[row])
        and (not is_own[term] if term else not words.isdisjoint(_stems(opinions[row])))
    ]
    if not (cues and rows and by_vectors):
        return terms
    # Where a general cue is nearest, the reader is right.
    cues += [(cue, "") for entry in trades.atlas.general.entries for cue in entry.cues]
    with suppress(UnavailableError):
        likeness = text_vectors([clauses[row] for row in rows]) @ _vectors(tuple(cue for cue, _ in cues)).T
        for row, of_cues in zip(rows, likeness, strict=True):
            is_foreign = heard[row] and not terms[row]
            if of_cues.max() >= (ALIKE_IF_FOREIGN if is_foreign else ALIKE):
                terms[row] = cues[of_cues.argmax()][1] or terms[row]
    return terms


def _cues(trades: Trades) -> list[tuple[str, str]]:
    """Each with its term. Most general ones suit only goods: a solid restaurant is not sturdy."""
    is_for_goods, general = all(trade.family == "goods" for trade in trades.leading), trades.atlas.general

    def term_of(entry: Entry, trade: Trade) -> str:
        suits = trade is not general or is_for_goods or entry.lineage()[-1].name == _OF_ANY_TRADE
        return canonical(entry.name) if suits and trades.entry(entry.name) else ""

    return [
        (cue, term_of(x, trade))
        for trade in (*trades.leading, general)
        for x in trade.entries
        for cue in x.cues
    ]


def _by_meaning(trades: Trades, opinions: Sequence[str]) -> list[str]:
    cues, distinct = _cues(trades), list(filter(_says_something, dict.fromkeys(opinions)))
    if not cues or not distinct:
        return [""] * len(opinions)
    vectors = meanings(distinct)
    likeness = vectors @ meanings([cue for cue, _ in cues]).T
    is_said = (likeness.max(axis=1) >= SAYS_THE_SAME) & ~is_bare(vectors)
    found = {
        text: cues[cue][1]
        for text, cue, so in zip(distinct, likeness.argmax(axis=1), is_said, strict=True)
        if so
    }
    return [found.get(text, "") for text in opinions]


@lru_cache(maxsize=2)
def _vectors(cues: tuple[str, ...]) -> np.ndarray:
    return text_vectors(cues)


def _narrowed(trades: Trades, term: str, opinion: str) -> str:
    """ "No hum" is heard as noise, and names a kind of it."""
    above = trades.entry(term) if term else None
    for word in _WORD.findall(opinion.lower()) if above else ():
        if (entry := trades.entry(word)) and entry.parent is above and entry.relation == "kind":
            return canonical(word)
    return term


def _says_something(opinion: str) -> bool:
    """A reader may mark only "go" of "the way to go"."""
    words = [word for word in _WORD.findall(opinion.lower()) if word not in FUNCTION_WORDS]
    return len(words) > 1 or any(can_be(word, "ADJ") or not can_be(word, "VERB") for word in words)


def _stems(text: str) -> set[str]:
    words = (word for word in _WORD.findall(text.lower()) if word not in FUNCTION_WORDS)
    return {(*base_forms(word, "VERB"), *base_forms(word, "NOUN"), word)[0] for word in words}
