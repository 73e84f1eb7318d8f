"""Which of a trade's own concepts an opinion speaks of, when it names none: "it vanishes in 30 minutes"."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np

from basics.errors import UnavailableError
from concepts.hierarchy.trades import Trades
from concepts.reading.terms.dictionary import base_forms
from concepts.reading.terms.function_words import FUNCTION_WORDS
from concepts.reading.terms.spelling import canonical
from concepts.text_vectors import text_vectors

# The least cosine with a cue: as a rule, and where the reader heard something that the trade does not have.
ALIKE, ALIKE_IF_FOREIGN = 0.55, 0.3
_WORD = re.compile(r"[a-z]{3,}")


def cued_terms(trades: Trades) -> set[str]:
    return {canonical(entry.name) for trade in trades.leading for entry in trade.entries if entry.cues}


def terms_by_trade(
    trades: Trades, heard: Sequence[str], opinions: Sequence[str], clauses: Sequence[str], by_vectors: bool
) -> list[str]:
    """A term or "" for each opinion. `heard` is what the reader took it to imply, in any trade.

    Vectors cost as much as reading, so an opinion is compared with the cues only if it has a word of one, or
    if what was heard is not the trade's own.
    """
    if not trades.leading:
        return list(heard)
    entries = {term: trades.entry(term) for term in set(heard)}
    own = [entry for trade in trades.leading for entry in trade.entries]
    terms = [term if entries[term] else "" for term in heard]
    cues = [(cue, canonical(entry.name)) for entry in own for cue in entry.cues]
    words, is_own = set().union(*(_stems(cue) for cue, _ in cues)), {t: e in own for t, e in entries.items()}
    rows = [
        row
        for row, term in enumerate(heard)
        if (not is_own[term] if term else not words.isdisjoint(_stems(opinions[row])))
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


@lru_cache(maxsize=2)
def _vectors(cues: tuple[str, ...]) -> np.ndarray:
    return text_vectors(cues)


def _stems(text: str) -> set[str]:
    words = (word for word in _WORD.findall(text.lower()) if word not in FUNCTION_WORDS)
    return {(*base_forms(word, "VERB"), *base_forms(word, "NOUN"), word)[0] for word in words}
