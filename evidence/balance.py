"""What one item's reviews say of each subtree, and which of it is fit to be a reason or a caveat."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from evidence import thresholds
from evidence.columns import Columns
from evidence.empty_terms import TermCount, empty_terms
from evidence.roles import roles_of
from evidence.screen import Screen
from evidence.verdicts import least_share, support, weighed

CRITICISM, PRAISE = range(2)
MOST_SPOKEN_OF = 80  # concepts on each side, which bounds the search for key points in a large item
JUDGED_COMPLAINTS = 30  # of a caveat, to learn what share of them is about the item


class Balance:
    """A claim is a concept and a side."""

    def __init__(self, columns: Columns, name: str, screen: Screen) -> None:
        table, self._columns, self._screen = columns.table, columns, screen
        self.tree, votes = table.tree, table.votes()
        self.empty_terms = _empty_terms(columns, name)
        self._tells = np.array([term not in self.empty_terms for term in table.terms], bool)[
            table.mentions["term"]
        ]
        self.speaking = len(np.unique(table.mentions["review"][table.mentions["concept"] >= 0]))
        """The number of reviews that name any feature."""
        self.least_reviews = 1 if len(table) < thresholds.FEW_REVIEWS else 2
        """Behind anything that is shown."""

        self._concepts, row = np.unique(votes.concept, return_inverse=True)
        self._row = dict(zip(self._concepts.tolist(), range(len(self._concepts)), strict=True))
        self.judged = self._row.keys() - {self.tree.root}
        claim = (2 * row + (votes.side > 0)).astype(np.int32)
        order = np.argsort(claim[votes.backed], kind="stable")
        self._backer, self._claim = votes.backer[order].astype(np.int32), claim[votes.backed[order]]
        self._reviews = self._by_claim(claim)
        tells = np.bincount(votes.backed[self._tells[votes.backer]], minlength=len(claim)) > 0
        self._telling = self._by_claim(claim[tells])

        self.roles = roles_of(self.tree)
        self._empty = {concept for term in self.empty_terms for concept in self.roles.named.get(term, ())}
        self._empty.update(self._concepts[(2 * self._telling.sum(1) < self._reviews.sum(1))[:-1]].tolist())

    def of(self, concept: int) -> tuple[int, int]:
        """The reviews that praise it, and those that criticise it."""
        criticised, praised = self._reviews[self._row.get(concept, -1)].tolist()
        return praised, criticised

    def weighed(self, concept: int) -> tuple[float, float]:
        """The same, as a verdict weighs them."""
        return self._weighed[self._row.get(concept, -1)]

    def mentions(self, concept: int, polarity: int) -> np.ndarray:
        """Those behind a count. Empty terms are left out, unless there is nothing else."""
        claim = 2 * self._row.get(concept, -1) + (polarity > 0)
        found = self._backer[slice(*self._claim.searchsorted(np.array([claim, claim + 1], np.int32)))]
        return found[self._tells[found]] if self._tells[found].any() else found

    def spoken_of(self, polarity: int) -> list[int]:
        """The concepts that have enough reviews on this side to be shown, some by their own terms."""
        return self._spoken_of[PRAISE if polarity > 0 else CRITICISM]

    def is_empty(self, concept: int) -> bool:
        """Whether it has an empty name, or most of what is said of it is said with empty terms."""
        return concept in self._empty or concept in self.roles.empty

    def is_aside(self, concept: int) -> bool:
        """Whether it is the seller's, and not the item's. An item may be a seller itself."""
        return bool(self.roles.is_aside[concept]) and self._share_of_the_sale < thresholds.SELLER_SHARE

    def is_own(self, concept: int, polarity: int) -> bool:
        """Whether enough of this side speaks of the concept itself. Among many, a complaint must name it."""
        said = self._columns.table.mentions[self.mentions(concept, polarity)]
        is_own = (said["concept"] == concept) & (
            (polarity > 0) | (self.least_reviews == 1) | ~said["implied"]
        )
        return bool(is_own.mean() >= thresholds.OWN_SHARE)

    def can_show(self, concept: int, polarity: int) -> bool:
        """Whether enough reviews are on this side, and one can be quoted or has no text to quote."""
        return bool(self._fit_to_show[self._row.get(concept, -1), PRAISE if polarity > 0 else CRITICISM])

    def support(self, concepts: Sequence[int]) -> np.ndarray:
        """Each concept's weight as a reason, by its counts; 0 if it cannot be one."""
        rows = np.array([self._row.get(each, -1) for each in concepts], np.int64)
        counts = self._fit_to_show[rows, PRAISE], self._reviews[rows, CRITICISM]
        return support(*weighed(*counts, self._columns.table.read_share[0]))

    def net_criticism(self) -> dict[int, float]:
        """Of each concept that has far more criticism than praise, from enough of the reviews."""
        found = {}
        for row in np.flatnonzero(self._fit_to_show[:, CRITICISM] > self._reviews[:, PRAISE]).tolist():
            concept, criticised = int(self._concepts[row]), int(self._fit_to_show[row, CRITICISM])
            if concept != self.tree.root and not self.is_aside(concept) and self._matters(criticised):
                mentions, praised = self.mentions(concept, -1), self.of(concept)[0]
                quoted = mentions[self._screen.quotable[mentions]][-JUDGED_COMPLAINTS:]
                asides = (self._screen.judged(quoted).aside >= thresholds.ASIDE) & ~self.roles.is_of_the_sale[
                    concept
                ]
                own = round(criticised * (1 - asides.sum() / min(len(mentions), JUDGED_COMPLAINTS)))
                is_sure = (
                    own > 1 or self._columns.passages["confidence"][mentions].max() >= thresholds.BEYOND_DOUBT
                )
                if own >= thresholds.CAVEAT_LEAD * praised and is_sure and self._matters(own):
                    found[concept] = own - praised
        return found

    def _matters(self, criticised: int) -> bool:
        others = max(self.speaking - criticised, 0)
        return criticised >= self.least_reviews and least_share(criticised, others) >= thresholds.CAVEAT_SHARE

    @cached_property
    def _share_of_the_sale(self) -> float:
        return float(self.roles.is_of_the_sale[self._columns.table.mentions["concept"]].mean())

    @cached_property
    def _weighed(self) -> list[tuple[float, float]]:
        both = weighed(
            self._reviews[:, PRAISE], self._reviews[:, CRITICISM], self._columns.table.read_share[0]
        )
        return list(zip(*(each.tolist() for each in both), strict=True))

    @cached_property
    def _spoken_of(self) -> list[list[int]]:
        is_own = self._columns.table.mentions["concept"][self._backer] == self._concepts[self._claim // 2]
        reviews = (self._reviews * (self._by_claim(self._claim[is_own]) > 0))[:-1].T
        most = np.sort(np.argsort(-reviews, kind="stable")[:, :MOST_SPOKEN_OF])
        return [
            self._concepts[rows[own[rows] >= self.least_reviews]].tolist()
            for own, rows in zip(reviews, most, strict=True)
        ]

    @cached_property
    def _fit_to_show(self) -> np.ndarray:
        """The reviews that make each claim with more than empty terms, if one of them can be shown."""
        fit = self._telling * (self._telling >= self.least_reviews)
        fit[[row for concept, row in self._row.items() if self.is_empty(concept)]] = 0
        return fit * self._has_witness(fit.ravel() > 0)

    def _has_witness(self, asked: np.ndarray) -> np.ndarray:
        """Whether each asked claim has a mention that can be shown. Few quotes are examined."""
        (table, texts, _), screen = self._columns, self._screen
        # Supplied aspects of which none was found in the text are as good as without text.
        has_text = texts["text"].astype(bool) & (~table.reviews["supplied"] | screen.quotable.any())
        textless = ~has_text[table.mentions["review"]]
        found = self._by_claim(self._claim[(self._tells & textless)[self._backer]]).ravel() > 0
        untried, each = self._tells & screen.quotable, 1
        while len(left := np.flatnonzero(untried[self._backer] & (asked & ~found)[self._claim])):
            claims = self._claim[left]
            tried = np.unique(self._backer[left[np.arange(len(left)) - claims.searchsorted(claims) < each]])
            untried[tried], each = False, 2 * each
            on_topic = self.roles.is_of_the_sale[table.mentions["concept"][tried]]
            whole = tried[
                screen.stand_alone(tried) & (on_topic | (screen.judged(tried).aside < thresholds.ASIDE))
            ]
            found[self._claim[np.isin(self._backer, list(filter(screen.bears_witness, whole.tolist())))]] = (
                True
            )
        return found.reshape(-1, 2)

    def _by_claim(self, claims: np.ndarray) -> np.ndarray:
        """[concepts, side]. The last row stands for every concept that no review judges."""
        return np.bincount(claims, minlength=2 * len(self._concepts) + 2).reshape(-1, 2)


def _empty_terms(columns: Columns, name: str) -> set[str]:
    table, _, passages = columns
    counts = (
        np.bincount(table.mentions["term"], weights, len(table.terms)).astype(int).tolist()
        for weights in (None, passages["itself"], passages["capitalised"])
    )
    uses = [TermCount(*use) for use in zip(table.terms, *counts, strict=True) if use[1]]
    return empty_terms(name, uses, len(table))
