"""Terms that say the same as a known word or a commoner term, though the shop's trades do not list them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

from concepts.hierarchy.skeleton import Skeleton
from concepts.hierarchy.term_vectors import word_vectors
from concepts.languages.en.dictionary import base_forms
from concepts.languages.en.phrases import is_common
from concepts.languages.en.spelling import word_key

_SLIPS: Any = DamerauLevenshtein.distance  # its own stubs do not take it as a scorer
LETTERS_FOR_SLIPS = (5, 7)  # a word may have one wrong letter from this length on, and two from that
# The least cosine of two words, by what else speaks for them.
TWO_SLIPS, SAME_VERB, SAME_ELSEWHERE = 0.45, 0.68, 0.7


def synonyms(terms: Sequence[str], skeleton: Skeleton) -> dict[str, str]:
    """For those of `terms` that have one, a word of the skeleton or an earlier term that means the same."""
    known = [word.lower() for words in skeleton.words.values() for word in words]
    vectors = dict(zip(every := [*known, *terms], word_vectors(every), strict=True))
    earlier: dict[str, str] = {}  # by key
    by_initial, by_verb = (defaultdict[str, list[str]](list) for _ in range(2))

    def candidates(term: str) -> Iterator[tuple[str | None, float]]:
        key, atlas = word_key(term), skeleton.trades.atlas
        yield earlier.get(key), -1
        first, _, rest = term.partition(" ")
        if rest and skeleton.trades.is_item(first):
            yield earlier.get(word_key(rest)), -1  # "laptop screen"
        if not is_common(term):
            most = sum(len(key) >= length for length in LETTERS_FOR_SLIPS)
            near = process.extract(key, by_initial[key[0]], scorer=_SLIPS, score_cutoff=most)
            yield from (
                (earlier[other], TWO_SLIPS if slips > 1 else -1) for other, slips, _ in near if key.isalpha()
            )
        yield from ((other, SAME_VERB) for other in by_verb[_verb(term)])
        for entry in atlas.entries_of(key):
            yield from ((earlier.get(word_key(word)), SAME_ELSEWHERE) for word in entry.words)

    same: dict[str, str] = {}
    for number, term in enumerate(every):
        if number >= len(known):
            alike = (
                other
                for other, least in candidates(term)
                if other and vectors[term] @ vectors[other] >= least
            )
            if other := next(alike, None):
                same[term] = same.get(other, other)
        if earlier.setdefault(key := word_key(term), term) is term:
            by_initial[key[0]].append(key)
            by_verb[_verb(term)].append(term)
    return same


def _verb(term: str) -> str:
    """ "Tuning" gives "tune"."""
    return (*base_forms(term, "VERB"), term)[0] if term.endswith("ing") else term
