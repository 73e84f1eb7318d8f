from itertools import permutations

import pytest

from basics.errors import InputError
from loaders.shops.aspects import read_aspects
from loaders.shops.reviews import ReviewOptions

LINES = "NA,007,paint:great:1\nbob,7,battery life:short:-1,ratio 16:9:wide:0,\nbob,8\n"
MENTIONS = [
    ["NA", "007", "paint", "great", 1],
    ["bob", "7", "battery life", "short", -1],
    ["bob", "7", "ratio 16:9", "wide", 0],
]
TABLE = """user;item;aspect;opinion;sentiment
NA;007;paint;great;positive
bob;7;battery life;short;-0,8
bob;7;ratio 16:9;wide;0
"""


@pytest.mark.parametrize("content", [LINES, "user,item,aspects\n" + LINES, TABLE])
def test_lines_and_tables_give_a_row_a_mention(write, content):
    aspects = read_aspects(write(content))
    assert aspects.values.tolist() == MENTIONS
    assert aspects.polarity.dtype == "int8"


@pytest.mark.parametrize("lines", list(permutations(LINES.splitlines()[:2])))
def test_every_mention_is_read_however_many_the_first_line_has(write, lines):
    assert sorted(read_aspects(write("\n".join(lines))).values.tolist()) == sorted(MENTIONS)


@pytest.mark.parametrize("mention", ["paint", "paint:great", "paint:great:5", ":great:1", "paint:great:"])
def test_an_unreadable_mention_names_its_line_or_is_skipped_aloud(write, mention):
    path = write(f"{LINES}cat,9,size:good:1,{mention}\n")
    with pytest.raises(InputError, match=r"line 4: .*term:opinion:polarity"):
        read_aspects(path)
    notes = []
    assert read_aspects(path, ReviewOptions(skip_bad_rows=True), notes.append).values.tolist() == MENTIONS
    assert "unreadable mention (1)" in notes[0]
