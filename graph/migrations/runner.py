"""Running the steps that a graph lacks."""

from importlib import import_module

from graph import schema
from graph.connection import Database
from graph.migrations import STEPS, Stored


def drop_caches(database: Database) -> None:
    """Format 2 kept counts in the graph. They go before its backup is written, since it can do without."""
    database.write_in_steps(
        "MATCH (cache:ItemTotals|ItemSides) CALL (cache) { DELETE cache } IN TRANSACTIONS OF 200 ROWS"
    )


def migrate(stored: Stored, marker: schema.Marker) -> None:
    """The new version is marked first, so that an older release refuses a graph that is half converted."""
    done = list(marker.migrations)
    schema.mark(stored.database, done)
    for step in (step for step in STEPS if step not in marker.migrations):
        stored.progress(f"Upgrading the graph: {step[6:].replace('_', ' ')}", 0, None)
        import_module(f"graph.migrations.{step}").apply(stored)
        done.append(step)
        stored.database.write("MATCH (marker:Whytree) SET marker.migrations = $done", done=done)
