"""Every count that a user sees is of reviews. The mentions are stored directly, so no reader has a say."""

from graph.browser.guide import guide_queries
from graph.queries.reviews import ReviewRow, store_reviews

LONG = "The shrimp was sweet and we would gladly cross the town for it again"
READ = {"confidence": 0.97}
IMPLIED = READ | {"implied": True, "polarity": 1, "strength": 0.9}
IMPLIED |= {"start": 0, "end": 12, "quote_start": 0, "quote_end": 12}


def review(user, item, text, *mentions):
    """A mention is a term, a polarity and further properties. The whole text is its quote."""
    stored = []
    for term, polarity, more in mentions:
        start = text.index(term)
        places = {"start": start, "end": start + len(term), "quote_start": 0, "quote_end": len(text)}
        stored.append((term, term, {"polarity": polarity, "strength": 0.9, **places, **more}))
    return ReviewRow("", user, item, 4, 0, text, "miner:test", stored)


REVIEWS = [
    *(
        review(f"copy{n}", "hut", LONG + " " * n, ("shrimp", 1, READ | {"opinion": "sweet"}))
        for n in range(4)
    ),
    *(review(f"brief{n}", "hut", "Fine shrimp", ("shrimp", 1, READ | {"opinion": "Fine"})) for n in range(2)),
    *(
        review(f"fan{n}", "hut", "Plump shrimp", *[("shrimp", 1, READ | {"opinion": "Plump"})] * 5)
        for n in range(2)
    ),
    review("torn", "hut", "Nice shrimp, vile crab", ("shrimp", 1, {}), ("crab", -1, {})),
    review("cross", "hut", "The crab was vile", *[("crab", -1, READ | {"opinion": "vile"})] * 3),
    review("cross too", "hut", "The crab was so vile", ("crab", -1, READ | {"opinion": "so vile"})),
    review("lone", "hut", "Great waiter", ("waiter", 1, READ | {"opinion": "Great"})),
    *(review(f"host{n}", "hut", "A grand beer", ("beer", 1, READ | {"opinion": "grand"})) for n in range(2)),
    *(review(f"copy{n}", "van", LONG, ("shrimp", 1, {})) for n in range(2)),
    *(review(f"old{n}", "B01", "I love this wine", ("wine", 1, {"itself": True})) for n in range(3)),
    *(review(f"new{n}", "B02", "My wine is good", ("wine", 1, READ | {"itself": True})) for n in range(3)),
    ReviewRow("", "late", "B04", 4, 0, "Very helpful", "miner:test", [("service", "service", IMPLIED)]),
    *(review(f"any{n}", "B03", "The wine is good", ("wine", 1, READ)) for n in range(3)),
]
DIRECT_COUNT = """
    MATCH (item:Item)<-[:ABOUT]-(review)-[said:MENTIONS]->()-[:NAMES]->()-[:IS_A*0..]->(concept)
    WITH item, concept, review, sum(said.polarity) AS side, trim(review.text) AS text
    WITH item, concept, side, CASE WHEN size(split(text, ' ')) < 12 THEN review.key ELSE text END AS original
    RETURN item.id, concept.id, count(DISTINCT CASE WHEN side > 0 THEN original END),
      count(DISTINCT CASE WHEN side < 0 THEN original END)"""


def counts(found):
    return found["praised"], found["criticised"]


def test_counts_phrases_and_quotes_follow_the_reviews(cafe, cli):
    store_reviews(cafe.graph, REVIEWS)
    cli("train").check()
    direct = {(item, concept): tuple(both) for item, concept, *both in cafe.graph.read(DIRECT_COUNT)}
    assert (direct["hut", "shrimp"], direct["hut", "seafood"]) == ((6, 0), (5, 2))

    def total(concept, but=None):
        rows = (both for (item, id), both in direct.items() if id == concept and item != but)
        return tuple(map(sum, zip((0, 0), *rows, strict=True)))

    def answer(line):
        return cli(*line.split(), "--json").object

    snapshots = cafe.graph.read(
        "MATCH (item)-[link:PERFORMS_ON]->(concept) RETURN item.id, concept.id, link.praised, link.criticised"
    )
    assert snapshots and all(direct[item, id] == tuple(both) for item, id, *both in snapshots)
    for each in answer("report item hut")["concepts"]:
        assert counts(each) == direct["hut", each["id"]]
        assert (each["peers_praised"], each["peers_criticised"]) == total(each["id"], but="hut")
    report = answer("report concept seafood")
    assert all(counts(each) == total(each["id"]) for each in [report, *report["children"]])
    assert all(counts(each) == direct[each["id"], "seafood"] and each["praise"] for each in report["best"])
    for each in answer("compare hut van")["concepts"]:
        assert list(map(counts, each["sides"])) == [
            direct.get((id, each["id"]), (0, 0)) for id in ("hut", "van")
        ]
    (rolled_up,) = (each.cypher for each in guide_queries() if each.title.startswith("Praise and"))
    assert ("seafood", *total("seafood")) in map(tuple, cafe.graph.read(rolled_up))

    def findings(line):
        found = answer(f"explain {line}")
        return {each["id"]: each for each in found["features"] + found["caveats"]}

    shown = findings("--item hut")
    assert all(counts(each) == direct["hut", id] and each["quotes"] for id, each in shown.items())
    assert {id: each["verdict"] for id, each in shown.items()} == {
        "shrimp": "clear",
        "beer": "thin",
        "crab": "clear",
    }
    assert "shrimp  plump shrimp (2)\n" in cli("explain", "--item", "hut").stdout
    assert [list(findings(f"--item {item}")) for item in ("B01", "B02", "B03")] == [[], [], ["wine"]]
    (implied,) = findings("--item B04").values()
    assert [each["text"] for each in implied["phrases"] + implied["quotes"]] == [
        "very helpful",
        "Very helpful",
    ]

    cli("wording", "--block", "grand", "--block", "sweet").check()
    for quotes in 0, 2:
        shown = findings(f"--item hut --quotes {quotes}")
        assert list(shown) == ["shrimp", "crab"] and "sweet" not in str(shown)
    (point,) = shown["shrimp"]["phrases"]
    listed = answer(f"reviews --item hut --phrase {point['id']}")
    assert (point["text"], point["reviews"], listed["total"]) == ("plump shrimp", 2, 2)
    assert {each["user"] for each in listed["reviews"]} == {"fan0", "fan1"}
    assert point | {"about": "shrimp"} in answer("report item hut")["praise_points"]
    assert answer("fixes --item hut")["fixes"][0]["phrases"][0]["text"] == "vile crab"
    assert "no key point" in cli("reviews", "--item", "hut", "--phrase", "0" * 12).error
    assert list(findings("--item hut --caveats 0")) == ["shrimp"]


def test_a_shop_of_one_item_whose_staff_is_praised_and_whose_service_is_not(workspace, cli, write):
    texts = (
        "The staff were lovely, but the service was bad.",
        "The staff are polite but the service is terrible.",
        "Friendly and welcoming staff, but poor service.",
    )
    rows = "".join(f'u{n},cafe,2,"{text}"\n' for n, text in enumerate(texts))
    cli("load", write(f"user,item,rating,text\n{rows}")).check()
    cli("train").check()
    answer = cli("explain", "--item", "cafe", "--json").object
    assert [(each["id"], *counts(each)) for each in answer["features"] + answer["caveats"]] == [
        ("staff", 3, 0),
        ("service", 0, 3),
    ]
    assert [each["id"] for each in cli("fixes", "--item", "cafe", "--json").object["fixes"]] == ["service"]
    report = cli("report", "item", "cafe", "--json").object
    assert (
        report["peers"] == 0
        and report["concepts"]
        and all(each["lead"] is None for each in report["concepts"])
    )
    assert cli("rivals", "--item", "cafe", "--json").object["summary"] == "cafe has no rival with reviews."


def test_a_host_who_is_only_ever_named_is_a_reason_without_a_quote(workspace, cli, write):
    texts = "Marisol was very helpful.", "Marisol is so helpful and kind.", "Our host Marisol was friendly."
    rows = "".join(f"u{n},flat,5,{text}\n" for n, text in enumerate(texts))
    cli("load", write(f"user,item,rating,text\n{rows}")).check()
    cli("train").check()
    answer = cli("explain", "--item", "flat", "--json").object
    assert [(*counts(each), each["quotes"]) for each in answer["features"]] == [(3, 0, [])]
    assert "marisol" not in str(answer).lower() + cli("tree", "--json").stdout.lower()
