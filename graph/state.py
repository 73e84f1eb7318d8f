"""What whytree keeps in the graph for itself: the active model's name, and texts by key."""

from graph.connection import Database, Transaction


def read_state(database: Database, key: str) -> str | None:
    found = database.read("MATCH (state:WhytreeState {id: $key}) RETURN state.value", key=key)
    return found[0][0] if found else None


def write_state(target: Database | Transaction, key: str, text: str | None) -> None:
    run = target.write if isinstance(target, Database) else target.run
    run("MERGE (state:WhytreeState {id: $key}) SET state.value = $text", key=key, text=text)


def drop_state(database: Database, key: str) -> None:
    database.write("MATCH (state:WhytreeState {id: $key}) DELETE state", key=key)


def active_model(database: Database) -> str | None:
    found = database.read("MATCH (marker:Whytree) RETURN marker.active_model")
    return found[0][0] if found else None


def activate_model(database: Database, name: str) -> None:
    database.write("MATCH (marker:Whytree) SET marker.active_model = $name", name=name)
