"""Some items' reviews as arrays. A process keeps each item's until its revision in the graph changes."""

import json
import threading
from collections.abc import Sequence
from datetime import UTC, date, datetime
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from basics.errors import NotFoundError
from explain.review_counts import subtree_table
from graph.connection import Database
from graph.queries.answers.availability import items_in_category
from graph.queries.answers.questions import ShopItem, read_shop_items
from graph.queries.answers.sides import MENTION, REVIEW, Sides, read_sides
from workflows.answers.records import checked_ids, concept_number
from workflows.workspace.workspace import Workspace

DAY = 86_400


class _Kept:
    """Terms are kept, not concepts, so that a new tree costs no reading."""

    def __init__(self) -> None:
        self.term_numbers: dict[str, int] = {}
        self._items: dict[str, Sides] = {}
        self._numbering = threading.Lock()

    def current(self, database: Database, items: Sequence[ShopItem]) -> list[Sides]:
        kept = self._items
        stale = {id: now for id, _, now, *_ in items if id not in kept or kept[id].revision != now}
        for found in read_sides(database, stale) if stale else ():
            with self._numbering:
                numbers = self.term_numbers
                own = [numbers.setdefault(term, len(numbers)) for term in json.loads(found.terms)]
            mentions = np.frombuffer(found.mentions, MENTION).copy()
            mentions["term"] = np.array(own, np.int32)[mentions["term"]]
            kept[found.item] = found._replace(mentions=mentions.tobytes(), terms="")
        return [kept.get(item.id) or Sides(item.id, "", b"", b"", "") for item in items]


_kept: WeakKeyDictionary[Workspace, _Kept] = WeakKeyDictionary()


class ReviewTable:
    """A row for each review, item after item. A time of 0 is no date.

    A review is on the side that its mentions in a subtree add up to, and a copy is on neither.
    """

    def __init__(self, workspace: Workspace, items: Sequence[str] | None = None) -> None:
        """Of these items in this order, or of the whole shop."""
        self.model = workspace.model()
        self.tree = self.model.tree
        self.items = _shop_items(workspace.graph, items)
        kept = _kept.setdefault(workspace, _Kept())
        packed = kept.current(workspace.graph, self.items)

        reviews = np.frombuffer(b"".join(each.reviews for each in packed), REVIEW)
        self.key, self.time, self.rating, self.is_copy, self.user = (
            reviews[name].copy() for name in REVIEW.names or ()
        )
        self.reviews = np.array([len(each.reviews) // REVIEW.itemsize for each in packed], np.int64)
        self.starts = np.concatenate([[0], self.reviews.cumsum()])
        self.item = np.arange(len(packed)).repeat(self.reviews)

        mentions = np.frombuffer(b"".join(each.mentions for each in packed), MENTION)
        first = self.starts[:-1].repeat([len(each.mentions) // MENTION.itemsize for each in packed])
        self.terms = list(kept.term_numbers)
        placed = [self.tree.concept_of_term.get(term, -1) for term in self.terms]
        concept = np.array(placed, np.int32)[mentions["term"]]
        known = concept >= 0
        self._review, self._concept = (first + mentions["review"])[known], concept[known]
        self._term = mentions["term"][known]
        self._polarity = mentions["polarity"][known] * ~self.is_copy[self._review]

    def __len__(self) -> int:
        return len(self.item)

    def concept_named(self, word: str | None) -> int:
        """By its id, name or term. The root stands for all that a review says."""
        return concept_number(self.tree, checked_ids([word])[0]) if word else self.tree.root

    def rows_of(self, item: int) -> np.ndarray:
        return np.arange(self.starts[item], self.starts[item + 1])

    def mentioning(self, concept: int) -> np.ndarray:
        return np.bincount(self._review[self._beneath(concept)], minlength=len(self)) > 0

    def sides(self, concept: int) -> np.ndarray:
        """Each review's: 1, 0 or -1."""
        beneath = self._beneath(concept)
        return np.sign(np.bincount(self._review[beneath], self._polarity[beneath], len(self))).astype(np.int8)

    def mentions_behind(self, item: int | None, concept: int, polarity: int) -> tuple[np.ndarray, np.ndarray]:
        """The row and the term's number of each mention that puts a review, of one item or any, on a side."""
        own = slice(None) if item is None else slice(*self._mention_starts[item : item + 2])
        beneath = self._beneath(concept, own)
        rows, terms, said = (each[own][beneath] for each in (self._review, self._term, self._polarity))
        agrees = (said == polarity) & (np.bincount(rows, said)[rows] * polarity > 0)
        return rows[agrees], terms[agrees]

    @cached_property
    def _mention_starts(self) -> np.ndarray:
        return np.searchsorted(self.item[self._review], np.arange(len(self.items) + 1))

    @cached_property
    def own_net(self) -> sparse.csr_array:
        """[reviews, concepts]: the sum of the polarities of each concept's own terms."""
        sided = self._polarity != 0
        entries = self._polarity[sided].astype(np.int32), (self._review[sided], self._concept[sided])
        return sparse.csr_array(entries, (len(self), len(self.tree)))

    @cached_property
    def net(self) -> sparse.csr_array:
        """The same for each concept's whole subtree."""
        return self.own_net @ subtree_table(self.tree)

    def by_item(self, table: sparse.csr_array, counted: np.ndarray | None = None) -> sparse.csr_array:
        """Each item's sum of a table with a row for each review, or only of the `counted` rows."""
        weights = np.ones(len(self), np.int32) if counted is None else counted.astype(np.int32)
        written = sparse.csr_array((weights, np.arange(len(self)), self.starts), (len(self.items), len(self)))
        return written @ table

    def mentions_by_item(self) -> sparse.csr_array:
        """[items, concepts], of each concept's own terms."""
        entries = np.ones(len(self._review), np.float32), (self.item[self._review], self._concept)
        return sparse.csr_array(entries, (len(self.items), len(self.tree)))

    def count(self, counted: np.ndarray) -> np.ndarray:
        """Each item's number of the `counted` rows."""
        return np.bincount(self.item[counted], minlength=len(self.items))

    def by_authors_of(self, item: int) -> np.ndarray:
        """The rows whose author has reviewed that item."""
        return np.isin(self.user, self.user[self.rows_of(item)])

    def mean_rating(self, rows: np.ndarray) -> float | None:
        rated = self.rating[rows][~np.isnan(self.rating[rows])]
        return float(rated.mean()) if len(rated) else None

    def between(self, since: date | None, until: date | None) -> np.ndarray:
        """Both ends are included, a day as a whole. With either, undated reviews are left out."""
        within = self.time != 0 if since or until else np.ones(len(self), bool)
        if since:
            within &= self.time >= _seconds(since)
        if until:
            within &= self.time < _seconds(until) + (1 if isinstance(until, datetime) else DAY)
        return within

    def _beneath(self, concept: int, mentions: slice = slice(None)) -> np.ndarray:
        return (self._concept[mentions] >= self.tree.first[concept]) & (self._concept[mentions] <= concept)


def items_in_scope(workspace: Workspace, item: str | None, categories: Sequence[str]) -> list[str] | None:
    """The item, or those in any of the categories, or None for the whole shop."""
    within: set[str] = set()
    for category in checked_ids(categories):
        if (found := items_in_category(workspace.graph, category)) is None:
            raise NotFoundError(f"There is no category {category!r}. Load an items file that has it.")
        within.update(found)
    if item:
        return [item] if item in within or not categories else []
    return sorted(within) if categories else None


def day_of(time: int) -> date:
    return np.datetime64(int(time), "s").astype("datetime64[D]").item()


def _seconds(moment: date) -> float:
    exact = moment if isinstance(moment, datetime) else datetime(moment.year, moment.month, moment.day)
    return exact.replace(tzinfo=exact.tzinfo or UTC).timestamp()


def _shop_items(database: Database, ids: Sequence[str] | None) -> list[ShopItem]:
    if ids is None:
        return read_shop_items(database, None)
    found = {item.id: item for item in read_shop_items(database, checked_ids(ids))}
    if unknown := [id for id in ids if id not in found]:
        raise NotFoundError(f"There is no item {unknown[0]!r}. `whytree search` finds ids by name.")
    return [found[id] for id in ids]
