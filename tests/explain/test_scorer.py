"""What every variant promises."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.quality.planted import TREE
from concepts.records import ItemRecords, Tallies
from evaluation.measures import judge_reasons
from explain.utility import powers
from model.praise import praise_rates
from tests.planted import sample_data, sample_scorer

VARIANTS = ["default", "paper", "uniform-views"]
NOTHING = np.zeros(0, np.int64)


def encoded(scorer, corpus):
    return scorer.encode_users(corpus.user_records()), scorer.encode_items(corpus.item_records())


@pytest.mark.parametrize("variant", VARIANTS)
def test_reasons_never_overlap_and_only_the_papers_lack_support(variant):
    scorer, corpus = sample_scorer(variant), sample_data().corpus
    reasons, _ = scorer.reasons(*encoded(scorer, corpus), corpus.user, corpus.item, 3)
    figures = judge_reasons(TREE, corpus, corpus, reasons)
    assert figures["overlapping"] == 0 and TREE.root not in reasons
    assert figures["unsupported"] == 0 if variant == "default" else (reasons >= 0).all()


@pytest.mark.parametrize("variant", VARIANTS)
def test_strangers_and_empty_questions_are_answered(variant):
    scorer, corpus = sample_scorer(variant), sample_data().corpus
    nobody = corpus.select(np.zeros(len(corpus.user), bool))
    users = scorer.encode_users(
        replace(nobody.user_records(), number=np.full(corpus.user_count, -1, np.int32))
    )
    items = scorer.encode_items(
        replace(nobody.item_records(), number=np.full(corpus.item_count, -1, np.int32))
    )
    assert scorer.ratings(users, items, [0], [0])[0] == pytest.approx(corpus.rating.mean(), abs=0.6)
    assert scorer.reasons(users, items, [0], [0], 3)[0].tolist() == [[-1, -1, -1]]
    assert len(scorer.ratings(users, items, NOTHING, NOTHING)) == 0


def test_uniform_views_weigh_the_levels_alike():
    scorer = sample_scorer("uniform-views")
    weights = scorer.pairs(*encoded(scorer, sample_data().corpus), [0], [0]).detail(0).view_weights
    assert weights == pytest.approx([1 / 3] * 3)


def stranger_and_item_praised_for(*names):
    scorer, corpus = sample_scorer(), sample_data().corpus
    rows, ones = np.zeros(len(names), np.int64), np.ones(len(names))
    tallies = Tallies.count(1, rows, np.array([TREE.number[name] for name in names]), ones)
    item = ItemRecords.from_ratings(np.array([-1], np.int32), tallies, rows, 5 * ones, corpus.scale)
    return encoded(scorer, corpus.select(np.zeros(len(corpus.user), bool)))[0], scorer.encode_items(item)


@pytest.mark.parametrize(("many", "lone"), [("wine", "patio"), ("patio", "wine"), ("steak", "music")])
def test_one_lone_compliment_ranks_below_twenty(many, lone):
    utility = (
        sample_scorer().pairs(*stranger_and_item_praised_for(*[many] * 20, lone), [0], [0]).detail(0).utility
    )
    assert utility[TREE.number[many]] > utility[TREE.number[lone]] > 0


@pytest.mark.parametrize("times", [1, 20])
@pytest.mark.parametrize("feature", ["patio", "shrimp", "wine"])
def test_a_stranger_is_told_the_one_thing_that_was_praised_and_not_its_family(feature, times):
    reasons, _ = sample_scorer().reasons(*stranger_and_item_praised_for(*[feature] * times), [0], [0], 3)
    assert reasons.tolist() == [[TREE.number[feature], -1, -1]]


def test_an_item_with_few_reviews_is_kept_further_from_the_commonplace():
    assert powers(0.5, np.array([0, 60, 10**6])) == pytest.approx([3.25, 2.35, 1.45])
    scorer, corpus = sample_scorer(), sample_data().corpus
    users, items = encoded(scorer, corpus)

    def commonness(reviews):
        counts = np.zeros_like(items.records.rating_counts) + np.array([0, 0, 0, 0, reviews])
        resized = items._replace(records=replace(items.records, rating_counts=counts))
        reasons, _ = scorer.reasons(users, resized, corpus.user, corpus.item, 3)
        return praise_rates(corpus, TREE)[reasons[reasons >= 0]].mean()

    assert commonness(10) < commonness(500)
