"""Trees were built anew by every load, had no relations, and their miners knew no trades."""

import json

from concepts.hierarchy.edits import Edits
from concepts.tree import ConceptTree
from graph.migrations import Stored
from graph.queries.identity import fingerprint
from graph.state import TREE_EDITION, read_state, write_state


def apply(stored: Stored) -> None:
    database = stored.database
    database.write("MATCH (:Concept)-[link:IS_A WHERE link.relation IS NULL]->() SET link.relation = 'kind'")
    if (text := read_state(database, "miner")) and "trade_ids" not in (miner := json.loads(text)):
        miner = {"notices": [], "people": [], "trade_ids": [], "own_atlas": ""} | miner
        write_state(database, "miner", json.dumps(miner, sort_keys=True))
    if (text := read_state(database, "tree")) and "doubts" not in (tree := json.loads(text)):
        built = ConceptTree.from_json(tree["built"])
        if read_state(database, TREE_EDITION):
            edited = Edits.from_json(tree["edits"]).applied_to(built)
            write_state(database, TREE_EDITION, fingerprint(edited.to_json()))
        # With the digest of its taxonomy it counts as up to date, and stays as it is until `--remine`.
        digest = fingerprint(json.loads(read_state(database, "taxonomy") or "{}"), "")
        tree |= {"built": built.to_json(), "built_from": digest, "headings": [], "left_out": [], "doubts": {}}
        write_state(database, "tree", json.dumps(tree))
