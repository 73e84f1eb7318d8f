"""Taking a deleted user's id and words out of the tree, the miner and the workspace's files.

The deletion itself leaves a note of what is to go. So this can wait for a running job, or be killed.
"""

import json
import shutil
from contextlib import ExitStack, suppress
from typing import Any

from basics.errors import InputError, UnavailableError
from concepts.forgetting import edits_without, with_terms_only
from concepts.hierarchy.translation import uses_of
from concepts.reading.corpus import forget_readings
from concepts.tree import ConceptTree
from graph.connection import Database
from graph.queries import erasure
from graph.state import drop_state, read_state, write_state
from model.forgetting import forget_users
from model.model_folder import ModelFile, rewrite_models
from model.renumbering import renumbered
from workflows.jobs.tree_state import TreeState, read_taxonomy_parents
from workflows.workspace.conventions import DEMO_MARK
from workflows.workspace.stored_miner import MinerSummary, forget_words, stored_miner
from workflows.workspace.workspace import Workspace


def finish_erasing(workspace: Workspace, patience: float = 0) -> None:
    """Call it after a job too. If another has the workspace by then, that one will."""
    while erasure.read_remains(workspace.graph):
        with ExitStack() as holding:
            try:
                holding.enter_context(workspace.exclusive(patience))
            except UnavailableError:
                return
            _erase(workspace, erasure.read_remains(workspace.graph))


def _erase(workspace: Workspace, remains: list[erasure.Remains]) -> None:
    from workflows.background.jobs import forget_messages

    database, users = workspace.graph, {each.user for each in remains}
    terms, texts = {t for each in remains for t in each.terms}, [t for each in remains for t in each.texts]
    written = "\n".join(texts).lower()
    live = erasure.drop_own_terms(database, terms, written)
    given = {id for link in read_taxonomy_parents(database).items() for id in link}
    forget_words(database, terms - live, live, written)
    _prune_tree(database, live, given, terms - live)

    def forget(header: dict[str, Any], arrays: dict[str, Any]) -> None:
        forget_users(arrays, users)
        header["uses"] = uses_of(header["uses"], live)
        trained = ConceptTree.from_json(header["tree"])
        if (pruned := with_terms_only(trained, live, given)).concepts != trained.concepts:
            smaller = renumbered(ModelFile(header, arrays), pruned)
            header |= smaller.header
            arrays |= smaller.arrays

    rewrite_models(workspace.models_folder, forget)
    forget_readings(
        workspace.readings_folder, texts, stored_miner(database, MinerSummary.read(database).stamp).notices
    )
    forget_messages(workspace)
    workspace.server.discard_import()
    shutil.rmtree(workspace.backups_folder, ignore_errors=True)
    if showcase := read_state(database, DEMO_MARK):
        write_state(database, DEMO_MARK, json.dumps([p for p in json.loads(showcase) if p[0] not in users]))
    for each in remains:
        drop_state(database, each.state)


def _prune_tree(database: Database, live: set[str], given: set[str], own: set[str]) -> None:
    if (state := TreeState.read(database)) is None:
        return
    with suppress(InputError):  # what analysts have done in Neo4j is kept, unless it broke the tree
        state = state.adopting(state.tree_in(database))
    whole, translation = state.grown.whole, state.translation.with_only(live)
    live = live.union(translation.unused)
    left = state.grown.with_only(with_terms_only(whole, live, given), live)
    gone = (own - given).union(whole.ids).difference(left.whole.ids)
    if gone or left.to_json() != state.grown.to_json() or translation != state.translation:
        erasure.drop_answers_naming(database, gone)
        # At once, so that a server leaves the tree that it has open.
        TreeState(left, edits_without(state.edits, gone), state.built_from, translation).write(
            database, at_once=True
        )
