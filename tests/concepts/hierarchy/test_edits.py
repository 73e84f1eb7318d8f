"""Edits that were made on one build, and meet another that joins synonyms and has other parents."""

import pytest

from concepts.hierarchy.edits import Edit, Edits
from concepts.tree import Concept, ConceptTree


def tree_of(*rows):
    return ConceptTree(Concept(id, id, parent, tuple(terms)) for id, parent, *terms in [("all", None), *rows])


BEFORE = tree_of(
    ("staff", "all", "staff"),
    ("waiter", "staff", "waiter"),
    ("server", "staff", "server"),
    ("food", "all", "food"),
    ("dish", "food", "dish"),
    ("pizza", "dish", "pizza"),
)
AFTER = tree_of(
    ("staff", "all", "staff", "waiter", "server"), ("food", "all", "food", "dish"), ("pizza", "food", "pizza")
)


def paths(tree):
    return {term: "/".join(tree.names[n] for n in tree.path(at)) for term, at in tree.concept_of_term.items()}


@pytest.mark.parametrize(
    ("wishes", "expected"),
    [
        ({"waiter": Edit(name="crew")}, {"waiter": "staff/crew", "server": "staff"}),
        ({"server": Edit(parent="food")}, {"server": "food/server", "waiter": "staff"}),
        ({"server": Edit(hide="alone")}, {"server": None, "waiter": "staff"}),
        ({"staff": Edit(hide="alone")}, {"staff": None, "waiter": "waiter"}),
        ({"staff": Edit(hide="branch")}, {"staff": None, "waiter": None}),
        ({"server": Edit(merge_into="waiter")}, {"server": "staff/waiter", "staff": "staff"}),
        ({"dish": Edit(name="mains")}, {"dish": "food/mains", "pizza": "food/mains/pizza"}),
    ],
)
def test_an_edit_outlives_a_merge_of_synonyms(wishes, expected):
    edits = Edits.from_json(Edits().updated(BEFORE, wishes).to_json())
    found = paths(edits.aligned_with(AFTER).applied_to(AFTER))
    assert {term: found.get(term) for term in expected} == expected


def test_a_new_row_takes_its_term_out_of_a_merge():
    found = paths(Edits().updated(AFTER, {"server": Edit(parent="all")}).applied_to(AFTER))
    assert (found["server"], found["waiter"]) == ("server", "staff")


def test_an_undo_takes_back_one_edit_of_several():
    steps = [
        Edit(name="crew"),
        Edit(parent="food"),
        Edit(name="waiter"),
        Edit(parent="dish"),
        Edit(name="team"),
    ]
    edits, seen = Edits(), []
    for wish in steps:
        seen.append(paths(edits.applied_to(BEFORE)))
        edits = Edits.from_json(edits.updated(BEFORE, {"waiter": wish}).to_json())
    for wish in reversed(steps):
        edits = edits.undone(BEFORE, "waiter", "name" if wish.name else "parent")
        assert paths(edits.applied_to(BEFORE)) == seen.pop()
    assert edits.by_concept == {}


def test_an_accepted_placement_outlives_a_build_until_it_is_undone():
    rebuilt = tree_of(("food", "all", "food"), ("dish", "food", "dish"), ("pizza", "all", "pizza"))
    edits = Edits().updated(BEFORE, {"pizza": Edit(accepted="dish")}).aligned_with(rebuilt)
    assert paths(edits.applied_to(rebuilt))["pizza"] == "food/dish/pizza"
    assert paths(edits.undone(rebuilt, "pizza", "accepted").applied_to(rebuilt))["pizza"] == "pizza"
