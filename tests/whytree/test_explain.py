import pandas as pd
import pytest

from workflows.demo.sample import generate_sample
from workflows.demo.visitors import visitors_reviews

HARBOUR = "imaginary-harbour"
ODD_IDS = ["0439893577", "439893577", "NA", "a/b", "it's", 'say "hi" & #1', "é🎸"]


def reasons(answer):
    return [feature["id"] for feature in answer["features"]]


def test_the_demo_tells_one_diner_seafood_and_the_other_shrimp(demo, cli):
    first, second, general = cli("demo", "--no-serve").stdout.split("$ whytree explain")[1:]
    assert "\n  seafood " in first and "\n  shrimp " in second and "Not personal" in general


def test_a_batch_is_in_order_and_every_count_and_quote_is_true(demo, cli, write):
    sample = generate_sample()
    pairs = sample.reviews.sample(40, random_state=0)[["user", "item"]]
    answers = cli("explain", "--pairs", write(pairs.to_csv(index=False)), "--json").objects
    assert [[each["user"], each["item"]] for each in answers] == pairs.to_numpy().tolist()
    texts = pd.concat([sample.reviews, visitors_reviews(sample)]).set_index(["user", "item"]).text
    for answer in answers:
        for found in answer["features"] + answer["caveats"]:
            ((praised, criticised, raised),) = demo.graph.read(
                """MATCH (user)-[:WROTE]->(review)-[:ABOUT]->(item),
                     (review)-[said:MENTIONS]->()-[:NAMES]->()-[:IS_A*0..]->(:Concept {id: $id})
                   WITH user, item, review, sum(said.polarity) AS side
                   WITH user, item, side, CASE WHEN size(split(review.text, ' ')) < 12
                     THEN review.key ELSE review.text END AS original
                   RETURN count(DISTINCT CASE WHEN item.id = $item AND side > 0 THEN original END),
                     count(DISTINCT CASE WHEN item.id = $item AND side < 0 THEN original END),
                     count(CASE WHEN user.id = $user THEN 1 END)""",
                id=found["id"],
                item=answer["item"],
                user=answer["user"],
            )
            assert (found["praised"], found["criticised"], found["raised"]) == (praised, criticised, raised)
            assert (praised > criticised) == (found in answer["features"])
            assert ("mentioned" in found["text"]) == (raised > 1)
            assert found["quotes"]
            assert all(quote["text"] in texts[quote["user"], answer["item"]] for quote in found["quotes"])
    alone = cli("explain", "--user", answers[0]["user"], "--item", answers[0]["item"], "--json").object
    assert reasons(alone) == reasons(answers[0]) and alone["rating"] == pytest.approx(answers[0]["rating"])


def test_an_unknown_item_is_an_error_and_an_unknown_user_is_labelled(demo, cli):
    assert "no item 'nowhere'" in cli("explain", "--user", "diner-001", "--item", "nowhere").error
    answer = cli("explain", "--user", "nobody", "--item", HARBOUR, "--json").object
    assert (answer["personal"], answer["notes"]) == (False, ["Not personal: this user is unknown."])
    assert answer["sentence"].startswith("Reviewers rate") and len(answer["features"]) == 3


def test_a_profile_shows_how_far_an_interest_is_spread(demo, cli):
    broad, narrow = (
        {each["id"]: each["interest"] for each in cli("profile", "--user", user, "--json").object["concepts"]}
        for user in ("diner-001", "diner-002")
    )
    assert broad["seafood"] > narrow["seafood"] and "crab" not in narrow


def test_training_writes_interest_and_quality(demo, cli):
    ((mentions, praised),) = demo.graph.read(
        """MATCH (:User {id: 'diner-001'})-[cares:CARES_ABOUT]->(:Concept {id: 'seafood'})
             <-[performs:PERFORMS_ON]-(:Item {id: $item}) WHERE cares.interest > 1 AND performs.quality > 3
           RETURN cares.mentions, performs.praised""",
        item=HARBOUR,
    )
    answer = cli("explain", "--user", "diner-001", "--item", HARBOUR, "--json").object
    (seafood,) = (each for each in answer["features"] if each["id"] == "seafood")
    assert (mentions, praised) == (seafood["raised"], seafood["praised"])


def test_odd_ids_survive_every_command_and_route(workspace, cli, api, write):
    rows = [(user, item, 5, "The pizza was great.") for user in ODD_IDS for item in ODD_IDS if user != item]
    table = pd.DataFrame(rows, columns=["user", "item", "rating", "text"])
    cli("load", write(table.to_csv(index=False))).check()
    cli("train").check()
    pairs = cli("explain", "--pairs", write(table[["user", "item"]].to_csv(index=False)), "--json").objects
    assert [(each["user"], each["item"], each["item_reviews"]) for each in pairs] == [
        (*row[:2], 6) for row in rows
    ]
    lists = cli("recommend", "--users", write("\n".join(ODD_IDS), "users.txt"), "--json").objects
    assert [(each["user"], each["items"][0]["id"]) for each in lists] == [(id, id) for id in ODD_IDS]
    for id in ODD_IDS:
        for route, more in {"explanations": {"item": id}, "recommendations": {}, "profiles": {}}.items():
            answer = api.get(f"/v1/{route}", params={"user": id, **more}).json()
            assert (answer["user"], answer["personal"]) == (id, True)


@pytest.mark.parametrize("ratings", [[1, 2, 3, 4, 5], [5] * 5])
def test_five_ratings_without_text_work_and_say_that_there_are_no_reasons(workspace, cli, write, ratings):
    rows = "".join(f"u{n},i{n % 2},{rating}\n" for n, rating in enumerate(ratings))
    assert "no reasons" in cli("load", write("user,item,rating\n" + rows)).stderr
    assert "too few reviews" in cli("train").stdout
    answer = cli("explain", "--user", "u0", "--item", "i1", "--json").object
    assert 1 <= answer["rating"] <= 5 and answer["features"] == []
    assert answer["notes"] == ["No reasons: its reviews have no text, or name no feature."]
    assert [each["id"] for each in cli("recommend", "--user", "u0", "--json").object["items"]] == ["i1"]
