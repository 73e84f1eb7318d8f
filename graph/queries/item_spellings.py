"""An accent is one character with its letter, or one after it, as macOS writes it. Both spell one id."""

from collections.abc import Iterable
from unicodedata import normalize

from graph.connection import Database


def spellings(id: str) -> list[str]:
    """Itself first."""
    return [id] if id.isascii() else list(dict.fromkeys([id, normalize("NFC", id), normalize("NFD", id)]))


def stored_item_ids(database: Database, ids: Iterable[str]) -> list[str]:
    """Each id as the graph spells it, or would. Most ids have one spelling, and need no query."""
    options = [spellings(id) for id in ids]
    asked = [id for each in options if len(each) > 1 for id in each]
    query = "UNWIND $ids AS id MATCH (item:Item {id: id}) RETURN item.id"
    stored = {row[0] for row in database.read(query, ids=asked)} if asked else set()
    return [next((id for id in each if id in stored), normalize("NFC", each[0])) for each in options]
