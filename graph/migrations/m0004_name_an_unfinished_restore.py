"""A restore that was cut short left a note that only the next restore read."""

from graph import schema
from graph.migrations import Stored
from graph.state import drop_state, read_state


def apply(stored: Stored) -> None:
    if read_state(stored.database, "unfinished_restore"):
        schema.mark_unfinished(stored.database, "restore BACKUP")
        drop_state(stored.database, "unfinished_restore")
