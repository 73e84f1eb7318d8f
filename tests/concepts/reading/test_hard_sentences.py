"""Kinds of sentence that words alone get wrong. The careful reader has seen their kinds, not them."""

import re

import pytest

from concepts.reading.miner import Miner
from concepts.reading.training.labels import read_examples

NO_PRAISE = [
    "The strings sounded great for about an hour.",
    "My old tuner had a great display, but this one is unreadable.",
    "The other brand has much better tone than this.",
    "I was told the service is excellent. It was not.",
    "Great, another cable that dies in a month.",
]
NO_COMPLAINT = [
    "I expected the sound to be terrible but it is wonderful.",
    "It clips on without interfering with the tuning knobs.",
    "These picks don't wear down the strings.",
    "The biryani was too good.",
    "The cold brew was delicious.",
]
JUDGED = {
    "My old tuner had a great display, but this one is unreadable.": ("display", -1),
    "I expected the sound to be terrible but it is wonderful.": ("sound", 1),
    "Great, another cable that dies in a month.": ("cable", -1),
    "The biryani was too good.": ("biryani", 1),
    "The cold brew was delicious.": ("brew", 1),
    "The wait was 45 minutes.": ("wait", -1),
    "The walls are paper thin.": ("wall", -1),
}


def read(text):
    return Miner().mine([text]).opinions


@pytest.mark.parametrize("text", NO_PRAISE)
def test_no_false_praise(text):
    assert 1 not in set(read(text).polarity)


@pytest.mark.parametrize("text", NO_COMPLAINT)
def test_no_false_complaint(text):
    assert -1 not in set(read(text).polarity)


@pytest.mark.parametrize("text", JUDGED)
def test_the_verdict_falls_on_its_feature(text):
    found = read(text).query("not implied and polarity != 0")
    assert [(row.term.split()[-1], row.polarity) for row in found.itertuples()] == [JUDGED[text]]


@pytest.mark.parametrize(
    ("text", "term", "polarity"),
    [
        ("It broke after a week.", "durability", -1),
        ("Way overpriced.", "price", -1),
        ("It arrived quickly.", "delivery time", 1),
        ("Everything was spotless.", "cleanliness", 1),
    ],
)
def test_an_opinion_that_names_no_feature_is_given_one(text, term, polarity):
    (found,) = read(text).itertuples()
    assert (found.term, found.polarity, found.implied) == (term, polarity, True)
    assert text[found.quote_start : found.quote_end] == text[:-1]


def test_no_training_example_holds_one_of_them():
    def plain(text):
        return " ".join(re.findall(r"\w+", text.lower()))

    examples = "\n".join(plain(example.text) for example in read_examples("short", "long", "drills"))
    assert [text for text in {*NO_PRAISE, *NO_COMPLAINT, *JUDGED} if plain(text) in examples] == []
