"""The rows inside the JSON that platforms' APIs return. Each function gives None for a plain row."""

from itertools import product
from typing import Any

Object = dict[str, Any]
_LISTS = ("reviews", "productReviews", "reviews_data")
_HOLDERS = {*_LISTS, "response", "result", "places", "comments"}


def reviews_in(reply: Object) -> list[Any] | None:
    """Each review, with what the object around it says under `outer`: mostly the item's id and name."""
    if _HOLDERS.isdisjoint(reply):
        return None
    for comment in _objects(reply, "comments"):
        if isinstance(written := comment.get("userComment"), dict):  # Google Play
            return [reply | written | {"comments": None}]
    if places := _objects(reply, "places"):
        return [review for place in places for review in reviews_in(place) or ()]
    for holder, key in product((reply, reply.get("response"), reply.get("result")), _LISTS):
        if isinstance(holder, dict) and isinstance(reviews := holder.get(key), list):
            outer: Object = {name: value for name, value in holder.items() if isinstance(value, str | int)}
            if isinstance(name := holder.get("displayName"), dict):  # Google Places
                outer["name"] = name.get("text")
            # Yotpo's reviews name a product by Yotpo's own number, and its list has the shop's id.
            products = {str(each.get("id")): each for each in _objects(holder, "products")}
            return [_in_place(review, outer, products) for review in reviews]
    return None


def _in_place(review: Any, outer: Object, products: dict[str, Object]) -> Any:
    if not isinstance(review, dict):
        return review
    return review | {"outer": products.get(str(review.get("product_id", review.get("productId"))), outer)}


def lines_in(order: Object) -> list[Any] | None:
    """A row for each line of an order from WooCommerce or Shopify. An order's parent is no item's."""
    if not isinstance(order.get("line_items"), list):
        return None
    shared = {key: value for key, value in order.items() if key not in ("line_items", "parent_id")}
    return [shared | {"line": line} for line in order["line_items"]]


def variants_in(item: Object) -> list[Any] | None:
    """A row for each variant of a product from Shopify, as in its CSV export."""
    if not (variants := _objects(item, "variants")):
        return None
    shared = {key: value for key, value in item.items() if key != "variants"}
    if "published_at" in item:
        shared["published"] = bool(item["published_at"])
    return [shared | {"variant": variant} for variant in variants]


def _objects(holder: Object, key: str) -> list[Object]:
    entries = holder.get(key)
    return [each for each in entries if isinstance(each, dict)] if isinstance(entries, list) else []
