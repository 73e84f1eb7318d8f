import numpy as np
import pytest

from concepts.reading.corpus import read_all
from concepts.reading.miner import Miner
from concepts.reading.notices import find_notices, notices_in
from concepts.reading.reader import reader_named
from concepts.reading.training.labels import read_examples

AUTOMATED = [
    "The host canceled this reservation 9 days before arrival. This is an automated posting.",
    "The reservation was canceled 2 days before arrival. This is an automated posting.",
    "The host was kind and the bed was comfortable.",
    "The host canceled this reservation 31 days before arrival. This is an automated posting.",
]
REVIEWS = [each.text for each in read_examples("short")[::40]]


def unread(text, corpus):
    return {text[start:end] for start, end in notices_in(text, find_notices(corpus))}


def test_what_is_posted_in_place_of_a_review_is_remembered_without_its_words():
    reading = read_all(reader_named("careful"), AUTOMATED)
    stored = Miner.fit("careful", AUTOMATED, reading, np.ones(4)).to_json()
    later = "The host canceled this booking the day before arrival. This is an automated posting."
    found = Miner.from_json(stored).mine([*AUTOMATED, later]).mentions
    assert found[["review", "term", "polarity"]].to_numpy().tolist() == [[2, "host", 1], [2, "bed", 1]]
    assert "automated" not in stored


@pytest.mark.parametrize(
    ("form", "notice"),
    [
        ("[{notice}.] {review}", "This shopper was entered into a prize draw for leaving a review"),
        ("{review}\n{notice}", "Posted via ShopMate for iPhone"),
        ("{review} {notice}!", "Thank you for choosing Acme Hotels, we look forward to seeing you soon"),
        ("{notice}.", "Customer did not provide additional details"),
    ],
)
def test_a_platforms_sentence_is_left_out_and_the_review_is_not(form, notice):
    corpus = [form.format(notice=notice, review=review) for review in REVIEWS[:6]] + REVIEWS[6:]
    assert max(unread(corpus[0], corpus), key=len) == notice
    assert not any(unread(review, corpus) for review in REVIEWS[6:9])


@pytest.mark.parametrize(
    "opinion",
    [
        "Great product",
        "Highly recommended",
        "Fast shipping, thank you",
        "Customer support was helpful",
        "Item arrived as described",
        "The staff were very friendly and the room was spotless",
        "The battery died after only two days of light use",
    ],
)
def test_an_opinion_that_many_share_is_no_notice(opinion):
    assert not find_notices([opinion] * 9 + [f"{review} {opinion}." for review in REVIEWS[:9]] + REVIEWS[9:])
