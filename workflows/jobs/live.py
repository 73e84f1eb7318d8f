"""Reviews, items and purchases that arrive while the API serves. Each call commits all or nothing."""

import secrets
import time
from collections import Counter
from dataclasses import replace
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from basics import limits
from basics.errors import InputError, LimitError
from concepts.reading.choice import chosen_reader
from graph.connection import Database, Transaction
from graph.queries import catalogue
from graph.queries.catalogue import PATH_SEPARATOR, ItemRow, Purchase
from graph.queries.reviews import ReviewRow, store_reviews
from loaders.shops.events import events_from_records
from loaders.shops.guests import GUEST_PREFIX
from loaders.shops.reviews import reviews_from_records
from loaders.tables.fields import display_name
from loaders.tables.options import ReviewOptions
from workflows.jobs.review_rows import rows_of, with_mined
from workflows.workspace import conventions
from workflows.workspace.stored_miner import MinerSummary, stored_miner
from workflows.workspace.workspace import Workspace

SOURCE = "The request"
DAY = 86_400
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
        None, description="The shop's own id for the review. It lets a guest's be sent again."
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


class ReviewReceipt(BaseModel):
    new: int = 0
    replaced: int = 0
    unchanged: int = 0
    older: int = Field(0, description="Left out, since the same user has a later review of the item.")
    deleted: int = Field(0, description="Left out, since they date from before their user was deleted.")
    not_english: int = Field(0, description="Stored with their ratings, but not mined.")
    notes: list[str] = Field([], description="Why another reader than the workspace's has read them.")


class Receipt(BaseModel):
    stored: int
    notes: list[str] = Field([], description="What was left out, and why.")


def post_reviews(workspace: Workspace, reviews: list[PostedReview]) -> ReviewReceipt:
    if not reviews:
        return ReviewReceipt()
    database = workspace.writable_graph()
    scale = conventions.stored_scale(database)
    options = ReviewOptions(
        scale=None if scale in (None, conventions.FIVE_STARS) else scale,
        hash_key=conventions.hash_key_for_writing(workspace),
        literal=True,
    )
    records = [
        record | {"user": record["user"] or "", "text": record["text"] or ""}
        for record in _records(database, reviews)
    ]
    file = reviews_from_records(records, SOURCE, options)
    if file.scale and (joined := conventions.joined_scale(scale, file.scale)) != scale:
        conventions.store_scale(database, joined)
    rows, summary = rows_of(file.reviews), MinerSummary.read(database)
    _part_guests(rows, named={review.user for review in reviews})
    texts = [row.text for row in rows]
    reader, problem = chosen_reader(None, summary.reader)
    mined = replace(stored_miner(database, summary.stamp), reader=reader).mine(texts)
    stamp = summary.stamp_of(reader)
    if len(mined.mentions) > limits.POSTED_MENTIONS:
        raise LimitError(
            f"These reviews hold more than {limits.POSTED_MENTIONS:,} mentions. Send fewer at once."
        )
    rows = list(with_mined(rows, mined.mentions, stamp))
    outcomes = Counter(store_reviews(database, rows, int(time.time())))
    outcomes["older"] += file.superseded
    return ReviewReceipt(**outcomes, not_english=len(mined.not_english), notes=[problem] if problem else [])


def post_items(workspace: Workspace, items: list[PostedItem]) -> Receipt:
    database, rows, aliases, notes = workspace.writable_graph(), [], dict[str, str](), []
    owners = catalogue.items_named(database, (id for item in items for id in (item.id, *item.aliases)))
    own_ids = {item.id for item in items} | {id for id, owner in owners.items() if id == owner}
    for item in items:
        if any(len(PATH_SEPARATOR.join(path)) > limits.ID_LENGTH for path in item.categories):
            raise LimitError(f"A category path of {item.id!r} is longer than {limits.ID_LENGTH} characters.")
        if taken := [id for id in item.aliases if id in own_ids and id != item.id]:
            raise InputError(f"{taken[0]!r} is an item itself. Leave it out of the aliases of {item.id!r}.")
        if (owner := owners.get(item.id, item.id)) != item.id:
            # One size's name and stock are not the product's.
            notes.append(f"Left out {item.id!r}, which stands for the item {owner!r}. Post that one.")
            continue
        paths = [
            [display_name(level) for name in path for level in name.split(">")] for path in item.categories
        ]
        rows.append(ItemRow(item.id, display_name(item.name), paths, item.available, item.price))
        aliases |= dict.fromkeys(item.aliases, item.id)

    def work(transaction: Transaction) -> None:
        catalogue.write_items(transaction, rows)
        catalogue.write_aliases(transaction, aliases)

    database.transaction(work)
    return Receipt(stored=len(rows), notes=notes)


def post_purchases(workspace: Workspace, purchases: list[PostedPurchase]) -> Receipt:
    if not purchases:
        return Receipt(stored=0)
    database = workspace.writable_graph()
    options = ReviewOptions(hash_key=conventions.hash_key_for_writing(workspace), literal=True)
    events = events_from_records(_records(database, purchases), SOURCE, options)
    rows = [Purchase(*row) for row in events[list(Purchase._fields)].itertuples(index=False)]
    deleted = catalogue.store_purchases(database, rows, received=int(time.time()))
    notes = [f"Left out {deleted:,} purchases from before their user was deleted."] if deleted else []
    return Receipt(stored=len(rows) - deleted, notes=notes)


def _records(database: Database, posted: list[PostedReview] | list[PostedPurchase]) -> list[dict[str, Any]]:
    """With the item in the place of an alias."""
    owners = catalogue.items_named(database, (each.item for each in posted))
    return [each.model_dump() | {"item": owners.get(each.item, each.item)} for each in posted]


def _part_guests(rows: list[ReviewRow], named: set[str | None]) -> None:
    """A guest's id follows from the review. Where two guests could well write the same, each is a new one."""
    for row in rows:
        is_distinct = row.id or row.time % DAY or (row.time and row.text)
        if row.user.startswith(GUEST_PREFIX) and row.user not in named and not is_distinct:
            row.user = GUEST_PREFIX + secrets.token_hex(10)
