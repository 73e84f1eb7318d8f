"""What whytree keeps in the graph for itself: the active model's name, and texts by key."""

from typing import LiteralString

from graph.connection import Database, Transaction

ATLAS = "atlas"
"""The text of the shop's own file of the atlas."""
TREE_EDITION = "tree_edition"
"""A digest of the tree, kept from its first edit on. While it is there, answers follow the stored tree."""
CATALOGUE_EDITION = "catalogue_edition"
"""Changes when an item is deleted, which the number of items may not show."""
ANSWERING: LiteralString = """head(COLLECT { MATCH (marker:Whytree {id: 'whytree'})
    OPTIONAL MATCH (edition:WhytreeState {id: 'tree_edition'})
    RETURN marker.active_model + coalesce('@' + edition.value, '') })"""
"""What `Workspace.model_named` takes, as an expression for a query that saves a round trip."""


def read_state(database: Database, key: str) -> str | None:
    found = database.read("MATCH (state:WhytreeState {id: $key}) RETURN state.value", key=key)
    return found[0][0] if found else None


def read_states(database: Database, *keys: str) -> list[str | None]:
    """In one round trip."""
    query = "UNWIND $keys AS key MATCH (state:WhytreeState {id: key}) RETURN key, state.value"
    found = dict(map(tuple, database.read(query, keys=keys)))
    return [found.get(key) for key in keys]


def write_state(target: Database | Transaction, key: str, text: str | None) -> None:
    run = target.write if isinstance(target, Database) else target.run
    run("MERGE (state:WhytreeState {id: $key}) SET state.value = $text", key=key, text=text)


def drop_state(database: Database, key: str) -> None:
    database.write("MATCH (state:WhytreeState {id: $key}) DELETE state", key=key)


def active_model(database: Database) -> str | None:
    found = database.read("MATCH (marker:Whytree) RETURN marker.active_model")
    return found[0][0] if found else None


def answering_model(database: Database) -> str | None:
    return database.read(f"RETURN {ANSWERING}")[0][0]


def activate_model(database: Database, name: str) -> None:
    database.write("MATCH (marker:Whytree) SET marker.active_model = $name", name=name)
