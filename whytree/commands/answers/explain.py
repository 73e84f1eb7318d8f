"""`explain` and `wording`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from basics import limits
from basics.errors import InputError
from evidence.thresholds import CAVEATS, SPECIFICITY
from whytree.commands.answers.product_options import Caveats, Wishes
from whytree.terminal import JsonFlag, note, open_workspace, print_json, say

if TYPE_CHECKING:
    from explain.shapes import Explanation, Finding

app = typer.Typer()

Interests = Annotated[
    list[str] | None,
    Option(
        "--interest", metavar="CONCEPT=up|down|off", help="What if: for this answer only. Repeat it for more."
    ),
]


@app.command()
def explain(
    user: Annotated[str | None, Option(help="Without one, say what the item is praised for.")] = None,
    item: Annotated[str | None, Option()] = None,
    pairs: Annotated[Path | None, Option(help="A file with the columns user and item.")] = None,
    top: Annotated[int, Option(min=1, max=limits.REASONS, help="The most reasons to give.")] = 3,
    quotes: Annotated[int, Option(min=0, max=limits.QUOTES, help="The most quotes for each.")] = 2,
    caveats: Caveats = CAVEATS,
    interests: Interests = None,
    wishes: Wishes = "",
    specificity: Annotated[
        float,
        Option(
            min=0, max=limits.SPECIFICITY, help="0 favours what is most often praised; more, rarer concepts."
        ),
    ] = SPECIFICITY,
    language: Annotated[
        str, Option(help="Such as de: sentences and names in it, and quotes in it first.")
    ] = "",
    detail: Annotated[
        bool, Option("--detail", help="Add the attention weights and scores to the JSON.")
    ] = False,
    save: Annotated[
        bool, Option("--save", help="Write the answers into the graph, with what each rests on.")
    ] = False,
    link: Annotated[bool, Option("--link", help="Print an address that draws the evidence.")] = False,
    skip_unknown: Annotated[
        bool, Option("--skip-unknown", help="Leave out pairs whose item is unknown, and answer the rest.")
    ] = False,
    encoding: Annotated[str, Option(help="Of the pairs file.")] = "utf-8",
    as_json: JsonFlag = False,
) -> None:
    """Say why an item suits a user, with counts and quotes."""
    from explain.interests import parse_interests
    from workflows.answers.explanations import ExplainOptions, explain_pairs
    from workflows.answers.records import without_unknown_items

    asked = asked_pairs(user, item, pairs, encoding)
    options = ExplainOptions(
        top,
        quotes,
        parse_interests(interests or []),
        detail,
        save=save,
        wishes=wishes,
        specificity=specificity,
        caveats=caveats,
        language=language,
    )
    with open_workspace() as workspace:
        if skip_unknown:
            asked, warnings = without_unknown_items(workspace, asked)
            for warning in warnings:
                note(warning)
        answers = explain_pairs(workspace, asked, options)
        if as_json:
            print_json(answers)
            return
        for answer in answers:
            show_explanation(answer)
            say(f"Open in Neo4j Browser: {answer.browser_url}\n" if link else "")


def asked_pairs(
    user: str | None, item: str | None, pairs: Path | None, encoding: str
) -> list[tuple[str | None, str]]:
    if pairs and user is None and item is None:
        from loaders.shops.queries import read_pairs

        return list(read_pairs(pairs, encoding))
    if item is not None and not pairs:
        return [(user, item)]
    raise InputError("Give --item, with or without --user, or else --pairs.")


def show_explanation(answer: "Explanation") -> None:
    from evidence.prose import counted

    say(headline(answer, " for you" if answer.personal else ""))
    say(answer.sentence)
    width = max((len(feature.name) for feature in answer.features), default=0)
    for feature in answer.features:
        text = feature.text + ("" if feature.supported else " (not backed by reviews)")
        lines = [
            counted(feature.phrases),
            text,
            feature.apart.text if feature.apart else "",
            feature.because_text,
        ]
        say(f"  {feature.name:{width}}  " + f"\n{'':{width + 4}}".join(filter(None, lines)))
        _show_quotes(feature, width + 4)
    for caveat in answer.caveats:
        say(
            "  Watch out: " + f"\n{'':{width + 4}}".join(filter(None, [counted(caveat.phrases), caveat.text]))
        )
        _show_quotes(caveat, width + 4)
    for text in answer.notes:
        say(text)


def _show_quotes(finding: "Finding", indent: int) -> None:
    for quote in finding.quotes:
        say(f'{"":{indent}}"{" ".join(quote.text.split())}"  ({" > ".join(quote.path)})')


@app.command()
def wording(
    personal: Annotated[str | None, Option(help="The sentence, with {features} and perhaps {item}.")] = None,
    general: Annotated[str | None, Option(help="The same, when the answer is not personal.")] = None,
    thin: Annotated[str | None, Option(help="The same, for reasons that rest on few reviews.")] = None,
    mixed: Annotated[str | None, Option(help="The same, for reasons with a mixed verdict.")] = None,
    no_reasons: Annotated[str | None, Option(help="The sentence when there is no reason to give.")] = None,
    block: Annotated[
        list[str] | None, Option(help="A word that keeps a quote or a phrase from being shown.")
    ] = None,
    unblock: Annotated[list[str] | None, Option(help="A word to allow again.")] = None,
    reset: Annotated[bool, Option("--reset", help="Go back to whytree's own wording.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Show or set how explanations are worded."""
    from explain.wording import Wording
    from workflows.answers.shop_wording import changed_wording, read_wording, store_wording

    sentences = {
        "personal": personal,
        "general": general,
        "thin": thin,
        "mixed": mixed,
        "no_reasons": no_reasons,
    }
    with open_workspace() as workspace:
        current = read_wording(workspace)
        wanted = changed_wording(Wording() if reset else current, sentences, block or [], unblock or [])
        if wanted != current:
            store_wording(workspace, wanted)
    if as_json:
        print_json([wanted])
        return
    say(f"Personal: {wanted.personal}\nGeneral: {wanted.general}\nNo reasons: {wanted.no_reasons}")
    for label, template in ("Thin", wanted.thin), ("Mixed", wanted.mixed):
        if template:
            say(f"{label}: {template}")
    say(f"Blocked words: {', '.join(wanted.blocked_words) or 'none'}")


def headline(answer: "Explanation", whom: str = "") -> str:
    if answer.rating is None:
        return answer.name
    if answer.scale == (0, 1):
        return f"{answer.name}: {answer.rating:.0%} chance of a thumb up{whom}"
    return f"{answer.name}: {answer.rating:.1f} stars predicted{whom}"
