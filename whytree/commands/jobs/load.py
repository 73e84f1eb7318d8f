"""`load`."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from basics.errors import InputError
from loaders.tables.options import ReviewOptions, parse_scale
from whytree.terminal import JsonFlag, note, open_workspace, print_json, progress_bars, say

if TYPE_CHECKING:
    from graph.loading.reports import FileReport, LoadReport, Preview

app = typer.Typer()

WORDS_SHOWN = 12

Columns = Annotated[
    list[str] | None, Option(metavar="FIELD=COLUMN,...", help="As in user=email,rating=stars.")
]
Scale = Annotated[str | None, Option(metavar="LOW-HIGH", help="The rating scale, if it is not 1-5.")]
Where = Annotated[
    list[str] | None, Option(metavar="COLUMN=VALUE", help="Keep only these rows. Also a|b, and !=.")
]
Encoding = Annotated[str, Option(help="Of the text files.")]
DateOrder = Annotated[
    str | None, Option(metavar="dmy|mdy|ymd", help="For dates that could be read two ways.")
]
Sheet = Annotated[str | None, Option(help="The sheet of an .xlsx file.")]
Features = Annotated[
    Literal["default", "paper"] | None,
    Option(help="`paper` selects features by correlation with the rating."),
]
Languages = Annotated[
    Literal["auto", "all", "english"],
    Option(help="`auto` reads other languages than English where enough reviews are in them."),
]
Reader = Annotated[
    Literal["careful", "quick"] | None,
    Option(help="`careful`, the default, reads better. `quick` serves millions of reviews."),
]


@app.command()
def load(
    reviews: Annotated[
        list[Path] | None,
        Argument(
            help="CSV, TSV, JSON, JSON Lines, Parquet or .xlsx, gzipped or not; or a folder or glob of them."
        ),
    ] = None,
    aspects: Annotated[Path | None, Option(help="Mentions to use in place of mining the text.")] = None,
    items: Annotated[Path | None, Option(help="Items' names, categories and availability.")] = None,
    taxonomy: Annotated[Path | None, Option(help="Your own concept tree.")] = None,
    atlas: Annotated[Path | None, Option(help="Your own additions to the atlas of concepts.")] = None,
    events: Annotated[Path | None, Option(help="Purchases: user, item and time.")] = None,
    from_cypher: Annotated[
        str | None, Option(metavar="QUERY", help="Read reviews from the graph at WHYTREE_SOURCE_URI.")
    ] = None,
    columns: Columns = None,
    scale: Scale = None,
    where: Where = None,
    encoding: Encoding = "utf-8",
    date_order: DateOrder = None,
    sheet: Sheet = None,
    item: Annotated[
        str | None, Option(metavar="ID", help="The item of every review, if the file names none.")
    ] = None,
    skip_bad_rows: Annotated[
        bool, Option("--skip-bad-rows", help="Load the rest, and say what was left.")
    ] = False,
    hash_users: Annotated[
        bool,
        Option(
            "--hash-users", help="Store a keyed hash in place of every user id, not only e-mail addresses."
        ),
    ] = False,
    prune: Annotated[
        bool, Option("--prune", help="Remove the stored reviews of the file's items that it lacks.")
    ] = False,
    keep_all_aspects: Annotated[
        bool, Option("--keep-all-aspects", help="Keep aspects that are no features.")
    ] = False,
    features: Features = None,
    reader: Reader = None,
    languages: Languages = "auto",
    ray: Annotated[
        str | None, Option(metavar="ADDRESS", help="Read on this Ray cluster. `local` starts one.")
    ] = None,
    remine: Annotated[
        bool, Option("--remine", help="Choose the features again, and renew every mention.")
    ] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show what was understood, and write nothing.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Add reviews to the graph, mine their features and build the concept tree."""
    from graph.loading.inputs import LoadRequest
    from workflows.jobs import load as loading

    options = reading_options(columns, scale, where, encoding, date_order, sheet, skip_bad_rows, item)
    request = LoadRequest(
        reviews[0] if reviews else None,
        from_cypher,
        aspects,
        items,
        events,
        taxonomy,
        options,
        hash_users,
        keep_all_aspects,
        features,
        remine,
        reader,
        prune=prune,
        atlas=atlas,
        languages=languages,
        more_reviews=(reviews or [])[1:],
        ray=ray,
    )
    with open_workspace() as workspace, progress_bars() as progress:
        report = loading.preview(request, progress) if dry_run else loading.load(workspace, request, progress)
    if as_json:
        print_json([report])
    elif isinstance(report, loading.Preview):
        _show_preview(report)
    else:
        _show_load(report)
    for text in report.notes:
        note(text)


def reading_options(
    columns: list[str] | None,
    scale: str | None,
    where: list[str] | None,
    encoding: str,
    date_order: str | None,
    sheet: str | None,
    skip_bad_rows: bool = False,
    item: str | None = None,
) -> ReviewOptions:
    return ReviewOptions(
        columns=_assignments("--columns", [part for each in columns or [] for part in each.split(",")]),
        scale=parse_scale(scale) if scale else None,
        where=_assignments("--where", where or []),
        encoding=encoding,
        skip_bad_rows=skip_bad_rows,
        date_order=date_order,
        sheet=sheet,
        item=item,
    )


def _assignments(flag: str, settings: list[str]) -> dict[str, str]:
    assigned: dict[str, str] = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals or name in assigned:
            raise InputError(f"{flag} {setting!r}: write NAME=VALUE, and each name once.")
        assigned[name] = value
    return assigned


def _show_load(report: "LoadReport") -> None:
    if report.read:
        say(
            f"Read {report.read:,} reviews: {report.new:,} new, {report.replaced:,} replaced, "
            f"{report.unchanged:,} unchanged, {sum(report.skipped.values()):,} skipped."
        )
    _show_rest(report)
    if report.removed:
        say(f"Removed {report.removed:,} stored reviews that are no longer published.")
    if report.remined:
        say(f"Renewed the mentions of {report.remined:,} stored reviews.")
    say(
        f"Wrote {report.mentions:,} mentions. The tree has {report.concepts:,} concepts. "
        "Next: `whytree train`."
    )


def _show_preview(found: "Preview") -> None:
    if found.reviews:
        say("Columns: " + ", ".join(f"{field} = {column!r}" for field, column in found.columns.items()))
        say(
            f"Read {found.read:,} rows: {found.reviews:,} reviews of {found.items:,} items "
            f"by {found.users:,} users, {found.replaced:,} replaced by a later one, "
            f"{sum(found.skipped.values()):,} skipped."
        )
    if found.scale:
        say(
            f"Ratings: from {found.scale[0]:g} to {found.scale[1]:g}, with a mean of {found.mean_rating:.2f}."
        )
    if found.first_time is not None and found.last_time is not None:
        say(f"Dates: from {_day(found.first_time)} to {_day(found.last_time)}.")
    _show_rest(found)
    sampled = f", in one review of {found.features_from_one_in:,}" if found.features_from_one_in > 1 else ""
    say(f"Top features{sampled}: {_counted(found.features) or 'none'}")
    say("Nothing was written.")


def _show_rest(report: "FileReport") -> None:
    for reason, count in report.skipped.items():
        say(f"  Skipped {count:,}: {reason}")
    for example in report.examples:
        say(f"  {example}")
    if report.reader:
        device = f" on {found}" if (found := getattr(report, "device", None)) else ""
        say(f"The {report.reader} reader reads the text{device}. {report.other_reader}.")
    if report.listed_items:
        say(f"Read {report.listed_items:,} items.")
    if report.purchases:
        say(f"Read {report.purchases:,} purchases.")
    if dropped := report.dropped_aspects:
        examples = _counted(dict(list(dropped.items())[:WORDS_SHOWN]))
        say(
            f"Dropped {sum(dropped.values()):,} mentions of {len(dropped):,} aspects that are no features, "
            f"such as {examples}. --keep-all-aspects keeps them."
        )


def _counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{word} ({count:,})" for word, count in counts.items())


def _day(time: int) -> str:
    return (datetime.fromtimestamp(0, UTC) + timedelta(seconds=time)).date().isoformat()
