"""`CARES_ABOUT` and `PERFORMS_ON`: a model's view of every user and item, for analysts."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from basics.progress import Progress
from concepts.records import Corpus, row_starts
from evidence.cache import Shop
from explain.active_model import ActiveModel
from graph.connection import write_ahead
from graph.queries.answers.mentions import StoredItem, read_items
from graph.queries.snapshots import Label, replace_snapshots
from workflows.workspace.workspace import Workspace

OWNERS_AT_ONCE = 500
Values = Callable[[np.ndarray], np.ndarray]


def write_snapshots(workspace: Workspace, model: ActiveModel, corpus: Corpus, progress: Progress) -> None:
    database, scorer, tree = workspace.writable_graph(), model.scorer, model.tree

    def write(label: Label, ids: list[str], values_of: Values, *totals_of: Values) -> None:
        def batches() -> Iterator[list[Any]]:
            for first in range(0, len(ids), OWNERS_AT_ONCE):
                progress(f"Writing each {label.lower()}'s concepts", first, len(ids))
                rows = np.arange(first, min(first + OWNERS_AT_ONCE, len(ids)))
                totals = [each(rows) for each in totals_of]
                links = _links(values_of(rows)[:, : tree.root], totals)
                yield list(zip(ids[first : first + len(rows)], links, strict=True))

        write_ahead(partial(replace_snapshots, database, label, tree.ids), batches())

    users, items = corpus.user_records(), corpus.item_records()
    interest = partial(scorer.interest, scorer.encode_users(users))
    said = users.tallies
    mentions = sparse.csr_array((said.mentions, said.concept, said.starts), (corpus.user_count, len(tree)))
    write("User", model.users.ids, interest, lambda rows: tree.roll_up(mentions[rows].toarray()))
    quality = partial(scorer.quality, scorer.encode_items(items))
    stored = {item.id: item for item in read_items(database, None)}
    shop = Shop(
        workspace.evidence, database, tree, [stored.get(id, StoredItem(id, id)) for id in model.items.ids], ()
    )

    def counts(side: int, rows: np.ndarray) -> np.ndarray:
        return shop.only(rows.tolist()).table.counts[side].toarray()

    write("Item", model.items.ids, quality, partial(counts, 0), partial(counts, 1))


def _links(values: np.ndarray, totals: list[np.ndarray]) -> list[list[tuple[Any, ...]]]:
    """For each row, (concept, value, totals...) wherever the concept's subtree is mentioned."""
    linked = row, concept = np.nonzero(values)
    columns = concept, values[linked].astype(float).round(3), *(total[linked] for total in totals)
    links = list(zip(*(column.tolist() for column in columns), strict=True))
    return [links[start:stop] for start, stop in pairwise(row_starts(row, len(values)))]
