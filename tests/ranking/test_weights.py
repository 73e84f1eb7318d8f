import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ranking.weights import JudgedList, learn_weights

PRESET = {"a": 2.0, "b": 1.0, "c": 1.0}


def lists_of_a_user_who_wants(metric, count, metrics="abc", seed=0):
    random = np.random.default_rng(seed)
    lists = []
    for _ in range(count):
        values = dict(zip(metrics, random.random((len(metrics), 10)), strict=True))
        lists.append(JudgedList(values, np.where(values[metric] > np.median(values[metric]), 1, -1)))
    return lists


def drift(weights):
    return sum(abs(weights[name] - PRESET[name]) for name in PRESET)


def test_with_nothing_to_compare_the_weights_are_the_preset():
    values = lists_of_a_user_who_wants("b", 1)[0].values
    assert learn_weights(PRESET, []) == PRESET
    assert learn_weights(PRESET, [JudgedList(values, np.ones(10, int))]) == PRESET


def test_entries_of_different_lists_are_not_compared():
    liked = JudgedList({"b": np.array([0.9, 0.8])}, np.array([1, 1]))
    disliked = JudgedList({"b": np.array([0.2, 0.1])}, np.array([-1, -1]))
    assert learn_weights(PRESET, [liked, disliked]) == PRESET


def test_one_thumb_moves_the_weights_a_little_and_many_move_them_far():
    lists = lists_of_a_user_who_wants("b", 20)
    thumb = JudgedList(lists[0].values, (np.arange(10) == lists[0].values["b"].argmax()).astype(int))
    after_one, after_many = learn_weights(PRESET, [thumb]), learn_weights(PRESET, lists)
    assert PRESET["b"] < after_one["b"] < after_one["a"]
    assert drift(after_one) < 0.2
    assert after_many["b"] > 3 * max(after_many["a"], after_many["c"])


def test_a_trusted_preset_yields_less():
    lists = lists_of_a_user_who_wants("b", 3)
    assert drift(learn_weights(PRESET, lists, trust=3)) < drift(learn_weights(PRESET, lists, trust=0.1))


def test_a_metric_that_the_preset_lacks_can_be_learned():
    weights = learn_weights(PRESET, lists_of_a_user_who_wants("d", 20, "abcd"))
    assert max(weights, key=weights.get) == "d"


@settings(max_examples=30)
@given(st.integers(0, 1000), st.integers(1, 8), st.sampled_from([0.1, 1, 2]))
def test_any_thumbs_leave_positive_weights_of_the_same_total(seed, count, trust):
    random = np.random.default_rng(seed)
    lists = [
        JudgedList(shown.values, random.integers(-1, 2, 10))
        for shown in lists_of_a_user_who_wants("a", count, seed=seed)
    ]
    weights = learn_weights(PRESET, lists, trust)
    assert min(weights.values()) > 0
    assert sum(weights.values()) == pytest.approx(4)
