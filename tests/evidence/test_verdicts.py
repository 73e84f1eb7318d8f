import pytest

from evidence.verdicts import COMPLAINT_RECALL, PRAISE_RECALL, gap, verdict, weighed


@pytest.mark.parametrize(
    ("ahead", "behind", "is_clear"),
    [((32, 4), (21, 10), True), ((6, 1), (5, 3), False), ((20, 0), (3, 0), False), ((9, 0), (0, 0), False)],
)
def test_an_item_is_ahead_only_on_a_share_of_praise_that_is_surely_higher(ahead, behind, is_clear):
    assert (gap(*ahead, *behind).clear_by > 0) == (gap(*behind, *ahead).clear_by < 0) == is_clear


def test_a_gap_worked_out_by_hand():
    """Shares of 0.9 and 0.1 pool to a half, and two samples of ten are worth five: 0.8 * sqrt(5 / 0.25)."""
    assert gap(9, 1, 1, 9) == pytest.approx((0.8, 5, True, 3.578), abs=1e-3)


def test_complaints_that_a_reader_found_weigh_more_and_the_reviews_stay_as_many():
    blame = 10 * PRAISE_RECALL / COMPLAINT_RECALL
    assert weighed(25, 10, 1) == pytest.approx((35 * 25 / (25 + blame), 35 * blame / (25 + blame)))
    assert (verdict(25, 10), verdict(*weighed(25, 10, 1))) == ("clear", "mixed")


@pytest.mark.parametrize(
    ("counts", "read_share"), [((2, 1), 0), ((7, 3), 0), ((3, 0), 1), ((0, 3), 1), ((0, 0), 1)]
)
def test_supplied_aspects_and_reviews_that_all_agree_are_not_weighed(counts, read_share):
    assert weighed(*counts, read_share) == counts
