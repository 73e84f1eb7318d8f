"""Which reasons and caveats each pair gets. `explain` shows these, and `evaluate` scores them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from evidence import thresholds
from evidence.item import ItemEvidence
from evidence.thresholds import SPECIFICITY
from explain.pair_scores import PairScores
from explain.rivalry import RivalsPraise
from explain.scorer import EncodedItems, Scorer


class Choice(NamedTuple):
    reasons: dict[int, float]  # concepts with their utilities, the best first
    sources: list[dict[int, float]]  # for each reason, the user's concepts that led to it, with their shares
    caveats: list[int]


def weigh(
    scorer: Scorer,
    items: EncodedItems,
    evidence: Sequence[ItemEvidence],
    rivals: Iterable[RivalsPraise | None],
) -> EncodedItems:
    """The model reads mentions, as it was trained to. What may be a reason is judged by reviews."""
    support, subtrees = np.zeros_like(items.support), items.tree.subtrees
    is_filler = np.zeros(len(support), bool)
    for item, (own, others) in enumerate(zip(evidence, rivals, strict=True)):
        nodes, balance = slice(*subtrees.starts[item : item + 2]), own.balance
        concepts = subtrees.concept[nodes].tolist()
        if not scorer.config.reads_counts:
            support[nodes] = [not balance.is_empty(each) for each in concepts]
            continue
        worth = np.array([own.worth.get(each, 0) for each in concepts])
        is_filler[nodes] = worth <= thresholds.POINTLESS_REASON
        if others:
            praised = np.array([balance.of(each)[0] for each in concepts])
            worth = worth * others.weights(subtrees.concept[nodes], praised, balance.speaking)
        support[nodes] = balance.support(concepts) * worth**2  # a utility takes its root
    return items._replace(support=support, is_filler=is_filler)


def choose(
    pairs: PairScores,
    evidence: Sequence[ItemEvidence],
    top: int,
    caveats: int = thresholds.CAVEATS,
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
            evidence[item].caveats(
                concern, caveats, () if emphasis is None else np.flatnonzero(emphasis[user] == 0).tolist()
            ),
        )
        for concern, user, item, reasons, utilities, sources, shares in zip(
            pairs.leanings.T, *(each.tolist() for each in columns), strict=True
        )
    ]


def _unpadded(concepts: list[int], values: list[float]) -> dict[int, float]:
    return {concept: value for concept, value in zip(concepts, values, strict=True) if concept >= 0}
