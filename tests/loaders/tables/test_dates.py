import pytest

from basics.errors import InputError
from loaders.shops.reviews import ReviewOptions, reviews_from_records

DAY = 86_400
MARCH_15 = 1_710_460_800
MARCH_1 = MARCH_15 - 14 * DAY
JANUARY_3 = 1_704_240_000


def times(*dates, **options):
    records = [{"user": n, "item": "x", "rating": 4, "date": date} for n, date in enumerate(dates)]
    return reviews_from_records(records, "input", ReviewOptions(**options)).reviews.time.tolist()


@pytest.mark.parametrize(
    "date",
    [
        *(MARCH_15, MARCH_15 * 10**3, MARCH_15 * 10**6, MARCH_15 * 10**9, "1.7104608e9", 45366, "20240315"),
        *("2024-03-15", "2024/3/15", "15/03/2024", "3/15/2024", "3/15/24", "15.03.2024", "03 15, 2024"),
        *("15 Mar 2024", "March 15, 2024", "March 15th 2024", "15-Mar-24", "Fri, 15 Mar 2024 00:00:00 GMT"),
        *("2024-03-15T00:00:00.123456789Z", "2024-03-14 19:00:00 -0500", "2024-03-15 00:00:00 UTC"),
        *("2024-03-15T01:00:00+01:00", "3/15/2024 12:00 AM", "15.03.2024, 00:00", "20240315000000"),
        *("2024-03-15 02:00 GMT+2", "2024-03-15T01:00:00+01:00[Europe/Paris]"),
        *("Reviewed in Canada on March 15, 2024", "Reviewed in the United Kingdom 🇬🇧 on 15 March 2024"),
        *("Written 15 March 2024", "Posted: 2024-03-15"),
    ],
)
def test_spellings_of_one_moment(date):
    assert times(date) == [MARCH_15]


def test_a_month_is_dated_by_its_first_day():
    months = ["March 2024", "Stayed in March 2024", "Date of visit: Mar 2024", "Mar 2024 • Couples", "2024-3"]
    assert set(times(*months, "03/2024", "Reviewed Mar. 2024, travelled alone")) == {MARCH_1}


def test_a_blank_date_is_unknown():
    assert times("", None, "NULL", "0000-00-00", "2024-03-15") == [0, 0, 0, 0, MARCH_15]


def test_other_dates_in_the_column_settle_the_order():
    assert times("01/03/2024", "15/03/2024 2:00 PM") == [MARCH_1, MARCH_15 + 14 * 3600]
    assert times("01/03/2024", "03/15/2024") == [JANUARY_3, MARCH_15]


@pytest.mark.parametrize("dates", [["01/03/2024"], ["15/03/24"], ["15/03/2024", "03/15/2024"]])
def test_an_open_order_is_asked_for_even_when_skipping(dates):
    with pytest.raises(InputError, match=r"record 2: the date '.*--date-order"):
        times("2024-03-15", *dates, skip_bad_rows=True)


def test_the_order_can_be_given():
    assert times("01/03/2024", date_order="dmy") == [MARCH_1]
    assert times("01/03/2024", date_order="mdy") == [JANUARY_3]
    assert times("24/03/15", date_order="ymd") == [MARCH_15]


@pytest.mark.parametrize(
    "date",
    ["now", "March", "2024-15-03", "2024-02-30", "2024-03-15 25:00", "2024-03-15 noonish", "1901-01-01", -5],
)
def test_what_is_no_date_is_a_bad_row(date):
    with pytest.raises(InputError, match=r"record 2: .* is not a date"):
        times("2024-03-15", date)


def test_dates_that_count_from_an_unknown_day_are_left_out_aloud():
    dates = ["3 weeks ago", "Edited a year ago", "yesterday", "vor 2 Tagen", "3 週間前", "2024-03-15"]
    records = [{"user": n, "item": "x", "rating": 4, "date": date} for n, date in enumerate(dates)]
    file = reviews_from_records(records, "input")
    assert file.reviews.time.tolist() == [0, 0, 0, 0, 0, MARCH_15]
    assert "5 rows of input are loaded without a date" in file.notes[0]


def test_the_remedy_for_unreadable_dates_keeps_the_rows():
    with pytest.raises(InputError, match="`--columns time=`"):
        times("le mois dernier")
    assert times("le mois dernier", columns={"time": ""}) == [0]
