import pytest

from evidence.verdicts import gap


@pytest.mark.parametrize(
    ("ahead", "behind", "is_clear"),
    [((32, 4), (21, 10), True), ((6, 1), (5, 3), False), ((20, 0), (3, 0), False), ((9, 0), (0, 0), False)],
)
def test_an_item_is_ahead_only_on_a_share_of_praise_that_is_surely_higher(ahead, behind, is_clear):
    assert (gap(*ahead, *behind).clear_by > 0) == (gap(*behind, *ahead).clear_by < 0) == is_clear


def test_a_gap_worked_out_by_hand():
    """Shares of 0.9 and 0.1 pool to a half, and two samples of ten are worth five: 0.8 * sqrt(5 / 0.25)."""
    assert gap(9, 1, 1, 9) == pytest.approx((0.8, 5, True, 3.578), abs=1e-3)
