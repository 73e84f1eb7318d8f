"""`load`: files into the graph, and the tree brought up to date."""

from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial

import pandas as pd

from basics.errors import InputError
from basics.limits import release_memory
from basics.progress import Progress, silent
from concepts.hierarchy.taxonomy import taxonomy_words
from concepts.reading.choice import the_other
from concepts.reading.cluster import cluster_at
from concepts.reading.workers import Threads, Workers
from graph.connection import Database
from graph.loading.changes import store_catalogue
from graph.loading.inputs import LoadRequest, read_inputs
from graph.loading.parts import ROWS_IN_A_PART, Part, planned_parts
from graph.loading.reports import LoadReport, Preview, load_report, preview_of
from graph.loading.stores import Store
from graph.queries.catalogue import items_named
from graph.queries.reviews import drop_unused_terms
from graph.state import ATLAS, read_state, write_state
from loaders.shops.reviews import ReviewFile, reviews_from_records
from loaders.tables.options import ReviewOptions
from workflows.jobs.erasure import finish_erasing
from workflows.jobs.first_load import stored_by_the_best_way
from workflows.jobs.following import follow
from workflows.jobs.mining import LoadMiner
from workflows.jobs.review_loading import ReviewLoader
from workflows.jobs.tree import rebuild_tree, taxonomy_terms
from workflows.workspace import conventions
from workflows.workspace.settings import Login
from workflows.workspace.workspace import Workspace

ROWS_A_WORKER = 1000  # in a part, so that many workers do not wait for one another


def load(workspace: Workspace, request: LoadRequest, progress: Progress = silent) -> LoadReport:
    with workspace.exclusive(), ExitStack() as writing:
        progress("Checking the input", 0, None)
        inputs = read_inputs(request, partial(items_named, workspace.graph), _queried_reviews)
        database = workspace.writable_graph()
        settled = conventions.Conventions.read(workspace)
        key = settled.extend(
            inputs.reviews.scale if inputs.reviews else None, inputs.users(), request.hash_users
        )
        files = request.reviews, request.aspects, request.items, request.events, request.taxonomy
        workers: Workers = writing.enter_context(cluster_at(request.ray)) if request.ray else Threads()
        writing.enter_context(workspace.loading("load", next(filter(None, files), None)))

        if inputs.atlas is not None:
            write_state(database, ATLAS, inputs.atlas)
        known = taxonomy_words(inputs.taxonomy.parents) if inputs.taxonomy else taxonomy_terms(workspace)
        texts = inputs.reviews.reviews["text"] if inputs.reviews else pd.Series()

        def write(store: Store) -> ReviewLoader:
            miner = LoadMiner(database, request, workspace.readings_folder, workers, progress)
            loader = ReviewLoader(database, store, miner, progress, len(texts))
            size = max(ROWS_IN_A_PART, ROWS_A_WORKER * workers.count)
            parts: Iterable[Part] = planned_parts(database, request, inputs, key, size)
            if inputs.aspects is not None:
                loader.load_with_aspects(parts, list(inputs.aspects["term"].unique()))
                parts = ()
            loader.load_and_mine(parts, known, has_text=bool((texts != "").any()))
            return loader

        loader = stored_by_the_best_way(workspace, len(texts), request.prune, write, progress)
        deleted_purchases = store_catalogue(database, inputs, key, progress)
        drop_unused_terms(database)
        release_memory()
        tree = rebuild_tree(workspace, inputs.taxonomy, progress, request.remine)
    finish_erasing(workspace)
    follow(workspace, progress)

    miner = loader.miner
    written = {"removed": loader.removed, "mentions": loader.mentions, "remined": loader.remined}
    report = load_report(inputs, loader.outcomes, **written, concepts=tree.concepts)
    if loader.stray_aspects:
        report.notes.append(
            f"Left out the aspects of {loader.stray_aspects:,} user and item pairs that have no review."
        )
    report.notes += miner.notes + tree.notes
    if miner.reader:
        report.reader, report.device = miner.reader, miner.device
        report.other_reader = the_other(miner.reader, miner.characters)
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
