from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from concepts.hierarchy.outline import Outline
from concepts.tree import ConceptTree
from explain.active_model import ActiveModel
from explain.pairs import items_of, users_of
from graph.queries.answers.mentions import StoredItem
from graph.queries.answers.records import CurrentRecords, StoredUser
from ranking.products.index import ProductIndex
from tests.written import Said, evidence_of

RELEASED = Path(__file__).parents[1] / "promises/862afb0/shop/files/models"


@pytest.fixture(
    params=["0001-paper-cab98330", "0002-default-1ac95a3b", pytest.param("today's", marks=pytest.mark.slow)]
)
def model(request):
    if request.param == "today's":
        return request.getfixturevalue("demo").model()
    return ActiveModel.open(RELEASED, request.param)


def answers(model, terms):
    """For one user and one item, who both have something to say of each term."""
    user, item = model.users.ids[0], model.items.ids[0]
    said = [
        [Said(term, -1 if place % 4 == 3 else 1)] * (1 + place * 7 % 11) for place, term in enumerate(terms)
    ]
    reviews = [(each, 4.0, 0, [(term, 1) for term in terms[::3]]) for each in model.items.ids[1:3]]
    current, scorer = CurrentRecords(None, None, {user: StoredUser(None, reviews, [])}, {}), model.scorer
    users = scorer.encode_users(users_of(current, model, [user]).records)
    items = scorer.encode_items(
        items_of(model, [StoredItem(item, "", "", len(said))], [evidence_of(model.tree, *said).table])
    )
    praise = ProductIndex.from_arrays(model.section("ranking")[1]).praise.toarray()
    detail = [each for each in scorer.pairs(users, items, [0], [0]).detail(0)[:3] if each is not None]
    by_concept = np.c_[*detail, scorer.quality(items, [0])[0], praise]
    return scorer.ratings(users, items, [0], [0])[0], dict(zip(model.tree.names, by_concept, strict=True))


def test_the_same_tree_in_another_order_gives_the_same_answers(model):
    """So this fails for an array by concept that renumbering.py does not list."""
    new_id = {id: f"{len(model.tree) - number:03}" for number, id in enumerate(model.tree.ids)}
    mirrored = ConceptTree(
        replace(each, id=new_id[each.id], parent=new_id.get(each.parent)) for each in model.tree.concepts
    )
    assert mirrored.names != model.tree.names
    terms = sorted(model.tree.concept_of_term)
    (rating, expected), (found_rating, found) = answers(model, terms), answers(model.on(mirrored), terms)
    assert found_rating == pytest.approx(rating, abs=1e-4)
    for name, row in expected.items():
        assert found[name] == pytest.approx(row, abs=1e-4), name


@pytest.mark.parametrize("edit", ["deeper", "flat", "bare"])
def test_a_tree_of_another_height_is_answered_on(model, edit):
    outline, terms = Outline.of(model.tree), sorted(model.tree.concept_of_term)
    if edit == "deeper":
        outline.add("new", "new", model.tree.ids[0])
        outline.add("newer", "newer", "new")
        outline.concept_of_term["newer"] = "newer"
        terms.append("newer")
    else:
        outline.remove(set(outline.parents.values() if edit == "flat" else outline.names))
    rating, by_concept = answers(model.on(outline.tree()), terms)
    assert rating == pytest.approx(answers(model, terms)[0], abs=0.5)
    assert by_concept.keys() == set(outline.names.values())
    assert np.isfinite(list(by_concept.values())).all()
