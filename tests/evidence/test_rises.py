import numpy as np
import pytest
from scipy.stats import fisher_exact

from evidence.questions import rises

ITEMS, CONCEPTS, REVIEWS, RECENT = 50, 60, 300, 40


def shop(random):
    """[items, reviews, concepts] of complaints, from the common to the rare. The last reviews are recent."""
    return random.random((ITEMS, REVIEWS, CONCEPTS)) < 0.3 / np.arange(1, CONCEPTS + 1)


def alerts(complains):
    item = np.arange(ITEMS).repeat(CONCEPTS)
    counts = REVIEWS, complains.sum(axis=1).ravel(), RECENT, complains[:, -RECENT:].sum(axis=1).ravel()
    passed, _ = rises.real_rises(rises.Tests(*np.broadcast_arrays(item, *counts, 1)), ITEMS)
    return {divmod(test, CONCEPTS) for test in passed.tolist()}


@pytest.mark.parametrize("counts", [(300, 12, 40, 9), (20, 18, 6, 4), (9000, 40, 800, 25), (12, 3, 3, 0)])
def test_the_p_value_is_fishers(counts):
    reviews, complaints, recent, lately = counts
    table = [[lately, recent - lately], [complaints - lately, reviews - recent - complaints + lately]]
    _, (p_value,) = rises.real_rises(rises.Tests(*np.array([[0, *counts, 1]]).T), 1)
    assert p_value == pytest.approx(fisher_exact(table, "greater").pvalue, rel=1e-6, abs=1e-14)


def test_under_one_item_in_a_hundred_has_an_alert_on_shuffled_dates():
    random = np.random.default_rng(0)
    complains = shop(random)
    complains[:, -RECENT:, 30] = True  # a real change, until the dates are shuffled
    alerted = [{item for item, _ in alerts(complains[:, random.permutation(REVIEWS)])} for _ in range(60)]
    assert 0 < np.mean(list(map(len, alerted))) < 0.01 * ITEMS


def test_a_rare_complaint_planted_in_a_fifth_of_recent_reviews_is_found():
    random, found = np.random.default_rng(1), 0
    for item in range(20):
        complains = shop(random)
        complains[item, -RECENT // 5 :, 40 + item] = True
        found += (item, 40 + item) in alerts(complains)
    assert found >= 19
