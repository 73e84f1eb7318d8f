"""Terms that tell a reader nothing about an item: its own kind or name, people's names, and empty words."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from concepts.reading.terms.function_words import word_set

EMPTY_WORDS = word_set(
    """thing stuff item product unit one lot bit kind sort type way choice addition review star rating
    purchase buy experience job time place spot people person guy folk gadget gizmo
    everything anything something nothing it this overall establishment venue venues eatery premises
    merchandise"""
)
VENUES = word_set(
    "restaurant hotel motel resort inn hostel property cafe bistro diner pub steakhouse pizzeria"
)
SIGNS_OF_A_PLACE = VENUES | word_set("staff waiter waitress bartender hostess atmosphere ambience decor")
# "At this price" and "in this color" point at what the item has, not at what it is.
ATTRIBUTES = word_set(
    """price cost money value point range size color weight length gauge quality sound tone design style
    feature function flavor taste smell scent material finish shape location area service level"""
)
TITLES = word_set("mr mrs miss dr")
# Without those that are also a dish, a drink or a brand.
GIVEN_NAMES = word_set(
    """aaron adam ahmed alan albert alex ali alice alicia alison allison amanda amy ana andrea andrew andy
    angela ann anna anne anthony antonio ashley barbara ben beth betty brad brandon brenda brian brittany
    bruce bryan carl carlos carmen carol caroline catherine chad charles charlie cheryl chris christina
    christine christopher cindy claire craig cynthia dan daniel danielle danny dave david debbie deborah
    denise dennis derek diana diane diego donald donna doug ed eddie edward elena elizabeth ellen emily emma
    eric erica erin fernando francisco fred gabriel gary george gina greg hannah helen henry ian isabel jacob
    jake james jamie jane janet jason javier jeff jen jennifer jenny jeremy jerry jesse jessica jill jim jimmy
    joe john johnny jon jonathan jorge jose joseph josh joshua juan judy julia julie justin karen kate
    katherine kathy katie keith kelly kevin kim kristen kyle larry laura lauren leo linda lindsay lisa liz
    lucy luis luke manuel marco maria marie martin mary matt matthew megan melissa michael michelle miguel
    mohammed monica nancy natalie nathan nicole olivia omar pablo pam patricia patrick paul paula pedro peter
    phil priya rachel raj rebecca ricardo richard rick robert roberto ron ryan sam samantha sandra sara sarah
    scott sean sharon sofia sophie stephanie stephen steve steven susan tara ted teresa tiffany tim tina todd
    tony tracy tyler valerie vanessa victor vincent wendy william zach"""
)
NAMES_IF_CAPITALISED = word_set(
    "amber bill bob chip dawn frank grace jack joy ken mark max mike nick pat ray rob rose sandy sue tom will"
)
POINTING_SHARE = 0.1  # of a term's mentions; most say "the tuner", not "this tuner"
CAPITALISED_SHARE = 0.8
PLACE_SIGNS_A_REVIEW = 0.1

_AFTER_THE_HEAD = re.compile(r"\s(?:with|for|by|in|w/|[-–|]\s)|[,(:\[]")
_WORD = re.compile(r"[^\W_]+(?:['’]s)?")
_NO_HEAD = word_set("pack set pair kit count black white red blue green silver gold small medium large inch")


class TermUse(NamedTuple):
    term: str
    mentions: int
    pointing: int  # those that point at the item: "this tuner"
    capitalised: int


def empty_terms(name: str, uses: Sequence[TermUse], reviews: int) -> set[str]:
    """Among the terms of one item's reviews."""
    mentions = Counter({use.term: use.mentions for use in uses})
    pointing = Counter({use.term: use.pointing for use in uses})
    capitalised = {use.term: use.capitalised for use in uses}
    words = _WORD.findall(name.lower().removeprefix("the "))
    # A place is named for what it serves, and "this burger" there is a feature.
    if sum(mentions[term] for term in SIGNS_OF_A_PLACE & mentions.keys()) >= PLACE_SIGNS_A_REVIEW * reviews:
        venues = sorted(VENUES & mentions.keys(), key=lambda term: (-mentions[term], term))
        kinds = {*venues[:1], *(term for term in venues if pointing[term])}
    else:
        kinds = _kinds_pointed_at(mentions, pointing) | _kinds_in_name(name)

    def is_name(term: str) -> bool:
        if capitalised[term] < CAPITALISED_SHARE * mentions[term]:
            return False
        return term in NAMES_IF_CAPITALISED or term in words[:2] or " ".join(words).startswith(f"{term} ")

    whole = _singulars(" ".join(words))
    return {
        term
        for term in mentions
        if is_empty_word(term) or term in whole or term.rpartition(" ")[2] in kinds or is_name(term)
    }


@lru_cache(maxsize=2**14)
def is_empty_word(term: str) -> bool:
    """Whatever the item."""
    first, *rest = term.split() or [""]
    # A term is singular, so "James" may have become "jame".
    is_person = len(rest) < 2 and (first in GIVEN_NAMES or f"{first}s" in GIVEN_NAMES or first in TITLES)
    return is_person or term in EMPTY_WORDS


def _kinds_pointed_at(mentions: Counter[str], pointing: Counter[str]) -> set[str]:
    """Once is enough only for the term that the reviews use most."""
    most = max(mentions.values(), default=0)
    pointed_at = (
        term
        for term, count in pointing.items()
        if count >= POINTING_SHARE * mentions[term] and (count > 1 or mentions[term] == most)
    )
    return {term.rpartition(" ")[2] for term in pointed_at} - ATTRIBUTES


def _kinds_in_name(name: str) -> set[str]:
    """The head of a title: "tuner" in "Acme SN-1 Tuner with Bright Display, Blue"."""
    words = _WORD.findall(_AFTER_THE_HEAD.split(name.lower())[0])
    heads = [word for word in words if word.isalpha() and len(word) > 2 and word not in _NO_HEAD]
    return _singulars(heads[-1]) - ATTRIBUTES if heads else set()


def _singulars(word: str) -> set[str]:
    """What its term may be."""
    return {word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)}
