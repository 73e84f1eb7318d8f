from io import StringIO

import pytest

from tests.cafe import REVIEWS, count, parents, whole_graph

HEADER = "user,item,rating,time,text\n"


def outcomes(report):
    return [report[name] for name in ("read", "new", "replaced", "unchanged")]


def test_a_review_reaches_the_graph_with_its_mentions(cafe):
    rows = cafe.graph.read(
        """MATCH (:User {id: 'bob'})-[:WROTE]->(review {rating: 4.0})-[:ABOUT]->(:Item {id: 'cafe'})
           MATCH (review)-[said:MENTIONS]->(:Term)-[:NAMES]->(:Concept)-[:IS_A]->(parent)
           RETURN substring(review.text, said.start, said.end - said.start), said.polarity, parent.id
           ORDER BY said.start"""
    )
    assert list(map(tuple, rows)) == [("crab", 1, "seafood"), ("coffee", -1, "drinks")]


def test_the_same_file_twice_changes_nothing(cafe, cli, write):
    before = whole_graph(cafe)
    assert outcomes(cli("load", write(REVIEWS), "--json").object) == [5, 0, 0, 5]
    assert whole_graph(cafe) == before


def test_a_second_file_adds_and_the_latest_review_wins(cafe, cli, write):
    rows = "ann,cafe,1,2024-06-01,The pizza was awful.\nbob,cafe,1,2020-01-01,Old.\neve,bar,5,2024-06-01,\n"
    report = cli("load", write(HEADER + rows), "--json").object
    assert (outcomes(report), report["skipped"]) == ([3, 1, 1, 0], {"older than the stored review": 1})
    assert count(cafe, "Review") == 6
    assert "pizza" in parents(cli) and "waiter" not in parents(cli)


def test_fifty_anonymous_reviews_stay_fifty(workspace, cli, write):
    path = write("user,item,rating\n" + "Anonymous,cafe,5\n" * 50)
    assert [cli("load", path, "--json").object["new"] for _ in range(2)] == [50, 0]
    assert count(workspace, "Review") == 50


@pytest.mark.parametrize("rating", ["", "good", "7"])
def test_a_bad_row_writes_nothing_unless_it_is_skipped(workspace, cli, write, rating):
    path = write(f"user,item,rating\nann,cafe,5\nbob,cafe,{rating}\n")
    assert "file.csv, line 3" in cli("load", path).error
    assert count(workspace, "Review") == 0
    skipping = cli("load", path, "--skip-bad-rows")
    assert "1 new" in skipping.stdout and "line 3" in skipping.stdout


def test_a_fault_in_a_side_file_writes_nothing_either(workspace, cli, write):
    assert "cycle" in cli("load", write(REVIEWS), "--taxonomy", write("a\tb\nb\ta\n", "loop.tsv")).error
    assert "no rating column" in cli("load", write("user,item,mark\nann,cafe,5\n")).error
    assert count(workspace, "Review") == 0


def test_a_dry_run_shows_what_was_understood_and_writes_nothing(workspace, cli, write):
    preview = cli("load", write(REVIEWS.replace("user,", "Reviewer,")), "--dry-run", "--json").object
    assert (preview["columns"]["user"], preview["users"], preview["features"]["coffee"]) == ("Reviewer", 4, 2)
    assert "Nothing was written" in cli("load", write(REVIEWS), "--dry-run").stdout
    assert count(workspace, "Review") == 0


def test_aspects_items_and_purchases(workspace, cli, write):
    report = cli(
        *("load", write("user,item,rating\nann,kite,5\n")),
        *("--aspects", write("ann,kite,strings:strong:1,really:good:1\n", "aspects.txt")),
        *("--items", write("item,name,category\nkite,Box Kite,Toys > Outdoor\n", "items.csv")),
        *("--events", write("user,item,time\nbob,kite,2024-01-01\n", "events.csv"), "--json"),
    ).object
    assert report["dropped_aspects"] == {"really": 1}
    (row,) = workspace.graph.read(
        """MATCH (buyer)-[:BOUGHT]->(item)-[:IN_CATEGORY]->(category)-[:SUBCATEGORY_OF]->({id: 'Toys'})
           MATCH (item)<-[:ABOUT]-()-[:MENTIONS {polarity: 1}]->(term)
           RETURN buyer.id, item.name, category.id, term.id"""
    )
    assert tuple(row) == ("bob", "Box Kite", "Toys > Outdoor", "string")
    assert any("strings" in concept["terms"] for concept in cli("tree", "--json").objects)


def test_aspects_for_stored_reviews_replace_the_mined_ones_and_keep_their_quotes(cafe, cli, write):
    aspects = write("ann,cafe,shrimp:delicious:1,napkins:clean:1\nzoe,cafe,soup:hot:1\n", "aspects.txt")
    assert "1 user and item pairs that have no review" in cli("load", "--aspects", aspects).stderr
    cli("load", "--remine").check()
    rows = cafe.graph.read(
        """MATCH ({id: 'ann'})-[:WROTE]->(review {rating: 5.0})-[said:MENTIONS]->(term)
           RETURN term.id, said.quote_end ORDER BY term.id"""
    )
    assert list(map(tuple, rows)) == [("napkin", None), ("shrimp", len("The shrimp was delicious"))]


def test_hashing_keeps_addresses_out_of_the_graph_and_stays_on(workspace, cli, write, api):
    cli("load", write(REVIEWS.replace("ann,", "ann@example.com,")), "--hash-users").check()
    cli("load", write("user,item,rating\nann@example.com,pub,5\n")).check()
    api.post("/v1/reviews", json=[{"user": "ann@example.com", "item": "inn", "rating": 4}])
    cli("train").check()
    assert cli("profile", "--user", "ann@example.com", "--json").object["reviews"] == 4
    assert "example.com" not in "".join(whole_graph(workspace))


def test_scales_cannot_be_mixed(cafe, cli, write):
    assert "from 1 to 5" in cli("load", write("user,item,rating\neve,bar,9\n"), "--scale", "1-10").error


def test_text_in_a_language_that_is_not_read_is_reported(cafe, cli, write):
    row = "eve,bar,2,,Zupa była bardzo zimna i kelner wcale nie był dla nas miły.\n"
    report = cli("load", write(HEADER + row), "--json").object
    assert (report["new"], report["mentions"]) == (1, 0) and "not read (pl 1)" in report["notes"][0]


def test_reset_asks_first(cafe, cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", StringIO("n\n"))
    assert cli("reset").code == 1 and count(cafe, "Review") == 5
    assert cli("reset", "--yes").code == 0 and count(cafe, "Review") == 0


def test_mine_needs_no_database(cli, write, monkeypatch, tmp_path):
    monkeypatch.setenv("WHYTREE_WORKSPACE", str(tmp_path / "unused"))
    mined = cli("mine", write(REVIEWS), "--json").objects
    assert [(each["term"], each["start"], each["polarity"]) for each in mined[4]["mentions"]] == [
        ("beer", 4, 1)
    ]
    assert len(mined) == 5 and not (tmp_path / "unused").exists()
