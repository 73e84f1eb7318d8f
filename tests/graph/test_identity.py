"""Which rows are one review: files and posts in turn, against a dictionary in the graph's place."""

import csv
from io import StringIO

import pytest

from graph.queries.identity import WRITTEN, Matching, Version, outcome_of
from graph.review_rows import rows_of
from loaders.shops.posted import PostedReview, posted_reviews
from loaders.shops.reviews import reviews_from_records

IDS, PLAIN, NAMES = "id,user,item,time,text", "user,item,time,text", "author,item,time,text"
GUESTS, MARKED = "id,item,text", "id,user,item,text,status"


def bring(stored, header, *lines):
    """A header that starts with POST makes a post of the rows. Return the outcomes."""
    posted, header = header.startswith("POST"), header.removeprefix("POST ")
    records = [{"rating": 4} | row for row in csv.DictReader(StringIO("\n".join([header, *lines])))]
    if posted:
        file = posted_reviews([PostedReview(**{"user": None} | each) for each in records], {}, None)
    else:
        file = reviews_from_records(records, "the file")
    rows, outcomes = rows_of(file, None), set()
    (matching := Matching(rows, list(stored.values()), posted)).complete(())
    for row, old in zip(rows, matching.found, strict=True):
        if row.is_withdrawn:
            stored.pop(old and old.key, None)
            continue
        outcomes.add(outcome := outcome_of(row, old, posted, False))
        if outcome in WRITTEN:
            earlier = [*old.edited_from, *[old.digest] * posted] if old else []
            fields = row.id, row.user, row.item, row.rating, row.time, row.text, row.digest
            stored[row.key] = Version(row.key, *fields, earlier, None)
    return outcomes


def numbered(user, count, item="x"):
    return [f"{n},{user}{n},{item},2024-01-01,{user}{n}" for n in range(1, count + 1)]


def texts_of(*sources):
    return " ".join(line.split(",")[-1] for lines in sources for line in lines)


CASES = {
    "namesakes": ([[IDS, *(f"r{n},Sarah,x,2024-0{n}-01,t{n}" for n in range(1, 5))]], "t1 t2 t3 t4", 4),
    "a second stay": ([[IDS, "r1,Ann Lee,x,2023-01-01,a"], [IDS, "r2,Ann Lee,x,2024-01-01,b"]], "a b", 1),
    "an account that writes often": (
        [[IDS, *(f"r{n},ann,x,,t{n}" for n in range(6))]],
        "t0 t1 t2 t3 t4 t5",
        1,
    ),
    "renamed": (
        [[IDS, *numbered("a", 3)], [IDS, *(f"{n},b{n},x,2024-01-01,a{n}" for n in (1, 2, 3))]],
        "a1 a2 a3",
        3,
    ),
    "renamed and edited": ([[IDS, "r7,ann,x,2023-01-01,a"], [IDS, "r7,anne,x,2024-01-01,b"]], "b", 1),
    "renamed within a file": ([[IDS, "r7,anne,x,2024-01-01,b", "r7,ann,x,2023-01-01,a"]], "b", 1),
    "renamed by a post": ([[IDS, "1,ann,x,2024-01-01,a"], [f"POST {IDS}", "1,anne,x,2024-01-01,b"]], "b", 1),
    "two sources": ([[IDS, *numbered("a", 3)], [IDS, *numbered("b", 2)]], "a1 a2 a3 b1 b2", 5),
    "two sources of one row": ([[IDS, *numbered("a", 1)], [IDS, *numbered("b", 1)]], "a1 b1", 2),
    "two sources, and one grows": (
        [[IDS, *numbered(user, count)] for user, count in (("a", 12), ("b", 10), ("b", 11))],
        texts_of(numbered("a", 12), numbered("b", 11)),
        23,
    ),
    "a small source, then a large one that fills a gap": (
        [[IDS, *numbered("a", 2)], [IDS, *numbered("b", 1), *numbered("b", 9)[2:]], [IDS, *numbered("b", 9)]],
        texts_of(numbered("a", 2), numbered("b", 9)),
        11,
    ),
    "two sources in one file": ([[IDS, *numbered("a", 2), *numbered("b", 2)]], "a1 a2 b1 b2", 4),
    "two sources of guests": ([[GUESTS, "1,x,a", "2,x,b"], [GUESTS, "1,x,c", "2,x,d"]], "a b c d", 4),
    "ids within an item": (
        [[GUESTS, "1,x,a", "2,x,b", "1,y,c", "2,y,d"], [GUESTS, "1,x,e", "2,x,b", "1,y,c", "2,y,d"]],
        "b c d e",
        4,
    ),
    "guests edit by long ids": (
        [[GUESTS, f"9000001,x,{a}", f"9000002,x,{b}"] for a, b in ("ab", "cd")],
        "c d",
        2,
    ),
    "guests edit by posts": ([[f"POST {GUESTS}", f"1,x,{a}", f"2,x,{b}"] for a, b in ("ab", "cd")], "c d", 2),
    "no ids after ids": (
        [[IDS, "1,Ann,x,2023-01-01,a", "2,Ann,x,2024-01-01,b"], [NAMES, "Ann,x,2023-01-01,a"]],
        "a b",
        1,
    ),
    "ids after none": (
        [[NAMES, "Ann,x,2023-01-01,a"], [IDS, "1,Ann,x,2023-01-01,a", "2,Ann,x,2024-01-01,b"]],
        "a b",
        1,
    ),
    "guests without ids after ids": (
        [[GUESTS, "1,x,a", "2,x,b"], ["item,text", "x,a", "x,b", "x,c"]],
        "a b c",
        3,
    ),
    "authors and dates after none": (
        [["item,text", "x,a b c d"], [NAMES, "Ann,x,2024-01-01,a b c d"]],
        "a b c d",
        1,
    ),
    "two texts under a name": ([[NAMES, "ann,x,2023-01-01,a"], [NAMES, "ann,x,2024-01-01,b"]], "a b", 1),
    "an account's edit": ([[PLAIN, "ann,x,2023-01-01,a"], [PLAIN, "ann,x,2024-01-01,b"]], "b", 1),
    "an account's second review": (
        [
            [PLAIN, "ann,x,2023-01-01,a"],
            [PLAIN, "ann,x,2023-01-01,a", "ann,x,2024-01-01,b"],
            [PLAIN, "ann,x,2025-01-01,c"],
        ],
        "a b c",
        1,
    ),
    "a posted edit": (
        [
            [NAMES, "Ann,x,2024-01-01,a"],
            [f"POST {PLAIN}", "Ann,x,2024-01-01,b"],
            [NAMES, "Ann,x,2024-01-01,a"],
        ],
        "b",
        1,
    ),
    "a posted edit of the latest": (
        [[IDS, "1,ann,x,2023-01-01,a", "2,ann,x,2024-01-01,b"], [f"POST {PLAIN}", "ann,x,2025-01-01,c"]],
        "a c",
        1,
    ),
    "a placeholder comes to light": (
        [
            [NAMES, "Cliente,x,2021-01-01,a"],
            [NAMES, *(f"Cliente,x,202{n}-01-01,{t}" for n, t in enumerate("abc", 1))],
        ],
        "a b c",
        3,
    ),
    "a placeholder on one day": ([["author,item,text", "Shop Customer,x,a", "Shop Customer,x,b"]], "a b", 2),
    "an address under many names": (
        [["email,reviewer_name,item,text", *(f"a@b.c,N{t},x,{t}" for t in "abc")]],
        "a b c",
        3,
    ),
    "an address for anybody": (
        [["email,item,text", *(f"all@b.c,{'xy'[n % 2]},{n}" for n in range(10))]],
        "0 1 2 3 4 5 6 7 8 9",
        10,
    ),
    "spam": ([[MARKED, "1,ann,x,a,ok", "2,bob,x,b,ok"], [MARKED, "1,ann,x,a,spam"]], "b", 1),
    "deleted and blanked": (
        [[MARKED, "1,ann,x,a,ok", "2,bob,x,b,ok", "3,cy,x,c,ok"], [MARKED, "1,,x,,deleted", "2,,x,,flagged"]],
        "c",
        1,
    ),
    "rejected later in its file": ([[MARKED, "1,ann,x,a,ok", "2,bob,x,b,ok", "1,ann,x,a,rejected"]], "b", 1),
    "published again": ([[MARKED, f"1,ann,x,a,{status}"] for status in ("ok", "spam", "ok")], "a", 1),
    "an account's other review is spam": (
        [[PLAIN, "ann,x,,a"], [f"{PLAIN},status", "ann,x,,b,spam"]],
        "a",
        1,
    ),
    "a dated guest is spam": (
        [
            ["item,time,text", "x,2024-01-01,a", "x,2024-01-01,b"],
            ["item,time,text,status", "x,2024-01-01,a,spam"],
        ],
        "b",
        1,
    ),
    "another source's spam": (
        [[IDS, *numbered("a", 2)], [MARKED, "1,b1,x,b,spam", "2,b2,x,c,spam"]],
        "a1 a2",
        2,
    ),
}


@pytest.mark.parametrize(("inputs", "texts", "people"), CASES.values(), ids=CASES)
def test_what_is_stored_and_that_the_last_input_again_changes_nothing(inputs, texts, people):
    stored = {}
    for each in inputs:
        bring(stored, *each)
    assert sorted(" ".join(each.text for each in stored.values()).split()) == sorted(texts.split())
    assert len({each.user for each in stored.values()}) == people
    before = dict(stored)
    assert bring(stored, *inputs[-1]).isdisjoint(WRITTEN) and stored == before
