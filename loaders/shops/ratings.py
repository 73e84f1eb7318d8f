"""Ratings, however a file spells them, as numbers on a known scale."""

import math
import re
import unicodedata

import numpy as np

from loaders.tables.cells import distinct, is_any_of
from loaders.tables.table import Table

FIVE_STARS, TEN_POINTS = (1.0, 5.0), (1.0, 10.0)
THUMBS = (0.0, 1.0)
THUMB_NAMES = (
    "thumb thumbs voted_up recommended is_recommended recommend would_recommend thumbs_up liked like"
)
UP = (
    *("1", "1.0", "+1", "true", "yes", "y", "up", "thumbs up", "👍", "recommended", "recommend"),
    *("would recommend", "like", "liked", "positive"),
)
DOWN = (
    *("0", "0.0", "-1", "-1.0", "false", "no", "n", "down", "thumbs down", "👎", "not recommended"),
    *("would not recommend", "do not recommend", "don't recommend", "dislike", "disliked", "negative"),
)
BLANK = ("", "nan", "na", "n/a", "null", "none", "\\n")
_HALF_STAR = 0.5
# A comma before exactly three digits may separate thousands, so it is not taken for a decimal point.
_NUMBER = r"[-+]?(?:\d+(?:\.\d*|,(?!\d{3}\b)\d+)?|\.\d+)(?:e[-+]?\d+)?"
_STARS = (
    r"(?:(?:stars?|★|bubbles|stern(?:en?)?|punkten?|étoiles?|stell[ae]|estrel?las?|ster(?:ren)?|зв[её]зд[аы]?"
    r"|балл(?:а|ов)?|yıldız|[颗つ]?星|[点分つ]) ?)"
)
_RATING = re.compile(
    rf"(?:rated |星)?({_NUMBER})(?: ?{_STARS}?(?:/|out of|of|von|sur|su|de|van|из) ?({_NUMBER}))?"
    rf"(?:[ -]?{_STARS}(?:rating)?)?"
)
# Where the top of the scale stands first: "5つ星のうち4.0".
_TOP_FIRST = re.compile(rf"(\d+) ?(?:つ星のうち|点中|yıldız üzerinden|üzerinden) ?({_NUMBER})点?")
_TOP_LAST = re.compile(rf"({_NUMBER}) ?{_STARS},最多 ?(\d+) ?{_STARS}")
_WORDS = ("one", "two", "three", "four", "five")
_LONGEST = 40


def parse_rating(text: str, top: float = FIVE_STARS[1]) -> float:
    """Reads "4.5", "4,5", "4 stars", "4/5", "FOUR" and "★★★★☆"; else, or out of another top, NaN."""
    if len(text) > _LONGEST:
        return math.nan
    text = unicodedata.normalize("NFKC", text).lower().replace("−", "-")
    if re.fullmatch("★+☆*", text):
        return text.count("★")
    if text in _WORDS:
        return _WORDS.index(text) + 1
    match = _RATING.fullmatch(_TOP_LAST.sub(r"\1/\2", _TOP_FIRST.sub(r"\2/\1", text)))
    if not match or (match[2] and float(match[2].replace(",", ".")) != top):
        return math.nan
    return float(match[1].replace(",", "."))


def parse_ratings(table: Table, top: float) -> np.ndarray:
    values, positions = distinct(table["rating"])
    return np.array([parse_rating(value, top) for value in values.to_pylist()], np.float64)[positions]


def read_ratings(
    table: Table, scale: tuple[float, float] | None, has_text: np.ndarray
) -> tuple[np.ndarray, tuple[float, float] | None]:
    """Each row's rating, or NaN for a text that has none. There is no scale if nothing is rated."""
    if not table.literal and _are_thumbs(table, "rating" if "rating" in table.columns else "thumb", scale):
        table.columns.setdefault("rating", table.columns.get("thumb", ""))
        low, high = scale = scale or THUMBS
        ratings = np.where(is_any_of(table["rating"], UP), high, low)
        unrated = is_any_of(table["rating"], BLANK)
        table.notes.append(f"The ratings are thumbs: up is read as {high:g}, and down as {low:g}.")
    else:
        ratings, unrated, scale = _read_stars(table, scale, has_text)
    if "rating" in table.columns:
        table.reject(
            unrated & ~has_text,
            "rating",
            "no rating",
            "{column} is blank, and there is no text. Fill one in.",
        )
        if count := (unrated & table.kept).sum():
            table.notes.append(f"{count:,} reviews have a text but no rating.")
    else:
        table.leave_out(~has_text, "neither text nor rating")
    return np.where(unrated, np.nan, ratings), scale if (table.kept & ~unrated).any() else None


def _are_thumbs(table: Table, field: str, scale: tuple[float, float] | None) -> bool:
    cells = table[field].filter(table.kept).unique()
    up, down, none = (is_any_of(cells, words) for words in (UP, DOWN, BLANK))
    if not (up | down | none).all() or none.all():
        return False
    are_numbers = not np.isnan([parse_rating(cell) for cell in cells.filter(~none).to_pylist()]).any()
    # Under "rating", ones alone may be single stars, and a scale that is given says what numbers mean.
    return field == "thumb" or not are_numbers or bool(scale is None and up.any() and down.any())


def _are_out_of_ten(ratings: np.ndarray) -> bool:
    """Not for a slip or two among five stars, nor for a scale that may end at 7 or at 100."""
    high = ratings[ratings > FIVE_STARS[1]]
    is_usual = 3 * len(high) >= np.isfinite(ratings).sum() and len(np.unique(high)) > 1
    return bool(is_usual and 8 < np.quantile(high, 0.99, method="higher") <= 10)


def _read_stars(
    table: Table, scale: tuple[float, float] | None, has_text: np.ndarray
) -> tuple[np.ndarray, np.ndarray, tuple[float, float]]:
    """Rejects the rows off the scale. With none given it is five stars or ten, perhaps from a half."""
    low, high = scale or FIVE_STARS
    if scale is None and not table.literal and _are_out_of_ten(parse_ratings(table, 10)[table.kept]):
        low, high = TEN_POINTS
        table.notes.append("The ratings are read as out of 10. --scale gives another scale.")
    ratings, unrated = parse_ratings(table, high), is_any_of(table["rating"], BLANK)
    if scale is None and (ratings[table.kept] == _HALF_STAR).any():
        low = _HALF_STAR
    if low > 0 and not table.literal and (zero := (ratings == 0) & table.kept).any():
        table.notes.append(f"A rating of 0 was taken for none. If it is the lowest, give --scale 0-{high:g}.")
        table.leave_out(zero & ~has_text, "neither text nor rating")
        unrated |= zero
    table.reject(
        np.isnan(ratings) & ~unrated,
        "rating",
        "rating is not a number",
        f"{{value}} in {{column}} is not a number from {low:g} to {high:g}. Write it as one.",
    )
    table.reject(
        ((ratings < low) | (ratings > high)) & ~unrated,
        "rating",
        "rating off the scale",
        f"{{value}} in {{column}} is off the scale {low:g}-{high:g}. If the scale is another, "
        "give it, as in --scale 1-10.",
    )
    return ratings, unrated, (low, high)
