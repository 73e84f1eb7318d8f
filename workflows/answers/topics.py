"""What a user would most likely name in a review of an item, good or bad."""

from collections.abc import Iterable, Iterator

import numpy as np
from pydantic import BaseModel, Field

from basics import limits
from basics.errors import LimitError
from explain.pairs import Pair
from graph.connection import batches
from workflows.answers.records import PAIRS_AT_ONCE, read_pairs
from workflows.workspace.workspace import Workspace


class Topic(BaseModel):
    id: str
    name: str
    chance: float = Field(description="That the review names it by its own terms, and not its children's.")


class Topics(BaseModel):
    user: str | None
    item: str
    name: str
    personal: bool = Field(description="False if the user has named no concept yet.")
    topics: list[Topic] = Field(description="The likeliest first.")
    model: str


def topics_of(
    workspace: Workspace, pairs: Iterable[Pair], top: int = 10, new: bool = False
) -> Iterator[Topics]:
    """An answer for each (user, item), in order. `new` leaves out what the user has named before."""
    if not 1 <= top <= limits.TOPICS:
        raise LimitError(f"Ask for 1 to {limits.TOPICS} topics.")
    for block in batches(pairs, PAIRS_AT_ONCE):
        read = read_pairs(workspace, block)
        model, tree, u, i = read.model, read.model.tree, read.u, read.i
        users, items = model.scorer.encode_users(read.users.records), read.encoded_items(read.shop.tables())
        concepts, chances = model.scorer.topics(users, items, u, i, top, new)
        personal = users.tree.subtrees.totals[np.array(u)].any(1).tolist()
        for pair, (user, item) in enumerate(block):
            found = zip(concepts[pair].tolist(), chances[pair].tolist(), strict=True)
            yield Topics(
                user=user or None,
                item=item,
                name=read.shop.items[i[pair]].name,
                personal=personal[pair],
                topics=[
                    Topic(id=tree.ids[concept], name=tree.names[concept], chance=chance)
                    for concept, chance in found
                    if concept >= 0
                ],
                model=model.name,
            )
