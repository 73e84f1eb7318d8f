"""A user's interests over the tree (the paper's Figure 1), and the user's own say in them."""

import json
from collections.abc import Mapping

from pydantic import BaseModel, Field

from basics.errors import NotFoundError
from explain.attention import attended
from explain.interests import checked_interests, heir_of, inherited
from graph.queries.users import change_interests, known_users
from workflows.answers.records import checked_ids, read_users
from workflows.workspace.conventions import user_id_for_writing
from workflows.workspace.workspace import Workspace


class Interest(BaseModel):
    id: str
    name: str
    parent: str | None
    level: int
    interest: float = Field(
        description="How likely they are to raise it: from 1 to the top of the scale, or 0."
    )
    attention: float = Field(description="The share that its parent gives it. 0 directly under the root.")
    own_attention: float = Field(description="The share that it keeps from its children.")
    mentions: int = Field(description="Of this concept and all beneath it.")
    raised: int = Field(description="The number of the user's reviews that hold those mentions.")
    emphasis: float = Field(description="The user's own setting: 0 is off, 1 is as learned.")


class Profile(BaseModel):
    user: str | None
    personal: bool
    reviews: int
    concepts: list[Interest] = Field(
        description="Those raised or set, each after its parent; the root first."
    )
    interests: dict[str, float] = Field(description="The settings that the user has made, by concept.")
    model: str


class StoredInterests(BaseModel):
    user: str
    interests: dict[str, float]


def profile(workspace: Workspace, user: str | None) -> Profile:
    model = workspace.model()
    tree, users = model.tree, read_users(workspace, model, [user or ""])
    reviews, settings = users.stored[0].reviews, users.interests[0]
    mentions, interest, attention, own_attention, _ = (
        x[0].tolist() for x in attended(model.scorer, users.records)
    )
    raised = users.raising(0, tree)
    shown = {
        *raised,
        *(above for id in settings if id in tree.number for above in tree.paths[tree.number[id]]),
    }
    raised[tree.root] = sum(any(term in tree.concept_of_term for term, _ in review[3]) for review in reviews)
    order = sorted(shown, key=lambda number: [(-interest[above], above) for above in tree.paths[number]])
    return Profile(
        user=user or None,
        personal=bool(reviews or settings),
        reviews=len(reviews),
        concepts=[
            Interest(
                id=tree.ids[number],
                name=tree.names[number],
                parent=tree.concepts[number].parent,
                level=int(tree.level[number]),
                interest=interest[number],
                mentions=mentions[number],
                attention=attention[number],
                own_attention=own_attention[number],
                raised=raised[number],
                emphasis=1 if users.emphasis is None else float(users.emphasis[0, number]),
            )
            for number in ([tree.root, *order] if order else [])
        ],
        interests=settings,
        model=model.name,
    )


def set_interests(workspace: Workspace, user: str, changes: Mapping[str, float]) -> StoredInterests:
    """Store emphases, such as 0 for "not interested in this". An emphasis of 1 undoes one."""
    stored_id = user_id_for_writing(workspace, checked_ids([user])[0])
    model = workspace.model()
    held = json.loads(read_users(workspace, model, [user]).stored[0].interests or "{}")
    # A setting can be undone even when its concept has since left the tree.
    undone = {id: 1.0 for id in held if changes.get(id) == 1}
    checked = checked_interests(model.tree, {word: changes[word] for word in changes if word not in undone})
    undone |= {id: 1.0 for id in held if heir_of(model, id) in checked.keys() | undone.keys()}
    if changes:
        held = change_interests(workspace.writable_graph(), stored_id, undone | checked)
    return StoredInterests(user=user, interests=inherited(model, held))


def check_user(workspace: Workspace, user: str, new_user: bool) -> None:
    """Before anything is stored, which would make the user: an unknown id is most often mistyped."""
    if not new_user and not known_users(
        workspace.graph, [user_id_for_writing(workspace, checked_ids([user])[0])]
    ):
        raise NotFoundError(
            f"There is no user {user!r}, so nothing was stored. Check the spelling, or make one with "
            "`new_user=true` (`--new-user`)."
        )
