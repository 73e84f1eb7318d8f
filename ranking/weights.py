"""Learning one user's weights from their thumbs up and down."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

ANCHOR = 2.0
"""How hard the preset pulls the weights back, in judgements' worth of evidence."""

UNJUDGED = 0.3
"""What a comparison with an entry that was shown but not judged counts for."""


@dataclass(frozen=True)
class JudgedList:
    """One list as it was shown."""

    values: Mapping[str, np.ndarray]  # each metric's normalised values, [shown]
    verdicts: np.ndarray  # [shown]: 1 up, -1 down, 0 not judged


def learn_weights(preset: Mapping[str, float], lists: Sequence[JudgedList]) -> dict[str, float]:
    """Non-negative weights that put liked entries above the others that were shown with them.

    A metric that the lists hold and the preset lacks starts at zero. With nothing to compare, the
    answer is the preset.
    """
    metrics = list(dict.fromkeys([*preset, *(name for shown in lists for name in shown.values)]))
    start = np.array([preset.get(name, 0.0) for name in metrics])
    gaps, counts = _comparisons(metrics, lists)
    if not gaps.any():
        return dict(preset)

    spread = np.sqrt(np.average(gaps**2, axis=0, weights=counts))
    spread = np.maximum(spread, 0.1 * spread.mean())
    gaps = gaps / spread
    scale = np.linalg.norm(start * spread) or 1.0
    anchor = start * spread / scale

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margin, drift = gaps @ weights, weights - anchor
        value = counts @ np.logaddexp(0, -margin) + ANCHOR * drift @ drift
        return value, 2 * ANCHOR * drift - (counts * expit(-margin)) @ gaps

    fitted = minimize(loss, anchor, jac=True, method="L-BFGS-B", bounds=[(0, None)] * len(metrics)).x
    return dict(zip(metrics, (fitted * scale / spread).tolist(), strict=True))


def _comparisons(metrics: list[str], lists: Sequence[JudgedList]) -> tuple[np.ndarray, np.ndarray]:
    """Better minus worse, [pairs, metrics], for entries of one list; and what each pair counts for.

    Entries of different lists are not compared: their scores answer different questions.
    """
    gaps, counts = [np.zeros((0, len(metrics)))], [np.zeros(0)]
    for shown in lists:
        verdicts = shown.verdicts
        absent = np.zeros(len(verdicts))
        values = np.array([shown.values.get(name, absent) for name in metrics], float).T
        better, worse = np.nonzero(verdicts[:, None] > verdicts)
        sure = verdicts[better] - verdicts[worse] == 2
        gaps.append(values[better] - values[worse])
        counts.append(np.where(sure, 1.0, UNJUDGED) / np.sqrt(len(verdicts)))
    return np.concatenate(gaps), np.concatenate(counts)
