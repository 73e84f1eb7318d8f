import re

import pytest

from basics.errors import UnavailableError
from concepts.reading import choice
from concepts.reading.reader import Reader
from whytree import terminal

REVIEWS = "user,item,rating,text\nann,lamp,2,The shade is lovely. It broke after a week. Never again.\n"
STAMPS = "MATCH (review:Review) RETURN count(DISTINCT review.mentions_from)"


@pytest.mark.parametrize("reader", ["careful", "quick"])
def test_mine_lists_named_and_implied_opinions(cli, write, reader):
    line = cli("mine", write(REVIEWS), "--json", "--reader", reader).object
    (named,) = line["mentions"]
    assert (named["term"], named["opinion"], named["polarity"]) == ("shade", "lovely", 1)
    assert [(each["term"], each["polarity"]) for each in line["implied"]] == [("durability", -1), (None, -1)]
    assert "broke" in line["text"][line["implied"][0]["start"] : line["implied"][0]["end"]]


def test_the_table_counts_a_review_once_however_often_it_praises(cli, write):
    reviews = (
        "The soup was great. The soup was delicious. The soup was lovely.\n" + "The soup was awful.\n" * 2
    )
    row = cli("mine", write(reviews, "reviews.txt")).stdout.splitlines()[1]
    assert row.split(maxsplit=4)[:4] == ["soup", "5", "1", "2"] and "awful" in row


def test_a_load_names_its_reader_and_the_workspace_keeps_it(workspace, cli, write):
    first = cli("load", write(REVIEWS), "--reader", "quick")
    assert re.search(r"The quick reader reads the text on \d+ CPU.*careful` would take about", first.stdout)
    assert "`--reader careful` would take about" in first.stderr
    assert cli("load", write(REVIEWS.replace("ann", "bo")), "--json").object["reader"] == "quick"
    changed = cli("load", "--reader", "careful", "--json").object
    assert (changed["reader"], changed["remined"]) == ("careful", 2)
    assert workspace.graph.read(
        "MATCH ()-[said:MENTIONS {implied: true}]->(term) WHERE said.confidence > 0 RETURN DISTINCT term.id"
    ) == [("durability",)]


def test_remining_reads_nothing_twice(workspace, cli, write, monkeypatch):
    cli("load", write(REVIEWS)).check()
    monkeypatch.delattr(Reader, "read")
    assert cli("load", "--remine", "--features", "paper", "--json").object["remined"] == 1


def test_the_quick_reader_stands_in_only_until_the_hub_is_back(workspace, api, cli, write, monkeypatch):
    def without_the_hub(name):
        if name == "careful":
            raise UnavailableError("Could not download it.")
        return Reader(name)

    with monkeypatch.context() as patch:
        patch.setattr(choice, "reader_named", without_the_hub)
        report = cli("load", path := write(REVIEWS), "--json").object
        assert report["reader"] == "quick" and any("in its place" in note for note in report["notes"])
        assert cli("load", path, "--json").object["remined"] == 0
    report = cli("load", path, "--json").object
    assert (report["reader"], report["remined"]) == ("careful", 1)

    with monkeypatch.context() as patch:
        patch.setattr(choice, "reader_named", without_the_hub)
        posted = {"user": "bo", "item": "lamp", "rating": 5, "text": "A fine switch."}
        assert "in its place" in api.post("/v1/reviews", json=[posted]).json()["notes"][0]
    assert cli("load", path, "--json").object["remined"] == 1
    assert workspace.graph.read(STAMPS)[0][0] == 1


def test_a_bulky_post_is_read_like_any_other(workspace, api, cli, write):
    cli("load", write(REVIEWS)).check()
    text = "A fine switch." + " " * 60_000 + "A long cord."
    posted = [{"user": user, "item": "lamp", "rating": 5, "text": text} for user in ("bo", "cy")]
    assert api.post("/v1/reviews", json=posted).json()["new"] == 2
    assert workspace.graph.read(STAMPS)[0][0] == 1


def test_a_log_of_progress_says_how_long_is_left(monkeypatch, capsys):
    clock = iter([0, 60])
    with monkeypatch.context() as patch, terminal.progress_bars() as progress:
        patch.setattr(terminal, "time", type("Clock", (), {"monotonic": lambda: next(clock)}))
        progress("Reading", 100, 1100)
        progress("Reading", 300, 1100)
    assert capsys.readouterr().err.splitlines()[-1] == "Reading: 300 of 1,100, 4 min left"


def test_a_notice_that_a_later_file_brings_is_left_out_of_posts_too(workspace, api, cli, write):
    notice = "The host canceled this reservation {} days before arrival. This is an automated posting."
    cli("load", write(REVIEWS + f"bo,lamp,4,{'A fine switch. ' * 30}\n")).check()
    later = "".join(f"guest-{days},flat,,{notice.format(days)}\n" for days in (2, 9, 31))
    notes = cli("load", write("user,item,rating,text\n" + later), "--json").object["notes"]
    assert any("platform's own text" in note for note in notes)
    posted = {"user": "cy", "item": "flat", "rating": None, "text": notice.format(5)}
    assert api.post("/v1/reviews", json=[posted]).json()["new"] == 1
    assert not workspace.graph.read(
        "MATCH (:Item {id: 'flat'})<-[:ABOUT]-()-[:MENTIONS]->(term) RETURN term.id"
    )
