"""A miner of word lists named no reader, and had no terms where it kept every head."""

import json

from graph.migrations import Stored
from graph.state import read_state, write_state


def apply(stored: Stored) -> None:
    if (text := read_state(stored.database, "miner")) and "reader" not in (old := json.loads(text)):
        miner = {name: old.get(name) or [] for name in ("terms", "known", "names")}
        miner |= {"reader": "careful", "is_open": old["terms"] is None}
        write_state(stored.database, "miner", json.dumps(miner, sort_keys=True))
