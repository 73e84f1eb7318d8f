"""The engine that ranks pages and products: metrics are normalised, weighted and added up.

Metric values are arrays whose last axis is the candidates. More is always better.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

Normalisation = Literal["percentile", "z-score", "tail", "none"]
NORMALISATIONS: tuple[Normalisation, ...] = get_args(Normalisation)

Likeness = Callable[[np.ndarray], np.ndarray]
"""Given some candidates' positions, how alike each two of them are, from 0 to 1."""

DIVERSITY = "diversity"
"""The name under which a diverse list reports what an entry paid for resembling a higher one."""

DIVERSITY_POOL = 5
"""A diverse list's pool has this many times as many candidates as the list holds."""

TALLY_RANGE = 16
"""Counts up to this many times the number of candidates are quicker to tally than to sort."""


@dataclass(frozen=True)
class Preset:
    description: str
    weights: Mapping[str, float]
    normalisation: Normalisation = "percentile"
    trust: float = 1.0  # how firmly it holds against feedback; see `learn_weights`


@dataclass(frozen=True)
class Ranking:
    """The chosen candidates in order. `score` is the sum of `contribution` and `repetition`."""

    metrics: list[str]
    weights: np.ndarray  # [metrics]
    chosen: np.ndarray  # [chosen], positions among the candidates
    score: np.ndarray  # [chosen]
    raw: np.ndarray  # [metrics, chosen]
    percentile: np.ndarray  # [metrics, chosen]
    contribution: np.ndarray  # [metrics, chosen]
    repetition: np.ndarray | None  # [chosen], what likeness to a higher entry cost; None without diversity

    def first(self, count: int) -> "Ranking":
        return self if count >= len(self.chosen) else self.at(np.arange(count))

    def parts(self) -> dict[str, np.ndarray]:
        """By name, all that adds up to the score."""
        parts = dict(zip(self.metrics, self.contribution, strict=True))
        return parts if self.repetition is None else parts | {DIVERSITY: self.repetition}

    def shortfalls(self, place: int, rivals: "Ranking") -> list[tuple[str, float, float]]:
        """The parts in which an entry trails `rivals`, with its own and their mean, the widest gap first."""
        theirs = rivals.parts()
        pairs = [(name, float(own[place]), float(theirs[name].mean())) for name, own in self.parts().items()]
        return sorted((each for each in pairs if each[1] < each[2]), key=lambda each: each[1] - each[2])

    def at(self, places: np.ndarray) -> "Ranking":
        """The entries at some places of the list, counted from zero."""
        return Ranking(
            self.metrics,
            self.weights,
            self.chosen[places],
            self.score[places],
            self.raw[:, places],
            self.percentile[:, places],
            self.contribution[:, places],
            None if self.repetition is None else self.repetition[places],
        )


def percentiles(raw: np.ndarray) -> np.ndarray:
    """The share of candidates strictly below each one. Counting ties would reward a zero."""
    count = raw.shape[-1]
    if raw.dtype.kind == "i" and raw.size and raw.min() >= 0 and raw.max() <= TALLY_RANGE * count:
        return np.array([_tallied(row) for row in raw.reshape(-1, count)]).reshape(raw.shape)
    order = np.argsort(raw, axis=-1)
    ascending = np.take_along_axis(raw, order, axis=-1)
    below = np.zeros(raw.shape)
    below[..., 1:] = (ascending[..., 1:] != ascending[..., :-1]) * np.arange(1, count)
    shares = np.empty(raw.shape)
    np.put_along_axis(shares, order, np.maximum.accumulate(below, axis=-1) / count, axis=-1)
    return shares


def _tallied(counts: np.ndarray) -> np.ndarray:
    tally = np.bincount(counts)
    return ((tally.cumsum() - tally) / len(counts)).take(counts)


def z_scores(raw: np.ndarray) -> np.ndarray:
    """Standard deviations above the mean; zero where all candidates are equal."""
    shifted = raw - raw[..., :1]  # equal values become exact zeros, which their mean would not leave
    spread = shifted.std(axis=-1, keepdims=True)
    return (shifted - shifted.mean(axis=-1, keepdims=True)) / np.where(spread > 0, spread, 1)


def tail_scores(shares: np.ndarray) -> np.ndarray:
    """From percentiles, -log10 of the share of candidates at or above: 2 is the best in a hundred."""
    return np.log10(1 / (1 - shares))


def normalise(raw: np.ndarray, normalisation: Normalisation, top_heavy: Sequence[bool]) -> np.ndarray:
    """`raw` is [metrics, candidates]. A top-heavy metric gets a tail score in place of a percentile.

    All that such a metric has to say is about its best few, whose percentiles are nearly the same.
    """
    return _normalised(raw, percentiles(raw), normalisation, top_heavy)


def _normalised(
    raw: np.ndarray, shares: np.ndarray, normalisation: Normalisation, top_heavy: Sequence[bool]
) -> np.ndarray:
    match normalisation:
        case "percentile" if any(top_heavy):
            return np.where(np.array(top_heavy)[:, None], tail_scores(shares), shares)
        case "percentile":
            return shares
        case "tail":
            return tail_scores(shares)
        case "z-score":
            return z_scores(raw)
        case "none":
            return raw


def rank(
    values: Mapping[str, np.ndarray],
    weights: Mapping[str, float],
    normalisation: Normalisation,
    top: int,
    *,
    bottom: bool = False,
    diversity: float = 0.0,
    likeness: Likeness | None = None,
    top_heavy: Collection[str] = (),
    whole: bool = False,
) -> Ranking:
    """The best `top` candidates, or the worst from the very last up. In a tie, the earlier is better.

    Every metric in `values` is reported; one that `weights` lacks has weight zero. `diversity`,
    from 0 to 1, needs `likeness`, and does not apply to the bottom. With `whole`, every candidate
    can enter a diverse list, and those that do not follow it, having paid for their likeness to its entries.
    """
    metrics = list(values)
    weighting = np.array([weights.get(name, 0.0) for name in metrics], float)
    raw = np.array(list(values.values()))
    if raw.shape[1] == 0:
        return Ranking(metrics, weighting, np.zeros(0, int), np.zeros(0), raw, raw, raw, None)

    if raw.dtype.kind != "i":
        raw = raw.astype(float, copy=False)
    shares = percentiles(raw)
    normalised = _normalised(raw, shares, normalisation, [name in top_heavy for name in metrics])
    contribution = weighting[:, None] * normalised
    score = contribution.sum(axis=0)
    repetition = None
    if diversity > 0 and likeness is not None and not bottom:
        pool = best_first(score, len(score) if whole else DIVERSITY_POOL * top)
        picked, repetition = _diversify(score[pool], likeness(pool), diversity, top)
        chosen = pool[picked]
    elif bottom:
        chosen = len(score) - 1 - best_first(-score[::-1], top)
    else:
        chosen = best_first(score, len(score) if whole else top)

    ranking = Ranking(
        metrics,
        weighting,
        chosen,
        score[chosen] if repetition is None else score[chosen] + repetition,
        raw[:, chosen].astype(float),
        shares[:, chosen],
        contribution[:, chosen],
        repetition,
    )
    return ranking if whole else ranking.first(top)


def best_first(score: np.ndarray, top: int) -> np.ndarray:
    """The positions of the `top` highest scores, without sorting the rest."""
    if top >= len(score):
        return np.argsort(-score, kind="stable")
    contenders = np.flatnonzero(score >= np.partition(score, -top)[-top])
    return contenders[np.argsort(-score[contenders], kind="stable")[:top]]


def _diversify(
    score: np.ndarray, likeness: np.ndarray, diversity: float, top: int
) -> tuple[np.ndarray, np.ndarray]:
    """Maximal marginal relevance: each pick pays for its likeness to the nearest pick above it.

    The price is in units of the pool's range of scores, so `diversity` means the same under any
    weights. At 1, a copy of a higher entry falls below the whole pool. `score` descends. Those that
    are not picked follow the picks, the best first.
    """
    price = 2 * diversity * (np.ptp(score[: DIVERSITY_POOL * top]) or 1.0)
    penalty, is_left = np.zeros(len(score)), np.ones(len(score), bool)
    picked = []
    for _ in range(min(top, len(score))):
        picked.append(best := int(np.argmax(np.where(is_left, score - penalty, -np.inf))))
        is_left[best] = False
        np.maximum(penalty, price * likeness[best], out=penalty, where=is_left)
    left = np.flatnonzero(is_left)
    order = np.r_[picked, left[best_first((score - penalty)[left], len(left))]]
    return order, 0.0 - penalty[order]
