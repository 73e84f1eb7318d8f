"""What each concept of a tree can be in an answer, whatever the item."""

from collections import defaultdict
from functools import cached_property, lru_cache

import numpy as np

from concepts.hierarchy.trades import english_names, trades_of
from concepts.languages.en.dictionary import is_word
from concepts.languages.en.spelling import word_key
from concepts.tree import ConceptTree
from evidence.empty_terms import is_empty_word

SELLERS = ("seller", "delivery", "returns")  # in the atlas's general file, with all beneath them


class Roles:
    def __init__(self, tree: ConceptTree) -> None:
        self._tree, self._names = tree, english_names(tree)
        self.named: defaultdict[str, list[int]] = defaultdict(list)
        for concept, name in enumerate(self._names):
            self.named[name.lower()].append(concept)
        self.empty = {concept for name, own in self.named.items() if is_empty_word(name) for concept in own}

    @cached_property
    def is_vague(self) -> np.ndarray:
        """Whether to call it good says nothing, as of "quality", or of a kind of product."""
        vague = {key for trade in trades_of(self._tree).all for key in trade.vague}
        return self._is_a_ware() | [word_key(name) in vague for name in self._names]

    @cached_property
    def is_stray(self) -> list[bool]:
        """Whether it is one plain word that the shop's trades lack, as "stack" is of a poke stack."""
        trades = trades_of(self._tree)
        return [
            bool(trades.leading) and is_word(name) and not (trades.entry(name) or trades.is_empty(name))
            for name in self._names
        ]

    @cached_property
    def is_of_the_sale(self) -> np.ndarray:
        """Whether words about the seller or the courier are to its point."""
        general = trades_of(self._tree).atlas.named([])
        entries = map(general.entry, self._names)
        return np.array([bool(each and any(x.name in SELLERS for x in each.lineage())) for each in entries])

    @cached_property
    def is_aside(self) -> np.ndarray:
        """Whether it is the seller's, and not the item's. Where shops are reviewed, delivery is their own."""
        trades = trades_of(self._tree)
        own = {entry for trade in trades.leading if trade.family != "goods" for entry in trade.entries}
        return self.is_of_the_sale & [trades.entry(name) not in own for name in self._names]

    def _is_a_ware(self) -> np.ndarray:
        """A shop's guitars and amplifiers are the item itself or another one, and so no feature of it."""
        tree, trades = self._tree, trades_of(self._tree)
        entries = (entry for trade in trades.leading if trade.family == "goods" for entry in trade.entries)
        tops = {word_key(each.parent.name) for each in entries if each.parent and each.relation == "kind"}
        tops -= {word_key(entry.name) for entry in trades.atlas.general.entries if not entry.parent}
        return np.array(
            [
                bool(path)
                and word_key(self._names[path[0]]) in tops
                and all(tree.concepts[x].relation == "kind" for x in path[1:])
                for path in tree.paths
            ]
        )


roles_of = lru_cache(maxsize=2)(Roles)
