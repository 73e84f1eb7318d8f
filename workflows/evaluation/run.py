"""Running the chosen models over the seeds."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from basics.errors import InputError, NotReadyError
from basics.progress import Progress, silent
from evaluation import baselines, peers
from evaluation.export import export_answers, export_split
from evaluation.measures import measure
from evaluation.own_models import answers_of, flat_tree_answers
from evaluation.results import Evaluation, Sweep, rows_of
from evaluation.source import PARTS, Source
from evaluation.trial import Answers, Trial
from model.config import load_config
from workflows.jobs.train import require_torch

Contestant = Callable[[Trial], Answers | None]
"""None from a model that needs text or features, on data without them."""

BASELINES: dict[str, Contestant] = {
    "biases": baselines.biases,
    "co-review": baselines.co_review,
    "most-praised": baselines.most_praised,
    "most-specific": partial(baselines.most_praised, specific=True),
    "counting": baselines.counting,
}
PEERS: dict[str, Contestant] = {
    "nmf": peers.nmf,
    "pmf": peers.pmf,
    "svd++": peers.svdpp,
    "hft": peers.hft,
    "efm": peers.efm,
}
SWEPT = {
    "factors": ("k", (8, 16, 32, 64, 128)),
    "co_regularisation_weight": ("λv", (0.0, 1.0, 10.0, 25.0, 50.0)),
    "view_error_weight": ("λa", (0.0, 1.0, 3.0, 5.0)),
}
INSTALL_PEERS = "Install whytree with its `baselines` extra for NMF, PMF, SVD++, HFT and EFM."


@dataclass(frozen=True)
class EvaluateOptions:
    models: Sequence[str] = ()  # none means all; the baselines always run
    seeds: Sequence[int] = (0, 1, 2)
    config: str | None = None  # for `default` and its ablations
    device: str = "auto"
    sweep: bool = False
    export: Path | None = None


def contestants(options: EvaluateOptions) -> dict[str, Contestant]:
    """Checks the options too, so that a mistake shows before any data is read."""
    require_torch()
    from gnn.devices import choose_device

    choose_device(options.device)
    default, own = load_config(options.config, "default"), partial(answers_of, device=options.device)
    available: dict[str, Contestant] = {
        "default": partial(own, config=default),
        "paper": partial(own, config=load_config("paper")),
        "uniform-views": partial(own, config=load_config("uniform-views")),
        "flat-tree": partial(flat_tree_answers, config=default, device=options.device),
        "no-attention": partial(own, config=default.model_copy(update={"attention": False})),
        "no-text": partial(own, config=default.model_copy(update={"text_vectors": False})),
        "ease": baselines.ease,
        **BASELINES,
        **(PEERS if peers.are_installed() else {}),
    }
    for name in options.models:
        if name in PEERS and name not in available:
            raise NotReadyError(INSTALL_PEERS)
        if name not in available:
            raise InputError(f"There is no model {name[:80]!r}. Choose from {', '.join(available | PEERS)}.")
    return {
        name: each for name, each in available.items() if name in (*(options.models or available), *BASELINES)
    }


def evaluate(source: Source, options: EvaluateOptions, progress: Progress = silent) -> Evaluation:
    chosen, sweeps = contestants(options), []
    runs: dict[str, list[dict[str, float]]] = defaultdict(list)
    for seed in options.seeds:
        trial = Trial.of(source, source.parts(seed), seed, progress)
        if folder := options.export and options.export / f"seed-{seed}":
            export_split(folder, trial)
        for name, contestant in chosen.items():
            progress(f"Fitting {name}, seed {seed}", 0, None)
            answers = contestant(trial)
            runs[name].append(measure(trial, answers) if answers else {})
            if folder and answers:
                export_answers(folder, trial, name, answers)
        if options.sweep and seed == options.seeds[0]:
            sweeps = [_sweep(trial, option, options.device, progress) for option in SWEPT]

    rows = rows_of(runs)
    idle = [row.model for row in rows if not row.figures.keys() - {"fit_seconds"}]
    notes = [f"Left out, for want of text, features or histories: {', '.join(idle)}."] if idle else []
    return Evaluation(
        split=source.split,
        seeds=list(options.seeds),
        reviews=dict(zip(PARTS, np.bincount(trial.part, minlength=3).tolist(), strict=True)),
        rows=[row for row in rows if row.model not in idle],
        sweeps=sweeps,
        notes=notes + ([] if options.models or peers.are_installed() else [INSTALL_PEERS]),
    )


def _sweep(trial: Trial, option: str, device: str, progress: Progress) -> Sweep:
    symbol, values = SWEPT[option]
    errors = []
    for value in values:
        progress(f"Fitting paper with {option} = {value:g}", 0, None)
        config = load_config("paper").model_copy(update={option: value})
        errors.append(measure(trial, answers_of(trial, config, device, with_lists=False))["rmse"])
    return Sweep(option=option, symbol=symbol, values=list(values), rmse=errors)
