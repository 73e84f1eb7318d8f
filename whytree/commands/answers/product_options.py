"""The options that the commands on lists of products share."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from basics import limits
from basics.errors import InputError

Model = TypeVar("Model")

User = Annotated[str | None, typer.Option(help="The user's id. Without one, the list is for a visitor.")]
Top = Annotated[int, typer.Option(min=1, max=limits.LIST_LENGTH, help="How long the list is.")]
Preset = Annotated[str | None, typer.Option(help="default, next, quality, alike or popular.")]
Weights = Annotated[
    list[str] | None,
    typer.Option("--weight", metavar="NAME=VALUE", help="Change a metric's weight. May be repeated."),
]
Normalisation = Annotated[
    str | None, typer.Option(help="percentile, z-score, tail or none, in place of the preset's.")
]
Diversity = Annotated[
    float | None, typer.Option(help="From 0 to 1: how much to avoid entries that are alike.")
]
Categories = Annotated[
    list[str] | None,
    typer.Option("--category", help="Only items in or beneath this category. May be repeated."),
]
Candidates = Annotated[Path | None, typer.Option(metavar="FILE", help="Only these items, an id a line.")]
Exclude = Annotated[Path | None, typer.Option(metavar="FILE", help="Never these items, an id a line.")]
Cart = Annotated[
    list[str] | None, typer.Option(metavar="ITEM", help="An item that counts as history. May be repeated.")
]
Interests = Annotated[
    list[str] | None,
    typer.Option(
        "--interest", metavar="CONCEPT=HOW", help="What if: up, down, off or a number. May be repeated."
    ),
]
Wishes = Annotated[
    str, typer.Option(metavar="TEXT", help='Free text for interests, such as "quiet room, good breakfast".')
]
Caveats = Annotated[int, typer.Option(min=0, max=limits.CAVEATS, help="The most caveats for an item.")]
Quotes = Annotated[int, typer.Option(min=0, max=limits.QUOTES, help="Quotes for each reason.")]


def checked(model: type[Model], **fields: Any) -> Model:
    """A pydantic model from the options that were given, with its refusal in a user's words."""
    from pydantic import ValidationError

    try:
        return model(**{name: value for name, value in fields.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"The value of {problem['loc'][0]} will not do. {problem['msg']}.") from None


def ids_in(path: Path | None) -> list[str] | None:
    if path is None:
        return None
    from loaders.shops.queries import read_ids

    return read_ids(path)
