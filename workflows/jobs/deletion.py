"""Taking a review or a user out again."""

from pydantic import BaseModel

from basics.errors import InputError, NotFoundError
from graph.queries import users
from graph.queries.catalogue import items_named
from graph.queries.reviews import review_key
from workflows.answers.records import checked_ids
from workflows.workspace.conventions import user_id_for_writing
from workflows.workspace.workspace import Workspace


class Deleted(BaseModel):
    reviews: int


def delete_review(workspace: Workspace, user: str | None, item: str | None, id: str | None) -> Deleted:
    checked_ids(each or "" for each in (user, item, id))
    if id and not (user or item):
        keys = users.review_keys(workspace.graph, id)
    elif user and item and not id:
        item = items_named(workspace.graph, [item]).get(item, item)
        keys = [review_key(user_id_for_writing(workspace, user), item)]
    else:
        raise InputError("Name the review by its user and its item, or by its id alone.")
    if len(keys) > 1:
        raise InputError(f"{len(keys)} reviews have the id {id!r}. Name one by its user and its item.")
    if not keys or not users.delete_review(workspace.writable_graph(), keys[0]):
        raise NotFoundError("There is no such review. It may have been deleted already.")
    return Deleted(reviews=1)


def delete_user(workspace: Workspace, user: str) -> Deleted:
    stored_id = user_id_for_writing(workspace, checked_ids([user])[0])
    if (reviews := users.delete_user(workspace.writable_graph(), stored_id)) is None:
        raise NotFoundError(f"There is no user {user!r}. They may have been deleted already.")
    return Deleted(reviews=reviews)
