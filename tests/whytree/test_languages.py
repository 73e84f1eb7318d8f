"""Reviews in several languages make one tree and one count."""

import pandas as pd
import pytest

from tests.cafe import count

ENGLISH = ["The breakfast was delicious.", "We thought the breakfast was delicious.", "The room was dirty."]
GERMAN = [
    "Das Frühstück war wirklich sehr lecker.",
    "Wir fanden, das Frühstück war sehr lecker.",
    "Das Frühstück war lecker und das Bett war bequem.",
    "Leider war das Zimmer sehr schmutzig.",
    "Das Personal war sehr freundlich, und die Dusche war sauber.",
    "Das Personal war immer sehr freundlich.",
]
OTHERS = ["El desayuno estaba delicioso, de verdad.", "ここの朝食はとても美味しかったです。"]


@pytest.fixture
def load(workspace, cli, write):
    def loaded(texts, *options):
        rows = pd.DataFrame(
            {"user": [f"u{n}" for n in range(len(texts))], "item": "inn", "rating": 4, "text": texts}
        )
        report = cli("load", write(rows.to_csv(index=False)), *options, "--json").object
        cli("train").check()
        return report

    return loaded


def reason(answer, id):
    (found,) = (each for each in answer["features"] if each["id"] == id)
    return found


def test_a_shop_of_several_languages(load, cli, api):
    load(ENGLISH + GERMAN + OTHERS)
    (breakfast,) = (each for each in cli("tree", "--json").objects if each["id"] == "breakfast")
    assert {"breakfast", "frühstück", "desayuno", "朝食"} <= set(breakfast["terms"])

    english = reason(cli("explain", "--item", "inn", "--json").object, "breakfast")
    answer = api.get("/v1/explanations", params={"item": "inn", "language": "de-AT"}).json()
    german = reason(answer, "breakfast")
    assert (english["name"], english["praised"], english["quotes"][0]["language"]) == ("breakfast", 7, "en")
    assert (german["name"], german["text"]) == ("Frühstück", "7 Personen loben das")
    assert "Frühstück" in answer["sentence"] and german["quotes"][0]["language"] == answer["language"] == "de"
    assert english["phrases"][0]["reviews"] == german["phrases"][0]["reviews"] >= 6
    assert "lecker" in german["phrases"][0]["text"] and "delicious" in english["phrases"][0]["text"]

    spanish = cli("explain", "--item", "inn", "--language", "es", "--json").object["features"]
    languages = {each["id"]: {phrase["language"] for phrase in each["phrases"]} for each in spanish}
    assert languages.pop("breakfast") == {"es"} and set().union(*languages.values()) == {"de"}

    assert [
        each["text"] for each in cli("reviews", "--language", "es", "--json").object["reviews"]
    ] == OTHERS[:1]
    for wish in "ein gutes Frühstück", "busco un buen desayuno", "un bon petit-déjeuner", "美味しい朝食":
        assert [each["id"] for each in cli("find", wish, "--json").object["concepts"]] == ["breakfast"], wish
    assert "does not speak 'xx'" in cli("explain", "--item", "inn", "--language", "xx").error


def test_a_shop_without_english_has_a_tree_in_its_own_language(load, cli, workspace, api):
    load(GERMAN)
    names = {each["id"]: each["name"] for each in cli("tree", "--json").objects}
    assert (names["breakfast"], names["staff"], names["room"]) == ("Frühstück", "Personal", "Zimmer")
    assert not set(names.values()) & (names.keys() - {"service"})
    answer = cli("explain", "--item", "inn", "--json").object
    assert answer["language"] == "de" and "lecker" in reason(answer, "breakfast")["phrases"][0]["text"]
    assert (
        reason(cli("explain", "--item", "inn", "--language", "en", "--json").object, "breakfast")["name"]
        == "breakfast"
    )

    review = {"user": "eva", "item": "inn", "rating": 5, "text": "La piscina era maravillosa y muy grande."}
    assert api.post("/v1/reviews", json=[review]).json()["not_english"] == 0
    assert any("piscina" in each["terms"] for each in cli("tree", "--json").objects)
    cli("delete", "user", "--user", "eva").check()
    assert "piscina" not in str(workspace.graph.read("MATCH (node) RETURN properties(node)"))


def test_a_stray_review_is_no_reason_to_fetch_the_other_reader(load, cli, workspace, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("concepts.reading.choice.multilingual_problem", None)
        notes = load([f"The soup was good on day {n}." for n in range(60)] + GERMAN[:1])["notes"]
    assert "not read (de 1)" in notes[0] and count(workspace, "Term") == 1
    assert cli("load", "--languages", "all", "--json").object["remined"] == 61
    assert (
        workspace.graph.read("MATCH (term:Term {id: 'frühstück'}) RETURN term.english")[0][0] == "breakfast"
    )
