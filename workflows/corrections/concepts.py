"""Moving, merging, renaming or hiding one concept. These are the edits that `tree apply` makes too."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from basics.errors import InputError
from concepts.hierarchy.edits import Edit
from concepts.hierarchy.outline import Outline
from concepts.tree import ConceptTree
from explain.interests import concept_number
from workflows.corrections.shapes import ConceptAction, ConceptChange, Correction
from workflows.jobs.tree_editing import with_browser_edits
from workflows.jobs.tree_state import TreeState
from workflows.workspace.workspace import Workspace

PATIENCE_SECONDS = 5  # enough for another correction, and not for a load
FIELDS: dict[ConceptAction, str] = {
    "accept": "accepted",
    "move": "parent",
    "merge": "merge_into",
    "rename": "name",
    "hide": "hide",
}


def change_concept(workspace: Workspace, change: ConceptChange) -> Correction:
    with _editing(workspace) as state:
        tree = state.tree()
        number = concept_number(tree, change.concept)
        id, value = tree.ids[number], _checked_value(tree, number, change)
        if change.action == "accept":  # its parent in view may stand in for a merged or hidden one
            value = state.edits.draft(state.built).parents.get(id, id)
        edits = state.edits.updated(state.built, {id: Edit(**{FIELDS[change.action]: value})})  # type: ignore[arg-type]
        replace(state, edits=edits).write(workspace.writable_graph())
    return _correction(id, change.action, value, state.built, edits.draft(state.built))


def undo_change(workspace: Workspace, correction: str) -> Correction | None:
    """The concept goes back to its edit before that one, or else to what the builder says."""
    with _editing(workspace) as state:
        undone = next((each for each in _changes(state) if each.id == correction), None)
        if undone is None or undone.action == "misread" or undone.concept is None:
            return None
        edits = state.edits.undone(state.built, undone.concept, FIELDS[undone.action])
        replace(state, edits=edits).write(workspace.writable_graph())
    return undone


def changed_concepts(workspace: Workspace) -> list[Correction]:
    state = TreeState.read(workspace.graph)
    return list(_changes(state)) if state else []


@contextmanager
def _editing(workspace: Workspace) -> Iterator[TreeState]:
    with workspace.exclusive(PATIENCE_SECONDS):
        yield with_browser_edits(workspace)


def _checked_value(tree: ConceptTree, number: int, change: ConceptChange) -> str:
    id, to = tree.ids[number], " ".join((change.to or "").split())
    if change.concept.casefold() not in (id.casefold(), tree.names[number].casefold()):
        raise InputError(
            f"{change.concept!r} is only one of the terms of {id!r}. Name that concept, or give the term a "
            "row of its own in `whytree tree apply`."
        )
    if change.action in ("hide", "accept"):
        return "branch" if change.branch else "alone"
    if not to:
        raise InputError(
            f"Say what to {change.action} {id!r} {'into' if change.action == 'merge' else 'to'}."
        )
    if change.action == "rename":
        if any(name.casefold() == to.casefold() for other, name in enumerate(tree.names) if other != number):
            raise InputError(f"Another concept is called {to!r}. Merge the two, or choose another name.")
        return to
    target = concept_number(tree, change.to or "")
    if target == number or (change.action == "move" and tree.first[number] <= target < number):
        raise InputError(f"{id!r} cannot go under or into itself. Choose a concept outside it.")
    if change.action == "merge" and target == tree.root:
        raise InputError(f"The root is never shown. To be rid of {id!r}, hide it.")
    return tree.ids[target]


def _changes(state: TreeState) -> Iterator[Correction]:
    built, draft = Outline.of(state.built), state.edits.draft(state.built)
    for id, edit in sorted(state.edits.by_concept.items()):
        # What an undo would not change is not listed. An added concept has no builder's parent to go back to.
        as_built = {
            "move": "" if edit.earlier_parents else edit.parent if edit.added else built.parents.get(id),
            "rename": "" if edit.earlier_names else built.names.get(id, id),
        }
        for action, field in FIELDS.items():
            if id in draft.names and getattr(edit, field) not in ("", as_built.get(action)):
                yield _correction(id, action, getattr(edit, field), state.built, draft)


def _correction(id: str, action: ConceptAction, value: str, built: ConceptTree, draft: Outline) -> Correction:
    name, other = draft.names[id], draft.names.get(value)
    text = {
        "accept": f"Accepted {name} under {other}.",
        "move": f"Moved {name} under {other}.",
        "merge": f"Merged {name} into {other}.",
        "rename": f"Renamed {built.names[built.number[id]] if id in built.number else id} to {value}.",
        "hide": f"Hid {name}{' and all beneath it' if value == 'branch' else ''}.",
    }[action]
    to = None if action == "hide" else value
    return Correction(id=f"{action}:{id}", action=action, text=text, concept=id, to=to)
