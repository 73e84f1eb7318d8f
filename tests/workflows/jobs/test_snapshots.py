"""What the graph says of users, items and saved answers is what the answers say, and stays so."""

import time

import pytest

from graph.queries import snapshots
from tests.cafe import REVIEWS, TAXONOMY, count
from workflows.answers.explanations import ExplainOptions, explain_pairs
from workflows.demo.sample import generate_sample

HARBOUR = "imaginary-harbour"
SHELLFISH = {"shrimp", "crab", "oysters"}
POINTED = REVIEWS + "".join(
    f"guest{n},cafe,5,2024-02-0{n},{start} the shrimp was very fresh.\n"
    for n, start in enumerate(["Today", "Again", "As ever", "Happily"], 1)
)


def cares(workspace, user):
    query = "MATCH (:User {id: $user})-[link:CARES_ABOUT]->(concept) RETURN concept.id, properties(link)"
    return dict(map(tuple, workspace.graph.read(query, user=user)))


def praised(workspace, item):
    query = "MATCH (:Item {id: $item})-[link:PERFORMS_ON]->(concept) RETURN concept.id, link.praised"
    return dict(map(tuple, workspace.graph.read(query, item=item)))


def points(workspace, item):
    query = "MATCH (:Item {id: $item})-[:HAS_POINT]->(it)-[:ON]->() RETURN it.id, [it.text, it.reviews]"
    return dict(map(tuple, workspace.graph.read(query, item=item)))


@pytest.fixture
def shop(workspace, cli, write):
    cli("load", write(POINTED), "--taxonomy", write(TAXONOMY, "kinds.tsv")).check()
    cli("train").check()
    return workspace


def test_one_query_finds_the_diners_who_are_told_seafood(demo):
    query = "MATCH (user)-[:CARES_ABOUT {taste: 'broad'}]->(:Concept {id: 'seafood'}) RETURN user.id"
    broad, planted = {id for (id,) in demo.graph.read(query)}, generate_sample().tastes
    answers = explain_pairs(demo, [(user, HARBOUR) for user in planted], ExplainOptions(quotes=0))
    reasons = {answer.user: {each.id for each in answer.features} for answer in answers}
    told = {user: "seafood" in ids for user, ids in reasons.items() if ids & {"seafood", *SHELLFISH}}
    agreeing = [told[user] for user in broad if user in told]
    assert len(agreeing) > 10 and sum(agreeing) >= 0.95 * len(agreeing)
    assert not [user for user in broad if SHELLFISH.intersection(planted.get(user, ()))]


def test_interest_and_attention_are_those_of_the_answers(demo, cli):
    for user, is_broad in ("diner-001", True), ("diner-002", False):
        stored = cares(demo, user)
        for each in cli("profile", "--user", user, "--json").object["concepts"][1:]:
            link = stored[each["id"]]
            for name in "interest", "attention", "own_attention", "mentions":
                assert link[name] == pytest.approx(each[name], abs=1e-3)
            assert link["interest"] <= stored.get(each["parent"], link)["interest"]
        detail = cli("explain", "--user", user, "--item", HARBOUR, "--detail", "--json").object["detail"]
        (shrimp,) = (each for each in detail["concepts"] if each["id"] == "shrimp")
        assert stored["shrimp"]["attention"] == pytest.approx(shrimp["user_attention"], abs=1e-3)
        assert (stored["seafood"]["own_attention"] > 0.5 > stored["shrimp"]["attention"]) == is_broad


def test_key_points_are_those_of_the_answers(demo, cli):
    answer, stored = cli("explain", "--item", HARBOUR, "--json").object, points(demo, HARBOUR)
    shown = [phrase for each in answer["features"] for phrase in each["phrases"]]
    assert shown and all(stored[each["id"]] == [each["text"], each["reviews"]] for each in shown)


def test_a_post_is_followed_without_training(shop, api):
    before, sent = praised(shop, "cafe")["shrimp"], int(time.time())
    review = {"user": "eve", "item": "cafe", "rating": 5, "text": "I must say the shrimp was very fresh."}
    api.post("/v1/reviews", json=[review]).raise_for_status()
    while not cares(shop, "eve") and time.time() < sent + 120:
        time.sleep(0.1)
    assert cares(shop, "eve")["shrimp"]["as_of"] >= sent and praised(shop, "cafe")["shrimp"] == before + 1
    assert any("fresh" in text and reviews >= 5 for text, reviews in points(shop, "cafe").values())


def test_a_correction_and_a_deletion_are_followed(shop, cli):
    assert (praised(shop, "cafe")["seafood"], set(cares(shop, "bob"))) == (
        7,
        {"crab", "seafood", "coffee", "drinks"},
    )
    cli("correct", "move", "crab", "drinks").check()
    assert (praised(shop, "cafe")["seafood"], set(cares(shop, "bob"))) == (6, {"crab", "coffee", "drinks"})
    cli("delete", "review", "--user", "ann", "--item", "cafe").check()
    assert (praised(shop, "cafe")["seafood"], set(cares(shop, "ann"))) == (5, {"crab", "wine", "drinks"})


def test_a_saved_explanation_holds_its_grounds_and_goes_with_a_quoted_review(shop, cli):
    asked = "explain", "--user", "dan", "--item", "cafe", "--save", "--json"
    cli(*asked).check()
    answer = cli(*asked).object
    ((sentence, reasons, quotes),) = shop.graph.read(
        """MATCH (:User {id: 'dan'})-[:WAS_GIVEN]->(given:Explanation)-[:OF]->(:Item {id: 'cafe'})
           RETURN given.sentence, [(given)-[it:REASON]->(concept) | [it.rank, concept.id, it.praised]],
             [(given)-[it:QUOTES]->(review) | substring(review.text, it.start, it.end - it.start)]"""
    )
    shown = [quote for each in answer["features"] + answer["caveats"] for quote in each["quotes"]]
    assert sentence == answer["sentence"] and sorted(quotes) == sorted(each["text"] for each in shown)
    assert sorted(reasons) == [[n, x["id"], x["praised"]] for n, x in enumerate(answer["features"], 1)]
    cli("delete", "user", "--user", shown[0]["user"]).check()
    assert count(shop, "Explanation") == 0 and not shop.graph.read("MATCH ()-[it:EXPLAINED]->() RETURN it")


def test_what_was_read_before_a_deletion_is_not_written_after_it(shop, cli):
    snapshots.mark_all(shop.graph, "Item")
    stale = snapshots.read_stale(shop.graph, "Item")["cafe"]
    cli("delete", "user", "--user", "guest1").check()
    late = snapshots.Snapshot("cafe", stale, [(0, "id", "deleted words", 1, 2)])
    snapshots.replace_points(shop.graph, ["shrimp"], [late])
    assert points(shop, "cafe") and "id" not in points(shop, "cafe")
    cli("delete", "item", "--item", "cafe").check()
    assert count(shop, "KeyPoint") == len(points(shop, "bar"))


def test_the_vector_index_finds_like_concepts(shop):
    query = """MATCH (concept:Concept {id: 'wine'})
               CALL db.index.vector.queryNodes('concept_vectors', 3, concept.vector)
               YIELD node RETURN node.id"""
    assert {id for (id,) in shop.graph.read(query)} == {"wine", "beer", "drinks"}
