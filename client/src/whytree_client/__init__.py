"""A typed client for a whytree server."""

from whytree_client.client import Client
from whytree_client.connection import WhytreeError
from whytree_client.graphs import Graph
from whytree_client.tables import to_frame
from whytree_client.tokens import widget_token

__all__ = ["Client", "Graph", "WhytreeError", "to_frame", "widget_token"]
