"""What holds in each language that is read. The sentences here are in no training file."""

import re
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

from concepts.hierarchy.trades import Trades, atlas
from concepts.languages import language
from concepts.languages.glossary import glossary_of
from concepts.languages.identify import language_of
from concepts.languages.language import LANGUAGES
from concepts.languages.messages import messages_in
from concepts.languages.twins import Term, term_id, term_in, twins_of
from concepts.reading.miner import Miner
from concepts.reading.publishable import is_publishable
from explain.wording import Wording, apart_line, because_line, caveat_line, evidence_line, unmet_line

BREAKFAST_AND_ROOM = {
    "de": "Das Frühstück hat uns hervorragend geschmeckt, aber das Zimmer war schmutzig.",
    "es": "El desayuno estaba riquísimo, pero la habitación estaba sucia.",
    "fr": "Le petit-déjeuner était vraiment délicieux, mais la chambre était sale.",
    "pt": "O café da manhã estava uma delícia, mas o quarto estava sujo.",
    "it": "La colazione era davvero ottima, ma la camera era sporca.",
    "nl": "Het ontbijt vonden wij heerlijk, maar de kamer was vies.",
    "ru": "Завтрак нам очень понравился, но номер был грязный.",
    "tr": "Kahvaltı bence harikaydı ama oda kirliydi.",
    "ja": "朝食はとてもおいしかったが、部屋が汚かった。",
    "zh": "早餐非常好吃，但是房间很脏。",
}


@pytest.mark.parametrize(("code", "text"), BREAKFAST_AND_ROOM.items())
def test_a_review_is_read_into_terms_with_english_twins(code, text):
    mined = Miner(is_multilingual=True).mine([text])
    named = mined.mentions[~mined.mentions.implied]
    assert mined.reading.languages.tolist() == [code]
    assert named[["english", "polarity"]].to_numpy().tolist() == [["breakfast", 1], ["room", -1]]
    assert all(row.quote_start <= row.start < row.end <= row.quote_end for row in named.itertuples())


@pytest.mark.parametrize(
    "text",
    ["Loved the chile con carne y queso.", "Great pasta alla norma", "Try the coq au vin!", "Super hotel"],
)
def test_short_english_with_a_foreign_dish_is_english(text):
    assert language_of(text) == "en"


@pytest.mark.parametrize(
    ("code", "phrase", "lemma", "english"),
    [
        ("de", "den Zimmern", "zimmer", "room"),
        ("de", "Kürbissuppe", "kürbissuppe", "soup"),
        ("fr", "salle de bain", "salle de bain", "bathroom"),
        ("fr", "soupe de potiron", "soupe", "soup"),
        ("es", "calidad de la comida", "comida", "food"),
        ("es", "el jamon", "jamón", "prosciutto"),
        ("ru", "официантами", "официант", "waiter"),
    ],
)
def test_a_phrase_is_known_by_its_head(code, phrase, lemma, english):
    term = term_in(phrase, LANGUAGES[code])
    assert term.lemma == lemma and english in [each.english.removesuffix("s") for each in term.meanings]


def test_a_word_that_the_encoder_does_not_know_gets_no_twin():
    spanish, trades = LANGUAGES["es"], Trades(atlas(), [atlas().trades["restaurants"]])
    terms = [Term(word, 0, len(word)) for word in ("calçots", "pelín", "loc", "mantequilla")]
    assert [twin.english for twin in twins_of(terms, spanish, trades)] == ["", "", "", "butter"]


def test_a_false_friend_is_a_term_of_its_own():
    french = LANGUAGES["fr"]
    assert [term_id(*each, french) for each in (("pain", "bread"), ("pizza", "pizza"))] == [
        "pain (fr)",
        "pizza",
    ]


def test_a_gloss_keeps_a_negation_or_says_nothing():
    gloss = glossary_of(LANGUAGES["de"]).gloss
    assert (gloss("wirklich sehr sauber", 1), gloss("nicht gerade sauber", -1)) == ("clean", "not clean")
    assert gloss("viel zu sauber", -1) == gloss("nicht gerade sauber", 1) == ""


@pytest.mark.parametrize(
    ("code", "text", "is_fit"),
    [
        ("de", "Das Frühstück im Garten war lecker", True),
        ("de", "Das Essen war scheiße", False),
        ("de", "Frau Brandl am Empfang war nett", False),
        ("de", "Tolles Lokal in der Gartenstraße 12", False),
        ("es", "La cerveza estaba muy fría", True),
        ("es", "La comida es una mierda", False),
        ("es", "Nos atendió Maite, muy amable", False),
        ("fr", "Un putain de bon resto", False),
        ("fr", "Écrivez-moi à luc@example.com", False),
        ("pt", "Que merda de quarto", False),
        ("it", "Cameriere stronzo", False),
        ("nl", "Wat een kut hotel", False),
        ("ru", "Спасибо официантке Марине", False),
        ("ru", "Суп был говно", False),
        ("tr", "Ahmet Bey çok ilgiliydi", False),
        ("tr", "Sık sık geliyoruz", True),
        ("ja", "田中さんが親切でした", False),
        ("ja", "店員さんが親切でした", True),
        ("zh", "王先生很热情", False),
        ("zh", "他妈的太难吃了", False),
    ],
)
def test_what_is_never_quoted(code, text, is_fit):
    assert is_publishable(text, 0, len(text), LANGUAGES[code]) == is_fit


@pytest.mark.parametrize("code", list(LANGUAGES)[1:])
def test_every_sentence_is_in_the_catalogue_with_its_numbers(code):
    words, lines = messages_in(code), []
    for found in "clear", "thin", "mixed", "none":
        lines += [Wording().sentence("", [("X", found)], *how, words) for how in ((0, 0), (1, 0), (1, 1))]
        for counts in (0, 0), (1, 1), (5, 2), (0, 21):
            lines.append(evidence_line("X", *counts, found, 2, 7, words))
            lines += [caveat_line("X", *counts, found, raised, words) for raised in (0, 2, 3)]
    lines += [apart_line(times, 9, words) for times in (None, 1.5, 2, 5, 20)]
    lines += [
        because_line("X", ["Y", "Z"], words),
        unmet_line(["X"], words),
        Wording().sentence("", [], 0, 0, words),
    ]
    english = r"\b(?:it|you|and|the|reviewers?|prais\w+|critici[sz]\w+|far|opinion is|mixed|times)\b|[{}]"
    assert not [line for line in lines if re.search(english, line)]
    with (Path(language.__file__).parent / code / "messages.po").open("rb") as file:
        for message in (each for each in read_po(file) if each.pluralizable):
            assert all("{count}" in form for form in message.string)


def test_plurals_are_the_languages_own():
    said = [evidence_line("X", count, 0, "clear", 0, 0, messages_in("ru")) for count in (1, 3, 5, 1021)]
    assert said == ["хвалит 1 человек", "хвалят 3 человека", "хвалят 5 человек", "хвалит 1\xa0021 человек"]
