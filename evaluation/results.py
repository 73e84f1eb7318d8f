"""The figures of an evaluation, and their differences from the baselines."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import BaseModel, Field
from scipy.stats import t

from evaluation.source import Split

BASELINES = {
    "rmse": "biases",
    "ndcg": "co-review",
    "match": "most-praised",
    "sharp": "most-specific",
    "raised": "counting",
    "raised_new": "counting",
}
COLUMNS = {
    "rmse": "RMSE",
    "ndcg": "NDCG@10",
    "match": "Reasons match",
    "sharp": "Sharp",
    "commonest": "Commonest",
    "same": "Same three",
    "raised": "Raised",
    "raised_new": "Raised, new",
    "unsupported": "Unsupported",
    "overlapping": "Overlapping",
    "inner_share": "Inner",
    "fit_seconds": "Fit seconds",
}
Runs = Mapping[str, Sequence[Mapping[str, float]]]
"""Each model's figures, for each seed."""


class Difference(BaseModel):
    baseline: str
    mean: float
    low: float | None = Field(description="Of the 95% interval over the seeds; null with one seed.")
    high: float | None


class Row(BaseModel):
    model: str
    figures: dict[str, float] = Field(description="Means over the seeds.")
    by_seed: list[dict[str, float]]
    differences: dict[str, Difference] = Field(description="This model less the baseline, paired by seed.")


class Sweep(BaseModel):
    option: str
    symbol: str
    values: list[float]
    rmse: list[float]


class Evaluation(BaseModel):
    split: Split
    seeds: list[int]
    reviews: dict[str, int]
    rows: list[Row]
    sweeps: list[Sweep]
    notes: list[str]

    def table(self) -> tuple[list[str], list[list[str]]]:
        shown = [name for name in COLUMNS if any(name in row.figures for row in self.rows)]
        cells = [[row.model, *(_number(name, row.figures.get(name)) for name in shown)] for row in self.rows]
        return ["Model", *(COLUMNS[name] for name in shown)], cells

    def difference_table(self) -> tuple[list[str], list[list[str]]]:
        shown = [name for name in BASELINES if any(name in row.differences for row in self.rows)]
        cells = [
            [row.model, *(_interval(row.differences.get(name)) for name in shown)]
            for row in self.rows
            if row.differences
        ]
        return ["Model", *(f"{COLUMNS[name]} less {BASELINES[name]}" for name in shown)], cells


def rows_of(runs: Runs) -> list[Row]:
    rows = []
    for model, by_seed in runs.items():
        names = _measured(by_seed)
        differences = {
            name: paired_difference(
                baseline, [own[name] - its[name] for own, its in zip(by_seed, runs[baseline], strict=True)]
            )
            for name, baseline in BASELINES.items()
            if baseline != model and name in names and name in _measured(runs.get(baseline, []))
        }
        figures = {name: float(np.mean([each[name] for each in by_seed])) for name in names}
        rows.append(
            Row(model=model, figures=figures, by_seed=list(map(dict, by_seed)), differences=differences)
        )
    return rows


def paired_difference(baseline: str, gaps: Sequence[float]) -> Difference:
    mean, count = float(np.mean(gaps)), len(gaps)
    if count < 2:
        return Difference(baseline=baseline, mean=mean, low=None, high=None)
    margin = t.ppf(0.975, count - 1) * np.std(gaps, ddof=1) / np.sqrt(count)
    return Difference(baseline=baseline, mean=mean, low=mean - margin, high=mean + margin)


def _measured(by_seed: Sequence[Mapping[str, float]]) -> list[str]:
    return [name for name in COLUMNS if by_seed and all(name in each for each in by_seed)]


def _number(name: str, value: float | None) -> str:
    return "-" if value is None else f"{value:.1f}" if name == "fit_seconds" else f"{value:.4f}"


def _interval(difference: Difference | None) -> str:
    if difference is None:
        return "-"
    bounds = "" if difference.low is None else f" ({difference.low:+.4f} to {difference.high:+.4f})"
    return f"{difference.mean:+.4f}{bounds}"
