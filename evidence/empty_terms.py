"""Terms that tell a reader nothing about an item: its own kind or name, people's names, and empty words."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from concepts.hierarchy.trades import atlas
from concepts.languages.en.people import is_given_name, names_a_person
from concepts.languages.en.spelling import canonical, word_key
from concepts.languages.language import ENGLISH

VENUE_TRADES = ("hotels", "restaurants")
POINTING_SHARE = 0.1  # of a term's mentions; most say "the tuner", not "this tuner"
CAPITALISED_SHARE = 0.6
NAMING_WORDS = 4  # of an item's name; a title goes on to list its features
PLACE_SIGNS_A_REVIEW = 0.1

_AFTER_THE_HEAD = re.compile(r"\s(?:with|for|by|in|w/|[-–|]\s)|[,(:\[]")
_WORD = re.compile(r"[^\W_]+(?:['’]s)?")
_NO_HEAD = ENGLISH.words("no_heads_of_titles")


class TermCount(NamedTuple):
    term: str
    mentions: int
    pointing: int  # those that point at the item: "this tuner"
    capitalised: int


def empty_terms(name: str, uses: Sequence[TermCount], reviews: int) -> set[str]:
    """Among the terms of one item's reviews."""
    mentions = Counter({use.term: use.mentions for use in uses})
    pointing = Counter({use.term: use.pointing for use in uses})
    capitalised = {use.term: use.capitalised for use in uses}
    words = _WORD.findall(name.lower().removeprefix("the "))
    # A place is named for what it serves, and "this burger" there is a feature.
    if (
        sum(mentions[term] for term in filter(_is_a_sign_of_a_place, mentions))
        >= PLACE_SIGNS_A_REVIEW * reviews
    ):
        venues = sorted(filter(is_venue, mentions), key=lambda term: (-mentions[term], term))
        kinds = {*venues[:1], *(term for term in venues if pointing[term])}
    else:
        kinds = _kinds_pointed_at(mentions, pointing) | _kinds_in_name(name)

    def is_name(term: str) -> bool:
        if capitalised[term] < CAPITALISED_SHARE * mentions[term]:
            return False
        is_a_person = names_a_person(f"then {term.title()} was", len("then "), len(f"then {term}"))
        return is_a_person or f" {term} " in f" {' '.join(words[:NAMING_WORDS])} "

    whole = canonical(" ".join(words))
    return {
        term
        for term in mentions
        if is_empty_word(term) or term == whole or term.rpartition(" ")[2] in kinds or is_name(term)
    }


@lru_cache(maxsize=2**14)
def is_empty_word(term: str) -> bool:
    """Whatever the item."""
    if atlas().entries_of(key := word_key(term)):
        return False  # some trade has a meaning for it, so the tree has decided
    first, *rest = term.split() or [""]
    # A term is singular, so "James" may have become "jame".
    return key in atlas().general.empty or (
        len(rest) < 2 and (is_given_name(first) or is_given_name(f"{first}s"))
    )


@lru_cache(maxsize=2**14)
def is_venue(term: str) -> bool:
    return any(word_key(term) in trade.items for trade in atlas().named(VENUE_TRADES).leading)


@lru_cache(maxsize=2**14)
def _is_a_sign_of_a_place(term: str) -> bool:
    entry = atlas().named(VENUE_TRADES).entry(term)
    return is_venue(term) or bool(entry and any(above.name == "staff" for above in entry.lineage()))


def _is_an_attribute(term: str) -> bool:
    """ "At this price" and "in this color" point at what the item has, not at what it is."""
    general = atlas().general.entry_of.get(key := word_key(term))
    relations = [entry.relation for entry in atlas().entries_of(key)]
    return (
        bool(general and not general.parent)
        or 2 * relations.count("quality") > len(relations)
        or key in atlas().general.empty
    )


def _kinds_pointed_at(mentions: Counter[str], pointing: Counter[str]) -> set[str]:
    """Once is enough only for the term that the reviews use most."""
    most = max(mentions.values(), default=0)
    pointed_at = (
        term
        for term, count in pointing.items()
        if count >= POINTING_SHARE * mentions[term] and (count > 1 or mentions[term] == most)
    )
    return {head for term in pointed_at if not _is_an_attribute(head := term.rpartition(" ")[2])}


def _kinds_in_name(name: str) -> set[str]:
    """The head of a title: "tuner" in "Acme SN-1 Tuner with Bright Display, Blue"."""
    words = _WORD.findall(_AFTER_THE_HEAD.split(name.lower())[0])
    heads = [word for word in words if word.isalpha() and len(word) > 2 and word not in _NO_HEAD]
    return {canonical(head) for head in heads[-1:] if not _is_an_attribute(head)}
