"""Learning one user's weights from their thumbs up and down."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ranking.ensemble import Preset

if TYPE_CHECKING:
    from graph.queries.feedback import Thumb

UNJUDGED = 0.3
"""What a comparison with an entry that was shown but not judged counts for."""

# The cost of drifting from the preset. The linear part moves the few weights that the judgements
# speak for, and leaves the others; it is rounded off at zero, so that one thumb has some effect.
SQUARED_COST, LINEAR_COST, ROUNDING = 0.5, 1.5, 0.05
POSITION_COST = 0.05

LEAST_SHARE = 0.05
"""No weight falls below this share of the preset's, so that there is always something to rank by."""


@dataclass(frozen=True)
class JudgedList:
    """One list as it was shown, from its top."""

    values: Mapping[str, np.ndarray]  # each metric's normalised values, [shown]
    verdicts: np.ndarray  # [shown]: 1 up, -1 down, 0 not judged


def learn_from_thumbs(preset: Preset, thumbs: Sequence["Thumb"]) -> dict[str, float]:
    """The latest thumb on a list has its values, for each normalisation that a preset uses."""
    by_list: dict[tuple[tuple[str, ...], ...], list[Thumb]] = {}
    for thumb in thumbs:
        by_list.setdefault((tuple(thumb.corpus), tuple(thumb.shown)), []).append(thumb)
    lists = []
    for (_, shown), own in by_list.items():
        verdicts = {thumb.target: thumb.verdict for thumb in own}
        values = json.loads(own[0].values or "{}").get(preset.normalisation, {})
        arrays = {name: np.array(each) for name, each in values.items()}
        lists.append(JudgedList(arrays, np.array([verdicts.get(id, 0) for id in shown])))
    return learn_weights(preset.weights, lists, preset.trust) if lists else dict(preset.weights)


def learn_weights(
    preset: Mapping[str, float], lists: Sequence[JudgedList], trust: float = 1.0
) -> dict[str, float]:
    """Weights that put liked entries above the others shown with them, by pairwise logistic regression.

    `trust` is the log-odds with which the preset is expected to order two entries of a list rightly.
    A metric that the lists hold and the preset lacks starts at zero, and no weight turns negative.
    The weights' sizes add up to the preset's. With nothing to compare, they are the preset.
    """
    metrics = list(dict.fromkeys([*preset, *(name for shown in lists for name in shown.values)]))
    start = np.array([preset.get(name, 0.0) for name in metrics])
    gaps, counts, positions = _comparisons(metrics, lists)
    if not gaps.any() or not start.any():
        return dict(preset)

    # A metric that hardly varies within the lists must not get a huge weight for a tiny difference.
    spread = np.sqrt(np.average(gaps**2, axis=0, weights=counts))
    spread = np.maximum(spread, spread.mean())
    gaps = gaps / spread
    direction = start * spread / np.linalg.norm(start * spread)

    def loss(unknowns: np.ndarray) -> tuple[float, np.ndarray]:
        weights, (strength, position_bias) = unknowns[:-2], unknowns[-2:]
        margin = gaps @ weights + position_bias * positions
        wrong = counts * expit(-margin)
        drift = weights - strength * direction
        distance = np.hypot(drift, ROUNDING)
        pull = 2 * SQUARED_COST * drift + LINEAR_COST * drift / distance
        value = (
            counts @ np.logaddexp(0, -margin) + SQUARED_COST * drift @ drift + LINEAR_COST * distance.sum()
        )
        value += (strength - trust) ** 2 + POSITION_COST * position_bias**2
        return value, np.r_[
            pull - wrong @ gaps,
            2 * (strength - trust) - pull @ direction,
            2 * POSITION_COST * position_bias - wrong @ positions,
        ]

    anchor = trust * direction
    bounds = [
        *((least, None) for least in np.minimum(anchor, LEAST_SHARE * anchor)),
        (trust, None),
        (None, None),
    ]
    fitted = minimize(loss, np.r_[anchor, trust, 0], jac=True, method="L-BFGS-B", bounds=bounds).x
    weights = fitted[:-2] / spread
    weights *= np.abs(start).sum() / (np.abs(weights).sum() or 1)
    return dict(zip(metrics, weights.tolist(), strict=True))


def _comparisons(
    metrics: list[str], lists: Sequence[JudgedList]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each two entries of one list with different verdicts: better minus worse, what the pair
    counts for, and 1 or -1 if an unjudged entry stood above or below a rejected one.

    People judge the top of a list, so a rejection there says little for what stood beneath it. Entries of
    different lists are not compared: their scores answer different questions.
    """
    gaps, counts, positions = [np.zeros((0, len(metrics)))], [np.zeros(0)], [np.zeros(0)]
    for shown in lists:
        verdicts = shown.verdicts
        absent = np.zeros(len(verdicts))
        values = np.array([shown.values.get(name, absent) for name in metrics], float).T
        better, worse = np.nonzero(verdicts[:, None] > verdicts)
        both_judged = verdicts[better] - verdicts[worse] == 2
        gaps.append(values[better] - values[worse])
        counts.append(np.where(both_judged, 1.0, UNJUDGED) / np.sqrt(len(verdicts)))
        positions.append(np.sign(worse - better) * (verdicts[better] == 0))
    return np.concatenate(gaps), np.concatenate(counts), np.concatenate(positions)
