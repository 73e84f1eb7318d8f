"""`tree export`, `tree apply` and `tree reset`."""

from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, Field

from basics.errors import InputError, NotReadyError
from concepts.hierarchy.edits import Edit, Edits
from graph.queries import concept_tree
from loaders.shops.tree_file import TreeRow, read_tree_rows, tree_table
from workflows.jobs.tree import in_reading_order
from workflows.jobs.tree_state import TreeState
from workflows.workspace.workspace import Workspace


class EditReport(BaseModel):
    changed: int = Field(description="Concepts whose edits differ from before.")
    concepts: int


def export_tree(workspace: Workspace) -> str:
    """Merged and hidden concepts are in it too, so that those edits can be taken back."""
    state = with_browser_edits(workspace)
    rows = []
    for each in in_reading_order(
        state.edits.draft(state.built).tree(), concept_tree.read_terms(workspace.graph)
    ):
        edit = state.edits.by_concept.get(each.id, Edit())
        row = TreeRow(each.id, each.name, each.parent or "", edit.merge_into, edit.hide)
        rows.append((row, each.mentions, each.terms))
    return tree_table(rows)


def apply_tree(workspace: Workspace, path: Path, encoding: str = "utf-8") -> EditReport:
    """A concept that the file leaves out stays as it is."""
    rows = read_tree_rows(path, encoding)
    with workspace.exclusive():
        state = with_browser_edits(workspace)
        wishes = _wishes(rows, state.edits.draft(state.built).names)
        try:
            edits = state.edits.updated(state.built, wishes)
        except InputError as error:
            raise InputError(f"{path}: {error} Nothing was changed.") from None
        return _write(workspace, state, edits)


def reset_tree(workspace: Workspace, only_browser: bool) -> EditReport:
    """Edits in Neo4j Browser are not recorded until a load, a training or `tree apply` has seen them."""
    with workspace.exclusive():
        state = _stored(workspace)
        return _write(workspace, state, state.edits if only_browser else Edits())


def _stored(workspace: Workspace) -> TreeState:
    if (state := TreeState.read(workspace.graph)) is None:
        raise NotReadyError("There is no tree yet. Run `whytree load REVIEWS`.")
    return state


def with_browser_edits(workspace: Workspace) -> TreeState:
    state = _stored(workspace)
    return state.adopting(state.tree_in(workspace.graph))


def _wishes(rows: list[tuple[str, TreeRow]], names: dict[str, str]) -> dict[str, Edit]:
    """A row may point to a concept by its id or by its name, in any case."""
    names = names | {row.id: row.name for _, row in rows if row.name or row.id not in names}
    ids = {name.lower(): id for id, name in names.items()} | {id.lower(): id for id in names}

    def concept(word: str, place: str) -> str:
        if word and word not in names and word.lower() not in ids:
            raise InputError(f"{place}: there is no concept {word[:100]!r}. Correct it, or add a row for it.")
        return word if not word or word in names else ids[word.lower()]

    return {
        row.id: Edit(row.name, concept(row.parent, place), concept(row.merge_into, place), row.hide)
        for place, row in rows
    }


def _write(workspace: Workspace, state: TreeState, edits: Edits) -> EditReport:
    tree = replace(state, edits=edits).write(workspace.writable_graph())
    changed = {id for id, _ in state.edits.by_concept.items() ^ edits.by_concept.items()}
    return EditReport(changed=len(changed), concepts=len(tree))
