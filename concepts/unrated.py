"""What the model reads in place of a rating that a review lacks. No answer shows these values."""

from collections.abc import Sequence

import numpy as np

from concepts.records import LIKED, Scale

LEAST_RATED_SHARE = 0.25
"""With fewer of its reviews rated, a shop's texts teach more than its ratings do."""


def tone(praise: np.ndarray, criticism: np.ndarray, scale: Scale) -> np.ndarray:
    """From counts of mentions. A review with no opinion counts as a purchase does."""
    low, high = scale
    return low + (high - low) * (praise + LIKED) / (praise + criticism + 1)


def review_rating(rating: float | None, polarities: Sequence[int | None], scale: Scale) -> float:
    if rating is not None:
        return rating
    return float(tone(np.array(polarities.count(1)), np.array(polarities.count(-1)), scale))


def item_ratings(rating: np.ndarray, polarity: np.ndarray, scale: Scale) -> np.ndarray:
    """One item's. Its unrated reviews are dealt out like its ratings, or else like its opinions."""
    values, weights = np.unique(rating[~np.isnan(rating)], return_counts=True)
    if not len(values):
        values, weights = (
            np.array(scale),
            np.array([(polarity < 0).sum() + 1 - LIKED, (polarity > 0).sum() + LIKED]),
        )
    ends = np.rint(weights.cumsum() * len(rating) / weights.sum()).astype(int)
    return values.repeat(np.diff(ends, prepend=0))
