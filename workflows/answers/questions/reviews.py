"""The reviews behind a count."""

import re
from typing import Any
from urllib.parse import urlencode

import numpy as np

from graph.queries.answers.questions import keys_by_item, keys_with_text, read_whole_reviews
from workflows.answers.questions.requests import ReviewRequest
from workflows.answers.questions.review_table import ReviewTable, items_in_scope
from workflows.answers.questions.shapes import ListedReview, Mark, ReviewList
from workflows.answers.records import checked_ids
from workflows.workspace.conventions import stored_user_ids
from workflows.workspace.workspace import Workspace


def list_reviews(workspace: Workspace, request: ReviewRequest) -> ReviewList:
    table, wanted = _narrowed(workspace, request)
    concept = table.concept_named(request.concept)
    sides = table.sides(concept)
    if request.concept:
        wanted &= table.mentioning(concept)
    if request.polarity is not None:
        wanted &= sides == request.polarity
    total = int(wanted.sum())
    if request.after:
        time, key = request.after.split(".")
        wanted &= (table.time < int(time)) | ((table.time == int(time)) & (table.key < key.encode()))
    rows = np.flatnonzero(wanted)
    page = rows[np.lexsort((table.key[rows], table.time[rows]))[::-1][: request.top]]
    keys = table.key[page].astype(str).tolist()
    read = read_whole_reviews(workspace.graph, keys)
    asked = request.model_dump(mode="json", exclude_defaults=True)
    return ReviewList(
        total=total,
        next=f"/v1/reviews?{urlencode(asked | {'after': f'{table.time[page[-1]]}.{keys[-1]}'})}"
        if len(rows) > len(page)
        else None,
        concept=table.tree.ids[concept] if request.concept else None,
        reviews=[
            _listed(table, row, read[key], concept, int(sides[row]), request.text)
            for row, key in zip(page.tolist(), keys, strict=True)
            if key in read
        ],
    )


def _narrowed(workspace: Workspace, request: ReviewRequest) -> tuple[ReviewTable, np.ndarray]:
    """The table, and its rows that pass the filters which need no concept."""
    scope, key_sets = items_in_scope(workspace, request.item, request.categories), []
    if request.user:
        own = keys_by_item(workspace.graph, stored_user_ids(workspace, checked_ids([request.user]))[0])
        scope = list(own) if scope is None else scope
        key_sets.append(list(own.values()))
    table = ReviewTable(workspace, scope)
    if request.text:
        key_sets.append(keys_with_text(workspace.graph, scope, checked_ids([request.text])[0]))
    wanted = table.between(request.since, request.until)
    for keys in key_sets:
        wanted &= np.isin(table.key, np.array(keys, table.key.dtype))
    if request.without:
        wanted &= np.array([item.id != request.without for item in table.items], bool)[table.item]
    if request.also_reviewed:
        wanted &= np.isin(table.user, ReviewTable(workspace, [request.also_reviewed]).user)
    if request.undated:
        wanted &= table.time == 0
    if request.min_stars is not None:
        wanted &= table.rating >= request.min_stars
    if request.max_stars is not None:
        wanted &= table.rating <= request.max_stars
    return table, wanted


def _listed(
    table: ReviewTable, row: int, review: dict[str, Any], concept: int, side: int, text: str | None
) -> ListedReview:
    tree, item = table.tree, table.items[table.item[row]]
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
        polarity=side if marks else None,
        is_copy=bool(table.is_copy[row]),
        matches=[match.span() for match in matches],
    )
