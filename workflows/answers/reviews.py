"""The reviews behind a count."""

import re
from typing import Any
from urllib.parse import urlencode

import numpy as np

from basics.errors import InputError, NotFoundError
from evidence.cache import Shop
from evidence.questions.requests import ReviewRequest
from evidence.questions.shapes import ListedReview, Mark, ReviewList
from evidence.sayings import SAYS, sides_on
from evidence.shapes import Phrase
from explain.wishes import saying_named
from graph.queries.answers.questions import items_reviewed_by, keys_with_text, read_whole_reviews
from graph.queries.item_spellings import spellings
from graph.queries.versions import find_versions
from workflows.answers.records import checked_ids, concept_named, items_in_scope, open_shop
from workflows.workspace.conventions import stored_user_ids
from workflows.workspace.workspace import Workspace


def list_reviews(workspace: Workspace, request: ReviewRequest) -> ReviewList:
    shop, wanted = _narrowed(workspace, request)
    table, key_of, phrase = shop.table, shop.table.reviews["key"], None
    if request.concept and request.concept.startswith(SAYS) and request.concept not in shop.tree.number:
        saying = saying_named(shop.tree, checked_ids([request.concept])[0])
        concept, id, sides = shop.tree.root, saying.id, sides_on(table, saying, shop.remarks(saying))
        wanted &= sides != 0
    else:
        concept = concept_named(shop.tree, request.concept)
        wanted &= table.mentioning(concept) if request.concept else True
        if request.phrase:
            concept, phrase, make_it = _key_point(shop, request)
            wanted &= make_it
        id, sides = shop.tree.ids[concept], table.sides_on(concept)
    if request.polarity is not None:
        wanted &= sides == request.polarity
    total = int(wanted.sum())
    if request.after:
        time, key = request.after.split(".")
        wanted &= (table.time < int(time)) | ((table.time == int(time)) & (key_of < key.encode()))
    rows = np.flatnonzero(wanted)
    page = rows[np.lexsort((key_of[rows], table.time[rows]))[::-1][: request.top]]
    keys = key_of[page].astype(str).tolist()
    read = read_whole_reviews(workspace.graph, keys)
    asked = request.model_dump(mode="json", exclude_defaults=True)
    return ReviewList(
        total=total,
        next=f"/v1/reviews?{urlencode(asked | {'after': f'{table.time[page[-1]]}.{keys[-1]}'})}"
        if len(rows) > len(page)
        else None,
        concept=id if request.concept or phrase else None,
        phrase=phrase,
        reviews=[
            _listed(shop, row, read[key], concept, int(sides[row]), request.text)
            for row, key in zip(page.tolist(), keys, strict=True)
            if key in read
        ],
    )


def _narrowed(workspace: Workspace, request: ReviewRequest) -> tuple[Shop, np.ndarray]:
    """The items, and the rows of their table that pass the filters which need no concept."""
    scope, user = items_in_scope(workspace, request.item, request.categories), None
    if request.user:
        (user,) = stored_user_ids(workspace, checked_ids([request.user]))
        scope = items_reviewed_by(workspace.graph, user) if scope is None else scope
    with_id = find_versions(workspace.graph, ids=checked_ids([request.id]))[0] if request.id else []
    if request.id and scope is None:
        scope = sorted({each.item for each in with_id})
    shop = open_shop(workspace, scope)[1]
    table, author = shop.table, shop.table.reviews["author"]
    wanted = table.between(request.since, request.until)
    if user:
        wanted &= author == hash(user)
    if request.id:
        wanted &= np.isin(table.reviews["key"], np.array([each.key for each in with_id], bytes))
    if request.text:
        keys = keys_with_text(workspace.graph, scope, checked_ids([request.text])[0])
        wanted &= np.isin(table.reviews["key"], np.array(keys, bytes))
    if request.without:
        wanted &= ~np.isin([item.id for item in shop.items], spellings(request.without))[table.item]
    if request.also_reviewed:
        wanted &= np.isin(author, open_shop(workspace, [request.also_reviewed])[1].table.reviews["author"])
    if request.language:
        wanted &= table.reviews["language"] == re.split("[-_]", request.language)[0].lower().encode(
            errors="replace"
        )
    if request.undated:
        wanted &= table.time == 0
    if request.min_stars is not None:
        wanted &= table.rating >= request.min_stars
    if request.max_stars is not None:
        wanted &= table.rating <= request.max_stars
    return shop, wanted


def _key_point(shop: Shop, request: ReviewRequest) -> tuple[int, Phrase, np.ndarray]:
    """Its concept, itself, and the rows of its reviews."""
    if not request.item or not shop.items:
        raise InputError("A key point is one item's. Give `item` with `phrase`, and no other category.")
    (evidence,) = shop.evidence([0])
    if not (point := evidence.points.with_id(request.phrase or "")):
        raise NotFoundError(
            f"{shop.items[0].name} has no key point {request.phrase!a:.40}. "
            "They change with its reviews, so take the id from a new answer."
        )
    keys = evidence.table.reviews["key"][evidence.points.reviews(point)]
    return point.concept, evidence.points.phrase(point), np.isin(shop.table.reviews["key"], keys)


def _listed(
    shop: Shop, row: int, review: dict[str, Any], concept: int, side: int, text: str | None
) -> ListedReview:
    tree, item = shop.tree, shop.items[shop.table.item[row]]
    marks = [
        Mark(**mention, concept=tree.ids[own])
        for mention in review["mentions"]
        if tree.first[concept] <= (own := tree.concept_of_term.get(mention["term"], -1)) <= concept
    ]
    matches = re.finditer(re.escape(text), review["text"], re.IGNORECASE) if text else ()
    return ListedReview(
        **review | {"mentions": marks},
        item=item.id,
        name=item.name,
        language=shop.table.reviews["language"][row].decode(),
        polarity=side if marks else None,
        is_copy=bool(shop.table.reviews["is_copy"][row]),
        matches=[match.span() for match in matches],
    )
