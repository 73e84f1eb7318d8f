"""Key points and the worth of reasons, from mentions that are written out here."""

from functools import partial

import numpy as np
import pytest

from concepts.hierarchy.builder import build_tree
from concepts.hierarchy.term_use import TermUse
from concepts.tree import Concept, ConceptTree
from evidence import thresholds
from evidence.columns import columns_of
from evidence.roles import roles_of
from evidence.statements import own_words
from explain.rivalry import RivalsPraise
from graph.queries.answers.mentions import StoredMention, StoredReview
from tests import written
from tests.written import Said

BRANCHES = {
    "design": {"weight": "quality"},
    "seafood": {"shrimp": "kind", "oyster": "kind"},
    **{name: {} for name in ("strap", "music", "quality", "price", "parking")},
}
TREE = ConceptTree(
    [
        Concept("all", "all", None),
        *(Concept(id, id, "all", (id,)) for id in BRANCHES),
        *(Concept(id, id, up, (id,), how) for up, below in BRANCHES.items() for id, how in below.items()),
    ]
)
evidence_of = partial(written.evidence_of, TREE)


def said(term, polarity, *opinions):
    return [Said(term, polarity, each, quote=f"The {term} is {each}") for each in opinions]


def points(evidence, id, polarity=1):
    return [(each.text, each.reviews) for each in evidence.phrases(TREE.number[id], polarity)]


def worth(*reviews):
    return {TREE.ids[each]: value for each, value in evidence_of(*reviews).worth.items() if value}


def test_a_point_counts_all_that_say_the_same_in_any_words():
    opinions = "easy to install", "installed easy", "took all of 5 minutes", "comfortable", "comfy", "long"
    reviews = [Said("strap", 1, each, quote=f"It is {each}") for each in opinions]
    evidence = evidence_of(*reviews)
    (first, three), (second, two) = points(evidence, "strap")
    assert (first, three, two) == ("easy to install", 3, 2) and second in ("comfortable", "comfy")
    found = evidence.points.with_id(evidence.phrases(TREE.number["strap"], 1)[0].id)
    assert evidence.points.reviews(found).tolist() == [0, 1, 2]


def test_opposites_are_two_points_and_a_review_counts_once():
    loud, quiet = said("music", -1, "too loud", "too quiet")
    assert points(evidence_of([loud] * 3, loud, loud, quiet, quiet), "music", -1) == [
        ("music is too loud", 3),
        ("music is too quiet", 2),
    ]


def test_one_reviewers_slip_is_no_point_and_an_unknown_word_that_others_write_is():
    def point(*opinions):
        return [text for text, _ in points(evidence_of(*said("shrimp", 1, *opinions)), "shrimp")]

    assert point(*("crispy" + "y" * extra for extra in range(1, 7))) == []
    assert point(*["crispyy"] * 6) == ["shrimp is crispyy"]


def test_a_point_claims_no_detail_that_only_one_of_its_reviews_has():
    evidence = evidence_of(*said("music", -1, "loud on weekends", *["loud"] * 7))
    assert points(evidence, "music", -1) == [("music is loud", 8)]


@pytest.mark.parametrize(
    "words", ["us", "close to", "perfectly", "works very wellfor", "loved it", "DAMN long"]
)
def test_a_fragment_is_no_point(words):
    reviews = [Said("strap", 1, words, quote=f"It is good, {words}")] * 5
    assert points(evidence_of(*reviews, blocked=["damn"]), "strap") == []


def test_one_review_makes_a_point_only_where_there_are_few():
    wide = said("strap", 1, "wide")
    assert points(evidence_of(*wide), "strap") == [("strap is wide", 1)]
    assert points(evidence_of(*wide, *[[]] * 4), "strap") == []


def test_what_is_said_of_the_parking_is_no_point_of_the_price_without_it():
    quote = "Parking is free"
    review = [Said("parking", 1, "free", quote=quote), Said("price", 1, "free", quote="", implied=True)]
    assert points(evidence_of(*[review] * 5), "price") == [("parking is free", 5)]


def test_a_supplied_complaint_gives_no_point_since_its_not_is_missing():
    reviews = [[Said("strap", -1, "sturdy", 0, 0), Said("oyster", 1, "fresh", 0, 0)]] * 2
    evidence = evidence_of(*reviews, has_text=False, supplied=True)
    assert points(evidence, "strap", -1) == [] and points(evidence, "oyster") == [("fresh", 2)]


def test_quality_with_nothing_more_to_say_is_no_reason():
    assert worth(*said("quality", 1, "great", "good", "excellent", "superb", "nice")) == {}


def test_a_kind_speaks_for_its_parent_and_a_quality_does_not():
    found = worth(*said("shrimp", 1, *["fresh"] * 3), *said("weight", 1, *["light"] * 3))
    assert found == {"shrimp": 1, "seafood": thresholds.BORROWED_POINT, "weight": 1}


def roles_in(terms):
    tree = build_tree([TermUse.of(term, [term], 9, []) for term in terms.split(",")]).tree
    return roles_of(tree), tree.concept_of_term


def test_a_kind_of_product_is_no_feature():
    roles, number = roles_in("guitar,amp,pedal,pickup,tone,strap,capo,fret,tuner,knob,delivery")
    assert roles.is_vague[number["amp"]] and not roles.is_vague[number["pickup"]]
    assert roles.is_aside[number["delivery"]]


def test_the_courier_is_a_caveat_only_of_a_seller():
    tree = ConceptTree(
        [Concept("all", "all", None), *(Concept(x, x, "all", (x,)) for x in ("delivery", "strap"))]
    )
    late, wide = said("delivery", -1, *["slow"] * 4), said("strap", 1, *["wide"] * 8)
    found = [
        written.evidence_of(tree, *each).caveats(np.zeros(len(tree)), 2)
        for each in (late + wide, late + wide[:1])
    ]
    assert found == [[], [tree.number["delivery"]]]


def test_an_item_is_apart_only_if_surely_and_far_ahead_of_its_rivals():
    rivals = RivalsPraise([1, 2, 3], 300, np.array([30, 30, -1]))
    assert [rivals.is_surely_behind(0, *own) for own in ((30, 100), (14, 100), (1, 3))] == [
        True,
        False,
        False,
    ]
    assert not rivals.is_surely_behind(2, 30, 100)
    more, same, unknown = rivals.weights(np.arange(3), np.array([30, 10, 30]), 100)
    assert more > same == unknown == 1


def test_a_kind_that_two_praise_gives_way_to_a_parent_that_many_do():
    found = worth(*said("shrimp", 1, "plump", "plump"), *said("seafood", 1, *["fresh"] * 4))
    assert found == {"seafood": 1, "shrimp": thresholds.POINTLESS_REASON}


def test_small_is_not_shown_as_praise_and_large_is():
    reviews = [Said("shrimp", 1, each, quote=f"It is {each}") for each in ("small", "large") * 2]
    assert points(evidence_of(*reviews), "shrimp") == [("large", 2)]


@pytest.mark.parametrize(
    "text, opinion, words",
    [
        ("Es gibt laute spanische Musik.", "laute", "laute spanische Musik"),
        ("Es gibt laute, spanische Musik.", "laute", ""),
        ("Die Musik war uns zu laut.", "zu laut", "zu laut"),
    ],
)
def test_an_inflected_adjective_is_never_shown_without_its_noun(text, opinion, words):
    start = text.index("Musik")
    places = start, start + len("Musik"), 0, len(text)
    mention = StoredMention("music", -1, *places, opinion=opinion, english="music", gloss="loud")
    review = StoredReview("key", "id", "ann", 0, None, text, False, [mention], "de")
    assert own_words(columns_of(TREE, [review]), 0, with_subject=False) == words
