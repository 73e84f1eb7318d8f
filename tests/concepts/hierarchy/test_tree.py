from collections import Counter

import numpy as np
import pytest

from basics.errors import InputError, UnavailableError
from concepts.hierarchy import builder
from concepts.hierarchy.builder import build_tree
from concepts.hierarchy.growing import grow
from concepts.hierarchy.outline import Outline
from concepts.hierarchy.placement import Placement
from concepts.hierarchy.senses import senses_of
from concepts.hierarchy.shopper_concepts import shopper_concepts
from concepts.hierarchy.term_use import TermUse
from concepts.reading.networks.heads import IMPLIED_TERMS
from concepts.tree import Concept, ConceptTree
from concepts.wordnet import lineage, noun_senses

MUSIC = "guitar,pickup,amp,pedal,cable,string,tone,sound,battery,price,strap,capo,microphone,tuner,knob"
DINING = "shrimp,crab,cod,roll,steak,wine,beer,waiter,service,price,pizza,soup,cheesecake,patio,salmon"
COMPUTING = "mouse,keyboard,screen,battery,battery life,software,trackpad,price,memory,speaker,charger"
SAILING = "sail,anchor,hull,keel,rudder,mast,mainsail,storm sail,bow anchor,winch,price"


def built(terms, taxonomy=None):
    return build_tree([TermUse(term, term, 20) for term in terms.split(",")], taxonomy)


def above(tree, term):
    return [tree.ids[number] for number in tree.path(tree.concept_of_term[term])]


def concept(tree, term):
    return tree.ids[tree.concept_of_term[term]]


def tree_of(links):
    return ConceptTree(Concept(id, id, parent) for id, parent in links.items())


def test_levels_and_roll_ups():
    tree = tree_of({"all": None, "food": "all", "crab": "food", "cod": "food", "price": "all"})
    assert dict(zip(tree.ids, tree.level.tolist(), strict=True)) == {
        "cod": 1,
        "crab": 1,
        "food": 2,
        "price": 1,
        "all": 3,
    }
    assert tree.roll_up(np.array([1, 2, 4, 8, 0])).tolist() == [1, 2, 7, 8, 15]


@pytest.mark.parametrize(
    ("links", "message"),
    [
        ({"all": None, "a": "b", "b": "a"}, "cycle: a > b > a"),
        ({"a": None, "b": None}, "'a', 'b'"),
        ({"all": None, "a": "lost"}, "'lost', is not in the tree"),
        ({str(n): str(n - 1) if n else None for n in range(40)}, "more than 32 levels"),
    ],
)
def test_what_is_no_tree_is_refused_by_name(links, message):
    with pytest.raises(InputError, match=message):
        tree_of(links)


@pytest.mark.parametrize(
    ("terms", "term", "kin", "stranger"),
    [
        (MUSIC, "pickup", "guitar", "price"),
        (DINING, "cod", "salmon", "wine"),
        (COMPUTING, "mouse", "keyboard", "price"),
        (COMPUTING, "trackpad", "keyboard", "software"),
    ],
)
def test_a_term_takes_the_sense_of_its_corpus(terms, term, kin, stranger):
    tree = built(terms).tree
    near, far = (len(set(above(tree, term)) & set(above(tree, other))) for other in (kin, stranger))
    assert near > far


@pytest.mark.parametrize("terms", [MUSIC, DINING, COMPUTING])
def test_a_built_tree_reads_well_whatever_the_order_of_its_terms(terms):
    tree = built(terms).tree
    assert tree.concept_of_term.keys() == set(terms.split(","))
    assert not {"whole", "instrumentality", "organization", "vehicle"} & set(tree.names)
    children = Counter(tree.parent.tolist())
    assert all(concept.terms or children[number] > 1 for number, concept in enumerate(tree.concepts))
    assert 3 <= tree.level[tree.root] <= 6
    assert built(",".join(terms.split(",")[::-1])).tree.concepts == tree.concepts


def test_a_front_desk_is_service_and_no_furniture():
    tree = built("desk,chair,sofa,front desk,reception,staff,bed,lobby").tree
    assert above(tree, "front desk") == above(tree, "reception") == ["service", "front desk"]


def test_a_word_of_many_senses_and_no_passages_stays_at_the_root():
    assert above(built(DINING).tree, "roll") == ["roll"]


def test_a_taxonomy_is_followed_and_the_rest_is_placed():
    found = built(DINING, {"shrimp": "Catch", "crab": "Catch", "Catch": "Menu", "wine": "Cellar"})
    assert above(found.tree, "shrimp") == ["menu", "catch", "shrimp"]
    assert "waiter" in found.tree.concept_of_term
    assert "2 roots were joined" in found.notes[0] and "matches only 3 of the 15" in found.notes[1]


def test_without_the_base_model_the_tree_is_provisional(monkeypatch):
    def unreachable(concepts):
        raise UnavailableError("Could not download it.")

    monkeypatch.setattr(builder, "describe", unreachable)
    found = built(DINING + ",server,wait")
    assert found.provisional and "WordNet alone" in found.notes[0]
    assert above(found.tree, "cod")[-2] == above(found.tree, "crab")[-2] == "seafood"
    assert concept(found.tree, "wait") == "waiting time"


@pytest.mark.parametrize("terms", [MUSIC, DINING])
def test_the_readers_topics_are_concepts_in_any_corpus(terms):
    topics = [topic for topic in IMPLIED_TERMS if topic]
    tree = built(",".join({*terms.split(","), *topics, "cost", "shipping", "odor"})).tree
    renamed = {"wait": "waiting time", "noise": "quiet"}
    assert [concept(tree, topic) for topic in topics] == [renamed.get(topic, topic) for topic in topics]
    assert [concept(tree, term) for term in ("cost", "shipping", "odor")] == ["price", "delivery", "smell"]


def test_synonyms_are_one_concept_and_siblings_and_opposites_are_not():
    same = [("staff", "waiter"), ("staff", "server"), ("food", "dish"), ("doughnut", "donut")]
    apart = [("shrimp", "crab"), ("lunch", "dinner"), ("heat", "cold"), ("bar", "barn"), ("staff", "chef")]
    tree = built(",".join({*DINING.split(","), *(term for pair in same + apart for term in pair)})).tree
    assert [pair for pair in same + apart if concept(tree, pair[0]) == concept(tree, pair[1])] == same


def test_a_taxonomy_keeps_synonyms_apart():
    tree = built(DINING + ",server,staff", {"waiter": "floor", "server": "floor", "wine": "cellar"}).tree
    assert [above(tree, term)[-2:] for term in ("waiter", "server")] == [
        ["floor", "waiter"],
        ["floor", "server"],
    ]


def test_passages_decide_between_senses():
    def parent(*sentences):
        use = TermUse.of(
            "bass", ["bass"], 20, [(before, "bass", after, said) for before, after, said in sentences]
        )
        others = [TermUse(term, term, 20) for term in ("cod", "salmon", "crab", "guitar", "violin", "banjo")]
        return above(build_tree([use, *others]).tree, "bass")[-2]

    assert (
        parent(("We ate grilled", "with lemon", "delicious"), ("The fillet of", "was juicy", "juicy"))
        == "seafood"
    )
    assert (
        parent(("I play electric", "in a band", "playable"), ("My fretless", "plays well", "in tune"))
        != "seafood"
    )


def test_a_new_domain_grows_concepts_of_its_own():
    tree = build_tree(TermUse(term, term, 99 - n) for n, term in enumerate(SAILING.split(","))).tree
    assert above(tree, "storm sail")[-2] == "sail" and not any("toy" in id for id in tree.ids)
    assert above(tree, "bow anchor")[-2] == "anchor"


def test_strays_that_are_used_alike_get_a_parent_with_a_name():
    terms = ["tarot", "horoscope", "zodiac", "stallion", "mare", "gelding", "invoice"]
    outline = Outline("all", {id: id for id in ["all", *terms]}, dict.fromkeys(terms, "all"))
    usages = np.eye(3)[[0, 0, 0, 1, 1, 1, 2]]
    placements = {
        term: Placement(9, None, term, False, senses[0], usage, usage)
        for term, senses, usage in zip(terms, senses_of(terms, []), usages, strict=True)
    }
    grow(outline, {term: term for term in terms}, placements)
    parents = [outline.names[outline.parents[term]] for term in terms]
    assert parents == [*["tarot and the like"] * 3, *["horse"] * 3, "all"]


@pytest.mark.parametrize("word", ["cracker", "frog", "tart", "kraut"])
def test_a_food_is_never_read_as_a_slur(word):
    assert not any(
        "person" in s.words for sense in noun_senses(word) for step in lineage(sense) for s in step
    )


def test_the_shipped_list_stays_short():
    assert max(len(each.seeds) for each in shopper_concepts().values()) <= 4
