"""The named weightings of the product metrics. A weight is per standard deviation among the candidates."""

from collections.abc import Collection, Mapping

from ranking.ensemble import Preset
from ranking.products.metrics import STATED

USUAL_WEIGHTS = {
    "co_reviewed": 0.15,
    "chosen_together": 0.2,
    "same_audience": 0.25,
    "broad_taste": 0.25,
    "similar_name": 0.3,
    "shared_categories": 0.2,
    "similar_reviews": 0.15,
    "your_words": 0.15,
    "interest_match": 0.1,
    "predicted_rating": 0.1,
    "approval": 0.1,
    "popularity": 0.1,
    "trending": 0.1,
    "same_period": 0.15,
}
"""Where learning starts, and where it stays when a shop has too few rows to learn from."""

STATED_WEIGHT = 0.4
"""The weight of a doubled interest. There is no history of such wishes to learn it from."""

FALLBACK, ALIKE = "popular", "alike"

_LEARNED = {
    "default": "Learned from this shop's own history: what its customers had, given their other items",
    "next": "Learned from this shop's latest activity: what its customers went on to review or buy",
}
_FIXED = {
    ALIKE: (
        "Likeness to the given items, whoever asks",
        {
            "co_reviewed": 0.2,
            "chosen_together": 0.2,
            "same_audience": 0.3,
            "broad_taste": 0.15,
            "similar_name": 0.35,
            "shared_categories": 0.6,
            "similar_reviews": 0.3,
            "approval": 0.05,
        },
    ),
    "quality": (
        "What you would rate highest, among the items that suit you",
        {
            "predicted_rating": 0.6,
            "interest_match": 0.5,
            "approval": 0.2,
            "broad_taste": 0.2,
            "co_reviewed": 0.1,
        },
    ),
    FALLBACK: (
        "Popular and well rated: the fallback for a user with no history",
        {"popularity": 0.6, "trending": 0.4, "approval": 0.4},
    ),
}


def presets_of(metrics: Collection[str], learned: Mapping[str, Mapping[str, float]]) -> dict[str, Preset]:
    """The presets of a model, over the metrics for which its shop has data."""
    chosen = {name: (description, learned[name]) for name, description in _LEARNED.items()} | _FIXED
    return {
        name: Preset(
            description,
            {metric: weights.get(metric, 0.0) for metric in metrics} | {STATED: STATED_WEIGHT},
            "z-score",
        )
        for name, (description, weights) in chosen.items()
    }
