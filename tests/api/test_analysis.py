import pytest

HARBOUR, GRILL = "imaginary-harbour", "pretend-grill"


@pytest.fixture
def get(demo, api):
    return lambda route, **query: api.get(f"/v1/{route}", params=query).raise_for_status().json()


def by_id(rows):
    return {row["id"]: row for row in rows}


def test_the_routes_give_the_commands_objects(get, cli):
    for route, query, command in [
        (
            "explanations",
            {"user": "diner-001", "item": HARBOUR},
            f"explain --user diner-001 --item {HARBOUR}",
        ),
        ("recommendations", {"user": "diner-001", "top": 3}, "recommend --user diner-001 --top 3"),
        ("profiles", {"user": "diner-001"}, "profile --user diner-001"),
        ("comparisons", {"item": [HARBOUR, GRILL]}, f"compare {HARBOUR} {GRILL}"),
        ("reports/item", {"item": HARBOUR}, f"report item {HARBOUR}"),
        ("reports/concept", {"concept": "seafood"}, "report concept seafood"),
    ]:
        assert get(route, **query) == cli(*command.split(), "--json").object
        assert len(cli(*command.split()).stdout.splitlines()) > 3


def test_an_item_report_rolls_up_and_stands_against_its_category(get):
    report = get("reports/item", item=HARBOUR)
    concepts = by_id(report["concepts"])
    beneath = [each for each in concepts.values() if each["parent"] == "seafood"]
    assert 0 < concepts["seafood"]["praised"] <= sum(each["praised"] for each in beneath)
    assert (report["category"], report["peers"]) == ("Restaurants > Seafood", 7)
    peers = [each["id"] for each in get("search", q="harbour", kind="item") if each["id"] != HARBOUR]
    theirs = [by_id(get("reports/item", item=id)["concepts"])["seafood"]["praised"] for id in peers]
    assert concepts["seafood"]["peers_praised"] == sum(theirs)


def test_a_concept_report_counts_all_beneath_it(get):
    report = get("reports/concept", concept="Seafood", top=40)
    assert 0 < report["praised"] <= sum(child["praised"] for child in report["children"])
    assert all(each["praised"] > each["criticised"] and each["praise"] for each in report["best"][:5])
    assert all(each["praised"] < each["criticised"] for each in report["worst"])
    assert HARBOUR in by_id(report["best"]) and "diner-001" in by_id(report["keenest"])


def test_a_comparison_follows_the_users_interests_and_the_counts(get):
    found = get("comparisons", user="diner-001", item=[HARBOUR, GRILL])["concepts"]
    assert [each["raised"] for each in found] == sorted((each["raised"] for each in found), reverse=True)
    for place, item in enumerate([HARBOUR, GRILL]):
        report = by_id(get("reports/item", item=item)["concepts"])
        for each in found:
            assert each["sides"][place]["praised"] == report.get(each["id"], {"praised": 0})["praised"]


def test_turning_an_interest_off_or_up_changes_the_reasons(get):
    def reasons(*interest):
        return by_id(get("explanations", user="diner-001", item=HARBOUR, interest=list(interest))["features"])

    assert "seafood" in reasons() and "wine" not in reasons()
    assert not {"seafood", "shrimp", "crab", "oysters"} & reasons("seafood=off").keys()
    assert "wine" in reasons("wine=100")


def test_the_detail_holds_what_the_reasons_were_chosen_among(get):
    answer = get("explanations", user="diner-001", item=HARBOUR, detail=True)
    chosen = {each["id"]: each["utility"] for each in answer["detail"]["concepts"] if each["chosen"]}
    assert chosen == {each["id"]: each["score"] for each in answer["features"]}
    assert answer["detail"]["view_weights"] is None, "only the paper's variants have views"


@pytest.mark.parametrize(
    ("text", "found"),
    [("NARY HARB", [HARBOUR]), ("er-001", ["diner-001"]), ("seaf", ["seafood"]), ("'.*", [])],
)
def test_search_by_part_of_a_name(get, cli, text, found):
    assert list(by_id(get("search", q=text))) == found == list(by_id(cli("search", text, "--json").objects))


def test_a_batch_equals_its_single_answers(get, api):
    pairs = [{"user": "diner-002", "item": HARBOUR}, {"item": GRILL}]
    batch = api.post("/v1/explanations", json={"pairs": pairs}).json()
    assert [each["sentence"] for each in batch] == [get("explanations", **pair)["sentence"] for pair in pairs]
