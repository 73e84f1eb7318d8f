"""Each platform's file, with its own columns and invented rows, loads with no option."""

import json
from pathlib import Path

import pytest

from loaders.shops.events import read_events
from loaders.shops.reviews import ReviewOptions, read_reviews

EXPORTS = Path(__file__).parent / "exports"
WOOL, BED, MAPS = "The wool is soft.", "The bed is soft.", "The maps are clear."
HIDDEN, OF_SHOP = "not published", "about the shop, not an item"
FIRST_REVIEW_COUNT_AND_SKIPPED = {
    "woocommerce.csv": (["kit@example.com", "12", WOOL], 3, {HIDDEN: 2, "a reply or a note": 1}),
    "yotpo.csv": (["kit@example.com", "7000000000001", f"Warm\n{WOOL}"], 1, {HIDDEN: 1, OF_SHOP: 1}),
    "trustpilot.csv": (["c1", "b1", f"Warm\n{WOOL}"], 1, {}),
    "google_maps.csv": (["101", "p1", BED], 1, {}),
    "replies/yotpo.json": (["kit@example.com", "JACKET", f"Warm\n{WOOL}"], 1, {HIDDEN: 1, OF_SHOP: 1}),
    "replies/bazaarvoice.json": (["a1", "JACKET", f"Warm\n{WOOL}\nCons: The zip"], 1, {HIDDEN: 1}),
    "replies/tripadvisor.json": (["kit22", "22", f"Restful\n{BED}"], 1, {}),
    "replies/trustpilot.json": (["c1", "b1", f"Warm\n{WOOL}"], 1, {}),
    "replies/google_business.json": (["Kit", "22", BED], 3, {}),
    "replies/google_maps.json": (["101", "p1", BED], 1, {}),
    "replies/trustpilot_products.json": (["c1", "JACKET", WOOL], 1, {}),
    "replies/trustpilot_public.json": (["c1", "trustpilot_public", WOOL], 1, {}),
    "replies/yotpo_widget.json": (["81", "JACKET", f"Warm\n{WOOL}"], 1, {OF_SHOP: 1}),
    "replies/google_places.json": (["101", "p1", BED], 2, {}),
    "replies/google_places_legacy.json": (["101", "p1", BED], 1, {}),
    "replies/google_play.json": (["Kit", "google_play", f"Handy\n{MAPS}"], 1, {}),
    "replies/judgeme.json": (["kit@example.com", "trail-jacket", f"Warm\n{WOOL}"], 2, {}),
    "replies/steam.json": (["76561190000000001", "steam", MAPS], 2, {}),
}


@pytest.mark.parametrize("name", FIRST_REVIEW_COUNT_AND_SKIPPED)
def test_an_export_loads_as_it_is(name):
    file = read_reviews(EXPORTS / name)
    first = file.reviews.iloc[0]
    found = [first["user"], first["item"], first["text"]], len(file.reviews), file.skipped
    assert found == FIRST_REVIEW_COUNT_AND_SKIPPED[name]
    assert (first["rating"], first["time"], file.superseded) == (file.scale[1], 1738574100, 0)


def test_play_console_writes_utf_16_and_names_no_authors(write):
    reviews = read_reviews(write((EXPORTS / "play_console.csv").read_text().encode("utf-16"))).reviews
    assert reviews.iloc[0, 2:].tolist() == ["example.trail", 5, 1738574100, MAPS]
    assert reviews.user.nunique() == 2 and reviews.user.str.startswith("guest:").all()


def test_steam_has_thumbs_and_names_no_game():
    path = EXPORTS / "replies" / "steam.json"
    assert "so it is called 'steam'" in read_reviews(path).notes[0]
    reviews = read_reviews(path, ReviewOptions(item="440")).reviews
    assert reviews[["item", "rating"]].values.tolist() == [["440", 1], ["440", 0]]


def test_unpublished_reviews_load_when_asked_for(write):
    path = write("user,item,rating,approved\na,x,4,no\n")
    file = read_reviews(path)
    assert (len(file.reviews), len(file.withdrawn), file.skipped) == (0, 1, {HIDDEN: 1})
    assert "`--columns published=`" in file.notes[0]
    for options in (ReviewOptions(columns={"published": ""}), ReviewOptions(where={"approved": "no"})):
        assert len(read_reviews(path, options).reviews) == 1


def test_a_status_that_may_mean_either_is_loaded_and_told(write):
    file = read_reviews(write("user,item,rating,curated\na,x,4,not-yet\nb,,5,ok\n"))
    assert (len(file.reviews), file.skipped) == (1, {OF_SHOP: 1}) and "may be unpublished" in file.notes[0]


def test_user_0_is_a_person_outside_woocommerce(write):
    assert read_reviews(write("user_id,item,rating\n0,x,4\n0,y,4\n")).reviews.user.tolist() == ["0", "0"]


def test_orders_that_were_undone_are_no_purchases(write):
    notes = []
    purchases = read_events(EXPORTS / "shopify_orders.csv", warn=notes.append)
    assert purchases.values.tolist() == [["kit@example.com", sku, 1738574100] for sku in ("JACKET-S", "0042")]
    assert notes[0].startswith("3 rows") and "refunded or cancelled" in notes[0]
    woocommerce = "customer_id,billing_email,product_id,status,quantity\n" + "".join(
        ["0,kit@example.com,12,wc-completed,1\n", "7,lee@example.com,12,wc-refunded,1\n", "8,,12,,-1\n"]
    )
    assert read_events(write(woocommerce)).values.tolist() == [["kit@example.com", "12", 0]]


def test_an_apis_reply_may_be_indented_or_one_of_many(write):
    reply = json.loads((EXPORTS / "replies" / "google_places.json").read_text())
    place, bare = reply["places"][0], {"reviews": reply["places"][0]["reviews"]}
    for content in (json.dumps(place, indent=2), json.dumps([reply]), f"{json.dumps(bare)}\n" * 2):
        file = read_reviews(write(content))
        assert file.reviews[["user", "item"]].values.tolist() == [["101", "p1"], ["Lee", "p1"]]
    assert read_reviews(write(json.dumps(place))).item_names == {"p1": "Harbour Inn"}


def test_a_judgeme_reviewer_without_an_address_goes_by_their_number():
    assert read_reviews(EXPORTS / "replies" / "judgeme.json").reviews.user[1] == "92"


def test_each_line_of_an_order_from_an_api_is_a_purchase():
    bought = [["kit@example.com", "12"], ["kit@example.com", "20"], ["7", "20"]]
    purchases = read_events(EXPORTS / "replies" / "woocommerce_orders.json")
    assert purchases.values.tolist() == [[*pair, 1738574100] for pair in bought]
    purchases = read_events(EXPORTS / "replies" / "shopify_orders.json")
    assert purchases.values.tolist() == [["kit@example.com", "7000000000001", 1738574100]]
