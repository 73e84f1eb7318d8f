"""What one item's reviews say of each subtree, and which of it is fit to be a reason or a caveat."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache

import numpy as np

from concepts.tree import ConceptTree
from explain import thresholds
from explain.empty_terms import is_empty_word
from explain.verdicts import support
from explain.votes import BEYOND_DOUBT, CLAIM, REVIEWS, SHOWABLE, SIDE_COLUMNS, TELLING

Paths = Sequence[Sequence[int]]
"""For each concept, those from below the root down to it."""
CRITICISM, PRAISE = range(2)


class Balance:
    """`sides` are those of `Votes`: just counted, or kept in the item's totals."""

    def __init__(self, sides: np.ndarray, empty_terms: set[str], tree: ConceptTree) -> None:
        self.tree, self.empty_terms = tree, empty_terms
        self._concepts, row = np.unique(sides[:, CLAIM] // 2, return_inverse=True)
        self._row = dict(zip(self._concepts.tolist(), range(len(self._concepts)), strict=True))
        self.judged = self._row.keys() - {tree.root}
        # The last row stands for every concept that no review judges.
        self._counts = np.zeros((len(self._concepts) + 1, 2, len(SIDE_COLUMNS)), np.int64)
        self._counts[row, sides[:, CLAIM] % 2] = sides

        both = self._counts[:-1].sum(axis=1)
        self._always_empty, named = _names_of(tree)
        self._empty = {concept for term in empty_terms for concept in named.get(term, ())}
        self._empty.update(self._concepts[2 * both[:, TELLING] < both[:, REVIEWS]].tolist())
        self._fit_to_show = self._counts[:, :, TELLING] * (self._counts[:, :, SHOWABLE] > 0)
        barred = self._row.keys() & self._empty | self._row.keys() & self._always_empty
        self._fit_to_show[[self._row[concept] for concept in barred]] = 0

    def of(self, concept: int) -> tuple[int, int]:
        """The reviews that praise it, and those that criticise it."""
        criticised, praised = self._counts[self._row.get(concept, -1), :, REVIEWS].tolist()
        return praised, criticised

    def is_empty(self, concept: int) -> bool:
        """Whether it has an empty name, or most of what is said of it is said with empty terms."""
        return concept in self._empty or concept in self._always_empty

    def can_show(self, concept: int, polarity: int) -> bool:
        """Whether a review on this side can be quoted, or has no text to quote."""
        return bool(self._fit_to_show[self._row.get(concept, -1), PRAISE if polarity > 0 else CRITICISM])

    def withdraw(self, concept: int, polarity: int) -> None:
        """No quote of this side can be shown after all, so it is no reason or caveat."""
        self._fit_to_show[self._row.get(concept, -1), PRAISE if polarity > 0 else CRITICISM] = 0
        self.__dict__.pop("_net_criticism", None)

    def support(self, concepts: Sequence[int]) -> np.ndarray:
        """Each concept's weight as a reason; 0 if it cannot be one."""
        rows = np.array([self._row.get(each, -1) for each in concepts], np.int64)
        return support(self._fit_to_show[rows, PRAISE], self._counts[rows, CRITICISM, REVIEWS])

    def caveats(self, concern: Mapping[int, float], paths: Paths, barred: Iterable[int] = ()) -> list[int]:
        """Concepts with net criticism, those of most concern to the reader first."""
        net = self._net_criticism.copy()
        for concept in self.tree.root, *barred:
            net.pop(concept, None)
        # A broad concept is no better a warning than a part of it that holds all of its net criticism.
        broad = {above for each in net for above in paths[each][:-1] if net.get(above, 0) <= net[each]}
        chosen: list[int] = []
        for concept in sorted(
            net.keys() - broad, key=lambda each: (-net[each] * (concern.get(each, 0) + 0.25), each)
        ):
            if len(chosen) == thresholds.MOST_CAVEATS:
                break
            if not any(other in paths[concept] or concept in paths[other] for other in chosen):
                chosen.append(concept)
        return chosen

    @cached_property
    def _net_criticism(self) -> dict[int, int]:
        """Of each concept that may be a caveat."""
        criticised = self._fit_to_show[:, CRITICISM]
        net = criticised - self._counts[:, PRAISE, REVIEWS]
        is_sure = (criticised >= thresholds.CAVEAT_REVIEWS) | (self._counts[:, CRITICISM, BEYOND_DOUBT] > 0)
        rows = np.flatnonzero((net > 0) & is_sure)
        return dict(zip(self._concepts[rows].tolist(), net[rows].tolist(), strict=True))


@lru_cache(maxsize=2)
def _names_of(tree: ConceptTree) -> tuple[set[int], dict[str, list[int]]]:
    """The concepts whose name is empty whatever the item, and all concepts by their names."""
    named = defaultdict(list)
    for concept, name in enumerate(tree.names):
        named[name.lower()].append(concept)
    return {concept for name in named if is_empty_word(name) for concept in named[name]}, named


def reviews_raising(
    terms_by_review: Iterable[Iterable[str]], concept_of_term: Mapping[str, int], paths: Paths
) -> Counter[int]:
    """For each concept, in how many reviews a user mentions it or something beneath it."""
    raised: Counter[int] = Counter()
    for terms in terms_by_review:
        raised.update(
            {above for term in terms if term in concept_of_term for above in paths[concept_of_term[term]]}
        )
    return raised
