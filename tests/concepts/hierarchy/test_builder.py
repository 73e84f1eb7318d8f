from collections import Counter

import pytest

from basics.errors import UnavailableError
from concepts.hierarchy import term_vectors
from concepts.hierarchy.builder import build_tree
from concepts.hierarchy.built import Built
from concepts.hierarchy.term_use import TermUse
from concepts.hierarchy.trades import atlas
from concepts.languages.en.spelling import canonical
from concepts.reading.networks.heads import IMPLIED_TERMS

MUSIC = (
    "guitar,pickup,amp,pedal,cable,string,tone,sound,battery,price,strap,capo,microphone,tuner,knob,bridge"
)
DINING = "shrimp,crab,cod,roll,steak,wine,beer,waiter,service,price,pizza,soup,cheesecake,patio,salmon"
COMPUTING = "mouse,keyboard,screen,battery,battery life,software,trackpad,price,memory,speaker,charger,key"
SAILING = "sail,anchor,hull,keel,rudder,mast,mainsail,storm sail,bow anchor,winch,price,string"


def uses(terms):
    """Each is commoner than the next, and has been seen in a review."""
    return [
        TermUse.of(
            canonical(term), [term.lower()], max(99 - n, 5), [("I liked the ", term, " here.", "")] * 2
        )
        for n, term in enumerate(dict.fromkeys(terms.split(",")))
    ]


def built(terms, taxonomy=None, **options):
    return build_tree(uses(terms), taxonomy, **options)


def above(tree, term):
    return [tree.ids[number] for number in tree.path(tree.concept_of_term[canonical(term)])]


def concept(tree, term):
    return tree.concepts[tree.concept_of_term[canonical(term)]]


@pytest.mark.parametrize(
    ("terms", "term", "parent", "relation"),
    [
        (COMPUTING, "battery life", "battery", "quality"),
        (COMPUTING + ",space bar,bar", "space bar", "key", "kind"),
        (COMPUTING + ",keyboard tray", "keyboard tray", "keyboard", "part"),
        (MUSIC, "bridge", "guitar", "part"),
        (DINING + ",pumpkin soup", "pumpkin soup", "soup", "kind"),
        (SAILING, "storm sail", "sail", "kind"),
    ],
)
def test_parts_qualities_and_kinds_lie_under_their_things(terms, term, parent, relation):
    found = concept(built(terms).tree, term)
    assert (found.parent, found.relation) == (parent, relation)


@pytest.mark.parametrize(
    ("terms", "term", "kin", "stranger"),
    [
        (MUSIC, "pickup", "guitar", "price"),
        (MUSIC + ",pin puller,staff", "pin puller", "capo", "staff"),
        (DINING, "cod", "salmon", "wine"),
        (DINING + ",bass,tone", "bass", "crab", "wine"),
        (COMPUTING, "mouse", "keyboard", "price"),
        (COMPUTING, "trackpad", "keyboard", "software"),
        ("desk,chair,sofa,front desk,hotel,staff,bed,lobby", "front desk", "staff", "desk"),
    ],
)
def test_a_term_takes_the_sense_of_its_trade(terms, term, kin, stranger):
    tree = built(terms).tree
    near, far = (len(set(above(tree, term)) & set(above(tree, other))) for other in (kin, stranger))
    assert near > far


@pytest.mark.parametrize("terms", [MUSIC, DINING, COMPUTING, SAILING])
def test_a_built_tree_reads_well_whatever_the_order_of_its_terms(terms):
    tree = build_tree(uses(terms)).tree
    assert tree.concept_of_term.keys() == set(terms.split(","))
    assert not any("toy" in name or "and the like" in name for name in tree.names)
    children = Counter(tree.parent.tolist())
    assert all(concept.terms or children[number] > 1 for number, concept in enumerate(tree.concepts))
    assert 3 <= tree.level[tree.root] <= 6
    assert build_tree(uses(terms)[::-1]).tree.concepts == tree.concepts


def test_a_shop_of_many_trades_has_few_branches():
    trades = ["books", "fragrance", "garden", "cars", "banks", "toys", "airlines", "dentists", "cameras"]
    terms = {canonical(entry.name): 9 for id in trades for entry in atlas().trades[id].entries}
    tree = built(",".join(terms)).tree
    assert 8 <= (tree.parent == tree.root).sum() <= 25 and tree.level[tree.root] <= 6


def test_synonyms_spellings_and_typos_are_one_concept_and_lookalikes_are_not():
    same = [
        ("tub", "bathtub"),
        ("wifi", "wi fi"),
        ("paratha", "prantha"),
        ("breakfast", "breakfest"),
        ("room", "hotel room"),
    ]
    apart = [
        ("shrimp", "crab"),
        ("lunch", "dinner"),
        ("bar", "barn"),
        ("head", "headroom"),
        ("bed", "bedbug"),
    ]
    tree = built(
        ",".join(["hotel,lobby,concierge,suite", *(term for pair in same + apart for term in pair)])
    ).tree
    assert [pair for pair in same + apart if concept(tree, pair[0]) is concept(tree, pair[1])] == same
    tree = built(MUSIC + ",tune,tuning,solder,soldering").tree
    assert concept(tree, "tune") is concept(tree, "tuning") and concept(tree, "solder") is concept(
        tree, "soldering"
    )


def test_names_are_a_shoppers_and_proper_nouns_keep_their_form():
    tree = built(COMPUTING + ",chromeos,wifi,quiet,shipping,queue,AirDrop").tree
    names = [
        concept(tree, term).name for term in ("chromeos", "wifi", "quiet", "shipping", "queue", "airdrop")
    ]
    assert names == ["ChromeOS", "Wi-Fi", "noise level", "delivery", "waiting time", "AirDrop"]


def test_what_is_empty_depends_on_the_trade():
    junk = "little,set,sn,sm58,wife,guitarist,amazon,fender"
    assert built(f"{MUSIC},{junk}").left_out == set(junk.split(","))
    assert built("book,plot,author,character,story").left_out == {"book"}
    assert built("hotel,room,lobby,pool,neighborhood,condition,story").left_out == {"hotel", "story"}


@pytest.mark.parametrize(
    ("terms", "foreign"),
    [(MUSIC, {"wait"}), (DINING, {"reliability", "durability", "fit", "size", "weight"})],
)
def test_what_the_reader_implies_has_a_concept_unless_it_is_foreign_to_the_trade(terms, foreign):
    implied = set(filter(None, IMPLIED_TERMS)) - {"taste", "sound"}
    found = built(",".join([terms, *sorted(implied)]))
    assert implied - found.tree.concept_of_term.keys() == foreign and not implied & found.doubts.keys()


def test_a_taxonomy_is_followed_and_the_rest_is_placed():
    found = built(
        DINING + ",lobster", {"shrimp": "Catch", "crab": "Catch", "Catch": "Menu", "wine": "Cellar"}
    )
    assert above(found.tree, "shrimp") == ["menu", "catch", "shrimp"]
    assert above(found.tree, "lobster") == ["menu", "catch", "lobster"]
    assert "waiter" in found.tree.concept_of_term
    assert "2 roots were joined" in found.notes[0] and "matches only 3 of the 16" in found.notes[1]


def test_a_taxonomy_keeps_synonyms_apart():
    tree = built(DINING + ",server,staff", {"waiter": "floor", "server": "floor", "wine": "cellar"}).tree
    assert [above(tree, term)[-2:] for term in ("waiter", "server")] == [
        ["floor", "waiter"],
        ["floor", "server"],
    ]


def test_a_taxonomy_of_food_is_no_place_for_service():
    tree = built(DINING, {"shrimp": "food", "crab": "food"}).tree
    assert above(tree, "shrimp") == ["food", "shrimp"] and "food" not in above(tree, "service")


def test_a_shops_own_file_extends_the_atlas():
    own = "empty: salmon\nseafood\n  kind sea grapes = umibudo\nrituals\n  kind gong\n  kind toast\n"
    found = built(DINING + ",umibudo,gong,toast", own_atlas=own)
    assert (
        above(found.tree, "umibudo")[-2:] == ["seafood", "sea grape"]
        and len(above(found.tree, "umibudo")) > 2
    )
    assert above(found.tree, "toast") == ["ritual", "toast"] and found.left_out == {"salmon"}


def test_a_tree_grows_and_what_was_placed_stays():
    first = Built.from_json(built("shrimp,pizza,waiter,price,gazebo,wine").to_json())
    grown = built("shrimp,pizza,waiter,price,gazebo,crab,gazebos,prawn,kombucha", earlier=first)
    assert (
        concept(grown.tree, "crab").parent
        == concept(grown.tree, "shrimp").parent
        != concept(first.tree, "shrimp").parent
    )
    assert concept(grown.tree, "prawn").id == "shrimp" and "wine" not in grown.tree.number
    for term in ("shrimp", "pizza", "waiter", "price", "gazebo"):
        assert above(grown.whole, term) == above(first.whole, term)


def test_a_concept_keeps_its_id_when_another_spelling_becomes_the_commonest():
    first, later = (
        built(f"{DINING},{spellings}") for spellings in ("khachapuri,khachapury", "khachapury,khachapuri")
    )
    assert concept(later.tree, "khachapuri").id == "khachapury"
    assert concept(later.with_ids_of(first.whole).tree, "khachapury").id == "khachapuri"


def test_only_what_the_atlas_lacks_is_in_doubt():
    found = built(DINING + ",pumpkin soup,plinth")
    assert found.doubts["pumpkin soup"][0] < found.doubts["plinth"][0] and "shrimp" not in found.doubts


def test_without_the_base_model_the_atlas_alone_places_terms(monkeypatch):
    def unreachable(texts):
        raise UnavailableError("Could not download it.")

    monkeypatch.setattr(term_vectors, "text_vectors", unreachable)
    found = built(DINING + ",plinth")
    assert found.provisional and "tries again" in found.notes[0]
    assert "seafood" in above(found.tree, "cod") and above(found.tree, "plinth") == ["plinth"]
    assert not built(DINING + ",plinth,obelisk", earlier=found).has_seen("obelisk")
