"""Evidence from reviews that are not in the graph: a file that is mined, or the training rows of a trial."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from concepts.tree import ConceptTree
from evidence.columns import columns_of
from evidence.item import ItemEvidence
from graph.queries.answers.mentions import StoredMention, StoredReview


def evidence_of(
    tree: ConceptTree, reviews: pd.DataFrame, mentions: pd.DataFrame, items: Iterable[tuple[str, np.ndarray]]
) -> list[ItemEvidence]:
    """Each item is its name and its rows of `reviews`, which have user, time, rating, text and supplied.

    `mentions` have the row of their review, a term, a polarity, and any other fields of a stored one.
    """
    defaults = StoredMention._field_defaults
    mentions = mentions.sort_values("review", kind="stable")
    starts = np.searchsorted(mentions["review"], np.arange(len(reviews) + 1)).tolist()
    fields = mentions.reindex(columns=StoredMention._fields).astype(object).fillna(defaults).to_numpy()
    facts = reviews[["user", "time", "rating", "text", "supplied"]].to_numpy(object)

    languages = reviews["language"].tolist() if "language" in reviews else ["en"] * len(reviews)

    def stored(row: int) -> StoredReview:
        user, time, rating, text, supplied = facts[row]
        said = fields[starts[row] : starts[row + 1]].tolist()
        return StoredReview(f"{row:020}", "", user, time, rating, text, supplied, said, languages[row])

    return [ItemEvidence(columns_of(tree, list(map(stored, rows.tolist()))), name) for name, rows in items]
