import numpy as np
import pytest

from benchmarks.quality.wishes import tree_of
from concepts.tree import Concept, ConceptTree
from evidence.sayings import Saying, remarks_in
from explain.wishes import read_wishes, settled

PARENTS = {
    **dict.fromkeys(["room", "noise", "price", "food", "service", "hotel", "wifi"], "all"),
    **dict.fromkeys(["breakfast", "fish and chips", "berry"], "food"),
    **dict.fromkeys(["staff", "room service"], "service"),
}
TREE = ConceptTree([Concept("all", "all", None), *(Concept(n, n, up, (n,)) for n, up in PARENTS.items())])


def meant(tree, text):
    """As if some review said each thing that is no concept."""
    read = read_wishes(tree, text)
    found = settled(read, [wish.saying for wish in read if wish.saying]).found
    return [wish.saying.id if wish.is_said else tree.names[wish.concept] for wish in found]


@pytest.mark.parametrize(
    ("text", "concepts", "unknown"),
    [
        ("Quiet rooms, good breakfast", ["noise", "room", "breakfast"], []),
        ("I'm looking for a cheap hotel with room service", ["price", "room service"], []),
        ("fish and chips and berries", ["fish and chips", "berry"], []),
        ("friendly staff; fast wifi", ["staff", "wifi"], []),
        ("not too noisy, no breakfast", ["noise"], ["no breakfast"]),
        ("vegan breakfast and a rooftop sauna", ["breakfast"], ["vegan", "rooftop sauna"]),
        ("good brekfast", ["breakfast"], []),
        ("the best!", [], []),
    ],
)
def test_text_becomes_concepts_and_the_rest_is_told(text, concepts, unknown):
    read = settled(read_wishes(TREE, text))
    assert ([TREE.ids[wish.concept] for wish in read.found], read.unknown) == (concepts, unknown)


def test_a_clause_with_must_is_a_must_have():
    read = settled(read_wishes(TREE, "good breakfast, must have wifi"))
    assert [wish.must for wish in read.found] == [False, True] and not read.unknown_must
    assert settled(read_wishes(TREE, "good breakfast, a sauna is a must")).unknown_must


@pytest.mark.parametrize(
    ("trade", "text", "wishes"),
    [
        ("musical-instruments", "no hum", ["hum"]),
        ("musical-instruments", "cable that does not break", ["durability", "cables"]),
        ("musical-instruments", "comfortable", ["comfort"]),
        ("hotels", "somewhere that won't cost a fortune", ["price"]),
        ("restaurants", "loud music", ["says:loud music"]),
        ("restaurants", "fresh oysters", ["oysters"]),
        ("restaurants", "good for cyclists", ["says:good for cyclists"]),
    ],
)
def test_a_wish_keeps_its_direction_and_its_own_words(trade, text, wishes):
    assert meant(tree_of(trade), text) == wishes


def test_a_review_bears_a_saying_out_or_denies_it():
    saying = Saying("loud music", (("loud", "noisy"), ("music",)), is_fault=True)
    texts = ["The music is loud, and we love it.", "The music was never loud.", "Loud crowd, but no music."]
    found = remarks_in(saying, [(0, f"key{n}", text, []) for n, text in enumerate(texts)])
    assert np.array_equal(found["key"], [b"key0", b"key1"]) and found["side"].tolist() == [1, -1]
