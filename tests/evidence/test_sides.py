import time

import numpy as np
import pytest

from concepts.tree import Concept, ConceptTree
from evidence.questions.alerts import believable
from evidence.table import DAY, MentionTable
from tests.written import Said, evidence_of

PARENTS = {"visit": "all", "service": "visit", "staff": "service", "wait": "service", "view": "visit"}
TREE = ConceptTree([Concept("all", "all", None), *(Concept(id, id, up, (id,)) for id, up in PARENTS.items())])


def counts(*reviews, **how):
    balance = evidence_of(TREE, *reviews, **how).balance
    return {id: both for id in PARENTS if any(both := balance.of(TREE.number[id]))}


@pytest.mark.parametrize("side", [1, -1])
def test_a_verdict_on_the_whole_overrules_its_parts_there_and_above(side):
    review = [
        Said("staff", side),
        Said("staff", side),
        Said("service", side, implied=True),
        Said("service", -side),
    ]
    same, other = ((1, 0), (0, 1))[::side]
    assert counts(review) == {"staff": same, "service": other, "visit": other}
    assert counts([*review, Said("view", side)]) == {"staff": same, "service": other, "view": same}


def test_parts_add_up_where_the_whole_has_no_verdict():
    parts = [Said("staff", 1), Said("staff", 1), Said("wait", -1)]
    for whole in [], [Said("service", 1), Said("service", -1)], [Said("service", 0)]:
        assert counts(parts + whole)["service"] == (1, 0)


def test_a_person_counts_once_for_an_item_by_their_latest_word_on_each_concept():
    stays = [Said("staff", 1), Said("view", 1)], Said("staff", 1), Said("staff", -1), Said("staff", 0)
    evidence = evidence_of(TREE, *stays, authors=["ann", "bob", "ann", "ann"])
    assert [evidence.balance.of(TREE.number[id]) for id in ("staff", "view")] == [(1, 1), (1, 0)]
    assert [quote.user for quote in evidence.quotes(TREE.number["staff"], 1, 5)] == ["bob"]
    praised, _ = MentionTable.joined(TREE, [evidence.table] * 2).counts
    assert praised.toarray()[:, TREE.number["view"]].tolist() == [1, 1]


@pytest.mark.parametrize("strays", [[36 * 365], [2, 3], [-30], [-900, -30, 400]])
def test_stray_dates_do_not_move_the_day_of_the_alerts(strays):
    """In days from now. The shop's own reviews are ten years old."""
    usual = int(time.time()) - DAY * np.arange(3650, 3700)
    found = believable(np.append(usual, int(time.time()) + DAY * np.array(strays)))
    assert found.tolist() == [*usual.tolist(), *[0] * len(strays)]
