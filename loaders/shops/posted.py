"""Reviews, items and purchases as a program posts them, checked like a file's."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from basics import limits
from loaders.shops.events import events_from_records
from loaders.shops.guests import DAY
from loaders.shops.reviews import ReviewFile, reviews_from_records
from loaders.tables.options import ReviewOptions
from loaders.user_ids import GUEST_PREFIX

SOURCE = "The request"
Id = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=limits.ID_LENGTH, pattern=r"^[^\x00-\x1f]*$"
    ),
]
Short = Annotated[str, StringConstraints(max_length=limits.ID_LENGTH)]
Time = Annotated[int | Short | None, Field(description="Unix seconds or an ISO date. Without one, now.")]
CategoryPath = Annotated[list[Id], Field(min_length=1, max_length=limits.TREE_DEPTH)]


class Posted(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class PostedReview(Posted):
    user: Short | None = Field(description='Null, blank or "Anonymous" is a guest.')
    item: Id
    rating: float | None = Field(description="It may be null if there is a text.")
    text: str | None = Field(None, max_length=limits.TEXT_LENGTH)
    headline: str | None = Field(None, max_length=limits.TEXT_LENGTH)
    id: Short | None = Field(
        None,
        description="The shop's own. Without one, this edits the user's latest review of the item.",
    )
    time: Time = None


class PostedItem(Posted):
    """What is left out stays as it is."""

    id: Id
    name: Short = ""
    categories: list[CategoryPath] = Field(
        [], max_length=limits.CATEGORY_PATHS, description="Paths, widest first."
    )
    available: bool | None = None
    price: float | None = Field(None, ge=0, description="In the shop's one currency.")
    aliases: list[Id] = Field(
        [], max_length=limits.ITEM_ALIASES, description="More ids that stand for it, such as its variants'."
    )


class PostedPurchase(Posted):
    user: Id
    item: Id
    time: Time = None


def posted_reviews(
    reviews: Sequence[PostedReview], item_of: Mapping[str, str], scale: tuple[float, float] | None
) -> ReviewFile:
    """A guest's id follows from the review. Where two guests could well write the same, each is a new one."""
    records = [
        record | {"user": record["user"] or "", "text": record["text"] or ""}
        for record in _records(reviews, item_of)
    ]
    file = reviews_from_records(records, SOURCE, ReviewOptions(scale=scale, literal=True))
    rows = file.reviews
    is_distinct = (rows["id"] != "") | (rows["time"] % DAY > 0) | ((rows["time"] > 0) & (rows["text"] != ""))
    new = {id: GUEST_PREFIX + secrets.token_hex(10) for id in rows["user"][~is_distinct] if id in file.guests}
    rows = rows.assign(user=[new.get(id, id) for id in rows["user"]])
    return replace(file, reviews=rows, guests=file.guests | dict.fromkeys(new.values(), ""))


def posted_purchases(purchases: Sequence[PostedPurchase], item_of: Mapping[str, str]) -> pd.DataFrame:
    return events_from_records(_records(purchases, item_of), SOURCE, ReviewOptions(literal=True))


def _records(
    posted: Sequence[PostedReview | PostedPurchase], item_of: Mapping[str, str]
) -> list[dict[str, Any]]:
    """With the item in the place of an alias."""
    return [each.model_dump() | {"item": item_of.get(each.item, each.item)} for each in posted]
