"""Reviews, items and purchases that arrive while the API serves. Each call commits all or nothing."""

import time
from collections import Counter
from dataclasses import replace

from pydantic import BaseModel, Field

from basics import limits
from basics.errors import InputError, LimitError
from concepts.reading.choice import chosen_reader
from graph.queries import catalogue
from graph.queries.catalogue import PATH_SEPARATOR, ItemRow
from graph.queries.item_spellings import stored_item_ids
from graph.queries.reviews import store_reviews
from graph.review_rows import purchases_of, rows_of, with_mined
from loaders.shops.posted import PostedItem, PostedPurchase, PostedReview, posted_purchases, posted_reviews
from loaders.tables.fields import display_name
from workflows.jobs.tree import place_posted_terms
from workflows.workspace.conventions import FIVE_STARS, Conventions
from workflows.workspace.stored_miner import MinerSummary, stored_miner
from workflows.workspace.workspace import Workspace


class ReviewReceipt(BaseModel):
    new: int = 0
    replaced: int = 0
    unchanged: int = 0
    older: int = Field(0, description="Left out, since a later version of the review is stored.")
    deleted: int = Field(0, description="Left out, since they date from before their user was deleted.")
    not_english: int = Field(0, description="In a language that is not read. Only their ratings count.")
    notes: list[str] = Field([], description="Why another reader than the workspace's has read them.")


class Receipt(BaseModel):
    stored: int
    notes: list[str] = Field([], description="What was left out, and why.")


def post_reviews(workspace: Workspace, reviews: list[PostedReview]) -> ReviewReceipt:
    if not reviews:
        return ReviewReceipt()
    database = workspace.writable_graph()
    settled, owners = Conventions.read(workspace), catalogue.items_meant(database, (r.item for r in reviews))
    file = posted_reviews(reviews, owners, None if settled.scale == FIVE_STARS else settled.scale)
    rows = rows_of(file, settled.extend(file.scale, file.reviews["user"]))
    summary = MinerSummary.from_json(settled.miner_summary)
    texts = [row.text for row in rows]
    reader, problem = chosen_reader(None, summary.reader)
    miner = replace(stored_miner(database, summary.stamp), reader=reader)
    mined = (miner if summary.features == "paper" else miner.opened()).mine(texts)
    stamp = summary.stamp_of(reader)
    if len(mined.mentions) > limits.POSTED_MENTIONS:
        raise LimitError(
            f"These reviews hold more than {limits.POSTED_MENTIONS:,} mentions. Send fewer at once."
        )
    rows = list(with_mined(rows, mined, stamp))
    outcomes = Counter[str](store_reviews(database, rows, int(time.time())))
    place_posted_terms(workspace, mined.mentions["term"].unique().tolist())
    notes = [each for each in (problem, mined.reading.problem) if each]
    outcomes["older"] += file.superseded
    return ReviewReceipt(**outcomes, not_english=len(mined.reading.unread), notes=notes)


def post_items(workspace: Workspace, items: list[PostedItem]) -> Receipt:
    database, rows, aliases, notes = workspace.writable_graph(), [], dict[str, str](), []
    spelled = zip(items, stored_item_ids(database, (item.id for item in items)), strict=True)
    items = [item.model_copy(update={"id": id}) for item, id in spelled]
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
    catalogue.publish_items(database, rows, aliases)
    return Receipt(stored=len(rows), notes=notes)


def post_purchases(workspace: Workspace, purchases: list[PostedPurchase]) -> Receipt:
    if not purchases:
        return Receipt(stored=0)
    database = workspace.writable_graph()
    events = posted_purchases(purchases, catalogue.items_meant(database, (each.item for each in purchases)))
    rows = purchases_of(events, Conventions.read(workspace).extend(None, events["user"]))
    deleted = catalogue.store_purchases(database, rows, received=int(time.time()))
    notes = [f"Left out {deleted:,} purchases from before their user was deleted."] if deleted else []
    return Receipt(stored=len(rows) - deleted, notes=notes)
