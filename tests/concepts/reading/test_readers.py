"""What every reader must do."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from concepts.reading.miner import Miner


@pytest.fixture(params=["careful", "quick"], scope="module")
def miner(request):
    return Miner(request.param)


def verdicts(miner, text):
    found = miner.mine([text]).mentions.query("not implied")
    return dict(found[["term", "polarity"]].to_numpy().tolist())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Great tone but the cable is flimsy.", {"tone": 1, "cable": -1}),
        ("The battery life is excellent.", {"battery life": 1}),
        ("The soup was not good.", {"soup": -1}),
        ("The waiter was friendly, although the coffee was cold and bitter.", {"waiter": 1, "coffee": -1}),
        ("That is NOT the case, and it wasn't the case before.", {}),
        ("I really love it, and this thing is also great for 10 reasons.", {}),
        ("Pros: battery. Cons: weight.", {"battery": 1, "weight": -1}),
        ("Pros: breakfast\nCons: parking", {"breakfast": 1, "parking": -1}),
        ("(Translated by Google) The pizza was excellent.\n\n(Original)\nLa pizza era ottima.", {"pizza": 1}),
        ("Servizio pessimo.\n\n(Translated by Google)\nTerrible service.", {"service": -1}),
    ],
)
def test_each_feature_has_its_own_polarity(miner, text, expected):
    assert verdicts(miner, text) == expected


@pytest.mark.parametrize("apostrophe", ["'", "’", "`", "´", "ʼ", "&#39;", "&apos;"])
def test_any_apostrophe_negates(miner, apostrophe):
    assert verdicts(miner, f"The soup wasn{apostrophe}t good.") == {"soup": -1}
    assert verdicts(miner, f"The bread isn{apostrophe}t fresh.") == {"bread": -1}


def test_a_mention_has_its_words_its_quote_and_a_confidence(miner):
    text = "🎸🎸 &#9733;<br /><br />The strings are wonderful.<br />The case is awful."
    found = miner.mine([text]).mentions
    assert [
        (text[row.start : row.end], row.opinion, text[row.quote_start : row.quote_end])
        for row in found.itertuples()
    ] == [("strings", "wonderful", "The strings are wonderful"), ("case", "awful", "The case is awful")]
    assert found.confidence.between(0.6, 1).all()


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("Fantastic Location We stayed here for two nights.", "Fantastic Location"),
        ("Nice stay The location is perfect.", "The location is perfect"),
        ("The location of The old mill is perfect.", "The location of The old mill is perfect"),
    ],
)
def test_a_headline_without_a_stop_is_quoted_apart_from_the_text(miner, text, quote):
    found = miner.mine([text]).mentions.query("term == 'location'")
    assert {text[row.quote_start : row.quote_end] for row in found.itertuples()} == {quote}


def test_an_opinion_that_names_no_feature_is_found(miner):
    found = miner.mine(["It broke after a week. Never again."]).opinions
    assert found[["term", "polarity", "implied"]].to_numpy().tolist() == [
        ["durability", -1, True],
        ["", -1, True],
    ]


PIECES = st.sampled_from(["the pizza", "was", "not", "great", "but", ".", "<br />", "&amp;", "🎸", "İ", "\n"])


@settings(max_examples=30)
@given(st.lists(st.lists(PIECES | st.text(max_size=4), max_size=14).map(" ".join), max_size=4))
def test_any_text_gives_spans_within_it(miner, texts):
    for row in miner.mine(texts).opinions.itertuples():
        assert 0 <= row.quote_start <= row.start < row.end <= row.quote_end <= len(texts[row.review])


def test_the_end_of_a_long_review_is_read(miner):
    for filler in "We drove there on a Sunday. ", "and then we drove on ":
        assert verdicts(miner, filler * 150 + ". The pizza was delicious.") == {"pizza": 1}


def test_another_language_is_read_and_one_that_is_not_known_is_reported(miner):
    texts = ["The soup was good.", "Die Suppe war leider kalt.", "Zupa była zimna, a obsługa bardzo powolna."]
    mined = miner.mine(texts)
    assert (mined.reading.languages.tolist(), mined.reading.unread.tolist()) == (["en", "de", "pl"], [2])
    said = mined.mentions[~mined.mentions.implied][["review", "term", "english", "polarity"]]
    assert said.to_numpy().tolist() == [[0, "soup", "", 1], [1, "suppe", "soup", -1]]


def test_a_review_is_read_alone_as_it_is_among_others(miner):
    texts = ["The soup was cold.", "", "Lovely room, rude staff", "The soup was good.", "The soup was cold."]
    together = miner.mine(texts).opinions
    for number, text in enumerate(texts):
        alone = miner.mine([text]).opinions.assign(review=number)
        assert alone.to_dict("records") == together[together.review == number].to_dict("records")
