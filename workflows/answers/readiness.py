"""Doing a server's slow first steps before its first request."""

import logging
from contextlib import suppress
from threading import Thread

from basics.errors import WhytreeError
from graph.queries.answers.lookup import read_counts
from workflows.answers.explanations import explain_pairs
from workflows.answers.questions.review_table import ReviewTable
from workflows.workspace.stored_miner import MinerSummary, stored_miner
from workflows.workspace.workspace import Workspace

log = logging.getLogger("whytree")

REVIEWS_READ_AHEAD = 50_000


def warm_up(workspace: Workspace) -> None:
    """Opens the model, loads the kernels and has Neo4j plan the queries. The server starts either way."""
    try:
        stored_miner(workspace.graph, MinerSummary.read(workspace.graph).stamp).mine(["The soup was good."])
        model = workspace.model()
        list(explain_pairs(workspace, [(model.users.ids[0], model.items.ids[0])]))
        if read_counts(workspace.graph)["reviews"] <= REVIEWS_READ_AHEAD:
            Thread(target=_read_ahead, args=[workspace], daemon=True).start()
    except WhytreeError as error:
        log.warning("Not ready: %s", error)


def _read_ahead(workspace: Workspace) -> None:
    """For questions about the whole shop. Explanations need not wait for it."""
    with suppress(WhytreeError):
        ReviewTable(workspace)
