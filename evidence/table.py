"""Reviews and their mentions as columns: all that is needed to count, for one item or for many."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from concepts.tree import ConceptTree
from evidence.sides import Votes, votes_of

DAY = 86_400
# `author` is a hash of the id. A time of 0 is no date, and a rating of NaN is none.
REVIEW = np.dtype(
    [
        ("key", "S20"),
        ("author", "i8"),
        ("time", "i8"),
        ("rating", "f8"),
        ("is_copy", "?"),
        ("supplied", "?"),
        ("language", "S3"),
    ]
)
# `term` is a place in its item's `terms`. The concept is -1 where the tree lacks the term.
MENTION = np.dtype(
    [("review", "i4"), ("term", "i4"), ("concept", "i4"), ("polarity", "i1"), ("implied", "?")]
)


@dataclass(frozen=True, eq=False)
class MentionTable:
    """A row is a review: item after item, and each item's oldest first."""

    tree: ConceptTree
    reviews: np.ndarray
    mentions: np.ndarray
    starts: np.ndarray  # item n has the rows starts[n] to starts[n + 1]
    terms: Sequence[str] = ()  # only a table of one item has them

    @classmethod
    def joined(cls, tree: ConceptTree, tables: Sequence["MentionTable"]) -> Self:
        """Bytes are joined, since numpy compares the fields of every pair of arrays."""
        starts = np.cumsum([0, *(len(each) for each in tables)])
        reviews = np.frombuffer(b"".join(each.reviews.tobytes() for each in tables), REVIEW)
        mentions = np.frombuffer(bytearray().join(each.mentions.tobytes() for each in tables), MENTION)
        mentions["review"] += starts[:-1].repeat([len(each.mentions) for each in tables])
        return cls(tree, reviews, mentions, starts)

    def on(self, tree: ConceptTree) -> "MentionTable":
        """One item's table, with its terms where this tree has them."""
        if tree is self.tree:
            return self
        mentions = self.mentions.copy()
        mentions["concept"] = concepts_of(tree, self.terms)[mentions["term"]]
        return MentionTable(tree, self.reviews, mentions, self.starts, self.terms)

    def __len__(self) -> int:
        return len(self.reviews)

    @property
    def time(self) -> np.ndarray:
        return self.reviews["time"]

    @property
    def rating(self) -> np.ndarray:
        return self.reviews["rating"]

    @cached_property
    def sizes(self) -> np.ndarray:
        """Each item's number of reviews."""
        return np.diff(self.starts)

    @cached_property
    def item(self) -> np.ndarray:
        return np.arange(len(self.sizes)).repeat(self.sizes)

    @property
    def polarity(self) -> np.ndarray:
        """Each mention's, as it counts: a copy of an earlier review takes no side."""
        return self.mentions["polarity"] * ~self.reviews["is_copy"][self.mentions["review"]]

    @cached_property
    def read_share(self) -> np.ndarray:
        """Of each item's mentions, those that a reader found, and no aspects file supplied."""
        review, items = self.mentions["review"], len(self.sizes)
        read = np.bincount(self.item[review], ~self.reviews["supplied"][review], items)
        return read / np.bincount(self.item[review], minlength=items).clip(1)

    def votes(self) -> Votes:
        return votes_of(self.tree, self.mentions, self.polarity, self.reviews["author"] ^ self.item)

    @cached_property
    def sides(self) -> sparse.csr_array:
        """[reviews, concepts]: 1 where the review praises the subtree, and -1 where it criticises it."""
        votes = self.votes()
        starts = np.searchsorted(votes.review, np.arange(len(self) + 1))
        return sparse.csr_array((votes.side, votes.concept, starts), (len(self), len(self.tree)))

    @cached_property
    def counts(self) -> tuple[sparse.csr_array, sparse.csr_array]:
        """[items, concepts]: the reviews that praise, and those that criticise."""
        return self.by_item(self.sides > 0), self.by_item(self.sides < 0)

    def sides_on(self, concept: int) -> np.ndarray:
        return self.sides[:, [concept]].toarray()[:, 0]

    def mentioning(self, concept: int) -> np.ndarray:
        """For each review, whether it names anything in the subtree, with or without a verdict."""
        own = self.mentions["concept"]
        beneath = (own >= self.tree.first[concept]) & (own <= concept)
        return np.bincount(self.mentions["review"][beneath], minlength=len(self)) > 0

    def naming(self, polarities: Sequence[int]) -> sparse.csr_array:
        """[reviews, concepts]: how many such mentions each has of a concept's own terms."""
        said = self.mentions[np.isin(self.polarity, polarities) & (self.mentions["concept"] >= 0)]
        entries = np.ones(len(said), np.int32), (said["review"], said["concept"])
        return sparse.csr_array(entries, (len(self), len(self.tree)))

    def by_item(self, table: sparse.csr_array, counted: np.ndarray | None = None) -> sparse.csr_array:
        """Each item's sum of a table with a row for each review, or only of the `counted` rows."""
        weights = np.ones(len(self), np.int32) if counted is None else counted.astype(np.int32)
        written = sparse.csr_array((weights, np.arange(len(self)), self.starts), (len(self.sizes), len(self)))
        return written @ table

    def count(self, counted: np.ndarray) -> np.ndarray:
        """Each item's number of the `counted` rows."""
        return np.bincount(self.item[counted], minlength=len(self.sizes))

    def rows_of(self, item: int) -> slice:
        return slice(*self.starts[item : item + 2])

    def mean_rating(self, rows: np.ndarray | slice) -> float | None:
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


def concepts_of(tree: ConceptTree, terms: Sequence[str]) -> np.ndarray:
    return np.array([tree.concept_of_term.get(term, -1) for term in terms], np.int32)


def day_of(time: int) -> date:
    return np.datetime64(int(time), "s").astype("datetime64[D]").item()


def _seconds(moment: date) -> float:
    exact = moment if isinstance(moment, datetime) else datetime(moment.year, moment.month, moment.day)
    return exact.replace(tzinfo=exact.tzinfo or UTC).timestamp()
