import pytest

from workflows.answers.comparison import Said, _shares_differ


@pytest.mark.parametrize(
    ("ahead", "behind", "is_clear"),
    [((32, 4), (21, 10), True), ((6, 1), (5, 3), False), ((20, 0), (3, 0), False), ((9, 0), (0, 0), False)],
)
def test_an_item_is_ahead_only_on_a_share_of_praise_that_is_surely_higher(ahead, behind, is_clear):
    sides = (Said(praised=good, criticised=bad, praise=[], criticism=[]) for good, bad in (ahead, behind))
    assert _shares_differ(*sides) == is_clear
