"""Tunes the weights that the paper did not print, on the workspace's validation reviews.

python -m benchmarks.quality.paper_tuning [--seed 0]

λx and λy move together against λr, since only their ratio keeps the factors from collapsing. `same` is the
share of pairs that get the commonest three reasons. The test reviews are left to `whytree evaluate`.
"""

import argparse
from itertools import product

from basics.progress import silent
from benchmarks.reporting import report
from evaluation.measures import judge_reasons
from evaluation.trial import REASONS, Trial
from explain.scorer import Scorer
from gnn.training import fit
from model.config import ModelConfig, load_config
from workflows.evaluation.sources import workspace_source
from workflows.workspace.settings import Settings
from workflows.workspace.workspace import Workspace

RECONSTRUCTION_WEIGHTS, L2_WEIGHTS = (0.1, 3.0, 10.0, 30.0), (10.0, 30.0, 100.0)


def validated(trial: Trial, config: ModelConfig) -> dict[str, object]:
    (corpus, validation), train = trial.untested, trial.train
    fitted = fit(corpus, trial.tree, trial.data.catalogue, config, seed=trial.seed, validation=validation)
    scorer, asked = Scorer(trial.tree, fitted.header, fitted.arrays), corpus.select(validation)
    pairs = (
        scorer.encode_users(train.user_records()),
        scorer.encode_items(train.item_records()),
        asked.user,
        asked.item,
    )
    judged = judge_reasons(trial.tree, train, asked, scorer.reasons(*pairs, REASONS)[0])
    views = scorer.view_weights(*pairs).mean(0).round(2).tolist()
    return (
        fitted.scores | {name: judged[name] for name in ("match", "sharp", "same")} | {"view_weights": views}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=0)
    seed = parser.parse_args().seed
    source = workspace_source(Workspace(Settings.from_environment()), "random", silent)
    trial = Trial.of(source, source.parts(seed), seed, silent)
    for weight, l2_weight in product(RECONSTRUCTION_WEIGHTS, L2_WEIGHTS):
        changes = {"interest_weight": weight, "quality_weight": weight, "l2_weight": l2_weight}
        report(**changes, **validated(trial, load_config("paper").model_copy(update=changes)))


if __name__ == "__main__":
    main()
