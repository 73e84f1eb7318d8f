"""The placements that a person should look at first."""

from pydantic import BaseModel, Field

from graph.queries.concept_tree import read_terms
from workflows.jobs.tree import in_reading_order
from workflows.jobs.tree_state import TreeState
from workflows.workspace.workspace import Workspace


class OtherParent(BaseModel):
    id: str
    name: str


class DoubtfulPlacement(BaseModel):
    id: str
    name: str
    parent: str
    parent_name: str
    mentions: int = Field(description="Of this concept and all beneath it.")
    doubt: float = Field(description="The chance that it does not belong under that parent.")
    others: list[OtherParent] = Field(description="The likeliest parents besides.")


def doubtful_placements(workspace: Workspace, top: int = 20) -> list[DoubtfulPlacement]:
    """By how many mentions are likely misplaced. What a person has edited or accepted is left out."""
    if (state := TreeState.read(workspace.graph)) is None:
        return []
    tree, found = state.tree(), []
    for each in in_reading_order(tree, read_terms(workspace.graph)):
        if each.parent and each.id in state.grown.doubts and each.id not in state.edits.by_concept:
            (doubt, likely), own = state.grown.doubts[each.id], tree.number[each.id]
            numbers = [tree.number[id] for id in likely if id in tree.number and id != each.parent]
            others = [
                OtherParent(id=tree.ids[n], name=tree.names[n])
                for n in numbers
                if not tree.first[own] <= n <= own
            ]
            parent_name = tree.names[tree.parent[own]]
            found.append(DoubtfulPlacement(**dict(each), parent_name=parent_name, doubt=doubt, others=others))
    return sorted(found, key=lambda each: (-each.doubt * each.mentions, each.id))[:top]
