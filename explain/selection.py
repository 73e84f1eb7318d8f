"""Choose the best concepts of which none is another's ancestor (Eq. 9 and 10)."""

import numpy as np

from model.kernels import kernel
from model.subtrees import Subtrees


@kernel
def select_concepts(
    starts: np.ndarray, concept: np.ndarray, utility: np.ndarray, first: np.ndarray, top: int, exactly: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The chosen concepts [pairs, top], best first and padded with -1, and their utilities.

    Pair p chooses among the entries `starts[p]` to `starts[p + 1]`, whose concepts ascend. It takes at
    most `top` of positive utility or, with `exactly`, as near to `top` as the tree allows. A utility of
    minus infinity bars a concept. The kernel holds no lock, so threads run it over slices of the pairs.

    In post-order a subtree is the interval that ends at its top, and two concepts clash exactly when
    their intervals overlap. So Eq. 10's search over children becomes one choice for each node,
    best(n, t) = max(best(n - 1, t), utility(n) + best(before n's subtree, t - 1)), in O(nodes x top).
    """
    pairs, longest = len(starts) - 1, 0
    for pair in range(pairs):
        longest = max(longest, starts[pair + 1] - starts[pair])
    chosen, scores = np.zeros((pairs, top), np.int32), np.zeros((pairs, top))
    best, before = np.zeros((longest + 1, top + 1)), np.zeros(longest + 1, np.int64)
    for size in range(1, top + 1):
        best[0, size] = -np.inf if exactly else 0.0

    for pair in range(pairs):
        # Nodes count from 1, so that row 0 of the tables is the empty prefix.
        base, nodes = starts[pair] - 1, starts[pair + 1] - starts[pair]
        for node in range(1, nodes + 1):
            earlier = node - 1
            while earlier and concept[base + earlier] >= first[concept[base + node]]:
                earlier = before[earlier]
            before[node] = earlier
            for size in range(1, top + 1):
                best[node, size] = max(best[node - 1, size], utility[base + node] + best[earlier, size - 1])

        size, node, found = top, nodes, 0
        while best[node, size] == -np.inf:
            size -= 1
        while size and node:
            if best[node, size] == best[node - 1, size]:
                node -= 1
                continue
            place = found
            while place and scores[pair, place - 1] <= utility[base + node]:
                chosen[pair, place], scores[pair, place] = chosen[pair, place - 1], scores[pair, place - 1]
                place -= 1
            chosen[pair, place], scores[pair, place] = concept[base + node], utility[base + node]
            size, node, found = size - 1, before[node], found + 1
        for place in range(found, top):
            chosen[pair, place] = -1
    return chosen, scores


@kernel
def drop_fillers(
    chosen: np.ndarray,
    scores: np.ndarray,
    items: Subtrees,
    item_rows: np.ndarray,
    is_filler: np.ndarray,
    asked: np.ndarray,
    least: int,
) -> None:
    """In place, the last first, while a pair has more than `least`. One that was `asked` for stays."""
    for pair in range(len(chosen)):
        count = 0
        while count < chosen.shape[1] and chosen[pair, count] >= 0:
            count += 1
        for place in range(count - 1, -1, -1):
            node = items.starts[item_rows[pair]]
            while items.concept[node] != chosen[pair, place]:
                node += 1
            if count > least and is_filler[node] and not asked[pair, place]:
                count -= 1
                for later in range(place, count):
                    chosen[pair, later], scores[pair, later] = (
                        chosen[pair, later + 1],
                        scores[pair, later + 1],
                    )
                chosen[pair, count], scores[pair, count] = -1, 0.0
