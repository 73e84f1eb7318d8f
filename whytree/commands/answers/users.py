"""`profile`, `interests`, `review` and `delete`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from whytree.terminal import JsonFlag, open_workspace, print_json, print_table, say

app = typer.Typer()
delete = typer.Typer(
    help="Take reviews, a user or an item out of the graph and of every answer.", no_args_is_help=True
)
app.add_typer(delete, name="delete")

BAR = 12
NewUser = Annotated[
    bool, Option("--new-user/--known-user", help="Make the user if there is none with this id.")
]


@app.command()
def profile(user: Annotated[str | None, Option()] = None, as_json: JsonFlag = False) -> None:
    """Show a user's interests over the concept tree."""
    from workflows.answers import profiles

    with open_workspace() as workspace:
        found = profiles.profile(workspace, user)
    if as_json:
        print_json([found])
    elif not found.personal:
        say("Not personal: there is no review by this user.")
    elif not found.concepts:
        say(f"The {found.reviews:,} reviews by this user name no feature.")
    else:
        root, *concepts = found.concepts
        depth, top = {root.id: -1}, max(concept.interest for concept in concepts) or 1
        rows = []
        for concept in concepts:
            depth[concept.id] = depth[str(concept.parent)] + 1
            bar = f"{concept.interest:.1f} {'█' * round(BAR * concept.interest / top)}"
            setting = f"x {concept.emphasis:g}" if concept.id in found.interests else ""
            rows.append(
                [
                    "  " * depth[concept.id] + concept.name,
                    bar,
                    f"{concept.raised} of {found.reviews}",
                    setting,
                ]
            )
        print_table(["Concept", "Interest", "Reviews", "Set" if found.interests else ""], rows)


@app.command()
def interests(
    user: Annotated[str, Option()],
    settings: Annotated[list[str] | None, Argument(metavar="[CONCEPT=up|down|off|usual]...")] = None,
    new_user: NewUser = False,
    as_json: JsonFlag = False,
) -> None:
    """Store that a user cares more, less or not at all for a concept. `usual` undoes it."""
    from explain.interests import parse_interests
    from workflows.answers import profiles

    with open_workspace() as workspace:
        if settings:
            profiles.check_user(workspace, user, new_user)
        stored = profiles.set_interests(workspace, user, parse_interests(settings or []))
    if as_json:
        print_json([stored])
    else:
        say(
            "\n".join(f"{id} x {emphasis:g}" for id, emphasis in stored.interests.items())
            or "Nothing is set."
        )


@app.command()
def review(
    id: Annotated[str, Argument(help="The shop's own, or the one that an answer gives.")],
    item: Annotated[str | None, Option(help="If several reviews have the id.")] = None,
    user: Annotated[str | None, Option(help="Likewise.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show one review."""
    from loaders.shops.review_names import ReviewName
    from workflows.jobs import deletion

    with open_workspace() as workspace:
        found = deletion.fetch_review(workspace, ReviewName(id=id, user=user, item=item))
    if as_json:
        print_json([found])
    else:
        say(f"{found.user} on {found.item}" + ("" if found.rating is None else f", rated {found.rating:g}"))
        say(found.text)


@delete.command("review")
def delete_review(
    user: Annotated[str | None, Option()] = None,
    item: Annotated[str | None, Option()] = None,
    id: Annotated[list[str] | None, Option(help="The review's id. May be repeated.")] = None,
) -> None:
    """Delete reviews by their ids, or all of a user's of an item."""
    from workflows.jobs import deletion

    with open_workspace() as workspace:
        count = deletion.delete_review(workspace, user, item, *id or ()).reviews
    say("The review is deleted." if count == 1 >= len(id or ()) else f"{count:,} reviews are deleted.")


@delete.command("reviews")
def delete_reviews(file: Annotated[Path, Argument(help="With the column id, or user and item.")]) -> None:
    """Delete the reviews that a file lists."""
    from loaders.shops.review_names import read_review_names
    from workflows.jobs import deletion

    with open_workspace() as workspace:
        deleted = deletion.delete_reviews(workspace, read_review_names(file))
    say(f"{deleted.reviews:,} reviews are deleted. {len(deleted.not_found):,} were not found.")


@delete.command("item")
def delete_item(item: Annotated[str, Option()]) -> None:
    """Delete an item, with its reviews, purchases, aliases and feedback."""
    from workflows.jobs import deletion

    with open_workspace() as workspace:
        say(f"The item is deleted, with {deletion.delete_item(workspace, item).reviews:,} reviews.")


@delete.command("user")
def delete_user(user: Annotated[str, Option()]) -> None:
    """Delete a user, with their reviews, purchases, feedback and settings."""
    from workflows.jobs import deletion

    with open_workspace() as workspace:
        say(f"The user is deleted, with {deletion.delete_user(workspace, user).reviews:,} reviews.")
