"""A large first load goes through Neo4j's bulk import, which restarts the workspace's own server."""

from collections.abc import Callable
from contextlib import closing
from typing import TypeVar

from basics.progress import Progress
from graph import schema
from graph.loading.stores import NewGraph, RunningGraph, Store
from graph.server.importer import Importer
from workflows.workspace.workspace import Workspace

_Written = TypeVar("_Written")
FEWEST_IMPORTED = 300_000  # reviews, below which two more starts of Java cost more than they save


def stored_by_the_best_way(
    workspace: Workspace, reviews: int, prune: bool, write: Callable[[Store], _Written], progress: Progress
) -> _Written:
    """If another program comes to the graph meanwhile, `write` runs again, from the saved readings."""
    database, server = workspace.graph, workspace.server

    def is_ours_to_replace() -> bool:
        return not database.has_other_clients() and schema.is_empty(database)

    server.discard_import()
    if reviews >= FEWEST_IMPORTED and workspace.may_restart and is_ours_to_replace():
        with server.importing() as folder, closing(Importer(folder)) as importer:
            written = write(graph := NewGraph(importer))
            graph.finish(own := schema.own_nodes(database))
            progress("Importing in bulk", 0, None)
            importer.run(server.heap)
            if server.take_import(lambda: is_ours_to_replace() and schema.own_nodes(database) == own):
                server.start(progress)
                progress("Building indexes", 0, None)
                workspace.check()
                return written
    return write(RunningGraph(database, prune))
