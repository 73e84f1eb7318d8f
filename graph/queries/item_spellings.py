"""An accent is one character with its letter, or one after it, as macOS writes it. Both spell one id."""

from collections.abc import Container, Iterable
from unicodedata import normalize

from graph.connection import Database


def spellings(id: str) -> list[str]:
    """Itself first."""
    return [id] if id.isascii() else list(dict.fromkeys([id, normalize("NFC", id), normalize("NFD", id)]))


def spelled(id: str, known: Container[str]) -> str:
    """As it is known, or else as it would be stored."""
    return next((each for each in spellings(id) if each in known), normalize("NFC", id))


def stored_item_ids(database: Database, ids: Iterable[str]) -> list[str]:
    """Each id as the graph spells it, or would. Most ids have one spelling, and need no query."""
    options = [spellings(id) for id in ids]
    asked = [id for each in options if len(each) > 1 for id in each]
    query = "UNWIND $ids AS id MATCH (item:Item {id: id}) RETURN item.id"
    stored = {row[0] for row in database.read(query, ids=asked)} if asked else set()
    return [spelled(each[0], stored) for each in options]
