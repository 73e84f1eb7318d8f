import json
import re
from types import SimpleNamespace

import numpy as np
import pytest
from fastapi.testclient import TestClient
from whytree_client import widget_token

from api.access import Access
from api.app import create_app
from api.widget.tokens import TokenError, user_of
from basics.errors import UnavailableError
from explain.explainer import Explainer

SECRET, OLD_SECRET = "s" * 32, "o" * 32
ITEM, USER = "imaginary-harbour", "diner-001"


@pytest.fixture
def shop(demo):
    access = Access(
        write_keys=("w" * 16,), origins=("https://admin.test",), widget_secrets=(SECRET, OLD_SECRET)
    )
    return TestClient(create_app(demo, access), headers={"Origin": "https://shop.test"})


def ask(shop, token, item=ITEM, **more):
    return shop.post("/widget/answer", content=json.dumps({"token": token, "item": item, **more}))


@pytest.mark.parametrize("user", ["ann", "zoë.o'neil@example.com", "0", None])
def test_the_clients_token_names_its_user_under_any_current_secret(user):
    assert user_of(widget_token(OLD_SECRET, user), [SECRET, OLD_SECRET]) == user


def test_a_token_is_refused_if_changed_expired_or_endless():
    expires, user, signature = widget_token(SECRET, "ann").split(".")
    for token, why in {
        f"{expires}.{b'bob'.hex()}.{signature}": "not signed",
        f"{int(expires) + 1}.{user}.{signature}": "not signed",
        f"{expires}.{user}.": "EXPIRES.USER.SIGNATURE",
        widget_token("another secret", "ann"): "not signed",
        widget_token(SECRET, "ann", -2): "expired",
        widget_token(SECRET, "ann", 10**7): "a week at most",
    }.items():
        with pytest.raises(TokenError, match=why):
            user_of(token, [SECRET])
    assert user_of(widget_token(SECRET, None, 10**7), [SECRET]) is None
    with pytest.raises(TokenError, match="is off"):
        user_of(widget_token("", "ann"), [])


def test_a_token_opens_its_own_answer_and_nothing_else(shop, cli, monkeypatch):
    monkeypatch.setenv("WHYTREE_WIDGET_SECRETS", SECRET)
    (token,) = re.findall('data-token="(.*?)"', cli("widget", "--user", USER, "--item", ITEM).stdout)
    reply = ask(shop, token, user="diner-002")
    assert reply.json() == cli("widget", "--user", USER, "--item", ITEM, "--json").object
    assert reply.json()["suits_you"]["points"][0]["quote"]["text"]
    assert not re.search(r'diner-|"user"|"review"|"id"|localhost|127\.0', reply.text)
    assert (reply.headers["access-control-allow-origin"], reply.headers["cache-control"]) == ("*", "no-store")

    visitor, stranger = (ask(shop, widget_token(SECRET, each)).json() for each in (None, "nobody"))
    assert visitor == stranger and visitor["customers_say"] and not visitor["suits_you"]
    as_key = {"Authorization": f"Bearer {token}", "Origin": "https://admin.test"}
    assert shop.get(f"/v1/profiles?user={USER}", headers=as_key).status_code == 401
    refused = [
        ask(shop, "w" * 16),
        ask(shop, token, "nothing"),
        ask(shop, token, ""),
        ask(shop, "x" * 20_000),
    ]
    assert [each.status_code for each in refused] == [401, 404, 422, 413]


def test_what_customers_say_is_in_the_order_that_its_reader_would_raise_it(shop, demo, api, monkeypatch):
    def praised(user):
        points = ask(shop, widget_token(SECRET, user)).json()["customers_say"]["points"]
        return [each["name"] for each in points if each["polarity"] > 0]

    usual, reasons = praised(None), api.get(f"/v1/explanations?item={ITEM}").json()["features"]
    tree = demo.model().tree
    chances = np.zeros((tree.root, 2))
    chances[tree.number[reasons[-1]["quotes"][0]["path"][-1]]] = 0.9
    assert sorted(praised(USER)) == sorted(usual) == sorted(each["name"] for each in reasons)
    with monkeypatch.context() as patch:
        scores = property(lambda _: SimpleNamespace(chances=chances), lambda *_: None)
        patch.setattr(Explainer, "scores", scores, raising=False)
        assert praised(USER) == [usual[-1], *usual[:-1]]

    own = api.get(f"/v1/explanations?item={ITEM}&user={USER}").json()["features"]
    points = ask(shop, widget_token(SECRET, USER)).json()["suits_you"]["points"]
    assert [each["because"] for each in points[: len(own)]] == [each["because_text"] for each in own]
    assert any(each["because"] for each in points)


def test_a_shopper_is_not_told_where_neo4j_is(shop, demo, monkeypatch):
    def away(*_):
        raise UnavailableError("Neo4j at bolt://inner.test does not answer.")

    monkeypatch.setattr(demo, "model_named", away)
    reply = ask(shop, widget_token(SECRET, USER))
    assert reply.status_code == 503 and "inner.test" not in reply.text
