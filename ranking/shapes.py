"""What ranked pages and ranked products share: their options, and the shape of their answers."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import cast

import numpy as np
from pydantic import BaseModel, Field

from basics import limits
from basics.errors import InputError
from ranking.ensemble import DIVERSITY, NORMALISATIONS, Normalisation, Preset, Ranking


class MetricPart(BaseModel):
    raw: float = Field(description="The metric's own value")
    percentile: float = Field(description="The share of candidates with a lower value, from 0 to 1")
    weight: float
    contribution: float = Field(description="The weight times the normalised value")
    evidence: list[str] = Field(description="What the value came from, such as links or categories")


class RankedEntry(BaseModel):
    id: str
    score: float = Field(description="The sum of the metrics' contributions")
    metrics: dict[str, MetricPart]


class MetricSeries(BaseModel):
    raw: list[float]
    percentile: list[float]
    contribution: list[float]


class Spread(BaseModel):
    """One metric over all candidates, from its lowest value up. The steps are finest at the top."""

    percentiles: list[float]
    values: list[float]
    not_zero: int = Field(description="How many candidates have any value")


class Distribution(BaseModel):
    """Candidates at even steps from the best to the worst, before any diversity. The lists run in step."""

    places: list[int] = Field(description="Places among all candidates, from 1")
    ids: list[str]
    scores: list[float]
    metrics: dict[str, MetricSeries]
    spreads: dict[str, Spread] = Field(description="These miss no metric that only a few candidates have")


class MetricDescription(BaseModel):
    name: str
    label: str
    description: str


class PresetDescription(BaseModel):
    name: str
    description: str
    normalisation: Normalisation
    weights: dict[str, float]


class RankingChoices(BaseModel):
    """What a client can choose from."""

    metrics: list[MetricDescription]
    presets: list[PresetDescription]
    normalisations: list[Normalisation]


def ranking_choices(metrics: Iterable[MetricDescription], presets: Mapping[str, Preset]) -> RankingChoices:
    return RankingChoices(
        metrics=list(metrics),
        presets=[
            PresetDescription(
                name=name,
                description=preset.description,
                normalisation=preset.normalisation,
                weights=dict(preset.weights),
            )
            for name, preset in presets.items()
        ],
        normalisations=list(NORMALISATIONS),
    )


def metric_parts(ranking: Ranking, evidence: Callable[[str, int], list[str]]) -> list[dict[str, MetricPart]]:
    """Each chosen entry's parts. `evidence` takes a metric's name and the entry's place in the list."""
    weights = ranking.weights.tolist()
    rows = zip(
        ranking.raw.T.tolist(), ranking.percentile.T.tolist(), ranking.contribution.T.tolist(), strict=True
    )
    parts = [
        {
            name: MetricPart(
                raw=raw,
                percentile=percentile,
                weight=weight,
                contribution=contribution,
                evidence=evidence(name, place),
            )
            for name, weight, raw, percentile, contribution in zip(
                ranking.metrics, weights, *row, strict=True
            )
        }
        for place, row in enumerate(rows)
    ]
    if ranking.repetition is not None:
        for entry, paid in zip(parts, ranking.repetition.tolist(), strict=True):
            entry[DIVERSITY] = MetricPart(raw=paid, percentile=0, weight=1, contribution=paid, evidence=[])
    return parts


def distribution(whole: Ranking, size: int, id_of: Callable[[int], str]) -> Distribution:
    """A sample of a ranking of all candidates. `id_of` takes a position among the candidates."""
    count = len(whole.chosen)
    places = np.linspace(0, count - 1, min(size, count)).round().astype(int)
    sample = whole.at(places)
    rows = zip(sample.raw.tolist(), sample.percentile.tolist(), sample.contribution.tolist(), strict=True)
    return Distribution(
        places=(places + 1).tolist(),
        ids=[id_of(position) for position in sample.chosen.tolist()],
        scores=sample.score.tolist(),
        metrics={
            name: MetricSeries(raw=raw, percentile=percentile, contribution=contribution)
            for name, (raw, percentile, contribution) in zip(sample.metrics, rows, strict=True)
        },
        spreads={name: _spread(raw) for name, raw in zip(whole.metrics, whole.raw, strict=True) if count},
    )


def _spread(raw: np.ndarray) -> Spread:
    last = len(raw) - 1
    steps = np.r_[np.linspace(0, last, 101), len(raw) - np.geomspace(1, len(raw), 30)]
    places = np.unique(steps.round().astype(int))
    return Spread(
        percentiles=(places / (last or 1)).round(5).tolist(),
        values=np.sort(raw)[places].round(4).tolist(),
        not_zero=int(np.count_nonzero(raw)),
    )


def choose_preset(presets: Mapping[str, Preset], name: str) -> Preset:
    if name not in presets:
        raise InputError(f"There is no preset {name[:80]!r}. Choose from {', '.join(presets)}.")
    return presets[name]


def choose_normalisation(name: str | None) -> Normalisation | None:
    if name is not None and name not in NORMALISATIONS:
        raise InputError(f"There is no normalisation {name[:80]!r}. Choose from {', '.join(NORMALISATIONS)}.")
    return cast(Normalisation | None, name)


def parse_weights(settings: Iterable[str]) -> dict[str, float]:
    """Reads `name=value` settings. Hyphens and spaces in a name stand for underscores."""
    weights = {}
    for setting in settings:
        name, _, value = setting.partition("=")
        try:
            weights[name.strip().lower().replace("-", "_").replace(" ", "_")] = float(value)
        except ValueError:
            raise InputError(f"The weight {setting[:80]!r} is not name=number. Write it so.") from None
    return weights


def reweigh(
    base: Mapping[str, float], changes: Mapping[str, float], metrics: Collection[str]
) -> dict[str, float]:
    """`base` with `changes`, which must name `metrics` and leave something to rank by."""
    for name, weight in changes.items():
        if name not in metrics:
            raise InputError(f"There is no metric {name[:80]!r}. Choose from {', '.join(metrics)}.")
        if not abs(weight) <= limits.WEIGHT:
            raise InputError(
                f"The weight of {name} is {weight}. Give a number from -{limits.WEIGHT} to {limits.WEIGHT}."
            )
    weights = {**base, **changes}
    if not any(weights.values()):
        raise InputError("Every weight is zero, so nothing can be ranked. Give one metric a weight.")
    return weights
