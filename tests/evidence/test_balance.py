"""What is fit to show, from mentions that are written out here and so depend on no reader."""

from functools import partial

import numpy as np
import pytest

from concepts.tree import Concept, ConceptTree
from evidence.empty_terms import TermCount, empty_terms
from evidence.verdicts import support, verdict
from tests import written
from tests.written import Said

PARENTS = {"power": "all", "battery": "power", "plug": "power", "range": "all", "product": "range"}
TREE = ConceptTree([Concept("all", "all", None), *(Concept(id, id, up, (id,)) for id, up in PARENTS.items())])
POWER, BATTERY = TREE.number["power"], TREE.number["battery"]
evidence_of = partial(written.evidence_of, TREE)


def balance_of(*reviews, **how):
    return evidence_of(*reviews, **how).balance


def possible_reasons(balance):
    return {TREE.ids[number] for number in np.flatnonzero(balance.support(range(TREE.root)))}


def caveats(*reviews, most=2):
    return [TREE.ids[number] for number in evidence_of(*reviews).caveats(np.zeros(len(TREE)), most)]


@pytest.mark.parametrize(
    ("praised", "criticised", "found", "is_reason"),
    [
        (40, 39, "mixed", False),
        (1000, 930, "mixed", False),
        (3, 2, "mixed", False),
        (2, 1, "mixed", True),
        (60, 40, "mixed", True),
        (1, 0, "thin", True),
        (3, 1, "thin", True),
        (3, 0, "clear", True),
        (14, 2, "clear", True),
        (0, 0, "none", False),
        (1, 30, "none", False),
    ],
)
def test_a_reason_needs_a_real_lead(praised, criticised, found, is_reason):
    assert verdict(praised, criticised) == found
    assert (support(np.array(praised), np.array(criticised)) > 0) == is_reason


def test_more_reviews_and_more_agreement_weigh_more():
    weights = support(*np.array([(20, 0), (20, 4), (2, 0), (1, 0), (60, 40)]).T).tolist()
    assert weights == sorted(weights, reverse=True)


def test_a_review_counts_once_on_the_side_that_it_adds_up_to():
    good, bad = Said("battery", 1), Said("plug", -1)
    reviews = [good] * 9, [good, bad], [good, bad, bad]
    balance = balance_of(*reviews)
    assert (balance.of(BATTERY), balance.of(POWER)) == ((3, 0), (1, 1))
    assert [each.review for each in evidence_of(*reviews).quotes(POWER, -1, 5)] == ["2"]


def test_with_text_a_reason_needs_a_quote():
    reviews = Said("battery", 1, strength=0.2), Said("plug", 1, confidence=0.5)
    assert possible_reasons(balance_of(*reviews)) == set()
    assert possible_reasons(balance_of(*reviews, has_text=False)) == {"power", "battery", "plug"}
    assert possible_reasons(balance_of(*reviews, supplied=True)) == {"power", "battery", "plug"}
    assert possible_reasons(balance_of(*reviews, Said("plug", 1, confidence=0))) == {"power", "plug"}


def test_a_caveat_needs_two_reviewers_or_one_beyond_doubt():
    complaint = Said("plug", -1, confidence=0.8)
    assert caveats([complaint] * 3) == caveats(Said("plug", -1, confidence=0)) == []
    assert caveats(complaint, complaint) == ["plug"]
    assert caveats(Said("plug", -1, confidence=0.99)) == ["plug"]


def test_with_five_reviews_nothing_rests_on_one():
    reviews = [Said("plug", -1, confidence=0.99), Said("battery", 1), *[[]] * 3]
    assert caveats(*reviews) == [] and possible_reasons(balance_of(*reviews)) == set()
    assert caveats(*reviews[:4]) == ["plug"] and possible_reasons(balance_of(*reviews[:4])) == {"battery"}


def test_a_caveat_needs_a_share_of_the_reviews_and_a_lead():
    loose, fine = Said("plug", -1, "loose", quote="The plug is loose"), Said("battery", 1)
    assert caveats(*[loose] * 3, *[fine] * 20) == ["plug"]
    assert caveats(*[loose] * 3, *[fine] * 20, most=0) == caveats(*[loose] * 3, *[fine] * 100) == []
    assert caveats(*[loose] * 7, *[Said("plug", 1)] * 5) == []


@pytest.mark.parametrize("quote", ["My old one had a flimsy plug", "The courier left the plug in the rain"])
def test_a_caveat_is_about_the_item(quote):
    assert caveats(*[Said("plug", -1, "flimsy", quote=quote)] * 6) == []


def test_an_empty_word_and_the_parent_that_rests_on_it_are_counted_but_never_shown():
    praised = balance_of(*[Said("product", 1)] * 5)
    assert praised.of(TREE.number["range"]) == (5, 0)
    assert possible_reasons(praised) == set() and caveats(*[Said("product", -1)] * 5) == []


@pytest.mark.parametrize(
    ("name", "uses", "empty"),
    [
        ("Acme SN-1 Tuner with Bright Display, Blue", {"tuner": 3, "clip tuner": 1, "display": 9}, 2),
        ("Nickel Strings 10-46, 3 Pack", {"string": 3, "nickel": 2}, 1),
        ("Acme Capo", {"acme": (2, 0, 2), "spring": (1, 0, 1)}, 1),
        ("B0001", {"tuner": (9, 2, 0), "price": (6, 3, 0), "display": (4, 1, 0)}, 1),
        ("Joe's Pizza", {"restaurant": 3, "pizza": (9, 4, 1), "staff": 4}, 1),
        ("H7", {"hotel": 9, "restaurant": 3, "room": (9, 3, 0)}, 1),
        ("H7", {"maria": 2, "jame": 1, "mike": (2, 0, 2), "thing": 1, "bill": 2, "bloody mary": 1}, 4),
    ],
)
def test_kinds_and_names_are_told_from_features(name, uses, empty):
    """Each term has its mentions, and perhaps how many point and are capitalised. The empty come first."""
    rows = [TermCount(term, *(n if isinstance(n, tuple) else (n, 0, 0))) for term, n in uses.items()]
    assert empty_terms(name, rows, reviews=10) == set(list(uses)[:empty])


def quoted(concept, *reviews, most=3):
    """Each review is a mention and its quote."""
    evidence = evidence_of(*(said._replace(quote=quote) for said, quote in reviews))
    return [quote.text for quote in evidence.quotes(concept, 1, most)]


def test_a_caller_that_asks_for_many_quotes_gets_less_sure_ones_too():
    reviews = [(Said("battery", 1, word, confidence=0.8), f"It is {word}") for word in ("light", "cheap")]
    assert [len(quoted(BATTERY, *reviews, most=most)) for most in (3, 4)] == [1, 2]


def test_quotes_are_typical_first_then_sure_and_different():
    assert quoted(
        BATTERY,
        (Said("battery", 1, "light", strength=0.85), "The battery is light"),
        (Said("battery", 1, "lasts all day"), "The battery lasts all day"),
        (Said("battery", 1, "lasts all day", strength=0.65), "It simply lasts all day, this cell"),
        (Said("battery", 1, "lasts all day", strength=0.78), "Lasts"),
        (Said("battery", 1, strength=0.7), "I found the battery very light"),
        (Said("battery", 1, "cheap", confidence=0.8, strength=0.7), "The battery is cheap"),
    ) == ["The battery lasts all day", "The battery is light"]


def test_a_parent_is_quoted_through_a_child_that_many_reviews_use():
    usual = [(Said("battery", 1), "The battery lasts")] * 4
    assert quoted(POWER, (Said("plug", 1, strength=0.9), "A fine plug"), *usual)[0] == "The battery lasts"


def test_a_neat_quote_goes_first():
    untidy = "The battery is light,realy", "Nice buy The battery is light"
    reviews = [(Said("battery", 1, "light", strength=0.9), each) for each in untidy]
    neat = "The battery is light"
    assert quoted(BATTERY, *reviews, (Said("battery", 1, "light", strength=0.7), neat))[0] == neat


@pytest.mark.parametrize("harm", ["call 4155550134", "see www.example.com"])
def test_what_may_not_be_published_counts_but_is_never_shown(harm):
    bad, light = (
        Said("battery", 1, harm, quote=f"Good battery, {harm}"),
        Said("battery", 1, "light", quote="It is light"),
    )
    alone, beside = evidence_of(bad, bad), evidence_of(bad, bad, light)
    assert alone.balance.of(BATTERY) == (2, 0) and possible_reasons(alone.balance) == set()
    assert [each.text for each in beside.quotes(BATTERY, 1, 5) + beside.phrases(BATTERY, 1)] == [
        "It is light",
        "light",
    ]
