"""Reviews had no language, and miners read English alone."""

import json
import shutil

from concepts.languages.identify import language_of
from graph.migrations import Stored
from graph.state import read_state, write_state


def apply(stored: Stored) -> None:
    database = stored.database
    shutil.rmtree(
        stored.folder / "readings", ignore_errors=True
    )  # a cache, in which no foreign text was read
    texts = database.stream(
        """MATCH (review:Review) WHERE review.text IS NOT NULL AND review.language IS NULL
           RETURN review.key, review.text"""
    )
    database.write_batches(
        "UNWIND $rows AS row MATCH (review:Review {key: row[0]}) SET review.language = row[1]",
        ([key, language_of(text)] for key, text in texts),
    )
    for key, added in ("miner", {"is_multilingual": False}), ("tree", {"translation": {}}):
        if text := read_state(database, key):
            write_state(database, key, json.dumps(added | json.loads(text), sort_keys=True))
