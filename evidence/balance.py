"""What one item's reviews say of each subtree, and which of it is fit to be a reason or a caveat."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache

import numpy as np

from concepts.tree import ConceptTree
from evidence import thresholds
from evidence.columns import Columns
from evidence.empty_terms import TermUse, empty_terms, is_empty_word
from evidence.verdicts import support

CRITICISM, PRAISE = range(2)


class Balance:
    """A claim is a concept and a side. `may_show` says whether a mention's quote can be published."""

    def __init__(self, columns: Columns, name: str, may_show: Callable[[int], bool]) -> None:
        table, self._columns, self._may_show = columns.table, columns, may_show
        self.tree, votes = table.tree, table.votes()
        self.empty_terms = _empty_terms(columns, name)
        self._tells = np.array([term not in self.empty_terms for term in table.terms], bool)[
            table.mentions["term"]
        ]
        self.quotable = _quotable(columns)

        self._concepts, row = np.unique(votes.concept, return_inverse=True)
        self._row = dict(zip(self._concepts.tolist(), range(len(self._concepts)), strict=True))
        self.judged = self._row.keys() - {self.tree.root}
        claim = (2 * row + (votes.side > 0)).astype(np.int32)
        self._backer, self._claim = votes.backer.astype(np.int32), claim[votes.backed]
        self._reviews = self._by_claim(claim)
        tells = np.bincount(votes.backed[self._tells[votes.backer]], minlength=len(claim)) > 0
        self._telling = self._by_claim(claim[tells])

        self._always_empty, named = _names_of(self.tree)
        self._empty = {concept for term in self.empty_terms for concept in named.get(term, ())}
        self._empty.update(self._concepts[(2 * self._telling.sum(1) < self._reviews.sum(1))[:-1]].tolist())

    def of(self, concept: int) -> tuple[int, int]:
        """The reviews that praise it, and those that criticise it."""
        criticised, praised = self._reviews[self._row.get(concept, -1)].tolist()
        return praised, criticised

    def mentions(self, concept: int, polarity: int) -> np.ndarray:
        """Those behind a count. Empty terms are left out, unless there is nothing else."""
        found = self._backer[self._claim == 2 * self._row.get(concept, -1) + (polarity > 0)]
        return found[self._tells[found]] if self._tells[found].any() else found

    def is_empty(self, concept: int) -> bool:
        """Whether it has an empty name, or most of what is said of it is said with empty terms."""
        return concept in self._empty or concept in self._always_empty

    def can_show(self, concept: int, polarity: int) -> bool:
        """Whether a review on this side can be quoted, or has no text to quote."""
        return bool(self._fit_to_show[self._row.get(concept, -1), PRAISE if polarity > 0 else CRITICISM])

    def support(self, concepts: Sequence[int]) -> np.ndarray:
        """Each concept's weight as a reason; 0 if it cannot be one."""
        rows = np.array([self._row.get(each, -1) for each in concepts], np.int64)
        return support(self._fit_to_show[rows, PRAISE], self._reviews[rows, CRITICISM])

    def caveats(self, concern: Mapping[int, float] | np.ndarray, barred: Iterable[int] = ()) -> list[int]:
        """Concepts with net criticism, those of most concern to the reader first."""
        net, paths = self._net_criticism.copy(), self.tree.paths
        for concept in self.tree.root, *barred:
            net.pop(concept, None)
        # A broad concept is no better a warning than a part of it that holds all of its net criticism.
        broad = {above for each in net for above in paths[each][:-1] if net.get(above, 0) <= net[each]}
        order = sorted(
            net.keys() - broad, key=lambda each: (-net[each] * (float(concern[each]) + 0.25), each)
        )
        return self.tree.apart(order, thresholds.MOST_CAVEATS)

    @cached_property
    def _fit_to_show(self) -> np.ndarray:
        """The reviews that make each claim with more than empty terms, if one of them can be shown."""
        fit = self._telling.copy()
        fit[[row for concept, row in self._row.items() if self.is_empty(concept)]] = 0
        return fit * self._has_witness(fit > 0, self._tells)

    @cached_property
    def _net_criticism(self) -> dict[int, int]:
        """Of each concept that may be a caveat."""
        criticised = self._fit_to_show[:, CRITICISM]
        net, lone = criticised - self._reviews[:, PRAISE], np.zeros(self._reviews.shape, bool)
        lone[:, CRITICISM] = (net > 0) & (criticised < thresholds.CAVEAT_REVIEWS)
        beyond_doubt = self._tells & (self._columns.passages["confidence"] >= thresholds.BEYOND_DOUBT)
        rows = np.flatnonzero((net > 0) & (~lone | self._has_witness(lone, beyond_doubt))[:, CRITICISM])
        return dict(zip(self._concepts[rows].tolist(), net[rows].tolist(), strict=True))

    def _has_witness(self, asked: np.ndarray, among: np.ndarray) -> np.ndarray:
        """Whether each asked claim has one of these mentions that can be shown. Few quotes are examined."""
        table, texts, _ = self._columns
        # Supplied aspects of which none was found in the text are as good as without text.
        has_text = texts["text"].astype(bool) & (~texts["supplied"] | self.quotable.any())
        textless = ~has_text[table.mentions["review"]]
        found = self._by_claim(self._claim[(among & textless)[self._backer]]).ravel() > 0
        untried = among & self.quotable
        while len(left := np.flatnonzero(untried[self._backer] & (asked.ravel() & ~found)[self._claim])):
            first = np.unique(self._backer[left[np.unique(self._claim[left], return_index=True)[1]]])
            shown = np.zeros(len(untried), bool)
            shown[first], untried[first] = list(map(self._may_show, first.tolist())), False
            found[self._claim[shown[self._backer]]] = True
        return found.reshape(-1, 2)

    def _by_claim(self, claims: np.ndarray) -> np.ndarray:
        """[concepts, side]. The last row stands for every concept that no review judges."""
        return np.bincount(claims, minlength=2 * len(self._concepts) + 2).reshape(-1, 2)


def _quotable(columns: Columns) -> np.ndarray:
    """For each mention: whether it has a whole quote that was read with confidence."""
    polarity, confidence, strength = (
        columns.table.polarity,
        *(columns.passages[n] for n in ("confidence", "strength")),
    )
    least = np.where(polarity > 0, thresholds.PRAISE_QUOTE_CONFIDENCE, thresholds.COMPLAINT_QUOTE_CONFIDENCE)
    is_sound = (confidence >= least) & (strength > thresholds.WHOLE_QUOTE_STRENGTH)
    return (polarity != 0) & np.where(confidence > 0, is_sound, strength > 0)


def _empty_terms(columns: Columns, name: str) -> set[str]:
    table, _, passages = columns
    counts = (
        np.bincount(table.mentions["term"], weights, len(table.terms)).astype(int).tolist()
        for weights in (None, passages["itself"], passages["capitalised"])
    )
    uses = [TermUse(*use) for use in zip(table.terms, *counts, strict=True) if use[1]]
    return empty_terms(name, uses, len(table))


@lru_cache(maxsize=2)
def _names_of(tree: ConceptTree) -> tuple[set[int], dict[str, list[int]]]:
    """The concepts whose name is empty whatever the item, and all concepts by their names."""
    named = defaultdict(list)
    for concept, name in enumerate(tree.names):
        named[name.lower()].append(concept)
    return {concept for name in named if is_empty_word(name) for concept in named[name]}, named
