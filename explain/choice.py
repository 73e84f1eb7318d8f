"""Which reasons and caveats each pair gets. `explain` shows these, and `evaluate` scores them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evidence.balance import Balance
from explain.pair_scores import PairScores
from explain.scorer import EncodedItems, Scorer
from explain.utility import SPECIFICITY


class Choice(NamedTuple):
    reasons: dict[int, float]  # concepts with their utilities, the best first
    sources: list[dict[int, float]]  # for each reason, the user's concepts that led to it, with their shares
    caveats: list[int]


def weigh(scorer: Scorer, items: EncodedItems, balances: Sequence[Balance]) -> EncodedItems:
    """The model reads mentions, as it was trained to. What may be a reason is judged by reviews."""
    support, subtrees = np.zeros_like(items.support), items.tree.subtrees
    for item, balance in enumerate(balances):
        nodes = slice(*subtrees.starts[item : item + 2])
        concepts = subtrees.concept[nodes].tolist()
        if scorer.config.reads_counts:
            support[nodes] = balance.support(concepts)
        else:
            support[nodes] = [not balance.is_empty(each) for each in concepts]
    return items._replace(support=support)


def choose(
    pairs: PairScores,
    balances: Sequence[Balance],
    top: int,
    emphasis: np.ndarray | None = None,
    specificity: float = SPECIFICITY,
) -> list[Choice]:
    """`pairs` are of items that have been weighed."""
    concepts, scores = pairs.reasons(top, emphasis, specificity)
    columns = pairs.u, pairs.i, concepts, scores, *pairs.sources(concepts)
    return [
        Choice(
            _unpadded(reasons, utilities),
            list(map(_unpadded, sources, shares)),
            balances[item].caveats(
                concern, () if emphasis is None else np.flatnonzero(emphasis[user] == 0).tolist()
            ),
        )
        for concern, user, item, reasons, utilities, sources, shares in zip(
            pairs.leanings.T, *(each.tolist() for each in columns), strict=True
        )
    ]


def _unpadded(concepts: list[int], values: list[float]) -> dict[int, float]:
    return {concept: value for concept, value in zip(concepts, values, strict=True) if concept >= 0}
