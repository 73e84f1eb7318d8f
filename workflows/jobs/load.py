"""`load`: files into the graph, and the tree brought up to date."""

from contextlib import ExitStack
from functools import partial

from basics.errors import InputError
from basics.progress import Progress, silent
from concepts.hierarchy.taxonomy import taxonomy_words
from concepts.reading.choice import the_other
from graph.connection import Database
from graph.loading.changes import plan_reviews, store_catalogue
from graph.loading.inputs import LoadRequest, read_inputs
from graph.loading.reports import LoadReport, Preview, load_report, preview_of
from graph.queries.catalogue import (
    items_named,
)
from graph.queries.removal import remove_reviews
from graph.queries.reviews import drop_unused_terms
from graph.state import ATLAS, read_state, write_state
from loaders.shops.reviews import ReviewFile, reviews_from_records
from loaders.tables.options import ReviewOptions
from loaders.user_ids import stored_id
from workflows.jobs.erasure import finish_erasing
from workflows.jobs.following import follow
from workflows.jobs.review_loading import ReviewLoader
from workflows.jobs.tree import rebuild_tree, taxonomy_terms
from workflows.workspace import conventions
from workflows.workspace.settings import Login
from workflows.workspace.workspace import Workspace


def load(workspace: Workspace, request: LoadRequest, progress: Progress = silent) -> LoadReport:
    with workspace.exclusive(), ExitStack() as writing:
        progress("Checking the input", 0, None)
        inputs = read_inputs(request, partial(items_named, workspace.graph), _queried_reviews)
        database = workspace.writable_graph()
        settled = conventions.Conventions.read(workspace)
        key = settled.extend(
            inputs.reviews.scale if inputs.reviews else None, inputs.users(), request.hash_users
        )
        planned, removed = plan_reviews(database, request, inputs.reviews, key)
        files = request.reviews, request.aspects, request.items, request.events, request.taxonomy
        writing.enter_context(workspace.loading("load", next(filter(None, files), None)))
        remove_reviews(database, removed)

        loader = ReviewLoader(database, workspace.readings_folder, request.reader, progress)
        if (aspects := inputs.aspects) is not None:
            users = aspects["user"].map({id: stored_id(id, key) for id in aspects["user"].unique()})
            loader.load_with_aspects(planned, aspects.assign(user=users))
            planned = []
        if inputs.atlas is not None:
            write_state(database, ATLAS, inputs.atlas)
        known_terms = (
            taxonomy_words(inputs.taxonomy.parents) if inputs.taxonomy else taxonomy_terms(workspace)
        )
        loader.load_and_mine(planned, known_terms, request.features, request.remine)
        deleted_purchases = store_catalogue(database, inputs, key, progress)
        drop_unused_terms(database)
        tree = rebuild_tree(workspace, inputs.taxonomy, progress, request.remine)
    finish_erasing(workspace)
    follow(workspace, progress)

    written = {"removed": len(removed), "mentions": loader.mentions, "remined": loader.remined}
    report = load_report(inputs, loader.outcomes, **written, concepts=tree.concepts)
    report.notes += loader.notes + tree.notes
    if loader.reader:
        report.reader, report.other_reader = loader.reader, the_other(loader.reader, loader.characters)
    if deleted_purchases:
        report.notes.append(f"Left out {deleted_purchases:,} purchases whose user or item has been deleted.")
    if tree.concepts == 1 and inputs.reviews and len(inputs.reviews.reviews):
        report.notes.append("No review names a feature, so answers will have no reasons.")
    if report.new and read_state(database, conventions.DEMO_MARK):
        report.notes.append(
            "This workspace also holds the demo's synthetic reviews. `whytree reset` empties it."
        )
    return report


def preview(request: LoadRequest, progress: Progress = silent) -> Preview:
    return preview_of(request, read_inputs(request, run=_queried_reviews), progress)


def _queried_reviews(query: str, options: ReviewOptions) -> ReviewFile:
    if (source := Login.from_environment("WHYTREE_SOURCE")) is None:
        raise InputError(
            "Say which graph --from-cypher reads: set WHYTREE_SOURCE_URI, WHYTREE_SOURCE_USERNAME and "
            "WHYTREE_SOURCE_PASSWORD. NEO4J_URI is where whytree writes, and must be another database."
        )
    database = Database(source.uri, source.auth, source.database, settings="WHYTREE_SOURCE")
    try:
        return reviews_from_records(database.run_analyst_query(query), "The query's result", options)
    finally:
        database.close()
