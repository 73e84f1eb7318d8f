"""Cutting the tree at the level at which reviewers speak."""

import numpy as np

from evidence.balance import Balance
from evidence.empty_terms import is_empty_word

NAMED_SHARE = 0.25  # a concept that this many of its reviews call by its own terms is not split
LEAST_REVIEWS = 2


def spoken_concepts(balance: Balance, said: np.ndarray, named: np.ndarray) -> list[int]:
    """The most said first. None lies beneath another, or only says that the balance's item is good or bad.

    `said` counts each subtree's reviews, and `named` those that use a concept's own terms.
    """
    tree = balance.tree
    children: dict[int, list[int]] = {}
    least = min(LEAST_REVIEWS, said[: tree.root].max(initial=0)) or 1
    for concept in np.flatnonzero(said[: tree.root] >= least).tolist():
        children.setdefault(int(tree.parent[concept]), []).append(concept)

    def cut(concept: int) -> list[int]:
        parts, terms = children.get(concept, []), tree.concepts[concept].terms
        is_a_word = named[concept] >= NAMED_SHARE * said[concept] and not all(map(is_empty_word, terms))
        if balance.is_empty(concept) or (not is_a_word and 2 * said[parts].sum() > said[concept]):
            return [each for part in parts for each in cut(part)]
        return [concept]

    return sorted((each for top in children.get(tree.root, []) for each in cut(top)), key=lambda n: -said[n])
