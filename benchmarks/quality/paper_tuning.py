"""Tunes the weights that the paper did not print, on the workspace's validation reviews.

python -m benchmarks.quality.paper_tuning [--seed 0]

One option moves at a time, from the preset. `moved` is how far the factors move a rating, in stars: it is
near 0 where they have collapsed. The test reviews are not read; `whytree evaluate` compares on those.
"""

import argparse
from typing import Any

from basics.progress import silent
from benchmarks.reporting import report
from evaluation.trial import Trial
from gnn.training import fit
from model.config import load_config
from workflows.evaluation.sources import workspace_source
from workflows.workspace.settings import Settings
from workflows.workspace.workspace import Workspace

GRID: dict[str, tuple[float, ...]] = {
    "l2_weight": (10.0, 30.0, 100.0),
    "interest_weight": (0.1, 1.0, 10.0),
    "quality_weight": (0.1, 1.0, 10.0),
    "learning_rate": (0.001, 0.005, 0.02),
    "factors": (8, 32, 128),
}


def validation_error(trial: Trial, changes: dict[str, Any]) -> float:
    corpus, validation = trial.untested
    config = load_config("paper").model_copy(update=changes)
    fitted = fit(corpus, trial.tree, trial.data.catalogue, config, seed=trial.seed, validation=validation)
    asked, arrays = corpus.select(validation), fitted.arrays
    products = arrays["user.factors"][asked.user] * arrays["item.factors"][asked.item]
    report(changes=changes, **fitted.scores, moved=float(products.sum(2).mean(1).std()))
    return fitted.scores["rmse"]


def tuned(trial: Trial) -> dict[str, Any]:
    best: dict[str, Any] = {}
    least = validation_error(trial, best)
    for option, values in GRID.items():
        for value in [each for each in values if each != getattr(load_config("paper"), option)]:
            if (error := validation_error(trial, best | {option: value})) < least:
                best, least = best | {option: value}, error
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=0)
    seed = parser.parse_args().seed
    source = workspace_source(Workspace(Settings.from_environment()), "random", silent)
    report(best=tuned(Trial.of(source, source.parts(seed), seed, silent)))


if __name__ == "__main__":
    main()
