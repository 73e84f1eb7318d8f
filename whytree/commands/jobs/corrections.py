"""`correct` and `corrections`."""

from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer
from typer import Argument, Option

from basics.errors import InputError
from whytree.terminal import JsonFlag, note, open_workspace, print_json, print_table, say

if TYPE_CHECKING:
    from pydantic import BaseModel

    from workflows.corrections.shapes import Correction

app = typer.Typer()
correct = typer.Typer(
    help="Mark a mention as misread, or change a concept. Answers agree at once.", no_args_is_help=True
)
app.add_typer(correct, name="correct")

Concept = Annotated[str, Argument(help="A concept's id or name.")]
Shape = TypeVar("Shape", bound="BaseModel")


@correct.command()
def misread(
    item: Annotated[str, Option()],
    review: Annotated[str, Option(help="The review's id.")],
    term: Annotated[str, Option()],
    start: Annotated[int | None, Option(help="The mention's offset; else every mention of the term.")] = None,
    user: Annotated[str | None, Option(help="If two reviews of the item share an id.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Take a mention out of every count and quote."""
    from workflows.corrections.mentions import mark_misread
    from workflows.corrections.shapes import Misreading

    misreading = _checked(Misreading, item=item, review=review, term=term, start=start, user=user)
    with open_workspace() as workspace:
        _show(mark_misread(workspace, misreading), as_json)


@correct.command()
def move(concept: Concept, parent: Concept, as_json: JsonFlag = False) -> None:
    """Give a concept another parent."""
    _change(as_json, concept=concept, action="move", to=parent)


@correct.command()
def merge(concept: Concept, into: Concept, as_json: JsonFlag = False) -> None:
    """Count a concept's terms and children as another's."""
    _change(as_json, concept=concept, action="merge", to=into)


@correct.command()
def rename(concept: Concept, name: str, as_json: JsonFlag = False) -> None:
    """Give a concept another name. Its id stays."""
    _change(as_json, concept=concept, action="rename", to=name)


@correct.command()
def hide(
    concept: Concept,
    branch: Annotated[bool, Option("--branch", help="Hide all beneath it too.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Leave a concept out of every answer. Its children move up."""
    _change(as_json, concept=concept, action="hide", branch=branch)


@correct.command()
def accept(concept: Concept, as_json: JsonFlag = False) -> None:
    """Keep a concept under its parent, whatever a later build says."""
    _change(as_json, concept=concept, action="accept")


@correct.command()
def undo(id: Annotated[str, Argument(help="As `corrections` lists it.")], as_json: JsonFlag = False) -> None:
    """Take one correction back."""
    from workflows.answers.records import checked_ids
    from workflows.corrections import history

    with open_workspace() as workspace:
        undone = history.undo(workspace, *checked_ids([id]))
    if as_json:
        print_json([undone])
    else:
        say(f"Undone: {undone.text}")


@app.command()
def corrections(
    item: Annotated[str | None, Option(help="Only the marks on this item's reviews.")] = None,
    offset: Annotated[int, Option(min=0, help="Skip this many.")] = 0,
    as_json: JsonFlag = False,
) -> None:
    """List the corrections that hold."""
    from workflows.corrections.history import list_corrections

    with open_workspace() as workspace:
        found = list_corrections(workspace, item, offset)
    if as_json:
        print_json([found])
    elif found.corrections:
        print_table(["Id", "Correction"], ([each.id, each.text] for each in found.corrections))
    note(f"Corrections: {len(found.corrections):,} of {found.total:,}.")


def _change(as_json: bool, **fields: Any) -> None:
    from workflows.corrections.concepts import change_concept
    from workflows.corrections.shapes import ConceptChange

    change = _checked(ConceptChange, **fields)
    with open_workspace() as workspace:
        _show(change_concept(workspace, change), as_json)


def _checked(shape: type[Shape], **fields: Any) -> Shape:
    from pydantic import ValidationError

    try:
        return shape(**fields)
    except ValidationError as error:
        raise InputError("; ".join(f"{each['loc'][0]}: {each['msg']}" for each in error.errors())) from None


def _show(made: "Correction", as_json: bool) -> None:
    if as_json:
        print_json([made])
    else:
        say(f"{made.text} Its id, for `whytree correct undo`, is {made.id!r}.")
