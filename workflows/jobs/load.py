"""`load`: files into the graph, and the tree brought up to date."""

from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from pydantic import BaseModel, Field

from basics.progress import Progress, silent
from concepts.hierarchy.taxonomy import taxonomy_words
from concepts.reading.choice import chosen_reader, the_other
from concepts.reading.miner import mine_corpus
from concepts.reading.reader import ReaderName
from graph.connection import Database
from graph.queries.catalogue import (
    ItemRow,
    items_named,
    store_aliases,
    store_items,
    store_purchases,
)
from graph.queries.identity import Outcome, ReviewRow
from graph.queries.removal import remove_reviews
from graph.queries.reviews import drop_unused_terms
from graph.queries.versions import plan_load
from graph.review_rows import purchases_of, rows_of
from graph.state import read_state
from loaders.shops.reviews import ReviewFile
from loaders.user_ids import stored_id
from workflows.jobs.erasure import finish_erasing
from workflows.jobs.load_inputs import Inputs, LoadRequest, read_inputs
from workflows.jobs.review_loading import ReviewLoader
from workflows.jobs.tree import rebuild_tree, taxonomy_terms
from workflows.workspace import conventions
from workflows.workspace.workspace import Workspace

TOP_FEATURES = 30
PREVIEWED_CHARACTERS = 1_000_000
LEFT_OUT: dict[Outcome, str] = {
    "older": "older than the stored review",
    "undated": "without a date, where the stored review has one",
    "deleted": "deleted from this workspace",
}


class FileReport(BaseModel):
    read: int = 0
    skipped: dict[str, int] = Field({}, description="Rows left out, by reason.")
    examples: list[str] = Field([], description="Of the bad rows that were left out.")
    columns: dict[str, str] = {}
    listed_items: int = 0
    purchases: int = 0
    dropped_aspects: dict[str, int] = Field({}, description="Mentions of words that are no features.")
    reader: ReaderName | None = Field(None, description="None where no text had to be read.")
    other_reader: str | None = Field(None, description="How long the other would take, in words.")
    notes: list[str] = []


class LoadReport(FileReport):
    new: int
    replaced: int
    unchanged: int
    removed: int = Field(
        0, description="Stored reviews that the file marks as unpublished, or that were pruned."
    )
    mentions: int
    remined: int = Field(description="Stored reviews whose mentions were renewed.")
    concepts: int


class Preview(FileReport):
    reviews: int = 0
    replaced: int = 0
    users: int = 0
    items: int = 0
    scale: tuple[float, float] | None = None
    mean_rating: float | None = None
    first_time: int | None = None
    last_time: int | None = None
    features: dict[str, int] = Field({}, description="The most mentioned, with their counts.")
    features_from_one_in: int = Field(1, description="Of a large file, only one review in so many is read.")


def load(workspace: Workspace, request: LoadRequest, progress: Progress = silent) -> LoadReport:
    with workspace.exclusive(), ExitStack() as writing:
        progress("Checking the input", 0, None)
        inputs = read_inputs(request, partial(items_named, workspace.graph))
        database = workspace.writable_graph()
        settled = conventions.Conventions.read(workspace)
        key = settled.extend(inputs.reviews and inputs.reviews.scale, inputs.users(), request.hash_users)
        planned, withdrawn, absent = plan_load(database, _rows(database, inputs.reviews, key))
        if request.options.where:  # an item that it leaves out is not named by a row of spam
            named = {row.item for row, _ in planned}
            absent = [each for each in absent if each.item in named]
        removed = withdrawn + absent * request.prune
        files = request.reviews, request.aspects, request.items, request.events, request.taxonomy
        writing.enter_context(workspace.loading("load", next(filter(None, files), None)))
        remove_reviews(database, removed)

        loader = ReviewLoader(database, workspace.readings_folder, request.reader, progress)
        if (aspects := inputs.aspects) is not None:
            users = aspects["user"].map({id: stored_id(id, key) for id in aspects["user"].unique()})
            loader.load_with_aspects(planned, aspects.assign(user=users))
            planned = []
        known_terms = (
            taxonomy_words(inputs.taxonomy.parents) if inputs.taxonomy else taxonomy_terms(workspace)
        )
        loader.load_and_mine(planned, known_terms, request.features, request.remine)
        deleted_purchases = _store_catalogue(database, inputs, key, progress)
        drop_unused_terms(database)
        tree = rebuild_tree(workspace, inputs.taxonomy, progress, request.remine)
    finish_erasing(workspace)

    report, outcomes = _file_report(inputs), loader.outcomes
    report.notes += loader.notes + tree.notes
    if loader.reader:
        report.reader, report.other_reader = loader.reader, the_other(loader.reader, loader.characters)
    report.skipped |= {why: outcomes[outcome] for outcome, why in LEFT_OUT.items() if outcomes[outcome]}
    if deleted_purchases:
        report.notes.append(f"Left out {deleted_purchases:,} purchases whose user or item has been deleted.")
    if tree.concepts == 1 and inputs.reviews and len(inputs.reviews.reviews):
        report.notes.append("No review names a feature, so answers will have no reasons.")
    if outcomes["new"] and read_state(database, conventions.DEMO_MARK):
        report.notes.append(
            "This workspace also holds the demo's synthetic reviews. `whytree reset` empties it."
        )
    # A row that gave way to a later one in its own file is no news when the file is loaded again.
    superseded = inputs.reviews.superseded if inputs.reviews else 0
    outcomes["replaced" if outcomes["new"] or outcomes["replaced"] else "unchanged"] += superseded
    return LoadReport(
        **dict(report),
        new=outcomes["new"],
        replaced=outcomes["replaced"],
        unchanged=outcomes["unchanged"],
        removed=len(removed),
        mentions=loader.mentions,
        remined=loader.remined,
        concepts=tree.concepts,
    )


def preview(request: LoadRequest, progress: Progress = silent) -> Preview:
    """What a load into an empty workspace would find. It needs no database."""
    inputs = read_inputs(request)
    found, mentions = summary_of(inputs), inputs.aspects
    if file := inputs.reviews:
        reviews = file.reviews
        if mentions is None and any(texts := reviews["text"].tolist()):
            reader, problem = chosen_reader(request.reader)
            known_terms = taxonomy_words(inputs.taxonomy.parents) if inputs.taxonomy else ()
            ratings, features = reviews["rating"].to_numpy(), request.features or "default"
            found.notes += [problem] if problem else []
            found.reader, found.other_reader = reader, the_other(reader, sum(map(len, texts)))
            # A look at a file should not take as long as its load.
            step = found.features_from_one_in = sum(map(len, texts)) // PREVIEWED_CHARACTERS + 1
            mined = mine_corpus(reader, texts[::step], ratings[::step], features, known_terms, progress)
            mentions = mined.mentions
            if mined.not_english:
                count = f"{'About ' * (step > 1)}{step * len(mined.not_english):,}"
                found.notes.append(f"{count} reviews are not in English, and are not mined.")
    if mentions is not None:
        counts = mentions["term"].value_counts().sort_index().sort_values(ascending=False, kind="stable")
        found.features = counts.head(TOP_FEATURES).to_dict()
    return found


def summary_of(inputs: Inputs) -> Preview:
    """All of a preview that takes no mining."""
    found = Preview(**dict(_file_report(inputs)))
    if file := inputs.reviews:
        reviews, times = file.reviews, file.reviews["time"][file.reviews["time"] != 0]
        found.reviews, found.replaced, found.scale = len(reviews), file.superseded, file.scale
        found.users, found.items = reviews["user"].nunique(), reviews["item"].nunique()
        found.mean_rating = round(float(reviews["rating"].mean()), 4) if file.scale else None
        if len(times):
            found.first_time, found.last_time = int(times.min()), int(times.max())
    return found


def _rows(database: Database, file: ReviewFile | None, key: bytes | None) -> list[ReviewRow]:
    if file is None:
        return []
    items = file.withdrawn["item"]
    items = items.map(items_named(database, items.unique())).fillna(items)
    return rows_of(replace(file, withdrawn=file.withdrawn.assign(item=items)), key)


def _store_catalogue(database: Database, inputs: Inputs, key: bytes | None, progress: Progress) -> int:
    """Return the number of purchases that a deletion keeps out."""
    names = inputs.reviews.item_names if inputs.reviews else {}
    store_items(database, [ItemRow(id, name, [], None) for id, name in names.items()], progress)
    if inputs.items is not None:
        rows = inputs.items.filter(ItemRow._fields).itertuples(index=False)
        store_items(database, [ItemRow(*row) for row in rows], progress)
    purchases = [] if inputs.events is None else purchases_of(inputs.events, key)
    deleted = store_purchases(database, purchases, progress)
    store_aliases(database, inputs.aliases)
    return deleted


def _file_report(inputs: Inputs) -> FileReport:
    report = FileReport(
        listed_items=0 if inputs.items is None else len(inputs.items),
        purchases=0 if inputs.events is None else len(inputs.events),
        dropped_aspects=inputs.dropped_aspects,
        notes=inputs.notes,
    )
    if file := inputs.reviews:
        report.read, report.skipped = file.read, dict(file.skipped)
        report.examples, report.columns = file.examples, file.columns
    return report
