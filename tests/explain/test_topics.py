"""What `default` expects a person to name, and the reasons that follow from it."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.quality.planted import TREE
from benchmarks.speed.training import even_tree, made_up_corpus
from concepts.records import Tallies, UserRecords
from concepts.tree import Concept, ConceptTree
from explain.scorer import Scorer
from gnn.training import fit
from model.config import ModelConfig
from model.praise import praise_rates
from tests.planted import sample_data, sample_scorer
from workflows.demo.sample import generate_sample


def newcomer(*names):
    """One review for each name, of items that the model does not know."""
    count = len(names)
    tallies = Tallies.count(
        1, np.zeros(count, int), np.array([TREE.number[n] for n in names], int), np.ones(count)
    )
    unknown = np.full(count, -1, np.int32)
    stars, times = np.full(count, 4, np.float32), np.zeros(count, np.int64)
    return UserRecords(np.array([-1], np.int32), tallies, np.array([0, count]), unknown, stars, times)


def at_the_showcase(records, scorer=None):
    scorer, data = scorer or sample_scorer(), sample_data()
    item = data.items.index(generate_sample(diners=2).restaurant)
    return scorer.encode_users(records), scorer.encode_items(data.corpus.item_records()), [0], [item]


def chances(*names, new=False, scorer=None):
    scorer = scorer or sample_scorer()
    concepts, found = scorer.topics(*at_the_showcase(newcomer(*names), scorer), len(TREE), new)
    return {
        TREE.ids[concept]: chance
        for concept, chance in zip(concepts[0], found[0], strict=True)
        if concept >= 0
    }


def test_shrimp_and_crab_lift_oysters_for_a_new_user_and_shrimp_alone_does_not():
    broad, narrow, other = (
        chances("shrimp", "crab", "shrimp"),
        chances(*["shrimp"] * 3),
        chances("wine", "beer", "wine"),
    )
    assert broad["oysters"] > 1.3 * max(narrow["oysters"], other["oysters"])
    assert next(iter(narrow)) == "shrimp" and list(narrow.values()) == sorted(narrow.values(), reverse=True)


def test_new_leaves_out_what_was_named_and_nothing_else():
    everything = chances("shrimp", "crab")
    assert chances("shrimp", "crab", new=True) == {
        id: everything[id] for id in everything.keys() - {"shrimp", "crab"}
    }
    assert TREE.ids[TREE.root] not in everything


def test_a_model_without_a_topic_network_answers_from_counts():
    assert next(iter(chances(*["patio"] * 6, scorer=sample_scorer("paper")))) == "patio"


def test_a_reason_names_the_concepts_that_led_to_it_and_a_strangers_names_none():
    scorer, oysters = sample_scorer(), np.array([[TREE.number["oysters"]]])
    users = scorer.encode_users(newcomer("shrimp", "crab", "shrimp", "crab", "mussels", "wine"))
    (concepts,), (shares,) = (each[0] for each in scorer.pairs(users, None, [0], [0]).sources(oysters))
    assert {TREE.ids[each] for each in concepts[:2]} == {"shrimp", "crab"} and 0.5 < shares.sum() <= 1 + 1e-9
    assert (scorer.pairs(scorer.encode_users(newcomer()), None, [0], [0]).sources(oysters)[0] == -1).all()


def test_removing_the_top_source_costs_a_reason_more_than_removing_another_of_the_users_concepts():
    """Only sources other than the reason itself, whose removal would win without saying much."""
    scorer, corpus, random = sample_scorer(), sample_data().corpus, np.random.default_rng(0)
    users, items = scorer.encode_users(corpus.user_records()), scorer.encode_items(corpus.item_records())
    user, item = np.arange(100), random.integers(corpus.item_count, size=100)
    reasons, scores = scorer.reasons(users, items, user, item, 3)
    top = scorer.pairs(users, items, user, item).sources(reasons)[0][:, :, 0]
    author, falls = corpus.user[corpus.mention_review], []

    def score_without(u, place, concept):
        own = corpus.mention_concept[(author == u) & (corpus.mention_concept != concept)]
        tallies = Tallies.count(corpus.user_count, np.full(len(own), u), own, np.ones(len(own)))
        changed = users._replace(records=replace(users.records, tallies=tallies))
        return scorer.pairs(changed, items, [u], [item[u]]).detail(0).utility[reasons[u, place]]

    for u, place in zip(*np.nonzero((top >= 0) & (top != reasons)), strict=True):
        other = random.choice(np.setdiff1d(corpus.mention_concept[author == u], top[u, place]))
        falls.append(
            [1 - score_without(u, place, each) / scores[u, place] for each in (top[u, place], other)]
        )
    for_top, for_other = np.array(falls).T
    assert len(falls) > 50 and np.mean(for_top > for_other) > 0.8 and for_top.mean() > for_other.mean() + 0.15


def test_more_specificity_gives_rarer_reasons():
    scorer = sample_scorer()
    corpus = sample_data().corpus
    encoded = scorer.encode_users(corpus.user_records()), scorer.encode_items(corpus.item_records())
    chosen = [
        scorer.reasons(*encoded, corpus.user, corpus.item, 3, specificity=each)[0] for each in (0, 0.5, 2)
    ]
    commonness = [praise_rates(corpus, TREE)[each[each >= 0]].mean() for each in chosen]
    assert commonness == sorted(commonness, reverse=True) and commonness[0] != pytest.approx(
        commonness[2], rel=0.05
    )


@pytest.mark.parametrize("concepts", [1, 2])
def test_a_tree_of_a_root_and_at_most_one_concept_is_answered(concepts):
    corpus, catalogue = made_up_corpus(60, 8, even_tree(2))
    tree = ConceptTree([Concept("all", "all", None), Concept("pizza", "pizza", "all", ("pizza",))][:concepts])
    fitted = fit(corpus, tree, catalogue, ModelConfig(epochs=1), text_vectors=np.ones((concepts, 4)))
    scorer = Scorer(tree, fitted.header, fitted.arrays)
    users, items = scorer.encode_users(corpus.user_records()), scorer.encode_items(corpus.item_records())
    reasons, _ = scorer.reasons(users, items._replace(support=items.support + 1), [0], [0], 2)
    assert scorer.topics(users, items, [0], [0], 2)[0].tolist() == reasons.tolist() == [[concepts - 2, -1]]
    assert (scorer.pairs(users, items, [0], [0]).sources(reasons)[0] == -1).all()
    assert scorer.pairs(users, items, range(8), [0] * 8).leanings.shape == (concepts - 1, 8)
