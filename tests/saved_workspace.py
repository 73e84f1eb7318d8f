"""Undoing what a test did to a workspace. It writes only what differs, which is cheaper than a restore."""

import shutil

from graph import state
from graph.transfer import create_links, create_nodes, read_nodes
from workflows.workspace.database import delete_files


class SavedWorkspace:
    """Its graph and its models, as a backup would hold them."""

    def __init__(self, workspace, folder):
        self._workspace, self._nodes = workspace, _by_identity(read_nodes(workspace.graph))
        self._models = shutil.copytree(workspace.models_folder, folder / "models")
        self._active = state.active_model(workspace.graph)

    def put_back(self):
        graph = self._workspace.writable_graph()
        present = graph.read(
            "MATCH (node:!Whytree) RETURN elementId(node), labels(node), coalesce(node.key, node.id)"
        )
        added = [id for id, labels, key in present if (frozenset(labels), key) not in self._nodes]
        graph.write("UNWIND $ids AS id MATCH (node) WHERE elementId(node) = id DETACH DELETE node", ids=added)
        now = _by_identity(read_nodes(graph))
        changed = [node for identity, node in self._nodes.items() if now.get(identity) != node]
        create_nodes(graph, changed)
        create_links(graph, changed)
        delete_files(self._workspace)
        shutil.copytree(self._models, self._workspace.models_folder, dirs_exist_ok=True)
        state.activate_model(graph, self._active)


def _by_identity(nodes):
    def order(link):
        return repr((link[:3], sorted(link[3].items())))

    return {
        (frozenset(node.labels), node.key): node._replace(links=sorted(node.links, key=order))
        for node in nodes
    }
