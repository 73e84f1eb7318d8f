"""`compare`, `report` and `search`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from basics import limits
from whytree.commands.answers.explain import headline
from whytree.commands.answers.product_options import Interests, Quotes, Wishes
from whytree.terminal import JsonFlag, note, open_workspace, print_json, print_table, say

if TYPE_CHECKING:
    from evidence.shapes import Said

app = typer.Typer()
report = typer.Typer(help="Report on an item, a concept or the whole tree.", no_args_is_help=True)
app.add_typer(report, name="report")

Top = Annotated[int, Option(min=1, max=limits.REPORT_ROWS, help="The most rows in a list.")]


@app.command()
def compare(
    items: Annotated[list[str], Argument(metavar="ITEM ITEM")],
    user: Annotated[str | None, Option(help="Whose interests set the order.")] = None,
    top: Top = 10,
    quotes: Quotes = 1,
    interests: Interests = None,
    wishes: Wishes = "",
    as_json: JsonFlag = False,
) -> None:
    """Compare two items for one user, concept by concept."""
    from explain.interests import parse_interests
    from workflows.answers import explanations

    with open_workspace() as workspace:
        found = explanations.compare(
            workspace, user, items, top, quotes, parse_interests(interests or []), wishes
        )
    if as_json:
        print_json([found])
        return
    say(found.summary)
    for answer in found.items:
        say(" ".join([f"{headline(answer)}.", *answer.notes]))
    for concept in found.concepts:
        say(f"\n{concept.name}" + (f" (in {concept.raised} of your reviews)" if concept.raised else ""))
        for answer, said in zip(found.items, concept.sides, strict=True):
            _show(f"{'*' if concept.better == answer.item else ' '} {answer.name}", said)


@report.command("item")
def item_report(item: str, quotes: Quotes = 1, as_json: JsonFlag = False) -> None:
    """What an item is praised and criticised for, against its category. The JSON has quotes."""
    from evidence.prose import counted
    from workflows.answers import questions

    with open_workspace() as workspace:
        found = questions.item_report(workspace, item, quotes)
    if as_json:
        print_json([found])
        return
    say(f"{found.name}: {found.reviews:,} reviews. {found.sentence}")
    for label, points in ("Praise", found.praise_points), ("Complaints", found.criticism_points):
        if points:
            say(f"{label}: {counted(points)}")
    say(f"Its peers are the {found.peers:,} other items in {found.category or 'the workspace'}.\n")
    print_table(
        ["Concept", "Praised by", "Criticised by", "Share of praise, against its peers"],
        (
            [
                "  " * each.depth + each.name,
                each.praised,
                each.criticised,
                "-" if each.lead is None else f"{100 * each.lead:+z.0f} points",
            ]
            for each in found.concepts
        ),
    )


@report.command("concept")
def concept_report(concept: str, top: Top = 10, quotes: Quotes = 1, as_json: JsonFlag = False) -> None:
    """The best and worst items on a concept and all beneath it, and who cares about it."""
    from workflows.answers import questions

    with open_workspace() as workspace:
        found = questions.concept_report(workspace, concept, top, quotes)
    if as_json:
        print_json([found])
        return
    counts = f"praised in {found.praised:,} reviews, criticised in {found.criticised:,}"
    say(f"{found.name}: {counts}, on {found.items:,} items")
    for heading, listed in ("Best", found.best), ("Worst", found.worst):
        say(f"\n{heading}:" if listed else f"\n{heading}: none")
        for each in listed:
            _show(f"  {each.name}", each)
    say(f"\nRaised by {found.users:,} users. The keenest:")
    for user in found.keenest:
        say(f"  {user.id}: in {user.raised} of {user.reviews} reviews")


@report.command("tree")
def tree_report(as_json: JsonFlag = False) -> None:
    """How many of the shop's reviews praise and criticise each concept."""
    from workflows.answers import questions

    with open_workspace() as workspace:
        found = questions.tree_report(workspace)
    if as_json:
        return print_json(found)
    rows = ([each.name, each.praised, each.criticised] for each in found)
    print_table(["Concept", "Praised by", "Criticised by"], rows)


@app.command()
def search(
    text: Annotated[list[str], Argument(metavar="TEXT", help="Part of a name or an id.")],
    kind: Annotated[Literal["user", "item", "concept", "page"] | None, Option()] = None,
    top: Top = 10,
    as_json: JsonFlag = False,
) -> None:
    """Find users, items, concepts and pages by part of a name."""
    from workflows.answers import lookup

    with open_workspace() as workspace:
        found = lookup.search(workspace, " ".join(text), [kind] if kind else [], top)
    if as_json:
        print_json(found)
    elif found:
        print_table(["Kind", "Id", "Name"], ([each.kind, each.id, each.name] for each in found))
    else:
        note("Nothing has such a name.")


def _show(lead: str, said: "Said") -> None:
    say(f"{lead}: praised by {said.praised:,}, criticised by {said.criticised:,}")
    for sign, quotes in ("+", said.praise), ("-", said.criticism):
        for quote in quotes:
            say(f'      {sign} "{" ".join(quote.text.split())}"')
