"""Which columns of a file of reviews hold what."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from basics.errors import InputError
from loaders.shops import exports
from loaders.shops.judging.rules import judged_columns
from loaders.shops.ratings import THUMB_NAMES, parse_rating
from loaders.shops.replies import reviews_in
from loaders.shops.texts import TEXT_NAMES
from loaders.tables.bad_rows import shown
from loaders.tables.cells import repeated
from loaders.tables.columns import (
    ITEM_NAMES,
    OTHER_ID_NAMES,
    PARENT_NAMES,
    TIME_NAMES,
    USER_NAMES,
    Layout,
)
from loaders.tables.options import ReviewOptions
from loaders.tables.table import Table

_ASIN = re.compile(r"B[0-9A-Z]{9}|\d{9}[\dX]")
_AMAZON_USER = re.compile(r"A[0-9A-Z]{9,}")


def _fields_without_header(cells: list[str]) -> Sequence[str]:
    width = max((position for position, cell in enumerate(cells, start=1) if cell), default=0)
    if not 3 <= width <= 5 or math.isnan(parse_rating(cells[2])):
        return ()
    if _ASIN.fullmatch(cells[0]) and _AMAZON_USER.fullmatch(cells[1]):  # Amazon's 2018 ratings files
        return ("item", "user", "rating", "time", "text")[: len(cells)]
    return ("user", "item", "rating", "time", "text")[: len(cells)]


REVIEWS = Layout(
    names={
        "user": USER_NAMES + " name",
        "item": ITEM_NAMES,
        "rating": """rating overall stars review_rating star_rating review_score review_stars overall_rating
            user_rating score reviewer_score reviews.rating""",
        "thumb": THUMB_NAMES,
        "time": TIME_NAMES + " reviews.date",
        **TEXT_NAMES,
        "id": "review_id comment_id id",
        "parent": PARENT_NAMES,
        "item_name": """item_name product_title product_name item_title business_name restaurant_name
            hotel_name hotel place_name place_info.name app_name game_name movie_title book_title""",
        **OTHER_ID_NAMES,
        **exports.STATUS_NAMES,
    },
    required=(("item", "parent", "item_name"), ("rating", "thumb", "text", "pros", "cons")),
    headerless=_fields_without_header,
    exports=exports.EXPORTS,
    if_absent={"item": "If all its reviews are of one item, name that with --item ID."},
    judge=judged_columns,
    unnested=reviews_in,
    expected={
        "user": "each review is a guest's, and no answer follows a reviewer's taste",
        "rating": "these reviews count for their text alone",
    },
)
TEXTS = replace(REVIEWS, required=(("text", "pros", "cons"),), if_absent={}, expected={})


def review_layout(options: ReviewOptions) -> Layout:
    if not options.item:
        return REVIEWS
    return replace(REVIEWS, required=REVIEWS.required[1:], judge=partial(judged_columns, one_item=True))


def settle_item_column(table: Table, options: ReviewOptions) -> None:
    named = [field for field in ("item", "parent") if field in table.columns]
    if options.item and named:
        raise InputError(
            f"{table.bad.source} names its items in {shown(table.columns[named[0]])}. Leave out --item: "
            "a file of items' names goes with --items."
        )
    if options.item:
        table["item"], table.columns["item"] = repeated(options.item, len(table.lines)), "--item"
    elif not named and "item_name" in table.columns:
        table.columns["item"] = table.columns["item_name"]
