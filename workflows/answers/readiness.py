"""Doing a server's slow first steps before its first request."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from basics.errors import WhytreeError
from evidence.questions.requests import ReviewRequest
from graph.queries.answers.lookup import read_counts
from graph.queries.answers.mentions import read_items
from workflows.answers import questions
from workflows.answers.explanations import explain_pairs
from workflows.answers.reviews import list_reviews
from workflows.workspace.stored_miner import MinerSummary, stored_miner
from workflows.workspace.workspace import Workspace

log = logging.getLogger("whytree")

REVIEWS_READ_AHEAD, ITEMS_EXPLAINED_AHEAD = 50_000, 2000


def warm_up(workspace: Workspace) -> None:
    """Opens the model, loads the kernels and has Neo4j plan the queries. The server starts either way."""
    try:
        stored_miner(workspace.graph, MinerSummary.read(workspace.graph).stamp).mine(["The soup was good."])
        model = workspace.model()
        list(explain_pairs(workspace, [(model.users.ids[0], model.items.ids[0])]))
        if read_counts(workspace.graph)["reviews"] <= REVIEWS_READ_AHEAD:
            # Between them these run every query of a shop's questions, and read every item into the cache.
            questions.item_report(workspace, model.items.ids[0])
            questions.concept_report(workspace, model.tree.ids[0], top=1)
            list_reviews(workspace, ReviewRequest(text="the", top=1))
    except WhytreeError as error:
        log.warning("Not ready: %s", error)


@contextmanager
def explaining_ahead(workspace: Workspace) -> Iterator[None]:
    """Meanwhile, fills the cache for the most reviewed items, so that their first readers need not."""
    ended = threading.Event()

    def work() -> None:
        with suppress(WhytreeError):
            read = 0
            for item in sorted(read_items(workspace.graph, None), key=lambda each: -each.reviews)[
                :ITEMS_EXPLAINED_AHEAD
            ]:
                if ended.is_set() or (read := read + item.reviews) > REVIEWS_READ_AHEAD:
                    return
                list(explain_pairs(workspace, [(None, item.id)]))

    (thread := threading.Thread(target=work)).start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
