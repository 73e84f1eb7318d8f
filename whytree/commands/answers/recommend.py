"""`recommend` and `why-not`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from basics import limits
from basics.errors import InputError
from evidence.thresholds import CAVEATS
from whytree.commands.answers import product_options as shared
from whytree.commands.answers.product_options import checked, ids_in
from whytree.ranking_display import print_parts
from whytree.terminal import JsonFlag, open_workspace, print_json, print_table, say

if TYPE_CHECKING:
    from explain.shapes import Finding
    from workflows.answers.lists.product_lists import ProductOptions
    from workflows.answers.lists.recommendations import Recommendations
    from workflows.answers.lists.why_not import WhyNot

app = typer.Typer()

BRIEF: Any = {
    **dict.fromkeys(["user", "personal", "fallback", "model"], True),
    "items": {"__all__": {"id", "name", "score", "sentence"}},
}


@app.command()
def recommend(
    user: shared.User = None,
    users: Annotated[Path | None, typer.Option(metavar="FILE", help="Many users, an id a line.")] = None,
    top: shared.Top = 10,
    bottom: Annotated[bool, typer.Option("--bottom", help="List the lowest ranked instead.")] = False,
    preset: shared.Preset = None,
    weights: shared.Weights = None,
    normalisation: shared.Normalisation = None,
    diversity: shared.Diversity = None,
    categories: shared.Categories = None,
    candidates: shared.Candidates = None,
    exclude: shared.Exclude = None,
    cart: shared.Cart = None,
    interests: shared.Interests = None,
    wishes: shared.Wishes = "",
    reasons: Annotated[int, typer.Option(min=0, max=limits.REASONS, help="Reasons for each item.")] = 3,
    quotes: shared.Quotes = 1,
    caveats: shared.Caveats = CAVEATS,
    brief: Annotated[bool, typer.Option("--brief", help="Give only each item's score and sentence.")] = False,
    save: Annotated[bool, typer.Option("--save", help="Write the lists into the graph too.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """List items for a user, each with its reasons and each metric's part in its score."""
    from workflows.answers.lists import recommendations

    if user is not None and users is not None:
        raise InputError("Give --user or --users, but not both.")
    if save and not user and users is None:
        raise InputError("A visitor's list cannot be saved. Give --user or --users.")
    asked: list[str | None] = [user] if (many := ids_in(users)) is None else [*many]
    options = _options(
        weights,
        interests,
        candidates,
        exclude,
        top=top,
        bottom=bottom,
        preset=preset,
        normalisation=normalisation,
        diversity=diversity,
        categories=categories,
        cart=cart,
        wishes=wishes,
        reasons=reasons,
        quotes=0 if brief else quotes,
        caveats=caveats,
    )
    with open_workspace() as workspace:
        for answer in recommendations.recommend(workspace, asked, options, save):
            if as_json:
                print(answer.model_dump_json(include=BRIEF if brief else None))
            else:
                _print_list(f"For {answer.user or 'a visitor'}", answer, brief)


@app.command("why-not")
def why_not(
    item: Annotated[str, typer.Option(help="The item that is missing from the list.")],
    user: shared.User = None,
    top: shared.Top = 10,
    preset: shared.Preset = None,
    weights: shared.Weights = None,
    normalisation: shared.Normalisation = None,
    diversity: shared.Diversity = None,
    categories: shared.Categories = None,
    candidates: shared.Candidates = None,
    exclude: shared.Exclude = None,
    cart: shared.Cart = None,
    interests: shared.Interests = None,
    wishes: shared.Wishes = "",
    quotes: shared.Quotes = 1,
    as_json: JsonFlag = False,
) -> None:
    """Say why an item is not recommended: its rank, what held it back, and where it fails the user."""
    from workflows.answers.lists.why_not import why_not

    options = _options(
        weights,
        interests,
        candidates,
        exclude,
        top=top,
        preset=preset,
        normalisation=normalisation,
        diversity=diversity,
        categories=categories,
        cart=cart,
        wishes=wishes,
        quotes=quotes,
    )
    with open_workspace() as workspace:
        answer = why_not(workspace, user, item, options)
    if as_json:
        print_json([answer])
    else:
        _print_why_not(answer)


def print_similar_items(
    corpora: list[list[str]], as_json: bool, user: str | None = None, **options: Any
) -> None:
    """`similar --items`. The options are those of `ProductOptions`, and None leaves one as it is."""
    from workflows.answers.lists.product_lists import ProductOptions
    from workflows.answers.lists.recommendations import similar_items

    with open_workspace() as workspace:
        for items in corpora:
            answer = similar_items(workspace, items, checked(ProductOptions, cart=items, **options), user)
            if as_json:
                print_json([answer])
            else:
                _print_list(f"Like {', '.join(items)}", answer, brief=False)


def _options(
    weights: list[str] | None,
    interests: list[str] | None,
    candidates: Path | None,
    exclude: Path | None,
    **others: Any,
) -> "ProductOptions":
    from explain.interests import parse_interests
    from ranking.shapes import parse_weights
    from workflows.answers.lists.product_lists import ProductOptions

    return checked(
        ProductOptions,
        weights=parse_weights(weights or []),
        interests=parse_interests(interests or []),
        candidates=ids_in(candidates),
        exclude=ids_in(exclude),
        **others,
    )


def _print_list(heading: str, answer: "Recommendations", brief: bool) -> None:
    end = "lowest" if answer.bottom else "best"
    say(f"{heading}: the {end} of {answer.candidates:,} candidates ({answer.preset}, {answer.normalisation})")
    for note in answer.notes:
        say(note)
    places = range(answer.candidates, 0, -1) if answer.bottom else range(1, answer.candidates + 1)
    for place, entry in zip(places, answer.items, strict=False):
        name = entry.id if entry.name == entry.id else f"{entry.name} ({entry.id})"
        say(f"\n{place:>2}. {name}  {entry.score:.3f}")
        if entry.reasons:
            say(f"    {entry.sentence}")
        if entry.unmet:
            say(f"    Not met: {', '.join(entry.unmet)}")
        if brief:
            continue
        if entry.because:
            say(f"    Because of: {'; '.join(own.name for own in entry.because)}")
        for reason in entry.reasons:
            _print_finding(f"{reason.name}: ", reason)
        for caveat in entry.caveats:
            _print_finding("Watch out: ", caveat)
        print_parts(entry)
    say()


def _print_finding(lead: str, finding: "Finding") -> None:
    from evidence.prose import counted

    say(f"    {lead}{finding.text}")
    if finding.phrases:
        say(f"      {counted(finding.phrases)}")
    for quote in finding.quotes:
        say(f'      "{" ".join(quote.text.split())}"')


def _print_why_not(answer: "WhyNot") -> None:
    say(answer.summary)
    if answer.held_back_by:
        say(f"\nIt scores {answer.score:.3f}; the list goes down to {answer.needed:.3f}.")
        print_table(
            ["    metric", "adds", "on the list", "gap"],
            (
                [f"    {each.metric}", f"{each.contribution:.3f}", f"{each.listed:.3f}", f"{each.gap:.3f}"]
                for each in answer.held_back_by
            ),
        )
    if answer.failures:
        say("\nWhere it fails you:")
    for failure in answer.failures:
        _print_finding("", failure)
    if answer.explanation.features:
        say(f"\nIn its favour: {answer.explanation.sentence}")
