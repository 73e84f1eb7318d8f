"""Search, and the overview that lets an analyst start without knowing an id."""

import json
from collections.abc import Sequence
from typing import get_args

from pydantic import BaseModel, Field

from basics.errors import InputError
from concepts.records import Scale
from evidence.empty_terms import is_empty_word
from graph import state
from graph.queries.answers import lookup
from graph.queries.answers.availability import read_names
from graph.queries.answers.lookup import Kind
from graph.queries.users import known_users
from workflows.answers.records import checked_ids
from workflows.workspace.conventions import DEMO_MARK, stored_scale, stored_user_ids
from workflows.workspace.database import browser_url
from workflows.workspace.workspace import Workspace

EXAMPLES = 6


class Named(BaseModel):
    kind: Kind
    id: str
    name: str


class ExamplePair(BaseModel):
    user: str
    item: str
    name: str


class Overview(BaseModel):
    counts: dict[str, int] = Field(description="Of reviews, users, items, concepts and pages.")
    model: str | None
    scale: Scale | None = Field(description="The lowest and highest rating. 0 and 1 are thumbs.")
    synthetic: bool = Field(description="Whether the workspace holds the demo's made-up reviews.")
    examples: list[Named]
    pairs: list[ExamplePair] = Field(description="Users and items to explain.")
    browser_url: str | None


def search(workspace: Workspace, text: str, kinds: Sequence[Kind] = (), top: int = 10) -> list[Named]:
    """Up to `top` of each kind. A hashed user is found by the whole of the shop's own id."""
    if not (text := checked_ids([text])[0].strip()):
        raise InputError("Give part of a name to search for.")
    found = []
    for kind in dict.fromkeys(kinds or get_args(Kind)):
        named = lookup.find_named(workspace.graph, kind, text, top)
        if kind == "user" and not named:
            named = [(id, id) for id in known_users(workspace.graph, stored_user_ids(workspace, [text]))]
        found += [Named(kind=kind, id=id, name=name) for id, name in named]
    return found


def overview(workspace: Workspace) -> Overview:
    database = workspace.graph
    examples, showcase = lookup.read_examples(database, EXAMPLES), state.read_state(database, DEMO_MARK)
    examples["concept"] = [each for each in examples["concept"] if not is_empty_word(each[1])][:EXAMPLES]
    busiest = [
        (user, item) for (user, _), (item, _) in zip(examples["user"], examples["item"][:2], strict=False)
    ]
    pairs = json.loads(showcase) if showcase else busiest
    names = read_names(database, [item for _, item in pairs])
    return Overview(
        counts=lookup.read_counts(database),
        model=state.active_model(database),
        scale=stored_scale(database),
        synthetic=showcase is not None,
        examples=[Named(kind=kind, id=id, name=name) for kind, own in examples.items() for id, name in own],
        pairs=[ExamplePair(user=user, item=item, name=names[item]) for user, item in pairs if item in names],
        browser_url=browser_url(workspace),
    )
