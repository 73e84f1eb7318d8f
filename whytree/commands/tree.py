"""`tree`."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from whytree.terminal import JsonFlag, note, open_workspace, print_json, say

if TYPE_CHECKING:
    from workflows.tree import TreeConcept

app = typer.Typer()
tree = typer.Typer()
app.add_typer(tree, name="tree")


@tree.callback(invoke_without_command=True)
def show(
    context: typer.Context,
    depth: Annotated[int | None, typer.Option(min=1, help="Draw this many levels below the root.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Draw the concept tree with its mention counts, or edit it."""
    if context.invoked_subcommand:
        return
    from workflows.tree import describe_tree

    with open_workspace() as workspace:
        concepts = describe_tree(workspace)
    if as_json:
        print_json(concepts)
        return
    say("\n".join(drawing(concepts, depth)))
    if len(concepts) == 1:
        note("There are no features yet. Load reviews with text, or with --aspects.")


def drawing(concepts: "list[TreeConcept]", depth: int | None = None) -> Iterator[str]:
    """The lines of a tree that is in reading order."""
    root, *others = concepts
    yield f"{root.name} ({root.mentions:,})"
    children_left = Counter(concept.parent for concept in others)
    margins: dict[str | None, list[str]] = {root.id: []}
    for concept in others:
        children_left[concept.parent] -= 1
        branch, below = ("├─ ", "│  ") if children_left[concept.parent] else ("└─ ", "   ")
        margin = margins[concept.parent]
        margins[concept.id] = [*margin, below]
        if depth is None or len(margin) < depth:
            yield f"{''.join(margin)}{branch}{concept.name} ({concept.mentions:,})"
