import numpy as np
import pandas as pd
import pytest

from concepts.hierarchy.trades import atlas
from concepts.languages.en.people import regulars
from concepts.languages.en.phrases import possible_terms
from concepts.languages.en.spelling import canonical, is_plural
from concepts.reading.corpus import read_all
from concepts.reading.miner import Miner, mine_corpus
from concepts.reading.reader import reader_named
from concepts.reading.terms.supplied import clean_aspects
from concepts.reading.terms.vocabulary import Vocabulary
from workflows.demo.sample import generate_sample


@pytest.fixture(scope="module")
def sample():
    return generate_sample(diners=30)


@pytest.fixture(scope="module")
def fit(sample):
    texts, ratings = sample.reviews.text.tolist(), sample.reviews.rating.to_numpy()
    reading = read_all(reader_named("careful"), texts)

    def fit(features="default"):
        miner = Miner.fit("careful", texts, reading, ratings, features)
        return miner, miner.mentions_in(texts, reading).mentions

    return fit


@pytest.mark.parametrize("forms", [("batteries", "Battery"), ("knives", "knife"), ("colour", "colors")])
def test_plurals_and_spellings_fall_together(forms):
    assert len(set(map(canonical, forms))) == 1


def test_a_small_file_keeps_every_feature():
    mined = mine_corpus("quick", ["The pizza was delicious.", "Rude staff."], pd.Series([5, 1]).to_numpy())
    assert list(mined.mentions.query("not implied").term) == ["pizza", "staff"]


@pytest.mark.parametrize(
    ("text", "feature", "span", "whole"),
    [
        ("The bed was soft with fine linens.", "bed", "soft with fine", "soft with fine linens"),
        ("It is a very safe location.", "location", "a very safe", "very safe"),
        ("The staff were helpful guides.", "staff", "helpful", "helpful"),
    ],
)
def test_an_opinions_words_are_made_whole(text, feature, span, whole):
    start = text.index(span)
    reading = read_all(reader_named("quick"), ["The soup was good."])
    place = {"start": text.index(feature), "end": text.index(feature) + len(feature)}
    found = reading.opinions.query("named").assign(
        **place, opinion_start=start, opinion_end=start + len(span)
    )
    assert list(Miner().mentions_in([text], reading._replace(opinions=found)).mentions.opinion) == [whole]


def test_a_brand_is_no_feature_though_half_write_it_in_lower_case():
    phrases = ["Zorblex", "zorblex", "Pizza", "pizza"] * 5
    vocabulary = Vocabulary.learn(phrases, [True, False] * 10, (), 100)
    assert (vocabulary.terms, vocabulary.choose("zorblex")) == ({"pizza"}, None)


def test_the_users_own_terms_count_where_nobody_judges_them():
    texts, ratings = ["We parked behind the gazebo on Sunday."], pd.Series([4]).to_numpy()
    found = mine_corpus("quick", texts, ratings, known_terms=["gazebos"]).mentions
    assert found[["term", "polarity"]].to_numpy().tolist() == [["gazebo", 0]]


def test_the_planted_mentions_are_found(sample, fit):
    mined = fit()[1].query("not implied").join(sample.reviews, on="review")
    found = set(mined[["user", "item", "term", "polarity"]].itertuples(False))
    planted = set(sample.mentions.assign(term=sample.mentions.term.map(canonical)).itertuples(False))
    reversed_ = {(*place, -polarity) for *place, polarity in planted if polarity} - planted
    assert len(found & planted) > 0.85 * len(planted) and len(found & reversed_) < 0.02 * len(planted)


def test_one_new_review_is_mined_like_the_rest(sample, fit):
    miner, together = fit()
    stored = Miner.from_json(miner.to_json())
    for row in range(0, len(sample.reviews), 50):
        alone = stored.mine([sample.reviews.text[row]]).mentions.assign(review=row)
        assert alone.to_dict("records") == together[together.review == row].to_dict("records")


def test_the_papers_selection_keeps_what_follows_the_rating(fit):
    assert {"shrimp", "waiter"} <= set(fit("paper")[1].term)


def test_supplied_aspects_lose_their_junk_aloud():
    aspects = pd.DataFrame(
        {"term": ["really", "also", "1", "it", "great", "thing", "pieces", "batteries", "1"]}
    )
    kept, dropped = clean_aspects(aspects)
    assert "battery" in list(kept.term) and dropped["1"] == 2
    assert {"really", "also", "it", "great", "thing"} <= dropped.keys()
    assert len(clean_aspects(aspects, keep_all=True)[0]) == len(aspects)


def mined_terms(*texts):
    found = mine_corpus("careful", texts, np.ones(len(texts))).mentions
    return [set(found[found.review == review].term) for review in range(len(texts))]


def test_praise_of_a_named_person_counts_for_the_trades_own():
    rental = mined_terms(
        "Marisol is very kind and helpful.", "Tarek was friendly and the bed was soft.", "A wonderful host."
    )
    assert "host" in rental[0] and {"host", "bed"} <= rental[1]
    assert not {"marisol", "tarek"} & (rental[0] | rental[1])
    assert (
        "staff"
        in mined_terms("Priya was very helpful.", "The hotel has a lovely lobby and a great concierge.")[0]
    )


def test_an_opinion_that_names_nothing_goes_to_the_trades_own_concept():
    perfume = mined_terms(
        "It vanishes in 30 minutes.", "This is delicious.", "Lovely perfume, a gorgeous scent."
    )
    assert {atlas().named(["fragrance"]).entry(term).name for term in perfume[0]} == {"staying power"}
    assert "taste" not in perfume[1]
    assert mined_terms("We had to wait forever.", "The pizza and the soup were good.")[0] == {"wait"}


def test_a_story_is_a_feature_of_a_book_and_a_proper_noun_is_no_plural():
    assert mined_terms("The story was gripping.", "A fine plot from a gifted author.")[0] >= {"story"}
    assert [possible_terms(words)[0].term for words in ("ChromeOS", "chromeos", "QuuxOS")] == [
        "chromeos",
        "chromeos",
        "quuxos",
    ]


def test_a_name_that_is_often_plainly_a_persons_always_is():
    texts = [
        "Zuzka was very helpful.",
        "Our host Zuzka is lovely.",
        "Zuzka is the best.",
        "Breakfast was kind.",
    ]
    spans = [
        (text, start, start + len(word))
        for text in texts
        for word in ("Zuzka", "Breakfast")
        if (start := text.find(word)) >= 0
    ]
    assert regulars(spans) == {"zuzka"}
    assert regulars([*spans, *[("We ate zuzka.", 7, 12)] * 2]) == set()


def test_a_feature_that_the_reader_cut_short_is_widened_to_the_listed_term():
    text, reading = "The battery life is great.", read_all(reader_named("quick"), ["The soup was good."])
    found = reading.opinions.query("named").assign(start=12, end=16, opinion_start=20, opinion_end=25)
    miner = Miner(vocabulary=Vocabulary(trade_ids=("computers",)))
    mention = miner.mentions_in([text], reading._replace(opinions=found)).mentions.iloc[0]
    assert (mention.term, text[mention.start : mention.end]) == ("battery life", "battery life")


def test_a_brand_before_a_thing_is_left_off():
    vocabulary = Vocabulary.learn(["Zorblex strings", "nylon strings"] * 4, [False] * 8, (), 100)
    assert [vocabulary.choose(f"{word} strings").term for word in ("zorblex", "nylon")] == [
        "string",
        "nylon string",
    ]


@pytest.mark.parametrize("name", ["strings", "pets", "fries", "food and drink", "terms of use"])
def test_plural_names_are_told_from_others(name):
    assert is_plural(name) and not any(
        map(is_plural, ["Windows", "glass", "hummus", "value for money", "chassis"])
    )
