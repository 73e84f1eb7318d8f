"""Model files are converted as they are read, by model/migrations.py, so writing them back is enough."""

from graph.migrations import Stored


def apply(stored: Stored) -> None:
    stored.rewrite_models(lambda header, arrays: None)
