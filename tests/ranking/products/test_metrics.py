"""Each product metric, on a shop that is small enough to work out by hand.

The list is for Eve. She likes her kettle fully and a lamp by half, has doubled her interest in spouts and
has turned size off. The candidates are the teapot and the cup.
"""

from math import exp, hypot, log, log1p, sqrt, tanh

import numpy as np
import pytest

from concepts.records import Catalogue, Corpus
from concepts.tree import Concept, ConceptTree
from explain.scorer import Scorer
from ranking.products.history import Activity, Shopper
from ranking.products.indexing import DAY, IndexedText, build_index
from ranking.products.metrics import METRICS, STATED
from ranking.products.ranker import Reviews, measure

ANN, BOB, CAT, DAN, EVE = range(5)
KETTLE, TEAPOT, LAMP, CUP = range(4)
SIZE, SPOUT = range(2)
TREE = ConceptTree([Concept("all", "all", None), *(Concept(id, id, "all") for id in ("size", "spout"))])
CATALOGUE = Catalogue(
    ["Red kettle", "Red teapot", "Desk lamp", "Desk cup"],
    [["kitchen"], ["kitchen", "tea"], ["office"], ["office"]],
)
REVIEWS = [  # user, item, stars, day, verdicts
    (ANN, KETTLE, 5, 1, {SPOUT: 1}),
    (ANN, TEAPOT, 5, 1, {SPOUT: 1}),
    (BOB, KETTLE, 4, 1, {SPOUT: 1}),
    (BOB, TEAPOT, 2, 31, {SPOUT: 1}),
    (CAT, LAMP, 4, 31, {SIZE: 1}),
    (CAT, CUP, 5, 31, {SIZE: 1, SPOUT: -1}),
    (DAN, LAMP, 1, 31, {SIZE: -1}),
    (EVE, KETTLE, 5, 1, {SPOUT: 1}),
]

# One shared customer, damped by the source's customers, the customer's items and the target's customers.
KETTLE_TO_TEAPOT, LAMP_TO_CUP = 4**-0.5 * 3**-0.5 * 3**-0.2, 3**-0.5 * 3**-0.5 * 2**-0.2
# Three items' reviews name the spout, and two the size. The cup's name both, and the others' one.
CUP_SPOUT, CUP_SIZE = (rarity / hypot(log(5 / 4), log(5 / 3)) for rarity in (log(5 / 4), log(5 / 3)))
# Each day has half of the activity, so their middles lie at 0.25 and 0.75. A day's nearness to itself is 3.
EARLY, LATE, OTHER_DAY = exp(-0.75 / 0.08), exp(-0.25 / 0.08), exp(-0.5 / 0.15)

EXPECTED = {  # the teapot's, and the cup's
    "co_reviewed": (sqrt(2 * KETTLE_TO_TEAPOT), sqrt(0.5 * LAMP_TO_CUP)),
    # Bob's thirty days between the two count a quarter.
    "chosen_together": (sqrt(1.25 * KETTLE_TO_TEAPOT), sqrt(0.5 * LAMP_TO_CUP)),
    # Dan and Eve have one item each, so the teapot has just the kettle's customers, and the cup the lamp's.
    "same_audience": (1, 0.5**0.25),
    "broad_taste": (1 / 1.5, 0.5 / 1.5),
    # A word in one name weighs twice as much as a word in two, so the cosines are 1 / (1 + 2²).
    "similar_name": (0.2, sqrt(0.5) * 0.2),
    "shared_categories": (1 / sqrt(5) / 1.5, 0.5 / 1.5),
    "similar_reviews": (1 / 1.5, (CUP_SPOUT + 0.5 * CUP_SIZE) / 1.5),
    "your_words": (1, CUP_SPOUT),
    # Eve raises only the spout. The paper's quality, put from -1 to 1, is tanh of half of the net praise.
    "interest_match": (tanh(1), tanh(-0.5)),
    # A doubled interest leans by 1, and one that is off is no dislike.
    "stated_interests": (sqrt(2 / 7), -sqrt(1 / 6)),
    "predicted_rating": (3 + 0.5 + 0.25, 3 + 0.5 - 1),
    "approval": (4.5 / 7, 4.5 / 6),
    "popularity": (log(3), log(2)),
    "trending": (log1p(EARLY + LATE), log1p(LATE)),
    # Eve shopped on the first day. The teapot sold evenly, and the cup only later.
    "same_period": (0, log((2 * OTHER_DAY / (3 + OTHER_DAY) + 1) / 2)),
}


def shop_corpus():
    user, item, stars, day, verdicts = zip(*REVIEWS, strict=True)
    mentions = [(review, *verdict) for review, own in enumerate(verdicts) for verdict in own.items()]
    reviews = np.int32(user), np.int32(item), np.float32(stars), np.int64(day) * DAY
    return Corpus(5, 4, (1.0, 5.0), *reviews, *np.int32(mentions).T)


def scorer_of_biases():
    """The paper's model with no weights but its biases."""
    shapes = {"as_child": (3, 1), "as_self": (3, 1), "to_score": 1, "empty_mass": 3, "all_empty": 3}
    shapes |= {"factors": (6, 1, 2), "from_context": (2, 1), "to_views": (2, 1)}
    arrays = {
        f"{kind}.{name}": np.zeros(shape) for kind in ("user", "item") for name, shape in shapes.items()
    }
    arrays |= {"views.from_view": np.zeros((1, 1)), "views.to_score": np.zeros(1)}
    arrays |= {"mean": [3], "user.bias": [0, 0, 0, 0, 0.5], "item.bias": [0, 0.25, 0, -1]}
    arrays = {name: np.float32(array) for name, array in (arrays | {"praise_rate": [0.5] * 3}).items()}
    return Scorer(TREE, {"config": {"variant": "paper", "factors": 2}, "scale": (1, 5)}, arrays)


@pytest.fixture(scope="module")
def measured():
    corpus, own = shop_corpus(), np.array([KETTLE, LAMP])
    index = build_index(
        Activity.of(corpus, ([], [], [])), IndexedText.of(corpus, CATALOGUE, (), len(TREE)), 0
    )
    reviews = Reviews(scorer_of_biases(), corpus.user_records(), corpus.item_records(), np.arange(4))
    eve = Shopper(own, np.float32([1, 0.5]), np.array([DAY, 0]), own, EVE, {SPOUT: 2, SIZE: 0})
    names = [name for name in METRICS if name != STATED]
    (only,) = measure(index, names, reviews, np.array([EVE]), [eve], [np.array([TEAPOT, CUP])])
    return only.values


@pytest.mark.parametrize("name", METRICS)
def test_a_metric_has_the_value_worked_out_by_hand(measured, name):
    assert measured[name].tolist() == pytest.approx(EXPECTED[name], abs=1e-5)
