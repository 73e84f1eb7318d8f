"""The files of one load, taken together."""

from pathlib import Path

import pytest

from basics.errors import InputError
from graph.loading.inputs import LoadRequest, read_inputs

EXPORTS = Path(__file__).parents[1] / "loaders" / "shops" / "exports"
JACKET, SOCKS = "7000000000001", "7000000000002"
SHOPIFY = {
    "reviews": EXPORTS / "judgeme.csv",
    "items": EXPORTS / "shopify_products.csv",
    "events": EXPORTS / "shopify_orders.csv",
}


def read(stored=None, **files):
    if stored is None:
        return read_inputs(LoadRequest(**files))
    return read_inputs(LoadRequest(**files), lambda ids: {id: stored[id] for id in ids if id in stored})


def test_shopifys_reviews_products_and_orders_meet_on_one_item():
    inputs = read(**SHOPIFY)
    assert inputs.items[["id", "name"]].values.tolist() == [[JACKET, "Trail Jacket"], [SOCKS, "Wool Socks"]]
    assert inputs.events.item.tolist() == inputs.reviews.reviews.item.unique().tolist() == [JACKET, SOCKS]
    assert inputs.aliases == {
        **dict.fromkeys(["trail-jacket", "JACKET-S", "JACKET-L"], JACKET),
        **dict.fromkeys(["wool-socks", "0042"], SOCKS),
    }


def test_an_item_keeps_the_id_that_it_is_stored_under():
    stored = read(items=SHOPIFY["items"]).aliases | {id: id for id in ("trail-jacket", "wool-socks")}
    inputs = read(stored, reviews=SHOPIFY["reviews"], events=SHOPIFY["events"])
    assert set(inputs.reviews.reviews.item) == set(inputs.events.item) == {"trail-jacket", "wool-socks"}
    assert inputs.aliases[JACKET] == "trail-jacket"


def test_two_stored_items_never_become_one():
    inputs = read({"JACKET-S": "JACKET-S", "JACKET-L": "JACKET-L"}, items=SHOPIFY["items"])
    assert inputs.aliases == {"0042": "wool-socks"}
    assert "2 ids stay with the item that they had" in inputs.notes[-1]


def test_reviews_of_two_sizes_are_one_pair_once_the_catalogue_joins_them(write):
    reviews = write("user,sku,rating,time\nkit,JACKET-L,2,2025-02-01\nkit,JACKET-S,5,2025-01-01\n")
    file = read(reviews=reviews, items=SHOPIFY["items"]).reviews
    assert (file.reviews[["item", "rating"]].values.tolist(), file.superseded) == ([["trail-jacket", 2]], 1)


def test_woocommerces_variations_find_their_parent():
    inputs = read(reviews=EXPORTS / "woocommerce.csv", items=EXPORTS / "woocommerce_products.csv")
    assert inputs.items.values.tolist() == [["12", "Trail Jacket", [["Clothes", "Coats"]], True]]
    assert inputs.aliases == dict.fromkeys(["JACKET", "JACKET-RED", "13", "14"], "12")


def test_an_id_that_could_be_another_items_joins_nothing(write):
    items = write("id,sku,name\n1,2,A\n2,SAME,B\n3,SAME,C\n4,N/A,D\n5,77,E\n")
    assert read(items=items).aliases == {}


def test_ids_are_read_as_before_a_spreadsheet_or_a_float_column_had_them(write):
    inputs = read(
        reviews=write('user,item,rating\n7,5863,4\n8.0,5863.0,4\n7,="0306406152",4\n'),
        items=write("id,name\n5863.0,Kettle\n0306406152,Atlas\n", "items.csv"),
        events=write("user,item\n8.0,306406152\n", "events.csv"),
    )
    assert inputs.reviews.reviews.item.tolist() == ["5863", "5863", "0306406152"]
    assert inputs.items.id.tolist() == ["5863", "0306406152"]
    assert inputs.events.user[0] == inputs.reviews.reviews.user[1] == "8"
    assert "only by leading zeros" in inputs.notes[-1]


def test_a_version_and_a_stored_id_keep_their_decimals(write):
    versions = read(reviews=write("user,item,rating\na,2.0,4\na,2.1,4\n"))
    assert versions.reviews.reviews.item.tolist() == ["2.0", "2.1"]
    stored = read({"5863.0": "5863.0"}, reviews=write("user,item,rating\na,5863.0,4\n"))
    assert (stored.reviews.reviews.item[0], stored.aliases) == ("5863.0", {"5863": "5863.0"})


def test_the_faults_of_all_files_come_in_one_error(write):
    with pytest.raises(InputError, match=r"(?s)file.csv, line 2: '9'.*events.csv, line 2: 'soon'"):
        read(
            reviews=write("user,item,rating\na,x,9\n"),
            events=write("user,item,time\na,x,soon\n", "events.csv"),
        )


def test_a_bad_row_of_the_catalogue_stops_nothing(write):
    inputs = read(items=write("id,name\n7.00001E+12,Lost\npan,Pan, large\nkettle,Kettle\n"))
    assert inputs.items.id.tolist() == ["kettle"]
    assert "line 2" in inputs.notes[0] and "line 3" in inputs.notes[0]
