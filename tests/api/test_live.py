import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.cafe import whole_graph

MANUAL = Path(__file__).parents[2] / "docs" / "api.md"
HARBOUR = "imaginary-harbour"
PRAISE = "The shrimp was plump and wonderfully juicy"


@pytest.fixture
def explain(own_demo, api):
    return lambda user, item=HARBOUR, **query: api.get(
        "/v1/explanations", params={"user": user, "item": item, **query}
    ).json()


def post(api, *reviews):
    body = [{"user": user, "item": item, "rating": 5, "text": text} for user, item, text in reviews]
    return api.post("/v1/reviews", json=body).raise_for_status().json()


def reason(answer, id):
    return next((feature for feature in answer["features"] if feature["id"] == id), None)


def test_a_review_is_in_the_next_answer_until_it_is_deleted(explain, api, own_demo):
    before = explain("diner-002", quotes=10)
    assert post(api, ("zoe", HARBOUR, PRAISE))["new"] == 1
    stored = whole_graph(own_demo)
    assert post(api, ("zoe", HARBOUR, PRAISE))["unchanged"] == 1 and whole_graph(own_demo) == stored
    shrimp = reason(explain("diner-002", quotes=10), "shrimp")
    assert shrimp["praised"] == reason(before, "shrimp")["praised"] + 1
    assert PRAISE in [quote["text"] for quote in shrimp["quotes"]]
    for route, query in ("reviews", {"user": "zoe", "item": HARBOUR}), ("users", {"user": "zoe"}):
        post(api, ("zoe", HARBOUR, PRAISE))
        assert api.delete(f"/v1/{route}", params=query).json() == {"reviews": 1}
        assert explain("diner-002", quotes=10) == before and not explain("zoe")["personal"]
        assert api.delete(f"/v1/{route}", params=query).status_code == 404

    api.delete("/v1/users", params={"user": "diner-002"})
    assert explain("diner-002") | {"user": None, "notes": [], "browser_url": None} == explain("") | {
        "notes": [],
        "browser_url": None,
    }


def test_new_users_and_items_get_personal_answers_with_no_training(explain, api):
    post(
        api,
        *[
            ("zoe", item, "The wine was lovely.")
            for item in ("pretend-grill", "pretend-cellar", "mythical-grill")
        ],
    )
    assert reason(explain("zoe"), "wine")["raised"] == 3
    api.post("/v1/items", json=[{"id": "shack", "name": "The Shack"}])
    assert explain("diner-002", "shack")["notes"] == ["Not personal: this item has no reviews."]
    post(api, *[(user, "shack", PRAISE) for user in ("amy", "ben", "cal")])
    answer = explain("diner-002", "shack")
    assert (answer["name"], answer["personal"], reason(answer, "shrimp")["praised"]) == ("The Shack", True, 3)


def test_concurrent_writes_to_one_item_are_all_kept_and_a_bad_batch_not_at_all(explain, api):
    before = explain("diner-002")
    with ThreadPoolExecutor(8) as pool:
        receipts = list(pool.map(lambda n: post(api, (f"guest-{n // 2}", HARBOUR, PRAISE)), range(24)))
    assert sum(receipt["new"] for receipt in receipts) == 12
    refused = api.post("/v1/reviews", json=[{"user": str(n), "item": HARBOUR, "rating": n} for n in (5, 6)])
    assert refused.status_code == 422 and "6" in refused.json()["error"]["message"]
    after = explain("diner-002")
    assert after["item_reviews"] - before["item_reviews"] == 12
    assert reason(after, "shrimp")["praised"] - reason(before, "shrimp")["praised"] == 12


def test_the_shop_sets_the_wording_and_a_user_their_interests(explain, api):
    api.put("/v1/wording", json={"personal": "Try {item} for its {features}.", "blocked_words": ["COOKED"]})
    answer = explain("diner-002", quotes=10)
    assert answer["sentence"].startswith("Try The Imaginary Harbour for its ")
    quotes = [quote["text"] for quote in reason(answer, "shrimp")["quotes"]]
    assert quotes and not any("cooked" in quote for quote in quotes)
    for emphasis in 0, 1:
        api.post("/v1/interests", json={"user": "diner-002", "interests": {"seafood": emphasis}})
        assert bool(reason(explain("diner-002"), "shrimp")) == bool(emphasis)


def test_the_shop_in_the_manual_gets_reasons_and_posts_reviews(own_demo, api):
    (source,) = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.S)
    exec(source, shop := {})
    api.post("/v1/items", json=[{"id": "new-place"}]).raise_for_status()
    page = ["imaginary-harbour", "new-place"]

    before = shop["reasons_for_page"](api, "diner-001", page)
    shop["review_published"](api, "diner-002", "new-place", 5, "The patio was lovely.")

    assert list(before) == ["imaginary-harbour"] and "seafood" in before["imaginary-harbour"]
    assert shop["reasons_for_page"](api, None, page)["new-place"] == "A few reviewers rate it well for patio."
    assert shop["reasons_for_page"](api, None, ["no-such-item"]) == {}


def test_a_second_review_is_listed_by_its_id_and_a_deleted_item_leaves_the_lists(own_demo, api):
    def listed():
        return [each["id"] for each in api.get("/v1/recommendations?user=zoe&top=100").json()["items"]]

    stays = [
        {"id": f"stay-{n}", "user": "zoe", "item": HARBOUR, "rating": n, "time": n * 10**8} for n in (5, 1)
    ]
    assert api.post("/v1/reviews", json=stays).json()["new"] == 2
    found = [
        api.get(f"/v1/reviews?{query}").json()["total"] for query in ("user=zoe", "id=stay-1", "id=none")
    ]
    assert found == [2, 1, 0]
    first, *rest = listed()
    api.delete("/v1/items", params={"item": first}).raise_for_status()
    api.post("/v1/items", json=[{"id": "shack"}])  # so that there are as many as before
    assert set(listed()) == {*rest, "shack"}
