"""Keeping the totals of items with many reviews, so that explaining one takes no longer than any other."""

from functools import lru_cache

from concepts.tree import ConceptTree
from explain import thresholds
from graph.connection import Database
from graph.queries.answers.records import CurrentRecords, read_current
from graph.queries.reviews import fingerprint

FORMAT = 1  # raise it with any change to what is counted or shortlisted, other than a threshold
RECOUNT_SHARE = 0.1  # of an item's reviews. Between recounts its quotes are not ranked anew


@lru_cache(maxsize=2)
def stamp_of(tree: ConceptTree) -> str:
    rules = {name: value for name, value in vars(thresholds).items() if name.isupper()}
    return fingerprint(FORMAT, rules, tree.concepts)


def without_stale_totals(database: Database, tree: ConceptTree, current: CurrentRecords) -> CurrentRecords:
    """Items whose totals were counted on another tree are read again, whole."""
    stamp = stamp_of(tree)
    if stale := [id for id, item in current.items.items() if item.totals and item.totals.stamp != stamp]:
        whole = read_current(database, [], stale, with_opinions=bool(current.opinions))
        current.items.update(whole.items)
        current.opinions.update(whole.opinions)
    return current
