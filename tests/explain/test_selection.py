from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from concepts.tree import Concept, ConceptTree
from explain.selection import select_concepts


@st.composite
def trees_with_utilities(draw):
    parents = [None, *(str(draw(st.integers(0, n))) for n in range(draw(st.integers(1, 9))))]
    tree = ConceptTree(Concept(str(n), str(n), parent) for n, parent in enumerate(parents))
    utility = st.one_of(st.integers(-3, 9).map(float), st.just(-np.inf))
    return tree, draw(st.dictionaries(st.integers(0, tree.root - 1), utility))


def independent(tree, chosen):
    return not any(a in tree.path(b) or b in tree.path(a) for a, b in combinations(chosen, 2))


def select(tree, utilities, top, exactly):
    concepts = np.array(sorted(utilities), np.int32)
    values = np.array([utilities[each] for each in concepts], np.float64)
    chosen, scores = select_concepts(np.array([0, len(concepts)]), concepts, values, tree.first, top, exactly)
    return chosen[chosen >= 0].tolist(), scores[chosen >= 0].tolist()


@settings(max_examples=400)
@given(trees_with_utilities(), st.integers(1, 4), st.booleans())
def test_the_kernel_agrees_with_brute_force(case, top, exactly):
    tree, utilities = case
    allowed = [concept for concept, utility in utilities.items() if utility > -np.inf]
    sets = [
        each for size in range(top + 1) for each in combinations(allowed, size) if independent(tree, each)
    ]
    if exactly:
        sets = [each for each in sets if len(each) == len(sets[-1])]
    chosen, scores = select(tree, utilities, top, exactly)
    assert tuple(sorted(chosen)) in {tuple(sorted(each)) for each in sets}
    assert sum(scores) == max(sum(utilities[concept] for concept in each) for each in sets)
    assert scores == [utilities[concept] for concept in chosen] == sorted(scores, reverse=True)


@pytest.mark.parametrize(("top", "expected"), [(1, {"seafood"}), (2, {"crab", "shrimp"})])
def test_two_children_can_beat_the_parent_that_beats_each(top, expected):
    links = {"food": None, "seafood": "food", "crab": "seafood", "shrimp": "seafood"}
    tree = ConceptTree(Concept(id, id, parent) for id, parent in links.items())
    utilities = {tree.number[id]: value for id, value in {"seafood": 5, "crab": 3, "shrimp": 4}.items()}
    assert {tree.ids[each] for each in select(tree, utilities, top, False)[0]} == expected
