"""Each platform's export of reviews: how to know it, and what it means by its columns."""

from collections.abc import Collection
from pathlib import PurePath

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from loaders.tables.bad_rows import shown
from loaders.tables.cells import is_any_of, lengths, repeated
from loaders.tables.columns import Export, column_key
from loaders.tables.fields import display_name
from loaders.tables.options import ReviewOptions
from loaders.tables.table import Table

_STEAM = {
    "user": "author.steamid steamid author_id user_id",
    "item": "app_id",
    "time": "timestamp_updated timestamp_created",
    "id": "recommendationid review_id",
}
_TRUSTPILOT = {
    "user": """review_consumer_user_id consumer.id review_user_email consumer.email review_username
        consumer_name consumer.display_name""",
    "item": "product_sku sku business_unit_id domain_url",
    "item_name": "product_name webshop_name business_unit.display_name",
    "time": "review_created created_at",
}
_JUDGE_ME = {"user": "reviewer.email reviewer.id", "sku": "product_external_id"}
EXPORTS = (
    Export(
        "WooCommerce",
        "comment_post_id",
        {"item": "comment_post_id", "time": "comment_date_gmt comment_date", "reply_to": "comment_parent"},
    ),
    Export("WooCommerce", "reviewer_email date_created_gmt", {"time": "date_created_gmt"}),
    # Its own number for a reviewer is in no other file, where the address is in its CSV and in the orders.
    Export("Judge.me", "curated reviewer.id", _JUDGE_ME),
    Export("Judge.me", "product_external_id reviewer.id", _JUDGE_ME),
    Export("Judge.me", "curated"),
    Export(
        "Yotpo",
        "score outer.domain_key",
        {"user": "user.user_id user.display_name", "item": "outer.domain_key", "item_name": "outer.name"},
    ),
    Export("Yotpo", "review_score reviewer_display_name"),
    Export("Trustpilot", "review_created review_stars", _TRUSTPILOT, may_lack=("item",)),
    Export("Trustpilot", "consumer.id stars", _TRUSTPILOT, may_lack=("item",)),
    Export("Trustpilot", "consumer.display_name stars", _TRUSTPILOT, may_lack=("item",)),
    Export("TripAdvisor", "location_id published_date", {"item": "location_id"}),
    Export(
        "Google Business Profile",
        "star_rating create_time",
        {
            "user": "reviewer.display_name",
            "item": "name",
            "time": "update_time create_time",
            "id": "review_id name",
        },
        may_lack=("item",),
    ),
    Export(
        "Google Places",
        "author_attribution.display_name",
        {
            "user": "author_attribution.uri author_attribution.display_name",
            "item": "outer.id name",
            "item_name": "outer.name",
            "text": "original_text.text text.text",
            "time": "publish_time",
            "id": "name",
        },
        may_lack=("item",),
    ),
    Export(
        "Google Places",
        "author_name relative_time_description",
        {"user": "author_url author_name", "item": "outer.place_id place_id", "item_name": "outer.name"},
        may_lack=("item",),
    ),
    # In the two common exports of Google Maps, "title", "name" and "rating" may be the place's.
    Export(
        "Google Maps",
        "published_at_date stars",
        {
            "item": "place_id",
            "item_name": "title",
            "headline": "",
            "rating": "stars",
            "time": "published_at_date",
        },
        may_lack=("item",),
    ),
    Export(
        "Google Maps",
        "author_title review_rating",
        {
            "user": "author_id author_title",
            "item": "place_id google_id outer.place_id",
            "item_name": "name outer.name",
            "rating": "review_rating",
            "time": "review_timestamp review_datetime_utc",
        },
        may_lack=("item",),
    ),
    Export("Google Maps", "gmap_id", {"item": "gmap_id"}),
    Export(
        "Play Console",
        "package_name star_rating",
        {
            "item": "package_name",
            "time": """review_last_update_date_and_time review_submit_date_and_time
                review_last_update_millis_since_epoch review_submit_millis_since_epoch""",
            "id": "review_link",
        },
    ),
    Export(
        "Google Play",
        "review_id last_modified.seconds",
        {"text": "original_text text", "time": "last_modified.seconds"},
        may_lack=("item",),
    ),
    Export("google-play-scraper", "thumbs_up_count score", {"time": "at date"}, may_lack=("item",)),
    Export("app-store-scraper", "is_edited user_name", may_lack=("item",)),
    Export("Steam", "voted_up", _STEAM, may_lack=("item",)),
    Export("Steam", "author.steamid recommended", _STEAM, may_lack=("item",)),
)
STATUS_NAMES = {
    "status": "status review_status state curated moderation_status",
    "published": "published is_published is_approved approved comment_approved",
    "removed": """deleted is_deleted archived hidden is_hidden spam is_spam flagged is_flagged rejected
        is_rejected""",
    "kind": "review_type comment_type",
}
_WITHDRAWN = (
    *("unpublished", "pending", "hidden", "spam", "rejected", "deleted", "trash", "post-trashed", "draft"),
    *("archived", "disapproved", "unapproved", "hold", "removed", "flagged", "trashed", "declined", "denied"),
)
_YES, _NO = ("true", "yes", "1", "1.0", "t", "y"), ("false", "no", "0", "0.0", "f", "n")
# Shops show some of these and hide others.
_UNCERTAIN = ("not-yet", "submitted", "false", "no", "0")
_THE_SHOP = ("yotpo_site_reviews", "judgeme-shop-reviews")


def leave_out_unpublished(table: Table, filtered: Collection[str]) -> np.ndarray:
    """Return those that are marked and left out. --where has the last word on a column that it names."""
    decided, marked = {column_key(column) for column in filtered}, np.zeros(len(table.lines), bool)
    for field, words in (("status", _WITHDRAWN), ("published", _WITHDRAWN + _NO), ("removed", _YES)):
        for column, cells in table.every(field).items():
            marked |= is_any_of(cells, words)
            if column_key(column) in decided:
                continue
            if (withdrawn := is_any_of(cells, words) & table.kept).any():
                table.leave_out(withdrawn, "not published")
                table.notes.append(
                    f"Left out {withdrawn.sum():,} reviews that are not published: "
                    f"{_holding(column, cells, withdrawn)}. `--columns {field}=` loads them too."
                )
            if field == "status" and (uncertain := is_any_of(cells, _UNCERTAIN) & table.kept).any():
                table.notes.append(
                    f"{uncertain.sum():,} of these reviews may be unpublished: "
                    f"{_holding(column, cells, uncertain)}. --where COLUMN=VALUE loads the rest."
                )
    return marked & ~table.kept


def _holding(column: str, cells: pa.Array, rows: np.ndarray) -> str:
    return f"{shown(column)} holds {', '.join(map(shown, cells.filter(rows).unique().to_pylist()))}"


def leave_out_non_reviews(table: Table) -> None:
    """Reviews of the shop as a whole, and the other comments that WordPress keeps among its reviews."""
    ids = [table[field] for field in ("item", "handle", "sku")]
    of_shop = is_any_of(table["kind"], ("site_review", "site review", "shop_review", "store_review"))
    of_shop |= np.any([is_any_of(cells, _THE_SHOP) for cells in ids], axis=0)
    if table.export.maker in ("Judge.me", "Yotpo") and "item" in table.columns:
        of_shop |= np.all([lengths(cells) == 0 for cells in ids], axis=0)
    table.leave_out(of_shop, "about the shop, not an item")
    if table.export.maker == "WooCommerce":
        is_reply = ~is_any_of(table["reply_to"], ("", "0")) & is_any_of(table["rating"], ("", "0"))
        table.leave_out(is_reply | ~is_any_of(table["kind"], ("", "review", "comment")), "a reply or a note")


def put_in_common_terms(table: Table, options: ReviewOptions) -> None:
    """Gives the fields the values that any other file would have in them."""
    maker = table.export.maker
    if maker == "WooCommerce":
        name_guests_by_address(table)
    elif maker == "Google Play" and "text" in table.columns:  # a tab ends the title
        table["text"] = pc.replace_substring(table["text"], "\t", "\n", max_replacements=1)
    elif maker in ("Judge.me", "Google Places") and "user" in table.columns.keys() & table.export.names:
        # The number in a Google profile's address is the id that Maps' exports have.
        users = pc.replace_substring_regex(table["user"], r"^https://.*/contrib/(\d+).*$", r"\1")
        table["user"] = pc.if_else(lengths(users) > 0, users, [*table.every("user").values()][-1])
    if maker in ("Google Business Profile", "Google Places") and "item" in table.columns:
        resource = r"^(?:.*/)?(?:locations|places)/([^/]+)/.*$"
        table["item"] = pc.replace_substring_regex(table["item"], resource, r"\1")
    if maker and not table.columns.keys() & {"item", "parent", "item_name"} and not options.item:
        table["item"] = repeated(name := display_name(PurePath(table.bad.source).stem), len(table.lines))
        table.notes.append(
            f"{maker}'s file names no item, so it is called {shown(name)}. --item ID names it."
        )


def name_guests_by_address(table: Table) -> None:
    """WooCommerce gives the number 0 to everybody who has no account."""
    addresses = (cells for column, cells in table.every("user").items() if "email" in column_key(column))
    table["user"] = pc.if_else(is_any_of(table["user"], ("0", "0.0")), next(addresses, ""), table["user"])
