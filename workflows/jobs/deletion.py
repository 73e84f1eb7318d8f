"""Fetching a review by its id, and taking reviews, users and items out again."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from basics.errors import InputError, NotFoundError
from graph.queries import removal
from graph.queries.catalogue import items_named
from graph.queries.identity import Version
from graph.queries.versions import named_versions
from graph.user_key import STORED_ID
from loaders.shops.review_names import ReviewName
from workflows.answers.records import checked_ids
from workflows.background.uploads import delete_uploads_with
from workflows.jobs.erasure import finish_erasing
from workflows.workspace.conventions import hash_key_for_writing, stored_user_ids, user_id_for_writing
from workflows.workspace.workspace import Workspace


class FetchedReview(BaseModel):
    id: str = Field(description="The shop's own, or else one that whytree gave it.")
    user: str
    item: str
    rating: float | None
    time: int | None
    text: str


class Deleted(BaseModel):
    reviews: int


class DeletedMany(Deleted):
    not_found: list[ReviewName] = Field(description="They may have been deleted already.")


def fetch_review(workspace: Workspace, name: ReviewName) -> FetchedReview:
    (found,), _ = _named(workspace, [name])
    if not found:
        raise NotFoundError("There is no such review. It may have been deleted.")
    return FetchedReview(
        **found[0]._asdict() | {"id": found[0].id or found[0].key, "time": found[0].time or None}
    )


def delete_reviews(workspace: Workspace, names: Sequence[ReviewName]) -> DeletedMany:
    """All or, if one is ambiguous, none."""
    found, pairs = _named(workspace, names, for_writing=True)
    if doomed := list({each.key: each for own in found for each in own}.values()):
        removal.delete_reviews(workspace.writable_graph(), doomed, pairs)
    return DeletedMany(
        reviews=len(doomed), not_found=[name for name, own in zip(names, found, strict=True) if not own]
    )


def delete_review(workspace: Workspace, user: str | None, item: str | None, *ids: str | None) -> Deleted:
    names = [ReviewName(id=id, user=user, item=item) for id in ids or [None]]
    if not (reviews := delete_reviews(workspace, names).reviews):
        raise NotFoundError("There is no such review. It may have been deleted already.")
    return Deleted(reviews=reviews)


def delete_user(workspace: Workspace, user: str, patience: float = -1) -> Deleted:
    """If a job holds the workspace for longer than `patience` seconds, it erases the files when it ends."""
    stored_id = user_id_for_writing(workspace, checked_ids([user])[0])
    if (reviews := removal.delete_user(workspace.writable_graph(), stored_id)) is not None:
        delete_uploads_with(workspace, user, [each.text for each in reviews])
    finish_erasing(workspace, patience)  # also of an earlier deletion that was cut short
    if reviews is None:
        raise NotFoundError(f"There is no user {user!r}. They may have been deleted already.")
    return Deleted(reviews=len(reviews))


def delete_item(workspace: Workspace, item: str) -> Deleted:
    owner = items_named(workspace.graph, checked_ids([item])).get(item)
    if owner is None:
        raise NotFoundError(f"There is no item {item!r}. It may have been deleted already.")
    if owner != item:
        raise InputError(
            f"{item!r} stands for the item {owner!r}. To delete that with all its variants, name it."
        )
    return Deleted(reviews=removal.delete_item(workspace.writable_graph(), item))


def _named(
    workspace: Workspace, names: Sequence[ReviewName], for_writing: bool = False
) -> tuple[list[list[Version]], list[tuple[str, str]]]:
    """Each name's reviews, and the pairs of user and item that are named as a whole."""
    ids, users, items = (
        checked_ids(getattr(n, part) or "" for n in names) for part in ("id", "user", "item")
    )
    if for_writing and not all(STORED_ID.fullmatch(user) for user in users if user):
        hash_key_for_writing(workspace)  # refuses if the key is lost
    owners = items_named(workspace.graph, items)
    asked = list(zip(ids, stored_user_ids(workspace, users), map(owners.get, items, items), strict=True))
    found = named_versions(workspace.graph, asked)
    return found, [(user, item) for (id, user, item), own in zip(asked, found, strict=True) if own and not id]
