import json
from pathlib import Path

import pytest

from basics import limits
from basics.errors import InputError, LimitError
from graph.review_rows import rows_of
from loaders.shops.reviews import ReviewOptions, read_reviews, read_texts, reviews_from_records
from loaders.tables.options import parse_scale
from loaders.user_ids import new_key, stored_id

EXPORTS = Path(__file__).parent / "exports"


def load(*changes, **options):
    records = [{"user": "ann", "item": "kettle", "rating": 4} | change for change in changes]
    return reviews_from_records(records, "the request", ReviewOptions(**options))


@pytest.mark.parametrize("rating", ["", "good", "nan", "inf", "-1", "6", "4/10", "1_0", "4,000", "#DIV/0!"])
def test_a_bad_rating_names_the_file_and_the_line_that_an_editor_shows(write, rating):
    path = write(f'Title\nuser,item,rating,text\na,x,5,"two\nlines"\n\nb,x,"{rating}",\n')
    with pytest.raises(InputError, match=r"file.csv, line 6: .*'rating'.*--skip-bad-rows"):
        read_reviews(path)


def test_skipping_accounts_for_every_row(write):
    path = write("user,item,rating\na,x,5\na,x,4\nb,,9\nc,x,9\nd,x,\ne,x,4,surplus\n")
    file = read_reviews(path, ReviewOptions(skip_bad_rows=True))
    assert (file.read, file.superseded, file.reviews.rating.tolist()) == (6, 1, [4])
    assert file.skipped == {
        "no item": 1,
        "rating off the scale": 1,
        "no rating": 1,
        "wrong number of values": 1,
    }
    assert [example.split(": ")[0][-6:] for example in file.examples] == [f"line {n}" for n in range(4, 8)]


def test_many_bad_rows_are_counted_not_listed():
    with pytest.raises(InputError, match=r"900 rows are bad in all: rating off the scale \(900\)") as error:
        load(*[{"rating": 9}] * 900)
    assert str(error.value).count("\n") == 5


def test_skipping_every_row_is_an_error():
    with pytest.raises(InputError, match="No row is left"):
        load({"rating": 9}, skip_bad_rows=True)


@pytest.mark.parametrize(
    "spelling",
    ["4", "4,0", "4e0", "４", "4 stars", "4/5", "4.0 out of 5 stars", "★★★★☆", "FOUR", "4 of 5 bubbles"],
)
def test_spellings_of_a_rating(spelling):
    assert load({"rating": spelling}).reviews.rating.tolist() == [4]


def test_a_rating_of_0_is_none_unless_the_scale_has_it():
    rows = [{}, {"item": "pan", "rating": 0, "text": "Light."}, {"item": "pot", "rating": 0}]
    file = load(*rows)
    assert file.reviews.rating.isna().tolist() == [False, True]
    assert file.skipped == {"neither text nor rating": 1} and "--scale 0-5" in file.notes[0]
    assert load(*rows, scale=(0, 5)).reviews.rating.tolist() == [4, 0, 0]
    with pytest.raises(InputError, match="off the scale"):
        load(*rows, literal=True)


@pytest.mark.parametrize("nothing", [None, "", "N/A"])
def test_a_text_needs_no_rating(nothing):
    file = load({}, {"item": "pan", "rating": nothing, "text": "Light."})
    assert (file.reviews.rating.isna().tolist(), file.scale) == ([False, True], (1, 5))
    assert file.notes == ["1 reviews have a text but no rating."]


@pytest.mark.parametrize(
    ("column", "up", "down"),
    [
        ("rating", "👍", "👎"),
        ("rating", 1, 0),
        ("score", 1, -1),
        ("Recommended", "Yes", "No"),
        ("Liked", 1, 0),
    ],
)
def test_thumbs_are_a_scale_of_their_own(write, column, up, down):
    path = write(f"item,text,{column}\nx,Good.,{up}\nx,Bad.,{down}\n")
    file = read_reviews(path)
    assert (file.reviews[["rating", "text"]].values.tolist(), file.scale) == (
        [[1, "Good."], [0, "Bad."]],
        (0, 1),
    )
    assert not any("no rating" in note for note in file.notes)


def test_what_only_looks_like_thumbs(write):
    assert load({"rating": 1}).scale == (1, 5)
    assert read_reviews(write("item,text,thumbs_up\nx,Good.,0\nx,Bad.,7\n")).scale is None
    assert read_reviews(write("item,rating,recommended\nx,4,yes\n")).reviews.rating.tolist() == [4]


def test_one_report_has_every_kind_of_fault():
    rows = [{"rating": 9}] * 20 + [{"date": "01/02/2024"}, {"item": "", "date": "soon"}]
    with pytest.raises(InputError) as error:
        load(*rows)
    for fault in ("--date-order", "record 1: '9'", "record 22: 'item' is blank", "record 22: 'soon'"):
        assert fault in str(error.value)
    assert "21 rows are bad in all" in str(error.value)


def test_scales():
    assert load({}).scale == (1, 5)
    assert load({"rating": 0.5}).scale == (0.5, 5)
    assert load({"rating": "9/10"}, scale=parse_scale("1-10")).reviews.rating.tolist() == [9]
    assert load({"rating": -2}, scale=parse_scale("-2-2")).scale == (-2, 2)
    for wrong in ("ten", "5-1", "3-3"):
        with pytest.raises(InputError, match="--scale"):
            ReviewOptions(scale=parse_scale(wrong))


def test_the_latest_review_of_a_pair_wins_and_then_the_later_row():
    file = load({"time": 2, "rating": 1}, {"time": 2, "rating": 2}, {"time": 1, "rating": 3}, {"item": "pan"})
    assert file.reviews[["item", "rating"]].values.tolist() == [["kettle", 2], ["pan", 4]]
    assert file.superseded == 2


def test_guests_stay_apart_and_keep_their_ids():
    rows = [{"user": "Anonymous"}] * 50 + [{"user": None, "text": "Good"}]
    guests = set(load(*rows).reviews.user)
    assert len(guests) == 51
    assert all(guest.startswith("guest:") for guest in guests)
    assert guests < set(load({"user": "", "text": "New"}, *reversed(rows)).reviews.user)


@pytest.mark.parametrize(
    ("author", "times"), [("Um usuário do Google", 3), ("匿名", 3), ("Kunde", 5), ("0", 5)]
)
def test_a_name_on_many_reviews_of_one_item_is_many_guests(author, times):
    rows = [{"user": author, "text": f"Visit {number}"} for number in range(times)]
    file = load(*rows, {"user": author, "item": "pan"}, {"text": "First"}, {"text": "Second"})
    assert file.reviews.user.str.startswith("guest:").tolist() == [True] * (times + 1) + [False] * 2
    assert author in file.notes[0]


@pytest.mark.parametrize("author", [{"user": "ann@example.com"}, {"user": None, "user_id": "Ann Lee"}])
def test_an_id_stays_one_person_however_often_they_write(author):
    reviews = load(*(author | {"text": f"Visit {number}"} for number in range(9))).reviews
    assert (len(reviews), reviews.user.nunique()) == (9, 1)


def test_copies_of_one_review_are_one_person():
    assert load(*[{"user": "Ann Lee", "text": "Good"}] * 9).reviews.user.tolist() == ["Ann Lee"]


def test_a_guest_can_edit_a_review_that_has_an_id():
    file = load({"user": "", "review_id": 7, "time": 1}, {"user": "", "review_id": 7, "time": 2, "rating": 1})
    assert file.reviews[["id", "rating"]].values.tolist() == [["7", 1]]


def test_hashing_hides_users_and_depends_on_the_key():
    file = load({"user": "ann@example.com"}, {"user": ""}, {"user": "bob"})
    for for_all in False, True:
        key = new_key(for_all)
        ann, guest, bob = (row.user for row in rows_of(file, key))
        assert ann == stored_id("ann@example.com", key) != stored_id("ann@example.com", new_key(for_all))
        assert "ann" not in ann and guest.startswith("guest:") and (bob != "bob") == for_all


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"item": "x" * (limits.ID_LENGTH + 1)}, LimitError, "longer than 512"),
        ({"text": "x" * (limits.TEXT_LENGTH + 1)}, LimitError, "longer than 100,000"),
        ({"user": "half\ud83d"}, InputError, "control character or a broken one"),
        ({"review_id": "a\x1b[2J"}, InputError, "control character"),
        ({"item": ["a", "b"]}, InputError, "list or an object"),
        ({"text": {"en": "Good"}}, InputError, "list or an object"),
        ({"item": float("nan")}, InputError, "blank"),
        ({"item": "7.00001E+12"}, InputError, "Export the column as text"),
        ({"item": 2.0**70}, InputError, "Export the column as text"),
        ({"time": 2**70}, InputError, "not a date"),
        ({"rating": True}, InputError, "not a number"),
    ],
)
def test_what_the_database_would_refuse_or_garble_is_caught_first(change, error, message):
    with pytest.raises(error, match=f"the request, record 2: .*{message}") as raised:
        load({}, change)
    assert len(str(raised.value)) < 300
    assert str(raised.value).isprintable()


def test_half_an_emoji_does_not_cost_a_review():
    assert load({"text": "Great \ud83d"}).reviews.text[0] == "Great \ufffd"


def test_the_headline_stands_above_the_text_as_written():
    body = "It&#34;s\xa0fine<br />👍"
    file = load({"title": "Good", "text": body}, {"item": "pan", "title": "Only this"})
    assert file.reviews.text.tolist() == [f"Good\n{body}", "Only this"]
    assert load({"title": "Good", "text": body}, columns={"headline": ""}).reviews.text[0] == body
    assert load({"title": "The name of a film"}).reviews.text[0] == ""


@pytest.mark.parametrize(
    ("columns", "text"),
    [
        ({"liked": "The bed", "disliked": "Thin\nwalls"}, "Pros: The bed\nCons: Thin walls"),
        (
            {"title": "Fine", "Positive_Review": "The bed", "Negative_Review": "No Negative"},
            "Fine\nPros: The bed",
        ),
        ({"text": "Fine.", "Pros": "N/A", "Cons": ["weight", "price"]}, "Fine.\nCons: weight, price"),
        ({"pros": "-", "cons": "Nothing works"}, "Cons: Nothing works"),
        ({"text": "Fine.", "liked": 1, "disliked": " Nothing at all! "}, "Fine."),
    ],
)
def test_what_was_liked_and_disliked_joins_the_text(write, columns, text):
    assert load(columns).reviews.text[0] == text
    assert read_texts(write(json.dumps(columns))).text[0] == text


def test_a_parent_product_joins_its_variants():
    file = load(
        {"item": "red", "parent_sku": "jacket", "product_title": "Jacket &amp; hood"},
        {"user": "bob", "item": "blue", "parent_sku": "jacket"},
        {"item": "socks"},
    )
    assert file.reviews.item.tolist() == ["jacket", "jacket", "socks"]
    assert file.parents == {"red": "jacket", "blue": "jacket"}
    assert file.item_names == {"jacket": "Jacket & hood"}


def test_rows_that_where_leaves_out_are_not_judged():
    rows = [{"status": "Published"}, {"status": "spam", "rating": 99}, {"status": "pending", "item": "pan"}]
    assert load(*rows, where={"status": "published"}).skipped == {"--where status=published": 2}
    assert len(load(*rows, where={"status": "published|pending"}).reviews) == 2
    assert len(load(*rows, where={"status!": "spam"}).reviews) == 2
    with pytest.raises(InputError, match="holds 'Published', 'spam', 'pending'"):
        load(*rows, where={"status": "live"})


def test_judgeme_export():
    assert "'curated' holds 'spam'" in read_reviews(EXPORTS / "judgeme.csv").notes[0]
    file = read_reviews(EXPORTS / "judgeme.csv", ReviewOptions(where={"curated": "ok"}))
    assert file.reviews.user.str[:6].tolist() == ["sam.on", "sam.tw", "guest:"]
    assert file.reviews.iloc[0, 2:].tolist() == [
        "7000000000001",
        5,
        1738574100,
        "Warm and light\nThe wool is soft, and the zip feels solid.",
    ]
    assert file.notes == []


def test_okendo_template_joins_sizes_by_product():
    reviews = read_reviews(EXPORTS / "okendo.csv").reviews
    assert reviews.iloc[0, 1:5].tolist() == ["kit@example.com", "7000000000001", 5, 1738574100]
    assert reviews.item.nunique() == 1


def test_shopify_product_reviews_export():
    file = read_reviews(EXPORTS / "shopify_product_reviews.csv", ReviewOptions(where={"state": "published"}))
    assert file.reviews.values.tolist() == [
        ["", "kit@example.com", "trail-jacket", 5, 1738574100, "Warm\nThe wool is soft."]
    ]


def test_yelp_review(write):
    record = {"review_id": "r", "user_id": "u", "business_id": "b", "stars": 3.0, "useful": 0}
    path = write(json.dumps(record | {"text": "Fine.", "date": "2024-01-01 00:00:05"}))
    assert read_reviews(path).reviews.values.tolist() == [["r", "u", "b", 3, 1704067205, "Fine."]]


def test_amazon_ratings_without_a_header_come_in_two_orders(write):
    for line in ("A1EXAMPLE00001,B00EXAMPLE,5.0,1704067200", "B00EXAMPLE,A1EXAMPLE00001,5.0,1704067200"):
        assert read_reviews(write(line)).reviews.iloc[0, 1:3].tolist() == ["A1EXAMPLE00001", "B00EXAMPLE"]


def test_an_empty_column_gives_way_to_a_filled_one(write):
    file = read_reviews(write("user,product_id,product_handle,rating\nann,,kettle,4\n"))
    assert file.columns["item"] == "product_handle"


def test_texts_keep_their_order_repeats_and_spaces(write):
    texts = read_texts(write("text,stars\n  Good,5\n  Good,\n,2\n"))
    assert texts.text.tolist() == ["  Good", "  Good", ""]
    assert texts.rating.fillna(-1).tolist() == [5, -1, 2]
    assert read_texts(write('text\nGood\n""\nBad\n')).text.tolist() == ["Good", "", "Bad"]
    assert read_texts(write('Neck, body\n\n"Bad\n', "lines.txt")).text.tolist() == ["Neck, body", "", '"Bad']


@pytest.mark.parametrize(
    ("name", "read", "reviews"),
    [("formats/amazon2018_appliances.json.gz", 2277, 205), ("formats/amazon2023_review.jsonl", 1, 1)],
)
def test_public_amazon_files(shared_data, name, read, reviews):
    file = read_reviews(shared_data / name)
    assert (file.read, len(file.reviews)) == (read, reviews)
    assert file.reviews.time.between(10**9, 2 * 10**9).all()
    assert {"text", "headline"} <= file.columns.keys()
