"""Lists of products, through HTTP and the command line. Tests that write use users and items of their own."""

import pytest

from evidence.item import ItemEvidence
from tests.shop import Shop, ids
from workflows.answers.lists import inventory

DINER = "diner-010"


@pytest.fixture(scope="module")
def shop(running_workspace, holding, tmp_path_factory):
    holding.clear()
    return Shop(running_workspace, tmp_path_factory.mktemp("shop"))


def test_a_list_can_be_taken_apart(shop):
    answer, own = shop.get("recommendations", user=DINER), shop.reviewed(DINER)
    assert (answer["personal"], answer["fallback"], answer["preset"]) == (True, None, "default")
    assert len(set(ids(answer)) - own) == 10
    scores = [entry["score"] for entry in answer["items"]]
    assert scores == sorted(scores, reverse=True)
    for entry in answer["items"]:
        assert sum(part["contribution"] for part in entry["metrics"].values()) == pytest.approx(
            entry["score"]
        )
        assert {name: part["weight"] for name, part in entry["metrics"].items()} == answer["weights"]
        assert {each["id"] for each in entry["because"]} <= own
    best = answer["items"][0]
    explanation = shop.get("explanations", user=DINER, item=best["id"], quotes=1)
    assert best["because"] and best["reasons"]
    assert best["sentence"] == explanation["sentence"]
    assert best["reasons"] == [
        each | {"score": pytest.approx(each["score"], rel=1e-4)} for each in explanation["features"]
    ]
    assert best["rating"] == pytest.approx(explanation["rating"], abs=1e-3)


def test_top_bottom_and_plots_are_of_one_ranking(shop):
    whole = shop.get("recommendations", user=DINER, top=1000, sample=1000, reasons=0)
    assert len(ids(whole)) == whole["eligible"] and "Items left to show" in whole["notes"][0]
    assert shop.listed(user=DINER) == ids(whole)[:10]
    assert shop.listed(user=DINER, bottom=True) == ids(whole)[::-1][:10]
    assert whole["distribution"]["ids"] == ids(whole)
    for name, spread in shop.get("recommendations", user=DINER, sample=2)["distribution"]["spreads"].items():
        assert spread["values"] == pytest.approx(
            sorted(whole["distribution"]["metrics"][name]["raw"]), abs=1e-4
        )


def test_weights_and_presets_change_the_order(shop):
    choices = shop.get("recommendations/choices")
    only = [f"{each['name']}={int(each['name'] == 'predicted_rating')}" for each in choices["metrics"]]
    ratings = [entry["rating"] for entry in shop.get("recommendations", user=DINER, weight=only)["items"]]
    assert ratings == sorted(ratings, reverse=True)
    lists = {tuple(shop.listed(user=DINER, preset=each["name"])) for each in choices["presets"]}
    assert len(lists) >= 4


def test_diversity_spreads_a_list_over_categories(shop):
    seafood = shop.cuisine("Seafood")
    plain, diverse = (shop.get("similar-items", item=seafood[0], top=5, diversity=each) for each in (0, 1))
    assert len(set(ids(plain)) & set(seafood[1:])) >= 4 > len(set(ids(diverse)) & set(seafood))
    for entry in diverse["items"]:
        assert sum(part["contribution"] for part in entry["metrics"].values()) == pytest.approx(
            entry["score"]
        )


def test_the_shop_controls_what_is_shown(shop):
    cafes = set(shop.cuisine("Cafe")) - shop.reviewed(DINER)
    assert set(shop.listed(user=DINER, category="cafe")) == cafes
    assert set(shop.listed(user=DINER, category="Restaurants > Cafe")) == cafes
    assert shop.listed(user=DINER, category="Restaurants") == shop.listed(user=DINER)
    first, second, third = shop.listed(user=DINER, top=3)
    assert first not in shop.listed(user=DINER, exclude=first)
    answer = shop.post("recommendations", {"user": DINER, "candidates": [second, third, "no such"]})
    assert set(ids(answer)) == {second, third} and "'no such'" in answer["notes"][-1]
    assert shop.post("recommendations", {"user": DINER, "candidates": []})["items"] == []

    shop.post("items", [{"id": first, "available": False}])
    assert first not in shop.listed(user=DINER, top=100)
    assert shop.get("why-not", user=DINER, item=first)["status"] == "unavailable"
    shop.post("items", [{"id": first, "available": True}])
    assert shop.listed(user=DINER)[0] == first


def test_a_stranger_gets_the_named_fallback(shop):
    stranger, nobody = shop.get("recommendations", user="stranger"), shop.get("recommendations")
    assert (stranger["personal"], stranger["fallback"]) == (False, "popular")
    assert "unknown" in stranger["notes"][0] and nobody["user"] is None
    assert len(ids(stranger)) == 10 and ids(stranger) == ids(nobody)


def test_a_visitors_cart_counts_as_history(shop):
    cart = shop.cuisine("Italian")[:2]
    answer = shop.get("recommendations", cart=cart, preset="alike", top=3)
    assert answer["personal"] and len(set(ids(answer)) & set(shop.cuisine("Italian")[2:])) >= 2
    assert {own["id"] for own in answer["items"][0]["because"]} <= set(cart)


def test_an_interest_moves_the_ranking_and_the_reasons(shop):
    def places_of_grills(how):
        return sum(map(shop.listed(interest=f"meat={how}", top=1000).index, shop.cuisine("Steakhouse")))

    up, off = (shop.get("recommendations", interest=f"meat={how}") for how in ("8", "off"))
    assert up["personal"] and places_of_grills("8") < places_of_grills("off")
    assert up["items"][0]["metrics"]["stated_interests"]["evidence"] == ["meat"]
    assert not any("meat" in reason["path"] for entry in off["items"] for reason in entry["reasons"])
    assert shop.listed(interest="meat=usual") == shop.listed()


def test_reviews_and_purchases_change_the_next_list(shop):
    first, second = shop.listed(user="diner-011", top=2)
    shop.post("reviews", [{"user": "diner-011", "item": first, "rating": 5, "text": "Great service."}])
    shop.post("purchases", [{"user": "diner-011", "item": second}])
    assert not {first, second} & set(shop.listed(user="diner-011", top=100))
    assert shop.get("why-not", user="diner-011", item=second)["status"] == "bought"


def test_a_new_user_is_served_until_deleted(shop):
    bars = shop.cuisine("Wine Bar")
    shop.post("reviews", [{"user": "new", "item": id, "rating": 5, "text": "Great wine."} for id in bars[:3]])
    answer = shop.get("recommendations", user="new")
    assert answer["personal"] and len(set(ids(answer)) & set(bars[3:])) >= 3
    shop.delete("users", user="new")
    assert shop.get("recommendations", user="new")["fallback"] == "popular"


def test_a_new_item_is_served_by_its_name_and_then_by_its_customers(shop):
    cafes = shop.cuisine("Cafe")
    shop.post("items", [{"id": "new cafe", "name": "Novel Teapot", "categories": [["Restaurants", "Cafe"]]}])
    listed = shop.get("similar-items", item=cafes[0], top=100)["items"]
    (parts,) = (entry["metrics"] for entry in listed if entry["id"] == "new cafe")
    assert parts["similar_name"]["contribution"] > 0 < parts["shared_categories"]["contribution"]
    assert set(ids(shop.get("similar-items", item="new cafe", top=5))) <= set(cafes)

    shop.post("purchases", [{"user": f"buyer {n}", "item": id} for n in range(5) for id in ("a", "b")])
    shop.post("purchases", [{"user": "buyer 9", "item": "a"}])
    best = shop.get("recommendations", user="buyer 9", weight="co_reviewed=3")["items"][0]
    assert (best["id"], best["because"][0]["id"]) == ("b", "a")


def test_a_sale_of_a_new_item_needs_neither_the_catalogue_nor_a_lock(shop, monkeypatch):
    shop.post("items", [{"id": "kettle"}, {"id": "mug"}])
    before, _ = inventory.current_inventory(shop.workspace)
    shop.post("purchases", [{"user": "tea drinker", "item": id} for id in ("kettle", "mug")])
    monkeypatch.delattr(inventory.stored, "read_item_ids")
    monkeypatch.delattr(inventory, "_locks")
    after, _ = inventory.current_inventory(shop.workspace)
    kettle, mug = after.numbers(["kettle", "mug"])
    assert after.index.new_links[kettle, mug] > 0 == before.index.new_links[kettle, mug]
    assert after.items is before.items and after.index.names is before.index.names


def test_why_not_agrees_with_the_list(shop, monkeypatch):
    whole = shop.get("recommendations", user=DINER, top=1000, reasons=0)["items"]
    entry = next(each for each in whole[::-1] if each["id"] in set(shop.sample.items.id))
    answer = shop.get("why-not", user=DINER, item=entry["id"])
    assert (answer["status"], answer["rank"]) == ("outranked", whole.index(entry) + 1)
    assert (answer["score"], answer["needed"]) == pytest.approx((entry["score"], whole[9]["score"]), abs=1e-6)
    worst = answer["held_back_by"][0]
    listed = sum(each["metrics"][worst["metric"]]["contribution"] for each in whole[:10]) / 10
    assert worst["gap"] == pytest.approx(entry["metrics"][worst["metric"]]["contribution"] - listed, abs=1e-6)
    assert answer["failures"]
    assert all(each["raised"] and each["praised"] <= each["criticised"] for each in answer["failures"])
    assert answer["failures"][0]["quotes"]
    monkeypatch.setattr("evidence.thresholds.COMPLAINT_QUOTE_CONFIDENCE", 2)
    monkeypatch.setattr(ItemEvidence, "balance", property(ItemEvidence.balance.func))
    doubted = shop.get("why-not", user=DINER, item=entry["id"])["failures"]
    monkeypatch.undo()
    assert all(each["quotes"] or not each["criticised"] for each in doubted)

    second = shop.get("why-not", user=DINER, item=whole[1]["id"])
    assert (second["status"], second["rank"], second["held_back_by"]) == ("recommended", 2, [])
    assert shop.get("why-not", user=DINER, item=min(shop.reviewed(DINER)))["status"] == "reviewed"


@pytest.mark.parametrize("diversity", [0.3, 1])
def test_why_not_has_the_scores_of_a_diverse_list(shop, diversity):
    asked = {"user": DINER, "diversity": diversity, "top": 4}
    listed = shop.get("recommendations", reasons=0, **asked)["items"]
    others = [id for id in shop.listed(user=DINER, top=1000) if id not in ids({"items": listed})]
    answers = [shop.get("why-not", item=id, **asked) for id in [listed[-1]["id"], *others[::4]]]
    assert [each["needed"] for each in answers] == pytest.approx(
        [listed[-1]["score"]] * len(answers), abs=1e-6
    )
    assert (answers[0]["rank"], answers[0]["score"]) == (4, answers[0]["needed"])
    by_rank = [each["score"] for each in sorted(answers, key=lambda each: each["rank"])]
    assert by_rank == sorted(by_rank, reverse=True)
    for each in answers:
        assert sum(part["contribution"] for part in each["metrics"].values()) == pytest.approx(each["score"])
    assert "diversity" in answers[1]["summary"]


def test_an_interest_that_is_turned_down_counts_less_and_is_no_dislike(shop):
    def matches(answer):
        return {each["id"]: each["metrics"]["interest_match"]["raw"] for each in answer["items"]}

    asked = {"user": DINER, "top": 1000, "reasons": 0}
    root, *raised = shop.get("profiles", user=DINER)["concepts"]
    keenest = max(raised, key=lambda each: each["raised"])["id"]
    usual, down, off, nothing = (
        shop.get("recommendations", interest=settings, **asked)
        for settings in (
            [],
            [f"{keenest}=down"],
            [f"{keenest}=off"],
            [f"{each['id']}=off" for each in raised if each["parent"] == root["id"]],
        )
    )
    assert usual["weights"] == down["weights"] == off["weights"]
    assert matches(usual) != matches(down) != matches(off)
    assert set(matches(nothing).values()) == {0}


def test_why_not_places_what_the_first_pass_left_out(shop, monkeypatch):
    monkeypatch.setattr("workflows.answers.lists.product_lists.SHORTLIST", 12)
    outside = set(shop.listed(user=DINER, top=1000)) - set(shop.listed(user=DINER, top=12))
    answers = [shop.get("why-not", user=DINER, item=id) for id in sorted(outside)[:4]]
    assert {each["status"] for each in answers} == {"not_shortlisted"}
    assert len({each["rank"] for each in answers if 12 < each["rank"] <= each["eligible"]}) == 4
    assert f"left out {len(outside)} more" in shop.get("recommendations", user=DINER, bottom=True)["notes"][0]


def test_a_batch_equals_its_single_answers(shop, cli, tmp_path, monkeypatch):
    monkeypatch.setattr("workflows.answers.lists.recommendations.USERS_AT_ONCE", 3)
    users = ["diner-020", "stranger", "diner-020", "diner-021"]
    (tmp_path / "users.txt").write_text("\n".join(users))
    batch = cli("recommend", "--users", tmp_path / "users.txt", "--json").objects
    assert [answer["user"] for answer in batch] == users
    for answer in batch:
        single = shop.get("recommendations", user=answer["user"])
        for ours, theirs in zip(answer["items"], single["items"], strict=True):
            assert (ours["id"], ours["sentence"]) == (theirs["id"], theirs["sentence"])
            assert ours["score"] == pytest.approx(theirs["score"], abs=1e-4)


def test_a_saved_list_replaces_the_one_before(shop, cli):
    cli("recommend", "--user", "diner-030", "--save")
    (answer,) = cli("recommend", "--user", "diner-030", "--top", 3, "--save", "--json").objects
    saved = shop.workspace.graph.read(
        """MATCH (:User {id: 'diner-030'})-[link:RECOMMENDED]->(item)
           RETURN link.rank, item.id, link.score, link.reasons, link.model ORDER BY link.rank"""
    )
    assert [tuple(row) for row in saved] == [
        (rank, entry["id"], entry["score"], [each["id"] for each in entry["reasons"]], answer["model"])
        for rank, entry in enumerate(answer["items"], start=1)
    ]


def test_the_terminal_shows_lists_and_objections(shop, cli):
    answer = shop.get("recommendations", user=DINER)
    best, shown = answer["items"][0], cli("recommend", "--user", DINER).stdout
    assert all(each in shown for each in (best["name"], best["sentence"], "Because of", "co_reviewed"))
    (brief,) = cli("recommend", "--user", DINER, "--brief", "--json").objects
    assert brief["items"][0] == {name: best[name] for name in ("id", "name", "score", "sentence")}
    last = shop.listed(user=DINER, bottom=True)[0]
    assert "trails the list" in cli("why-not", "--user", DINER, "--item", last).stdout
    (alike,) = cli("similar", "--items", best["id"], "--json").objects
    assert ids(alike) == ids(shop.get("similar-items", item=best["id"])) and not alike["personal"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["recommend", "--preset", "best"], "no preset 'best'"),
        (["recommend", "--weight", "luck=1"], "no metric 'luck'"),
        (["recommend", "--weight", "popularity=nan"], "Give a number"),
        (["recommend", "--category", "Caffe"], "Did you mean 'Cafe'"),
        (["recommend", "--cart", "nothing"], "no item 'nothing'"),
        (["recommend", "--interest", "shrimpp=up"], "Did you mean 'shrimp'"),
        (["recommend", "--diversity", "nan"], "diversity"),
        (["recommend", "--normalisation", "log"], "normalisation"),
        (["recommend", "--user", "\udcff"], "not valid text"),
        (["recommend", "--save"], "cannot be saved"),
        (["recommend", "--user", DINER, "--save", "--bottom"], "no recommendation"),
        (["why-not", "--user", DINER, "--item", "nothing"], "no item 'nothing'"),
    ],
)
def test_a_mistake_is_explained(shop, cli, arguments, message):
    outcome = cli(*arguments)
    assert (outcome.code, outcome.stdout) == (1, "") and message in outcome.stderr
