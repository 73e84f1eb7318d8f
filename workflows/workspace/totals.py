"""Keeping the totals of items with many reviews, so that explaining one takes no longer than any other."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial

import numpy as np

from basics.errors import NotReadyError
from basics.progress import Progress, silent
from concepts.tree import ConceptTree
from explain import thresholds
from explain.shortlist import Shortlist
from explain.votes import CLAIM, REVIEWS, SIDE_COLUMNS, TELLING, Basis, Votes
from graph.connection import Database, Transaction
from graph.queries import totals as stored
from graph.queries.answers.copies import copies_of
from graph.queries.answers.records import CurrentRecords, SomeReviews, read_current, read_some_reviews
from graph.queries.answers.sides import keep_sides
from graph.queries.reviews import fingerprint, take_turn
from graph.queries.totals import UNRATED, Counting, Totals
from workflows.workspace.workspace import Workspace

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


def refresh_totals(
    workspace: Workspace, items: Sequence[str] | None = None, progress: Progress = silent
) -> None:
    """Count those of these items, or of all, that lack totals on the active model's tree."""
    keep_sides(workspace.graph, items, progress)
    # No totals have the empty stamp, so a shop of small items is done without opening its model.
    if not stored.items_to_count(workspace.graph, "", items) or (tree := _active_tree(workspace)) is None:
        return
    due = stored.items_to_count(workspace.graph, stamp_of(tree), items)
    for done, item in enumerate(due):
        progress("Counting the items with many reviews", done, len(due))
        workspace.writable_graph().transaction(partial(_recount, tree, item))


@contextmanager
def keeping_totals(workspace: Workspace) -> Iterator[Counting]:
    """For a writer of a few reviews. Totals follow in its transaction, or else are recounted at the end."""
    large: set[str] = set()

    def count(transaction: Transaction, keys: Sequence[str], sign: int) -> None:
        found = stored.totals_with(transaction, keys)
        tree = _active_tree(workspace) if found else None
        for item, own, totals in found:
            if not (tree and totals and _follow(transaction, tree, item, totals, own, sign)):
                stored.drop_totals(transaction, [item])
            large.add(item)

    yield count
    if large:
        refresh_totals(workspace, sorted(large))


def _active_tree(workspace: Workspace) -> ConceptTree | None:
    try:
        return workspace.model().tree
    except NotReadyError:
        return None


def _recount(tree: ConceptTree, item: str, transaction: Transaction) -> None:
    take_turn(transaction)
    if not stored.items_to_count(transaction, stamp_of(tree), [item]):
        return  # another writer has just done it
    reviews = read_some_reviews(transaction, item)
    votes = Votes(reviews.opinions, tree, Basis.of(reviews.item.name, reviews.opinions))
    tables = (np.zeros((0, columns)) for columns in (2, 3, len(SIDE_COLUMNS)))
    nothing = Totals(stamp_of(tree), reviews.item.name, 0, 0, 0, [], votes.basis.has_quotes, *tables)
    shortlists = {claim: _shortlist(votes, claim).cut().to_json() for claim in votes.sides[:, CLAIM].tolist()}
    stored.drop_totals(transaction, [item])
    stored.write_totals(transaction, item, _added(nothing, reviews, votes, 1), shortlists)


def _follow(
    transaction: Transaction, tree: ConceptTree, item: str, totals: Totals, keys: list[str], sign: int
) -> bool:
    """Add or take away some reviews. False if it is time to count all of them again."""
    changes = totals.changes + len(keys)
    if totals.stamp != stamp_of(tree) or changes > RECOUNT_SHARE * totals.reviews:
        return False
    # Which copy counts may change, so all of them leave, and those that remain come back.
    copies = copies_of(transaction, item, keys)
    steps = [(copies, -1), (copies + keys, 1)] if sign > 0 else [(copies + keys, -1), (copies, 1)]
    shortlists: dict[int, Shortlist] = {}
    for some, step in steps:
        if not some:
            continue
        reviews = read_some_reviews(transaction, item, some)
        basis = Basis(set(totals.empty_terms), totals.has_quotes).extended(reviews.opinions)
        votes = Votes(reviews.opinions, tree, basis)
        before, totals = totals, _added(totals, reviews, votes, step)
        unread = [(item, claim) for claim in votes.sides[:, CLAIM].tolist() if claim not in shortlists]
        for (_, claim), text in stored.read_shortlists(transaction, totals.stamp, unread).items():
            shortlists[claim] = Shortlist.from_json(text)
        for claim, tells in votes.sides[:, [CLAIM, TELLING]].tolist():
            telling = {_is_telling(each, claim) for each in (before, totals)} - {None}
            if len(telling) > 1:
                return False
            # Empty terms are shortlisted only for a side that has nothing else.
            if tells or True not in telling:
                shortlists[claim] = shortlists[claim].changed(_shortlist(votes, claim), step, claim // 2)
        if votes.quotable.any() and not totals.has_quotes:
            return False
    if any(each.runs_short for each in shortlists.values()):
        return False
    texts = {claim: each.cut().to_json() for claim, each in shortlists.items()}
    stored.write_totals(transaction, item, totals._replace(changes=changes), texts)
    return True


def _shortlist(votes: Votes, claim: int) -> Shortlist:
    return Shortlist.of(votes, claim // 2, claim % 2 * 2 - 1)


def _is_telling(totals: Totals, claim: int) -> bool | None:
    """Whether it is made with more than empty terms; None if it is not made."""
    reviews, telling = totals.sides[totals.sides[:, CLAIM] == claim][:, [REVIEWS, TELLING]].sum(axis=0)
    return bool(telling) if reviews else None


def _added(totals: Totals, reviews: SomeReviews, votes: Votes, sign: int) -> Totals:
    concept_of, mentions = votes.tree.concept_of_term, reviews.item.mentions
    placed = [(concept_of[term], *rest) for term, *rest in mentions if term in concept_of]
    rated = [(UNRATED if rating is None else rating, count) for rating, count in reviews.item.ratings]

    def summed(table: np.ndarray, more: object, keys: int) -> np.ndarray:
        """Rows whose first columns are equal become one."""
        rows = np.vstack([table, np.array(more, float).reshape(-1, table.shape[1])])
        rows[len(table) :, keys:] *= sign
        distinct, place = np.unique(rows[:, :keys], axis=0, return_inverse=True)
        sums = np.zeros((len(distinct), table.shape[1] - keys))
        np.add.at(sums, place, rows[:, keys:])
        return np.hstack([distinct, sums])[sums.any(axis=1)]

    return totals._replace(
        reviews=totals.reviews + sign * len(reviews.opinions.keys),
        mentions=totals.mentions + sign * sum(count for *_, count in mentions),
        empty_terms=sorted(votes.basis.empty_terms),
        ratings=summed(totals.ratings, rated, 1),
        tallies=summed(totals.tallies, placed, 2),
        sides=summed(totals.sides, votes.sides, 1),
    )
