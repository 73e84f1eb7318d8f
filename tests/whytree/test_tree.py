import pytest

from tests.cafe import parents
from workflows.jobs.tree_doubts import doubtful_placements

DENTAL = ["crown", "filling", "hygienist", "root canal", "implant", "denture", "extraction"]
HEADER = "id,name,parent,merge_into,hide\n"
MOVE_CRAB = """MATCH (crab:Concept {id: 'crab'})-[old:IS_A]->(), (drinks:Concept {id: 'drinks'})
               DELETE old CREATE (crab)-[:IS_A]->(drinks)"""


def paths_of_quotes(cli):
    answer = cli("explain", "--item", "cafe", "--top", 5, "--quotes", 5, "--json").object
    return {quote["term"]: quote["path"] for feature in answer["features"] for quote in feature["quotes"]}


def test_the_drawing_has_mention_counts(cafe, cli):
    drawn = cli("tree").stdout
    ((mentions,),) = cafe.graph.read("MATCH ()-[said:MENTIONS]->() RETURN count(said)")
    assert (
        drawn.startswith(f"everything ({mentions})\n")
        and "─ seafood (4)" in drawn
        and "─ shrimp (2)" in drawn
    )


def test_an_unedited_export_changes_nothing(cafe, cli, tmp_path):
    assert cli("tree", "export", path := tmp_path / "tree.csv").code == 0
    assert cli("tree", "apply", path, "--json").object["changed"] == 0
    assert "exists already" in cli("tree", "export", path).error


def test_edits_outlive_later_loads_until_they_are_reset(cafe, cli, write):
    built = parents(cli)
    rows = "coffee,espresso,service,,\ncrab,,,shrimp,\nbeer,,,,yes\ncellar,,drinks,,\nwine,,Cellar,,\n"
    assert cli("tree", "apply", write(HEADER + rows), "--json").object["changed"] == 5
    cli(
        "load", write("user,item,rating,text\neve,bar,5,The pizza and the beer were great.\n"), "--remine"
    ).check()
    tree = {concept["id"]: concept for concept in cli("tree", "--json").objects}
    assert (tree["coffee"]["name"], tree["coffee"]["parent"]) == ("espresso", "service")
    assert (tree["shrimp"]["terms"], tree["wine"]["parent"]) == (["crab", "shrimp"], "cellar")
    assert "pizza" in tree and not {"beer", "crab"} & tree.keys()
    cli("tree", "reset", "--yes").check()
    assert {id: parents(cli)[id] for id in ("crab", "beer", "coffee")}.items() <= built.items()


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("seafood,,shrimp,,", "cycle"),
        ("crab,,sea fod,,", "line 2: there is no concept 'sea fod'"),
        ("crab,,,,perhaps", "line 2: hide is 'perhaps'"),
    ],
)
def test_a_bad_edit_is_named_and_changes_nothing(cafe, cli, write, row, message):
    before = parents(cli)
    assert message in cli("tree", "apply", write(HEADER + row)).error
    assert parents(cli) == before


def test_an_analysts_edit_is_used_by_the_next_training_only(cafe, cli):
    cli("train").check()
    cafe.graph.write(MOVE_CRAB)
    assert paths_of_quotes(cli)["crab"] == ["seafood", "crab"]
    cli("train").check()
    assert parents(cli)["crab"] == "drinks" and paths_of_quotes(cli)["crab"] == ["drinks", "crab"]


def test_an_analyst_can_add_rename_merge_and_delete_concepts(cafe, cli, write):
    for edit in (
        "MATCH (root:Concept {id: 'everything'}) CREATE (:Concept {id: 'cellar'})-[:IS_A]->(root)",
        "MATCH (:Concept {id: 'wine'})-[old:IS_A]->() DELETE old",
        "MATCH (wine:Concept {id: 'wine'}), (new:Concept {id: 'cellar'}) CREATE (wine)-[:IS_A]->(new)",
        "MATCH (beer:Concept {id: 'beer'}) SET beer.name = 'ale'",
        "MATCH (gone:Concept) WHERE gone.id IN ['crab', 'waiter'] DETACH DELETE gone",
        "MATCH (term:Term {id: 'crab'}), (to:Concept {id: 'shrimp'}) CREATE (term)-[:NAMES]->(to)",
    ):
        cafe.graph.write(edit)
    cli("load", write("user,item,rating,text\neve,bar,5,The pizza was great.\n")).check()
    tree = {concept["id"]: concept for concept in cli("tree", "--json").objects}
    assert (tree["wine"]["parent"], tree["beer"]["name"]) == ("cellar", "ale")
    assert tree["shrimp"]["terms"] == ["crab", "shrimp"] and not {"crab", "waiter"} & tree.keys()


def test_an_analysts_mistake_stops_training_and_can_be_undone(cafe, cli):
    cli("train").check()
    cafe.graph.write("MATCH (a:Concept {id: 'crab'}), (b:Concept {id: 'drinks'}) CREATE (a)-[:IS_A]->(b)")
    assert "'crab' has 2 parents" in cli("train").error
    assert paths_of_quotes(cli)["crab"] == ["seafood", "crab"]
    cli("tree", "reset", "--browser").check()
    assert parents(cli)["crab"] == "seafood"


def relations(cli):
    return {
        concept["id"]: (concept["parent"], concept["relation"]) for concept in cli("tree", "--json").objects
    }


def test_a_shops_own_file_of_the_atlas_is_kept_and_its_relations_are_in_the_graph(workspace, cli, write):
    reviews = write("user,item,rating,text\nann,spa,5,The gong was wonderful. The gong ring was lovely.\n")
    assert "line 2: begin it with" in cli("load", reviews, "--atlas", write("a\n  b\n", "bad.txt")).error
    own = write("rituals\n  kind gong\n    quality resonance = gong ring\n  kind chant\n", "own.txt")
    cli("load", reviews, "--atlas", own).check()
    cli("load", write("user,item,rating,text\nbob,spa,5,The chant was great.\n", "more.csv")).check()
    expected = {"everything": (None, None), "resonance": ("gong", "quality"), "chant": ("ritual", "kind")}
    assert expected.items() <= relations(cli).items()
    assert (
        workspace.graph.read("MATCH (:Concept {id: 'resonance'})-[link:IS_A]->() RETURN link.relation")[0][0]
        == "quality"
    )


def test_a_stored_tree_only_grows_until_it_is_mined_again(workspace, cli, write):
    cli("load", write("user,item,rating,text\nann,a,5,The guitar was great. The bridge was good.\n")).check()
    before = parents(cli)["bridge"]
    rows = "".join(f"u{n},b,5,The dentist was great. The {word} was good.\n" for n, word in enumerate(DENTAL))
    cli("load", write(f"user,item,rating,text\n{rows}", "more.csv")).check()
    assert parents(cli)["bridge"] == before == "guitar" and "crown" in parents(cli)
    cli("load", "--remine").check()
    assert parents(cli)["bridge"] == parents(cli)["crown"]


def test_a_posted_term_is_placed_and_counted_without_training(cafe, cli, api):
    cli("train").check()
    text = "The lobster was wonderful. The gazpachuelo was wonderful."
    api.post(
        "/v1/reviews", json=[{"user": f"u{n}", "item": "bar", "rating": 5, "text": text} for n in range(4)]
    )
    assert parents(cli)["lobster"] == "seafood" and "gazpachuelo" in parents(cli)
    answer = api.get("/v1/explanations", params={"item": "bar", "user": "u0", "top": 5, "quotes": 5}).json()
    assert "lobster" in {quote["term"] for feature in answer["features"] for quote in feature["quotes"]}
    assert [each.id for each in doubtful_placements(cafe)] == ["gazpachuelo"]
