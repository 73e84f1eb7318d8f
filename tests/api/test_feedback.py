"""Thumbs and weights, for products and for pages. Each test has a user of its own."""

from pathlib import Path

import pytest

from tests.shop import Shop, ids


@pytest.fixture(scope="module")
def shop(running_workspace, holding, tmp_path_factory, cli):
    holding.clear()
    shop = Shop(running_workspace, tmp_path_factory.mktemp("shop"))
    assert cli("load-pages", Path(__file__).parents[1] / "orchard").code == 0
    return shop


def test_a_rejected_item_stays_away_until_that_is_undone(shop):
    user = "diner-010"
    shown = shop.listed(user=user)
    for _ in range(2):
        answer = shop.post("feedback", {"user": user, "down": shown[:1], "shown": shown})
    assert (answer["judgements"], answer["rejected"]) == (1, shown[:1])
    stored = shop.workspace.graph.read(
        """MATCH (:User {id: $user})-[:GAVE]->(f:Feedback)-[:JUDGES]->(item:Item)
           RETURN item.id, f.verdict, f.shown""",
        user=user,
    )
    assert [tuple(row) for row in stored] == [(shown[0], -1, shown)]
    assert shown[0] not in shop.listed(user=user, top=100)
    assert shown[0] not in ids(shop.get("similar-items", item=shown[1], user=user, top=100))
    assert shop.get("why-not", user=user, item=shown[0])["status"] == "rejected"
    assert shown[0] in shop.listed(user="stranger", top=100)

    shop.delete("weights", user=user)
    assert shown[0] not in shop.listed(user=user, top=100)
    shop.post("feedback", {"user": user, "undo": shown[:1]})
    assert shop.listed(user=user) == shown and shop.get("feedback", user=user) == []


def test_a_thumbs_up_takes_a_rejection_back(shop):
    first, second = shop.listed(user="diner-011", top=2)
    shop.post("feedback", {"user": "diner-011", "down": [first], "corpus": [second]})
    assert shop.post("feedback", {"user": "diner-011", "up": [first]})["rejected"] == []


def test_weights_move_slowly_towards_what_the_user_likes(shop):
    user = "diner-012"
    entries = shop.get("recommendations", user=user, top=24, reasons=0)["items"]
    shown = [entry["id"] for entry in entries]
    busiest = [each["id"] for each in sorted(entries, key=lambda each: -each["metrics"]["popularity"]["raw"])]
    few = shop.post("feedback", {"user": user, "up": busiest[:1], "shown": shown})
    many = shop.post("feedback", {"user": user, "up": busiest[:8], "down": busiest[-8:], "shown": shown})
    start = few["preset_weights"]
    assert sum(abs(few["weights"][name] - start[name]) for name in start) < 0.35 * sum(start.values())
    assert start["popularity"] < few["weights"]["popularity"] < many["weights"]["popularity"]
    used = shop.get("recommendations", user=user)["weights"]
    assert used == {name: many["weights"][name] for name in used}
    assert shop.delete("weights", user=user)["weights"] == start


def test_set_weights_hold_until_reset(shop, cli):
    user = "diner-013"
    before, wanted = shop.listed(user=user), shop.listed(user=user, weight="approval=50")
    assert shop.post("weights", {"user": user, "weights": {"approval": 50}})["set"] == {"approval": 50}
    assert shop.listed(user=user) == wanted != before
    assert shop.get("weights", user=user, kind="pages")["set"] == {}
    assert "50.000  set" in cli("weights", "--user", user).stdout
    assert cli("weights", "--user", user, "--reset", "--json").objects[0]["set"] == {}
    assert shop.listed(user=user) == before


def test_a_set_weight_is_used_as_it_is_while_an_interest_is_up(shop):
    asked = {"user": "diner-014", "interest": "seafood=up", "reasons": 0}
    weights = shop.get("recommendations", **asked)["weights"]
    shop.post("weights", {"user": "diner-014", "weights": weights})
    assert shop.get("recommendations", **asked)["weights"] == weights


@pytest.mark.parametrize(
    ("path", "kind", "asked", "preset", "metric"),
    [
        ("recommendations", "products", {"reasons": 0}, "quality", "popularity"),
        ("similar", "pages", {"page": "Apple"}, "paper-final", "pagerank"),
    ],
)
def test_kept_settings_rank_the_lists_that_name_no_preset(shop, cli, path, kind, asked, preset, metric):
    def listed(**settings):
        answer = shop.get(path, user="diner-015", **asked, **settings)
        return [answer[key] for key in ("preset", "weights", "normalisation", "diversity", "items")]

    before, named = listed(), listed(preset=preset)
    wanted = listed(preset=preset, weight=f"{metric}=2", normalisation="tail", diversity=0.5)
    whose = ["weights", "--user", "diner-015", *["--pages"] * (kind == "pages")]
    cli(*whose, "--keep", "--preset", preset, "--set", f"{metric}=2", "--normalisation", "tail").check()
    shop.client.put(f"/v1/weights/kept?user=diner-015&kind={kind}", json={"diversity": 0.5})
    assert listed() == wanted and listed(preset=preset) == named
    assert listed(diversity=0)[:4] == [*wanted[:3], 0]
    cli(*whose, "--reset").check()
    assert listed() == before


def test_feedback_on_pages_shapes_that_users_lists(shop, cli):
    asked = {"page": "Apple", "preset": "paper-final", "top": 100}
    shown = ids(shop.get("similar", **asked))
    verdicts = "--down", shown[0], "--up", shown[-1], "--corpus", "apple", "--preset", "paper-final"
    (weights,) = cli("feedback", "--user", "reader", "--new-user", "--pages", *verdicts, "--json").objects
    answer = shop.get("similar", user="reader", **asked)
    assert set(ids(answer)) == set(shown[1:]) and answer["personal"]
    assert answer["weights"] == weights["weights"] != weights["preset_weights"]
    given = cli("feedback", "--user", "reader", "--pages", "--json").objects
    assert {(each["id"], each["verdict"]) for each in given} == {(shown[0], "down"), (shown[-1], "up")}
    assert given[0]["corpus"] == ["Apple"] and shop.get("feedback", user="reader") == []


def test_feedback_goes_with_its_user(shop):
    item = shop.listed()[0]
    shop.post("feedback", {"user": "leaver", "down": [item]}, new_user=True)
    shop.delete("users", user="leaver")
    assert not shop.workspace.graph.read("MATCH (f:Feedback) WHERE NOT ()-[:GAVE]->(f) RETURN f")
    assert shop.listed(user="leaver")[0] == item


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("feedback", {"kind": "pages", "down": ["Apple"]}),
        ("weights", {"weights": {"approval": 2}}),
        ("interests", {"interests": {"wine": 0}}),
    ],
)
def test_an_unknown_user_is_refused_unless_asked_for(shop, path, body):
    body = {"user": f"dinner-{path}"} | body
    assert shop.client.post(f"/v1/{path}", json=body).status_code == 404
    assert not shop.get("weights", user=body["user"])["known"]
    assert shop.post(path, body, new_user=True) == shop.post(path, body)


def test_kept_settings_and_commands_refuse_an_unknown_user_too(shop, cli):
    assert shop.client.put("/v1/weights/kept?user=slip", json={"diversity": 0.5}).status_code == 404
    for storing in (
        "interests wine=off",
        "weights --set approval=2",
        "weights --keep",
        "feedback --pages --up Apple",
    ):
        assert "no user 'slip'" in cli(*storing.split(), "--user", "slip").error
        cli(storing.split()[0], "--user", "slip").check()  # looking stores nothing
    assert cli("weights", "--user", "slip", "--set", "approval=2", "--new-user", "--json").object["known"]


@pytest.mark.parametrize(
    ("path", "body", "message"),
    [
        ("feedback", {}, "no verdict"),
        ("feedback", {"up": ["nothing"]}, "no item"),
        ("feedback", {"kind": "pages", "up": ["Apple"], "down": ["apple"]}, "two verdicts"),
        ("feedback", {"kind": "pages", "up": ["Aple"]}, "Did you mean"),
        ("weights", {"weights": {"luck": 1}}, "no metric"),
        ("weights", {"weights": {"popularity": 1e99}}, "Give a number"),
    ],
)
def test_a_mistake_is_refused_and_stores_nothing(shop, path, body, message):
    response = shop.client.post(f"/v1/{path}?new_user=true", json={"user": "clumsy", **body})
    assert 400 <= response.status_code < 500 and message in response.text
    assert not shop.workspace.graph.read("MATCH (user:User {id: 'clumsy'}) RETURN user")
