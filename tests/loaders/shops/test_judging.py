import json
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

from basics.errors import InputError
from graph.loading.inputs import LoadRequest, read_inputs
from loaders.shops.events import read_events
from loaders.shops.item_ids import joined_ids
from loaders.shops.items import read_items
from loaders.shops.review_columns import REVIEWS
from loaders.shops.reviews import ReviewOptions, read_reviews, read_texts
from loaders.tables.reader import found_columns

ROWS = [
    ["Harbour Inn", "Kit", "4", "2024-01-01", "The bed was soft and wide."],
    ["Harbour Inn", "Lee", "5", "2024-01-02", "Quiet at night."],
]


SMALL = Path(__file__).parent / "exports" / "small"
# Invented values by kind, for six reviews: three of each of two items, by six people.
VALUES = {
    "I": ["701"] * 3 + ["702"] * 3,
    "N": ["Harbour Inn"] * 3 + ["Quay House"] * 3,
    "W": ["A. Writer"] * 3 + ["B. Scribe"] * 3,
    "B": ["It stands by the sea, and has nine rooms."] * 3 + ["An old house with a new wing."] * 3,
    "A": ["4.2"] * 3 + ["3.9"] * 3,
    "U": ["Kit", "Lee", "Sam", "Max", "Ida", "Ray"],
    "K": ["11", "12", "13", "14", "15", "16"],
    "T": [
        f"The {part} is really good and we liked it." for part in ("bed", "bar", "spa", "gym", "lift", "pool")
    ],
    "P": [f"Thank you for the kind words, {name}." for name in ("Kit", "Lee", "Sam", "Max", "Ida", "Ray")],
    "H": ["Lovely", "Too small", "Fine", "Great value", "Loud", "Good"],
    "R": ["5", "2", "4", "5", "1", "3"],
    "X": ["9.6", "2.5", "7.9", "10", "5", "8.3"],
    "F": ["1", "0", "1", "1", "0", "1"],
    "G": ["Recommended", "Not Recommended"] * 3,
    "C": ["0", "3", "12", "0", "1", "41"],
    "L": ["Spain", "Spain", "Chile", "Spain", "Chile", "Chile"],
    "V": ["5.10.22", "5.10.22", "5.11.20", "4.12.19", "5.11.20", "5.10.22"],
    "D": [f"2024-03-1{day}" for day in range(3, 9)],
    "M": ["2019-4", "2019-5", "missing", "2018-12", "2019-4", "2017-1"],
    "S": [str(1710460800 + n) for n in range(6)],
    "O": ["09:15", "10:40", "23:05", "07:00", "12:30", "18:45"],
}
# The headers of well-known data sets and scrapers. Each column is NAME:KIND, and >FIELD if it is to be read.
HEADERS = {
    "booking": """Hotel_Address:B, Review_Date:D>time, Average_Score:A, Hotel_Name:N>item>item_name,
        Reviewer_Nationality:L, Negative_Review:T>cons, Positive_Review:P>pros, Reviewer_Score:X>rating""",
    "datafiniti": """id:I>item, dateAdded:D, city:L, name:N>item_name, reviews.date:D>time,
        reviews.rating:R>rating, reviews.text:T>text, reviews.title:H>headline, reviews.username:U>user""",
    "amazon books": """Id:I>item, Title:N>item_name, Price:A, User_id:K>user, profileName:U,
        review/score:R>rating, review/time:S>time, review/summary:H>headline, review/text:T>text""",
    "fine food": """Id:K>id, ProductId:I>item, ProfileName:U>user, HelpfulnessNumerator:C, Score:R>rating,
        Time:S>time, Summary:H>headline, Text:T>text""",
    "drugs": """uniqueID:K, drugName:N>item>item_name, condition:L, review:T>text, rating:X>rating,
        date:D>time, usefulCount:C""",
    "play scraper": """reviewId:K>id, userName:U>user, content:T>text, score:R>rating, thumbsUpCount:C,
        reviewCreatedVersion:V, at:D>time, replyContent:P, repliedAt:D, sortOrder:L, appId:N>item""",
    "play store": "App:N>item>item_name, Translated_Review:T>text, Sentiment:F, Sentiment_Polarity:A",
    "disneyland": """Review_ID:K>id, Rating:R>rating, Year_Month:M>time, Reviewer_Location:L,
        Review_Text:T>text, Branch:N>item>item_name""",
    "skytrax": """airline_name:N>item>item_name, title:H>headline, author:U>user, author_country:L,
        date:D>time, content:T>text, overall_rating:X>rating, seat_comfort_rating:R, recommended:F""",
    "steam": """date_posted:D>time, funny:C, hour_played:C, is_early_access_review:F, recommendation:G>rating,
        review:T>text, title:N>item>item_name""",
    "glassdoor": """firm:N>item>item_name, date_review:D>time, job_title:L, overall_rating:R>rating,
        work_life_balance:R, headline:H>headline, pros:T>pros, cons:P>cons""",
    "ambitionbox": "company:N>item>item_name, Rating:R>rating, Likes:T>pros, Dislikes:P>cons",
    "beer": """brewery_id:I, brewery_name:L, review_time:S>time, review_overall:R>rating, review_aroma:R,
        review_profilename:U>user, beer_style:L, beer_name:N>item_name, beer_beerid:I>item""",
    "recipes": """ReviewId:K>id, RecipeId:I>item, AuthorId:K>user, AuthorName:U, Rating:R>rating,
        Review:T>text, DateSubmitted:D>time, DateModified:D""",
    "coursera": "reviews:T>text, reviewers:U>user, date_reviews:D>time, rating:R>rating, course_id:N>item",
    "edmunds": """Review_Date:D>time, Author_Name:U>user, Vehicle_Title:N>item>item_name,
        Review_Title:H>headline, Review:T>text, Rating:R>rating""",
    "letterboxd": """Date:D>time, Name:N>item>item_name, Year:C, Rating:R>rating, Review:T>text,
        Watched Date:D""",
    "book crossing": "User-ID:K>user, ISBN:I>item, Book-Rating:X>rating",
    "flipkart": "product_name:N>item>item_name, Rate:R>rating, Review:H>text, Summary:T>headline",
    "book club": "Title:N>item>item_name, Author:W, Reviewer Name:U>user, Summary:B, Review:T>text",
    "average": "place:N>item>item_name, rating:A, reviewer_rating:R>rating, description:B, Feedback:T>text",
    "short and long": "product:N>item, Review:H>headline, Review Description:T>text, Owner Response:P",
    "clock": "item:I>item, Time:O, Date:D>time, comments:C, Kommentar:T>text",
    "another trade": "kayak_id:I>item, order_id:K, country_name:L, Posted by:U>user, Your rating:R>rating",
    "a diary": "Recipe Id:I>item, Name:N>item_name, Author:W, My Rating:R>rating, Shop comment:P",
    "a verdict": "Garment ID:I>item, Collection Name:L, likes:C, Review:F>rating, Comment:T>text",
    "two ids": "id:I, asin:N>item, user:U>user, text:T>text",
    "a name": "Name:N>item>item_name, Reviewer:U>user, Rating:R>rating, Date:D>time, Review:T>text",
    "a name alone": "Name:N>item>item_name, Wer:U, Rating:R>rating, Date:D>time, Review:T>text",
    "only replies": "item:I>item, rating:R>rating, seller_reply:P, product_description:B, scraped_at:D",
}


def table_of(header):
    columns = [re.split("[:>]", column.strip()) for column in header.split(",")]
    fields = {field: name for name, _, *fields in columns for field in fields}
    return pd.DataFrame({name: VALUES[kind] for name, kind, *_ in columns}), fields


@pytest.mark.parametrize("header", HEADERS.values(), ids=HEADERS)
def test_a_file_loads_whole_with_no_option(write, header):
    table, fields = table_of(header)
    file = read_reviews(write(table.to_csv(index=False)))
    assert (file.columns, len(file.reviews), file.reviews.item.nunique()) == (fields, 6, 2)


def test_every_format_is_judged_alike(write, tmp_path):
    table, fields = table_of(HEADERS["steam"])
    table.to_parquet(tmp_path / "table.parquet")
    table.to_excel(tmp_path / "table.xlsx", startrow=2)
    titled = write("Reviews, by day\n" + table.to_csv(sep=";"), "titled.csv")
    for path in (*tmp_path.glob("table.*"), titled, write(table.to_json(orient="records"))):
        assert read_reviews(path).columns == fields


def test_a_text_under_an_unusual_name_is_mined():
    file = read_reviews(SMALL / "text-column.csv")
    assert file.reviews.text[3] == "The alarm is too quiet." and file.notes[-1].endswith("user=COLUMN")
    assert read_texts(SMALL / "text-column.csv").text[3] == "The alarm is too quiet."


def test_neither_a_flag_nor_an_age_is_an_id():
    file = read_reviews(SMALL / "clothing.csv")
    assert (len(file.reviews), file.reviews.item.nunique(), "user" in file.columns) == (6, 5, False)
    assert file.reviews.text[0].startswith("Soft\n") and file.notes[-1].endswith("user=COLUMN")


def test_thumbs_in_words_are_known_by_their_values():
    reviews = read_reviews(SMALL / "worded-thumbs.csv").reviews
    assert (set(reviews.item), reviews.rating.tolist()) == ({"Star Farm"}, [1, 0, 1, 1])
    assert (reviews.time[0], reviews.text[0]) == (1707868800, "The combat is great fun.")


def test_a_books_title_and_writer_are_not_the_reviews():
    file = read_reviews(SMALL / "book-shelf.csv")
    assert file.reviews.text.tolist() == ["The plot is gripping.", "The ending is weak.", ""]
    assert file.reviews.rating.tolist() == [5, 1, 4] and "user" not in file.columns
    assert file.item_names["101"] == "The Terrible Kitchen"


def test_a_month_is_a_date():
    assert read_reviews(SMALL / "month-dates.csv").reviews.time.tolist() == [
        1738368000,
        1735689600,
        1733011200,
    ]


def test_prose_and_dates_that_are_not_read_are_named(write):
    notes = read_reviews(write(table_of(HEADERS["only replies"])[0].to_csv())).notes
    assert "'seller_reply' (prose), 'product_description' (prose), 'scraped_at' (dates)" in notes[0]
    assert "=seller" not in " ".join(notes)


@pytest.mark.parametrize(
    "header",
    [
        "Cost:C, Age:C, Recommended IND:F, Review:T",
        "name:U, country:L, title:H, text:T",
        "tent_id:I, pitch_id:L, text:T",
    ],
)
def test_what_is_no_item_is_neither_read_nor_proposed_as_one(write, header):
    with pytest.raises(InputError, match=r"no item column among [^=]*--item ID"):
        read_reviews(write(table_of(header)[0].to_csv()))


def test_what_the_user_says_is_not_overruled(write):
    path = write(table_of(HEADERS["book club"])[0].to_csv())
    columns = {"user": "Author", "headline": "Summary"}
    assert read_reviews(path, ReviewOptions(columns=columns)).columns.items() >= columns.items()
    path = write(table_of(HEADERS["disneyland"])[0].to_csv())
    assert set(read_reviews(path, ReviewOptions(item="parks")).reviews.item) == {"parks"}


def test_a_first_review_is_never_taken_for_a_header(write):
    with pytest.raises(InputError, match="no rating column"):
        read_reviews(
            write("5,nice\n" + "\n".join(f"4,{text}" for text in VALUES["T"])), ReviewOptions(item="x")
        )


def test_an_item_that_is_stored_under_its_name_stays_there(write):
    file = read_reviews(write(table_of("app_id:I, app_name:N, text:T")[0].to_csv()))
    stored = joined_ids([file.item_ids], lambda ids: {"Quay House": "Quay House"}, print)
    assert file.with_items(stored).reviews.item.unique().tolist() == ["701", "Quay House"]


def test_other_files_find_the_same_items(write):
    path = write(table_of("Clothing ID:I, name:N, Member name:U, Bought on:D")[0].to_csv())
    assert read_items(path).id.tolist() == ["701", "702"]
    assert read_events(path).iloc[0].tolist() == ["Kit", "701", 1710288000]


def test_a_refused_file_still_tells_its_columns(write):
    path = write("item,Your rating,Opinion\nx,4,The bed is soft.\n,4,The bar is loud.\n")
    assert found_columns(path, REVIEWS, ReviewOptions()) == {
        "item": "item",
        "rating": "Your rating",
        "text": "Opinion",
    }


@pytest.mark.parametrize("as_json", [False, True])
def test_the_proposed_columns_load_the_file(write, as_json):
    header = ["Das Haus", "Wer", "Note", "Wann", "Meinung"]
    records = [dict(zip(header, row, strict=True)) for row in ROWS]
    path = write(json.dumps(records) if as_json else "\n".join(map(",".join, [header, *ROWS])))
    with pytest.raises(InputError) as refusal:
        read_reviews(path)
    (option,) = shlex.split(re.search(r"may be right: --columns (.*) \(", str(refusal.value))[1])
    columns = dict(part.split("=") for part in option.split(","))
    reviews = read_reviews(path, ReviewOptions(columns=columns)).reviews
    assert reviews.iloc[0, 1:].tolist() == ["Kit", "Harbour Inn", 4, 1704067200, ROWS[0][4]]


@pytest.mark.parametrize("column", ["Restaurant", "hotel", "Hotel_Name"])
def test_a_place_is_an_item(write, column):
    reviews = read_reviews(write(f"{column},Name,Rating\nHarbour Inn,Kit,4\n")).reviews
    assert reviews.iloc[0, 1:3].tolist() == ["Kit", "Harbour Inn"]


def test_authors_and_ratings_under_unusual_names_are_pointed_out(write):
    file = read_reviews(write("item,text,Wer,Gwiazdki\nx,Good.,Kit,4\nx,Good.,Lee,5\n"))
    assert (file.reviews.user.nunique(), file.reviews.rating.count(), file.scale) == (2, 0, None)
    assert [note.rpartition("--columns ")[2] for note in file.notes] == ["user=Wer", "rating=Gwiazdki"]


def test_a_file_without_items_is_told_how_to_load(write):
    path = write("Review,Rating\nGood,4\nGood,4\n")
    with pytest.raises(InputError, match="--item ID"):
        read_reviews(path)
    reviews = read_reviews(path, ReviewOptions(item="inn")).reviews
    assert (reviews.user.nunique(), reviews.item.tolist()) == (2, ["inn", "inn"])
    with pytest.raises(InputError, match="goes with --items"):
        read_reviews(write("user,item,rating\na,x,4\n"), ReviewOptions(item="items.csv"))


def test_a_name_that_goes_with_the_item_is_no_author(write):
    file = read_reviews(write("product_id,name,rating\n7,Kettle 2,4\n7,Kettle 2,1\n8,Pan,5\n"))
    assert (len(file.reviews), file.item_names) == (3, {"7": "Kettle 2", "8": "Pan"})
    assert "--columns user=name" in file.notes[0]


def test_ten_points_need_no_scale_unless_it_may_be_another(write):
    def scale(*ratings):
        return read_reviews(write("item,rating\n" + "".join(f"x,{each}\n" for each in ratings))).scale

    assert scale(9, 7.5, 2) == scale("10/10", "6/10") == (1, 10)
    for doubtful in ([7, 6, 2], [85, 90, 9], [4] * 9 + [9, 10]):
        with pytest.raises(InputError, match="--scale"):
            scale(*doubtful)


def test_an_accent_makes_no_other_item_and_letter_case_is_pointed_out():
    inputs = read_inputs(LoadRequest(SMALL / "item-spellings.csv"), None)
    assert inputs.reviews.reviews.item.tolist() == ["Caf\xe9 Lumen"] * 3 + ["caf\xe9 lumen"]
    assert "letter case or spacing, as 'Caf\xe9 Lumen' from 'caf\xe9 lumen'" in inputs.notes[0]


def test_one_bad_value_does_not_hide_a_column(write):
    rows = "item,My Rating,Sent on\nx,4,45366\nx,5,45366\ny,#N/A!,45366\n"
    with pytest.raises(InputError, match="line 4: '#N/A!' in 'My Rating'"):
        read_reviews(write(rows))
    assert read_reviews(write(rows), ReviewOptions(skip_bad_rows=True)).reviews.time[0] == 1710460800


def test_a_shelf_with_one_row_for_each_thing(write):
    header = "Book Id,Name,Author,Additional Authors,ISBN,My Rating,Private Notes"
    file = read_reviews(
        write(f"{header}\n1,Tides,Ann,Bob,,4,Lent it to a friend.\n2,Moss,Eve,Dan,0306406152,2,\n")
    )
    assert file.columns == {"item": "Book Id", "item_name": "Name", "rating": "My Rating"}
    assert file.notes[-1].endswith("user=COLUMN")
