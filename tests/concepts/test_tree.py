import numpy as np
import pytest

from basics.errors import InputError
from concepts.tree import Concept, ConceptTree


def tree_of(links):
    return ConceptTree(Concept(id, id, parent) for id, parent in links.items())


def test_levels_and_roll_ups():
    tree = tree_of({"all": None, "food": "all", "crab": "food", "cod": "food", "price": "all"})
    assert dict(zip(tree.ids, tree.level.tolist(), strict=True)) == {
        "cod": 1,
        "crab": 1,
        "food": 2,
        "price": 1,
        "all": 3,
    }
    assert tree.roll_up(np.array([1, 2, 4, 8, 0])).tolist() == [1, 2, 7, 8, 15]


@pytest.mark.parametrize(
    ("links", "message"),
    [
        ({"all": None, "a": "b", "b": "a"}, "cycle: a > b > a"),
        ({"a": None, "b": None}, "'a', 'b'"),
        ({"all": None, "a": "lost"}, "'lost', is not in the tree"),
        ({str(n): str(n - 1) if n else None for n in range(40)}, "more than 32 levels"),
    ],
)
def test_what_is_no_tree_is_refused_by_name(links, message):
    with pytest.raises(InputError, match=message):
        tree_of(links)
