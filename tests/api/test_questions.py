"""The questions on the demo, against counts that Cypher makes by itself."""

from collections import Counter
from datetime import UTC, date, datetime, timedelta

import pytest

HARBOUR, GRILL = "imaginary-harbour", "pretend-grill"

SIDES = r"""
    MATCH (item:Item)<-[:ABOUT]-(review:Review)
    WITH item, review, toLower(trim(review.text)) AS text ORDER BY review.time, review.key
    WITH item, CASE WHEN text =~ '(?s)(\\S+\\s+){11}\\S.*' THEN text ELSE review.key END AS original,
         head(collect(review)) AS review
    MATCH (review)-[mention:MENTIONS]->()-[:NAMES]->()-[:IS_A*0..]->(concept:Concept)
    RETURN item.id AS item, concept.id AS concept, review.id AS id, review.time AS time,
      review.rating AS rating, review.text AS text, toInteger(sign(sum(mention.polarity))) AS side"""


@pytest.fixture
def get(demo, api):
    return lambda route, **query: api.get(f"/v1/{route}", params=query).raise_for_status().json()


@pytest.fixture(scope="module")
def rows():
    """Read once, since the demo does not change."""
    return []


@pytest.fixture
def direct(demo, rows):
    rows[:] = rows or [row.data() for row in demo.graph.read(SIDES)]
    return lambda **wanted: [row for row in rows if all(row[key] == wanted[key] for key in wanted)]


def counts(direct, **wanted):
    return {"praised": len(direct(side=1, **wanted)), "criticised": len(direct(side=-1, **wanted))}


def day(row):
    return datetime.fromtimestamp(row["time"], UTC).date().isoformat()


@pytest.mark.parametrize(
    ("route", "query"),
    [
        ("reviews", {"item": HARBOUR, "concept": "seafood", "polarity": -1}),
        ("trends", {"category": "Seafood", "concept": "seafood", "by": "quarter"}),
        ("alerts", {"until": "2024-12-31"}),
        ("fixes", {"item": GRILL}),
        ("rivals", {"item": HARBOUR, "rival": GRILL}),
        ("find", {"text": "good oysters", "must": "wine"}),
    ],
)
def test_a_command_gives_its_routes_object(get, cli, route, query):
    command = [route, *(f"--{name}={value}" for name, value in query.items())]
    assert get(route, **query) == cli(*command, "--json").object
    assert cli(*command).stdout.strip()


def test_paging_gives_each_review_behind_a_count_once_with_its_words_marked(get, api, direct):
    page = get("reviews", item=HARBOUR, concept="seafood", polarity=1, top=7)
    listed, total = page["reviews"], page["total"]
    while page["next"]:
        page = api.get(page["next"]).json()
        listed += page["reviews"]
    expected = direct(item=HARBOUR, concept="seafood", side=1)
    assert sorted(each["id"] for each in listed) == sorted(row["id"] for row in expected)
    assert total == page["total"] == len(expected) > 14
    assert [each["time"] for each in listed] == sorted((row["time"] for row in expected), reverse=True)
    marked = {
        each["text"][mark["start"] : mark["end"]].lower() for each in listed for mark in each["mentions"]
    }
    assert {"shrimp", "crab"} <= marked and "waiter" not in marked


def test_each_filter_narrows_the_list(get, direct):
    rows = direct(concept="seafood", side=1)
    middle = sorted(map(day, rows))[len(rows) // 2]
    for query, passes in [
        ({"since": middle}, lambda row: day(row) >= middle),
        ({"until": middle}, lambda row: day(row) <= middle),
        ({"min_stars": 3, "max_stars": 4}, lambda row: 3 <= row["rating"] <= 4),
        ({"text": "THE Crab"}, lambda row: "the crab" in row["text"].lower()),
        ({"without": HARBOUR}, lambda row: row["item"] != HARBOUR),
    ]:
        assert 0 < get("reviews", concept="seafood", polarity=1, **query)["total"] == sum(map(passes, rows))
    found = get("reviews", text="THE Crab")["reviews"][0]
    assert {found["text"][start:end].lower() for start, end in found["matches"]} == {"the crab"}
    assert get("reviews", text="'.*")["total"] == 0


def test_a_lists_total_is_the_count_shown_elsewhere(get):
    def totals(**query):
        return [get("reviews", polarity=side, top=1, **query)["total"] for side in (1, -1)]

    for each in get("explanations", user="diner-001", item=HARBOUR)["features"]:
        assert totals(item=HARBOUR, concept=each["id"]) == [each["praised"], each["criticised"]]
        assert get("reviews", user="diner-001", concept=each["id"])["total"] == each["raised"]
    report = get("reports/item", item=HARBOUR)
    assert get("reviews", item=HARBOUR)["total"] == report["reviews"]
    for each in report["concepts"][:4]:
        peers = totals(category=report["category"], without=HARBOUR, concept=each["id"])
        assert peers == [each["peers_praised"], each["peers_criticised"]]
    concept = get("reports/concept", concept="seafood")
    assert totals(concept="seafood") == [concept["praised"], concept["criticised"]]
    for period in get("trends", item=HARBOUR, concept="seafood", by="quarter", since="2024-02-10")["periods"]:
        days = {"item": HARBOUR, "since": period["start"], "until": period["end"]}
        assert totals(concept="seafood", **days) == [period["praised"], period["criticised"]]
        assert get("reviews", **days)["total"] == period["reviews"]


def test_the_trees_counts_and_a_concepts_keenest_users_are_cyphers(demo, get, cli, direct):
    found = get("reports/tree")
    assert found == cli("report", "tree", "--json").objects and len(found) == len(get("tree")) - 1
    assert all(counts(direct, concept=each["id"]).items() <= each.items() for each in found)
    users = demo.graph.read(
        """MATCH (:Concept {id: 'seafood'})<-[:IS_A*0..]-()<-[:NAMES]-()<-[:MENTIONS]-(review)<--(user:User)
           RETURN user.id AS id, count(DISTINCT review) AS raised, COUNT { (user)-[:WROTE]->() } AS reviews
           ORDER BY raised / (reviews + 5.0) DESC, id"""
    )
    report = get("reports/concept", concept="seafood", top=20)
    assert report["users"] == len(users) and all(
        each in [row.data() for row in users] for each in report["keenest"]
    )
    assert [each["raised"] for each in report["keenest"]] == [row["raised"] for row in users[:20]]


def test_every_row_of_a_report_has_a_quote(get):
    report = get("reports/concept", concept="seafood")
    for row in *get("reports/item", item=HARBOUR)["concepts"], *report["children"]:
        assert row["id"] in (row["praise"] or row["criticism"])[0]["path"]
    assert all(row["praise"] for row in report["best"]) and all(row["criticism"] for row in report["worst"])


@pytest.mark.parametrize("scope", [{}, {"item": HARBOUR}])
def test_a_trend_counts_each_month(get, direct, scope):
    periods = get("trends", concept="seafood", **scope)["periods"]
    assert [each["start"] for each in periods] == sorted({each["start"] for each in periods})
    for side, count, share in (1, "praised", "praise"), (-1, "criticised", "criticism"):
        expected = Counter(day(row)[:7] for row in direct(concept="seafood", side=side, **scope))
        assert {each["start"][:7]: each[count] for each in periods if each[count]} == expected
        for each in (each for each in periods if each["reviews"]):
            assert each[share]["low"] <= each[count] / each["reviews"] == each[share]["share"]
            assert each[share]["share"] <= each[share]["high"] > each[share]["low"]


def test_the_demos_random_dates_raise_at_most_one_alert(get):
    found = get("alerts")
    assert len(found["alerts"]) <= 1 and found["watched"] > 20


def test_fixes_are_counted_quoted_and_ordered_by_cost(get, direct):
    found = get("fixes", item=GRILL)["fixes"]
    assert len(found) > 2 and [fix["cost"] for fix in found] == sorted(
        (f["cost"] for f in found), reverse=True
    )
    for fix in found:
        assert counts(direct, item=GRILL, concept=fix["id"]).items() <= fix.items()
        assert fix["cost_low"] <= fix["cost"] <= fix["cost_high"]
        assert fix["quotes"][0]["review"] in {row["id"] for row in direct(concept=fix["id"], side=-1)}
        assert sum(fix["id"] in other["path"] for other in found) == 1


def test_rivals_are_of_the_same_kind_and_counted(demo, get, direct):
    found = get("rivals", item=HARBOUR)
    items = [each["id"] for each in found["items"]]
    assert items[0] == HARBOUR and len(set(items)) == 4 and all("harbour" in id for id in items)
    assert len(found["concepts"]) > 3
    shared = """MATCH (:Item {id: $one})<-[:ABOUT]-()<--(user:User)-->()-[:ABOUT]->(:Item {id: $other})
                RETURN count(user)"""
    for rival in found["items"][1:]:
        listed = get("reviews", item=rival["id"], also_reviewed=HARBOUR, top=1)["total"]
        assert (
            rival["shared_reviewers"]
            == listed
            == demo.graph.read(shared, one=HARBOUR, other=rival["id"])[0][0]
        )
    for concept in found["concepts"]:
        own, *theirs = (side["praised"] + side["criticised"] for side in concept["sides"])
        assert (concept["standing"] == "unknown") == (min(own, sum(theirs)) < 5)
        if concept["standing"] in ("ahead", "behind"):
            assert (concept["lead"] > 0) == (concept["standing"] == "ahead")
        for item, side in zip(items, concept["sides"], strict=True):
            assert counts(direct, item=item, concept=concept["id"]).items() <= side.items()
            assert (side["praised"] > 2) <= bool(side["praise"]) <= bool(side["praised"])


def test_find_gives_items_with_their_proof_and_says_what_they_lack(get, direct):
    found = get("find", text="Great shrimps and a good steak, xqzzy", top=100)
    assert [each["id"] for each in found["concepts"]] == ["shrimp", "steak"]
    assert found["unknown"] == ["xqzzy"] and "xqzzy" in found["notes"][0]
    lacking = [len(each["unmet"]) for each in found["items"]]
    assert lacking == sorted(lacking) and max(lacking) == 1 and found["total"] == len(lacking)
    for item in found["items"][:5]:
        for proof in item["concepts"]:
            assert counts(direct, item=item["id"], concept=proof["id"]).items() <= proof.items()
            assert not proof["met"] or (proof["praised"] > proof["criticised"] and proof["quotes"])
    strict = get("find", text="steak", must="shrimp", category="Seafood")["items"]
    assert strict and all("harbour" in each["id"] and "shrimp" not in each["unmet"] for each in strict)
    assert get("find", text="steak", must="xqzzy")["items"] == []


def test_wishes_stand_for_a_visitors_interests_and_those_not_met_are_told(get, cli, direct):
    wishes = "oysters, a good steak and xqzzy"
    answer = get("explanations", item=HARBOUR, wishes=wishes)
    assert answer == cli("explain", "--item", HARBOUR, "--wishes", wishes, "--json").object
    assert answer["personal"] and answer["features"][0]["id"] == "oysters"
    steak = counts(direct, item=HARBOUR, concept="steak")
    assert answer["unmet"] == ["steak"] and steak["praised"] < 2 * steak["criticised"]
    assert "steak" in answer["notes"][0] and "xqzzy" in answer["notes"][1]
    listed = get("recommendations", wishes=wishes, top=5)
    assert listed == cli("recommend", "--wishes", wishes, "--top", 5, "--json").object
    assert all(len(each["unmet"]) < 2 for each in listed["items"])
    notes = get("recommendations", wishes=wishes, candidate=HARBOUR)["notes"]
    assert "xqzzy" in notes[-2] and notes[-1] == "No item here is praised for steak."


@pytest.mark.parametrize(
    ("route", "query", "status"),
    [
        ("reviews", {"item": "nowhere"}, 404),
        ("reviews", {"concept": "nothing at all"}, 404),
        ("reviews", {"since": "last week"}, 422),
        ("reviews", {"after": "1"}, 422),
        ("reviews", {"user": "nobody", "polarity": 1}, 200),
        ("trends", {"category": "none"}, 404),
        ("trends", {"since": "9999-12-31", "until": "9999-12-31"}, 200),
        ("alerts", {"item": "nowhere"}, 404),
        ("alerts", {"until": "0001-01-01"}, 200),
        ("rivals", {"item": HARBOUR, "rival": HARBOUR}, 422),
        ("find", {"text": " "}, 422),
        ("find", {"text": "good"}, 200),
    ],
)
def test_an_odd_request_gets_a_plain_answer(demo, api, route, query, status):
    assert api.get(f"/v1/{route}", params=query).status_code == status


def test_a_posted_complaint_becomes_an_alert_and_goes_when_it_is_deleted(own_demo, get, api):
    def post(user, text):
        review = {"user": user, "item": HARBOUR, "rating": 2, "time": f"{today}T00:00:00Z", "text": text}
        api.post("/v1/reviews", json=[review]).raise_for_status()

    today = get("alerts")["as_of"]
    seen = {each["id"]: each["criticised"] for each in get("reports/item", item=HARBOUR)["concepts"]}
    concept = next(id for id in ["oysters", "crab", "shrimp", "wine", "coffee"] if not seen.get(id))
    recent = get("reviews", item=HARBOUR, since=str(date.fromisoformat(today) - timedelta(91)))["total"]
    long = f"The {concept} tasted awful, and that is all that I have to say about this evening."
    usual = [f"We came on day {number}." for number in range(32 - recent)]
    complaints = [long, *(f"The {concept} tasted terrible on day {number}." for number in range(7))]
    for number, text in enumerate([*usual, *complaints, long]):
        post(f"new-{number}", text)

    alert = get("alerts")["alerts"][0]
    assert (alert["item"], alert["concept"], alert["criticised"], alert["reviews"]) == (
        HARBOUR,
        concept,
        8,
        41,
    )
    days = {"item": HARBOUR, "concept": concept, "since": alert["since"], "until": alert["until"]}
    assert get("reviews", polarity=-1, **days)["total"] == 8 and concept in alert["quotes"][0]["text"]
    assert sum(each["is_copy"] for each in get("reviews", top=100, **days)["reviews"]) == 1
    assert get("alerts", item=GRILL)["alerts"] == []

    for number in range(len(usual) + 1, len(usual) + 5):
        api.delete("/v1/users", params={"user": f"new-{number}"}).raise_for_status()
    assert get("reviews", polarity=-1, **days)["total"] == 4
    for number in range(len(usual) + 5, len(usual) + 8):
        api.delete("/v1/reviews", params={"user": f"new-{number}", "item": HARBOUR}).raise_for_status()
    assert get("reviews", polarity=-1, **days)["total"] == 1 and get("alerts", item=HARBOUR)["alerts"] == []


def test_questions_follow_posts_corrections_loads_and_deletions(own_demo, api, cli, write):
    def criticised():
        return cli("reviews", "--concept=coffee", "--polarity=-1", "--json").object["total"]

    before, review = criticised(), {"user": "new", "item": GRILL, "rating": 1, "id": "r"}
    api.post("/v1/reviews", json=[review | {"text": "The coffee was terrible."}]).raise_for_status()
    assert criticised() == before + 1
    cli("correct", "misread", "--item", GRILL, "--review", "r", "--term", "coffee").check()
    assert criticised() == before
    cli("load", write(f"user,item,rating,text\nold,{GRILL},1,The coffee was awful.\n")).check()
    assert criticised() == before + 1
    assert (
        cli("reviews", "--undated", "--json").object["total"]
        == cli("trends", "--json").object["undated"]
        == 1
    )

    cli("delete", "user", "--user", "old").check()
    assert criticised() == before


def test_find_keeps_to_prices_from_a_file_or_a_post_and_to_what_is_on_offer(own_demo, get, api, cli, write):
    def found(**query):
        return {each["id"]: each["price"] for each in get("find", text="seafood", **query)["items"]}

    first, second, *_ = found()
    assert "None has a price" in get("find", text="seafood", max_price=50)["notes"][0]
    cli("load", "--items", write(f"item,price\n{first},$20\n")).check()
    api.post("/v1/items", json=[{"id": second, "price": 35.5}, {"id": first}]).raise_for_status()
    assert found(max_price=50) == {first: 20, second: 35.5}
    assert found(min_price=21) == {second: 35.5} and found(max_price=20) == {first: 20}
    api.post("/v1/items", json=[{"id": first, "available": False}]).raise_for_status()
    assert first not in found()
