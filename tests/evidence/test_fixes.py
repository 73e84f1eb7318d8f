import numpy as np
import pytest

from evidence.questions.fixes import stars_lost


def test_a_complaint_that_only_goes_with_a_costly_one_is_not_charged_for_it():
    random = np.random.default_rng(0)
    rude = random.random(2000) < 0.1
    parking = random.random(2000) < np.where(rude, 0.8, 0.2)
    rating = 4.5 - 2 * rude + random.normal(0, 0.9, 2000)
    lost, error = stars_lost(np.column_stack([rude, parking]), rating, 4)
    assert lost == pytest.approx([2, 0], abs=0.2) and (error < 0.1).all()


def test_one_review_moves_a_cost_only_a_little():
    lost, error = stars_lost(np.array([[True], [False], [False]]), np.array([1.0, 5, 5]), 4)
    assert 0.4 < lost[0] < 1 and error[0] > 0.3
