"""Marking a mention as misread."""

import time

from basics.errors import InputError, NotFoundError
from graph.queries.catalogue import items_named
from graph.queries.marking import change_marks, reviews_of_item
from graph.queries.misreadings import Mark, Mention, all_marks
from graph.queries.reviews import ReviewRow, fingerprint
from workflows.answers.records import checked_ids
from workflows.corrections.shapes import Correction, Misreading
from workflows.workspace.conventions import stored_user_ids
from workflows.workspace.workspace import Workspace

QUOTE_LENGTH = 300


def mark_misread(workspace: Workspace, misreading: Misreading) -> Correction:
    """Marking the same words again changes nothing."""

    def add(review: ReviewRow, marks: list[Mark]) -> Correction:
        meant = _meant(review, misreading)
        mark = next((mark for mark in marks if all(map(mark.covers, meant))), None)
        if mark is None:
            marks.append(mark := _mark_of(review, meant))
        return _correction(review.item, review.id, mark)

    if not (made := change_marks(workspace.writable_graph(), _review_key(workspace, misreading), add)):
        raise NotFoundError("That review has just been deleted.")
    return made


def lift_mark(workspace: Workspace, id: str) -> Correction | None:
    # It outlives an attempt, since a commit whose answer was lost leaves the next one nothing.
    lifted: Correction | None = None

    def remove(review: ReviewRow, marks: list[Mark]) -> None:
        nonlocal lifted
        for mark in [mark for mark in marks if mark.id == id]:
            marks.remove(mark)
            lifted = _correction(review.item, review.id, mark)

    change_marks(workspace.writable_graph(), id.partition(":")[2].partition("-")[0], remove)
    return lifted


def marked_mentions(workspace: Workspace, item: str | None) -> list[Correction]:
    return [_correction(*each) for each in all_marks(workspace.graph, item and _item_id(workspace, item))]


def _item_id(workspace: Workspace, item: str) -> str:
    return items_named(workspace.graph, checked_ids([item])).get(item, item)


def _review_key(workspace: Workspace, misreading: Misreading) -> str:
    item, id = _item_id(workspace, misreading.item), misreading.review
    keys = reviews_of_item(workspace.graph, item, id)
    if misreading.user:
        (author,) = stored_user_ids(workspace, [misreading.user])
        keys = {user: key for user, key in keys.items() if user == author}
    if not keys:
        raise NotFoundError(f"The item {item!r} has no such review as {id!r}. A quote's `review` is its id.")
    if len(keys) > 1:
        raise InputError(f"{len(keys)} reviews of {item!r} have the id {id!r}. Name the user too.")
    return keys.popitem()[1]


def _meant(review: ReviewRow, misreading: Misreading) -> list[Mention]:
    start, quote = misreading.start, misreading.quote or ""

    def is_there(place: int | None) -> bool:
        if start is None or place is None:
            return start is None
        return place >= start and review.text.startswith(quote, place - start) if quote else place == start

    meant = [
        each for each in review.mentions if each[0] == misreading.term and is_there(each[2].get("start"))
    ]
    if not meant:
        has = ", ".join(f"{term!r} at {said.get('start')}" for term, _, said in review.mentions[:20])
        raise NotFoundError(f"The review has no such mention of {misreading.term!r}. It has {has or 'none'}.")
    return meant


def _mark_of(review: ReviewRow, meant: list[Mention]) -> Mark:
    term, _, first = meant[0]
    spans = [[said["start"], said["end"]] for _, _, said in meant if "start" in said]
    quote = review.text[
        first.get("quote_start", first.get("start", 0)) : first.get("quote_end", first.get("end", 0))
    ]
    id = f"misread:{review.key}-{fingerprint(term, spans)[:8]}"
    return Mark(id, term, spans, quote[:QUOTE_LENGTH], time.time())


def _correction(item: str, review: str, mark: Mark) -> Correction:
    place = f"“{mark.quote}”" if mark.quote else "one review"
    return Correction(
        id=mark.id,
        action="misread",
        text=f"Marked {mark.term} as misread in {place}.",
        item=item,
        review=review,
        term=mark.term,
        quote=mark.quote or None,
    )
