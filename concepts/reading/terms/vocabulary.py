"""Which terms a corpus keeps. A rare compound falls together with its head, and a rare head is left out."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from concepts.hierarchy.trades import Trades, atlas
from concepts.languages.en.dictionary import can_be, is_word
from concepts.languages.en.function_words import FUNCTION_WORDS
from concepts.languages.en.phrases import PossibleTerm, is_compound_of_its_own, possible_terms
from concepts.languages.en.spelling import canonical, word_key

MOST_TERMS = 1200
_LEAST_FOR_A_COMPOUND = 3
# A compound splits its head's evidence, so it has to be commoner to earn its place.
_COMPOUND_COST = 2
# Of its uses, those with a capital in mid-sentence. A word that no dictionary has is sooner a name.
_NAME_SHARE, _UNKNOWN_NAME_SHARE = 0.75, 0.44
_BRAND_SHARE = 0.6
# A taxonomy with more terms is a general one, and not a list of this shop's features.
_TRUSTED_TERMS = 5000
# The paper sorts its 2,000 commonest terms by correlation with the rating, and keeps 500.
PAPER_CANDIDATES, _PAPER_TERMS = 2000, 500


@dataclass(frozen=True)
class Vocabulary:
    terms: frozenset[str] = frozenset()
    known: frozenset[str] = frozenset()  # the user's own terms, which always count
    is_open: bool = True  # whether a head that is not among `terms` counts too
    names: frozenset[str] = frozenset()  # of people, brands and places, which never count
    trade_ids: tuple[str, ...] = ()
    own_atlas: str = ""  # the text of the shop's own file
    people: frozenset[str] = frozenset()  # names that count for the trade's host or staff

    @cached_property
    def trades(self) -> Trades:
        return atlas().named(self.trade_ids, self.own_atlas)

    @classmethod
    def learn(
        cls,
        phrases: Sequence[str],
        capitalised: Sequence[bool],
        known_terms: Iterable[str],
        most: int,
        own_atlas: str = "",
        foreign: Counter[str] | None = None,
    ) -> Self:
        """From every feature that a reader found in English, and whether it had a capital in mid-sentence.

        `foreign` counts the English twins of the others, which have their say in the trades.
        """
        counts, capitals, modifiers, titled = (Counter[str]() for _ in range(4))
        for (phrase, is_capitalised), count in Counter(zip(phrases, capitalised, strict=True)).items():
            for each in possible_terms(phrase):
                counts[each.term] += count
                capitals[each.term] += count * is_capitalised
                if " " in each.term:
                    modifiers[modifier := each.term.partition(" ")[0]] += count
                    titled[modifier] += count * phrase[each.start].isupper()
        known = frozenset(term for term in map(canonical, known_terms) if _can_be_known(term))
        known = known if len(known) <= _TRUSTED_TERMS else frozenset(known & counts.keys())
        trades = atlas().choose(counts + (foreign or Counter()), own_atlas)
        names = {
            term
            for term in counts
            if capitals[term] >= max(_name_share(term) * (counts[term] + 1), 2) and not trades.entry(term)
        }
        # A brand mostly stands before the thing: "Zorblex strings".
        brands = (word for word, count in modifiers.items() if titled[word] >= max(_BRAND_SHARE * count, 3))
        names |= {
            word for word in brands if word_key(word) not in atlas().listing and not can_be(word, "ADJ")
        }
        worth = {
            term: count / (_COMPOUND_COST if " " in term else 1)
            for term, count in counts.items()
            if not _is_branded(term, names, trades) and (" " not in term or count >= _LEAST_FOR_A_COMPOUND)
        }
        best = sorted(worth, key=lambda term: (-worth[term], term))[:most]
        listed = (term for term in counts if trades.entry(term))
        ids = tuple(trade.id for trade in trades.leading)
        return cls(frozenset([*best, *listed]), known, len(worth) <= most, frozenset(names), ids, own_atlas)

    def choose(self, phrase: str) -> PossibleTerm | None:
        """The longest of a phrase's terms that counts. The user's own go first."""
        options = possible_terms(phrase)
        known = (each for each in options if each.term in self.known)
        return next(known, None) or next((each for each in options if self._keeps(each.term)), None)

    def _keeps(self, term: str) -> bool:
        if term in self.terms:
            return True
        is_whole = " " not in term or is_compound_of_its_own(term)
        return self.is_open and is_whole and not _is_branded(term, self.names, self.trades)


def following_the_rating(review: np.ndarray, term: np.ndarray, ratings: np.ndarray) -> frozenset[str]:
    """The paper's choice: the terms whose presence in a review goes most with its rating."""
    rated = np.isfinite(ratings)
    centred = np.where(rated, ratings - ratings[rated].mean(), 0) if rated.any() else np.zeros(len(ratings))
    terms, number = np.unique(term, return_inverse=True)
    number, review = np.divmod(np.unique(number * len(ratings) + review), len(ratings))
    reviews = np.bincount(number)
    # Pearson's r, less the factor that all terms share. Counts break the ties of equal ratings.
    correlation = np.abs(np.bincount(number, centred[review])) / np.sqrt(
        reviews * (len(ratings) - reviews) + 1
    )
    return frozenset(terms[np.lexsort((-reviews, -correlation))[:_PAPER_TERMS]].tolist())


def _is_branded(term: str, names: Set[str], trades: Trades) -> bool:
    """Whether it is a name, or begins with a name or with a word that is empty in the shop's trade."""
    first, _, rest = term.partition(" ")
    is_lost = first in names or any(word_key(first) in trade.empty for trade in trades.leading)
    return term in names or bool(rest and is_lost and not trades.entry(term))


def _name_share(term: str) -> float:
    return _NAME_SHARE if " " in term or is_word(term) else _UNKNOWN_NAME_SHARE


def _can_be_known(term: str) -> bool:
    return term[:1].isalnum() and term not in FUNCTION_WORDS
