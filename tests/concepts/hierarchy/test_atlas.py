import re

import pytest

from basics.errors import InputError
from concepts.hierarchy.trade_files import read_trade
from concepts.hierarchy.trades import FOLDER, atlas

FAMILIES = {"goods", "food", "travel", "media", "software", "health", "learning", "services", "employers"}


def test_the_atlas_is_wide():
    families = {re.search("^family: (.*)", path.read_text(), re.M)[1] for path in FOLDER.glob("*.txt")}
    assert families == FAMILIES | {"general"}
    assert len(atlas().trades) > 60 and len(atlas().listing) >= 10_000


def test_every_trade_is_well_formed():
    """Reading refuses a word that stands twice, and a line without a parent. No cycle can be written."""
    for trade in atlas().trades.values():
        assert trade.title and max(len(entry.lineage()) for entry in trade.entries) <= 6, trade.id
        assert {entry.parent for entry in trade.entries} <= {None, *trade.entries}
        assert not trade.person or atlas().named([trade.id]).entry(trade.person), trade.id


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("room\n  part bed\nfurniture = Beds", "line 3: 'Beds' stands on line 2 too"),
        ("empty: story\nstories", "line 2: 'stories' stands on line 1 too"),
        ("room\n  part bed\n    part room", "line 3: 'room' stands on line 1 too"),
        ("room\n    part pillow", "line 2: indent"),
        ("  part bed", "line 1: indent"),
        ("room\n  bed", "line 2: begin it with kind, part or quality"),
        ("room, suite", "line 1: write a concept as"),
    ],
)
def test_a_malformed_file_is_refused_by_its_line(text, message):
    with pytest.raises(InputError, match=f"shop.txt, {message}"):
        read_trade("own", text, "shop.txt")


@pytest.mark.parametrize(
    ("terms", "leading"),
    [
        ("guitar,string,bridge,pick,tone", ["musical-instruments"]),
        ("host,apartment,bed,kitchen", ["holiday-rentals"]),
        ("perfume,scent,bottle,price", ["fragrance"]),
        ("sail,hull,keel,rudder,mast,halyard,jib,bilge,tiller,string,price", []),
    ],
)
def test_the_reviews_choose_their_trades(terms, leading):
    chosen = atlas().choose(dict.fromkeys(terms.split(","), 5))
    assert [trade.id for trade in chosen.leading] == leading and not chosen.borrowed
