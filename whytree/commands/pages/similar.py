"""`similar`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from basics import limits
from basics.errors import InputError
from whytree.commands.answers.product_options import Categories, Exclude, checked, ids_in
from whytree.commands.answers.recommend import print_similar_items
from whytree.commands.pages.loading import CandidatesFile, CandidatesFrom
from whytree.ranking_display import print_parts
from whytree.terminal import JsonFlag, note, open_workspace, print_json, say

if TYPE_CHECKING:
    from workflows.pages.ranking import SimilarPages

app = typer.Typer()


@app.command()
def similar(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="PAGE...", help="The corpus: titles or pasted addresses.")
    ] = None,
    items: Annotated[bool, typer.Option("--items", help="The names are item ids: more like these.")] = False,
    queries: Annotated[
        Path | None, typer.Option(metavar="FILE", help='Many corpora, as lines of {"corpus": [titles]}.')
    ] = None,
    top: Annotated[int, typer.Option(min=1, max=limits.LIST_LENGTH, help="How many to list.")] = 10,
    bottom: Annotated[bool, typer.Option("--bottom", help="List the lowest scores instead.")] = False,
    preset: Annotated[
        str | None, typer.Option(help="For pages: default, paper-even, paper-no-links or paper-final.")
    ] = None,
    weight: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Change a metric's weight. May be repeated."),
    ] = None,
    normalisation: Annotated[
        str | None, typer.Option(help="percentile, z-score, tail or none, in place of the preset's.")
    ] = None,
    diversity: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="From 0 to 1: how much to avoid entries that are alike."),
    ] = None,
    candidates: CandidatesFile = None,
    candidates_from: CandidatesFrom = None,
    categories: Categories = None,
    exclude: Exclude = None,
    compare: Annotated[
        list[str] | None,
        typer.Option(metavar="PAGE", help="Also show this candidate, wherever it stands. May be repeated."),
    ] = None,
    user: Annotated[
        str | None, typer.Option(help="Use this user's weights, and leave out what they rejected.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Rank pages, or items, like the ones named, with each metric's part in the score."""
    from loaders.shops.queries import read_corpora
    from ranking.shapes import choose_normalisation, parse_weights
    from workflows.pages.ranking import PageOptions
    from workflows.pages.similar import similar_pages

    if bool(names) == (queries is not None):
        raise InputError("Name some pages, or give --queries FILE, but not both.")
    if (candidates_from or compare) if items else (categories or exclude):
        raise InputError(
            "--candidates-from and --compare are for pages; --category and --exclude for --items."
        )
    corpora = read_corpora(queries) if queries else [names or []]
    shared: dict[str, Any] = {
        "top": top,
        "bottom": bottom,
        "preset": preset,
        "weights": parse_weights(weight or []),
        "normalisation": choose_normalisation(normalisation),
        "diversity": diversity,
        "candidates": ids_in(candidates),
    }
    if items:
        print_similar_items(corpora, as_json, user, categories=categories, exclude=ids_in(exclude), **shared)
        return
    options = checked(PageOptions, candidates_from=candidates_from, compare=compare, user=user, **shared)
    with open_workspace() as workspace:
        for answer in similar_pages(workspace, corpora, options):
            if as_json:
                print_json([answer])
            else:
                _print_pages(answer)


def _print_pages(answer: "SimilarPages") -> None:
    weighting = f"your feedback on {answer.preset}" if answer.personal else answer.preset
    say(
        f"{'Least' if answer.bottom else 'Most'} like {', '.join(answer.corpus)}, of {answer.candidates:,} "
        f"candidates ({weighting}, {answer.normalisation}):"
    )
    last = answer.candidates
    places = range(last, 0, -1) if answer.bottom else range(1, last + 1)
    for place, entry in [*zip(places, answer.items, strict=False), *((e.place, e) for e in answer.compared)]:
        say(f"\n{place:>2}. {entry.id}  {entry.score:.3f}")
        print_parts(entry)
    if answer.not_loaded:
        note(f"Candidates that are not loaded: {answer.not_loaded:,}. `whytree fetch-pages` gets them.")
