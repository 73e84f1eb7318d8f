"""`reviews`, `trends`, `alerts`, `fixes`, `rivals` and `find`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Literal
from urllib.parse import parse_qs

import typer
from typer import Argument, Option

from whytree.commands.answers.analysis import Top
from whytree.commands.answers.product_options import Categories, Quotes, checked
from whytree.terminal import JsonFlag, note, open_workspace, print_json, print_table, say

if TYPE_CHECKING:
    from evidence.questions.shapes import Share
    from evidence.shapes import Quote

app = typer.Typer()

Item = Annotated[str | None, Option(help="Without an item or a category, the whole shop.")]
Category = Annotated[str | None, Option(help="The items in and beneath it.")]
Concept = Annotated[str | None, Option(help="Its id, name or term. It includes all beneath it.")]
Day = Annotated[str | None, Option(metavar="YYYY-MM-DD", help="The day is included.")]


@app.command()
def reviews(
    item: Item = None,
    category: Category = None,
    without: Annotated[str | None, Option(metavar="ITEM", help="Leave this item out.")] = None,
    id: Annotated[str | None, Option(help="The review's own.")] = None,
    user: str | None = None,
    also_reviewed: Annotated[str | None, Option(metavar="ITEM", help="By this item's reviewers.")] = None,
    concept: Concept = None,
    phrase: Annotated[str | None, Option(metavar="ID", help="One of the item's key points.")] = None,
    polarity: Annotated[int | None, Option(help="1 for praise, -1 for criticism.")] = None,
    since: Day = None,
    until: Day = None,
    undated: Annotated[bool, Option("--undated", help="Only those without a date.")] = False,
    min_stars: float | None = None,
    max_stars: float | None = None,
    text: Annotated[str | None, Option(help="Words that stand in the review just so, in any case.")] = None,
    language: Annotated[str | None, Option(help="Such as de.")] = None,
    top: Top = 20,
    after: Annotated[str | None, Option(help="Where the page before ended.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """List the reviews behind a count, newest first."""
    options = dict(locals())
    from evidence.questions.requests import ReviewRequest
    from evidence.table import day_of
    from workflows.answers.reviews import list_reviews

    with open_workspace() as workspace:
        found = list_reviews(workspace, checked(ReviewRequest, **options))
        thumbs = workspace.model().has_thumbs
    if as_json:
        return print_json([found])
    say(f"Reviews: {found.total:,}")
    for review in found.reviews:
        stars = None if review.rating is None else f"{review.rating:g} stars"
        if stars and thumbs:
            stars = "thumb up" if review.rating else "thumb down"
        facts = [review.name, stars, review.time and day_of(review.time), review.user]
        say("\n" + ", ".join(str(fact) for fact in facts if fact))
        marked = [(each.start, each.end) for each in review.mentions if found.concept] + review.matches
        say("  " + " ".join(_bracketed(review.text, marked).split()))
    if found.next:
        note(f"For more, add --after={parse_qs(found.next.partition('?')[2])['after'][0]}")


@app.command()
def trends(
    item: Item = None,
    category: Category = None,
    concept: Concept = None,
    by: Literal["month", "quarter"] = "month",
    since: Day = None,
    until: Day = None,
    as_json: JsonFlag = False,
) -> None:
    """Show praise and criticism of a concept over time, as shares of each period's reviews."""
    options = dict(locals())
    from evidence.questions.requests import TrendRequest
    from workflows.answers.questions import trend

    with open_workspace() as workspace:
        found = trend(workspace, checked(TrendRequest, **options))
    if as_json:
        return print_json([found])
    print_table(
        ["From", "Reviews", "Praised (95% interval)", "Criticised (95% interval)"],
        (
            [
                each.start,
                each.reviews,
                _share(each.praised, each.praise),
                _share(each.criticised, each.criticism),
            ]
            for each in found.periods
        ),
    )
    if found.undated:
        note(f"Reviews without a date: {found.undated:,}")


@app.command()
def alerts(
    item: Item = None,
    category: Category = None,
    until: Annotated[str | None, Option(metavar="YYYY-MM-DD", help="As they were on this day.")] = None,
    top: Top = 20,
    quotes: Quotes = 1,
    as_json: JsonFlag = False,
) -> None:
    """List the complaints that have risen by more than chance allows."""
    options = dict(locals())
    from evidence.questions.requests import AlertRequest
    from workflows.answers import questions as answers

    with open_workspace() as workspace:
        found = answers.alerts(workspace, checked(AlertRequest, **options))
    if as_json:
        return print_json([found])
    if found.as_of is None:
        return say("No review has a date, so nothing can be seen to change.")
    say(f"Alerts as of {found.as_of}: {found.total:,}. Items tested: {found.watched:,}.")
    for alert in found.alerts:
        say(f"\n{alert.name}. {alert.text}")
        _quote(alert.quotes)


@app.command()
def fixes(
    item: Annotated[str, Option()], top: Top = 5, quotes: Quotes = 1, as_json: JsonFlag = False
) -> None:
    """Say what to fix first: an item's complaints, by the stars that each costs it."""
    options = dict(locals())
    from evidence.prose import counted
    from evidence.questions.requests import FixRequest
    from workflows.answers import questions as answers

    with open_workspace() as workspace:
        found = answers.fixes(workspace, checked(FixRequest, **options))
        thumbs = workspace.model().has_thumbs
    if as_json:
        return print_json([found])
    say(f"{_heading(found.name, found.reviews, found.mean_rating, thumbs)}. {found.summary}")
    for fix in found.fixes:
        cost = (
            ""
            if fix.cost is None
            else f"; costs {fix.cost:.0%} of the thumbs ({fix.cost_low:.0%} to {fix.cost_high:.0%})"
            if thumbs
            else f"; costs {fix.cost:.2f} stars ({fix.cost_low:.2f} to {fix.cost_high:.2f})"
        )
        say(f"\n{fix.name}: criticised {fix.criticised:,}, praised {fix.praised:,}{cost}")
        if fix.phrases:
            say(f"    {counted(fix.phrases)}")
        if fix.parts:
            say("    " + ", ".join(f"{part.name} {part.criticised:,}" for part in fix.parts))
        _quote(fix.quotes)


@app.command()
def rivals(
    item: Annotated[str, Option()],
    rival: Annotated[list[str] | None, Option(help="In place of the closest. May be repeated.")] = None,
    count: Annotated[int, Option(help="How many of the closest.")] = 3,
    top: Top = 10,
    quotes: Quotes = 1,
    as_json: JsonFlag = False,
) -> None:
    """Put an item beside its closest competitors, concept by concept. The JSON has quotes."""
    options = dict(locals())
    from evidence.questions.requests import RivalRequest
    from workflows.answers import questions as answers

    with open_workspace() as workspace:
        found = answers.rivals(workspace, checked(RivalRequest, **options))
    if as_json:
        return print_json([found])
    say(f"{found.summary}\n")
    print_table(
        ["Praised / criticised", *(each.name for each in found.items), "It is"],
        (
            [each.name, *(f"{side.praised:,} / {side.criticised:,}" for side in each.sides), each.standing]
            for each in found.concepts
        ),
    )


@app.command()
def find(
    words: Annotated[list[str] | None, Argument(metavar="TEXT", help="What it should be good at.")] = None,
    text: Annotated[str, Option(help="The same, as an option.")] = "",
    must: Annotated[list[str] | None, Option(help="A wish that has to be met. May be repeated.")] = None,
    category: Categories = None,
    min_price: float | None = None,
    max_price: float | None = None,
    top: Top = 10,
    quotes: Quotes = 1,
    as_json: JsonFlag = False,
) -> None:
    """Find items by what they are good at: `whytree find "quiet room, good breakfast"`."""
    options = dict(locals(), text=" ".join([*(words or []), text]).strip())
    from evidence.prose import counted
    from evidence.questions.requests import FindRequest
    from workflows.answers import questions as answers

    with open_workspace() as workspace:
        found = answers.find(workspace, checked(FindRequest, **options))
        thumbs = workspace.model().has_thumbs
    if as_json:
        return print_json([found])
    for wish in found.concepts:
        read = (
            ""
            if wish.words == wish.name.strip('"')
            else f', {"for" if wish.exact else "nearest to"} "{wish.words}"'
        )
        say(f"{'Must have' if wish.must else 'Wish'}: {wish.name}{read}")
    for line in found.notes:
        say(line)
    for each in found.items:
        price = "" if each.price is None else f", price {each.price:,.2f}"
        say(f"\n{_heading(each.name, each.reviews, each.mean_rating, thumbs)}{price}")
        for proof in each.concepts:
            unmet = "" if proof.met else " (not met)"
            say(f"  {proof.name}{unmet}: praised {proof.praised:,}, criticised {proof.criticised:,}")
            if proof.phrases:
                say(f"    {counted(proof.phrases)}")
            _quote(proof.quotes)


def _heading(name: str, reviews: int, rating: float | None, thumbs: bool) -> str:
    return f"{name}: {reviews:,} review{'s' * (reviews != 1)}" + (
        "" if rating is None else f", {rating:.0%} thumbs up" if thumbs else f", {rating:.1f} stars"
    )


def _quote(quotes: "Iterable[Quote]") -> None:
    for quote in quotes:
        say(f'    "{" ".join(quote.text.split())}"')


def _share(count: int, share: "Share | None") -> str:
    return f"{count:,}: {share.share:.0%} ({share.low:.0%} to {share.high:.0%})" if share else "-"


def _bracketed(text: str, spans: Iterable[tuple[int | None, int | None]]) -> str:
    parts, done = [], 0
    for start, end in sorted((start, end) for start, end in spans if start is not None and end is not None):
        if start >= done:
            parts.append(f"{text[done:start]}[{text[start:end]}]")
            done = end
    return "".join(parts) + text[done:]
