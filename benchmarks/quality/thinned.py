"""`default` against the baselines, in a shop whose customers write one review each.

WHYTREE_WORKSPACE=FOLDER python -m benchmarks.quality.thinned [--seeds 3]

`one known`: the workspace's reviews are split as by `evaluate`, and each user keeps one outside the test set.
`strangers`: all reviews are kept, and each gets an author of its own.
"""

import argparse
from dataclasses import replace

import numpy as np

from basics.progress import silent
from benchmarks.reporting import report
from evaluation import baselines
from evaluation.measures import measure
from evaluation.own_models import answers_of
from evaluation.source import TEST
from evaluation.trial import Trial
from model.config import ModelConfig
from workflows.evaluation.sources import workspace_source
from workflows.workspace.settings import Settings
from workflows.workspace.workspace import Workspace


def one_known(trial: Trial) -> Trial:
    corpus = trial.data.corpus
    untested = np.random.default_rng(trial.seed).permutation(np.flatnonzero(trial.part != TEST))
    kept = trial.part == TEST
    kept[untested[np.unique(corpus.user[untested], return_index=True)[1]]] = True
    data = replace(trial.data, corpus=corpus.select(kept), rows=trial.data.rows[kept])
    return replace(trial, data=data, part=trial.part[kept])


def strangers(trial: Trial) -> Trial:
    count = len(trial.part)
    corpus = replace(trial.data.corpus, user=np.arange(count, dtype=np.int32), user_count=count)
    return replace(trial, data=replace(trial.data, corpus=corpus))


def ratios(trial: Trial) -> tuple[float, float]:
    ours = measure(trial, answers_of(trial, ModelConfig(), "auto", with_lists=False))
    rmse = measure(trial, baselines.biases(trial))["rmse"]
    return ours["rmse"] / rmse, ours["match"] / measure(trial, baselines.most_praised(trial))["match"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, default=3)
    seeds = range(parser.parse_args().seeds)
    source = workspace_source(Workspace(Settings.from_environment()), "random", silent)
    trials = [Trial.of(source, source.parts(seed), seed, silent) for seed in seeds]
    for name, thinned in ("one known", one_known), ("strangers", strangers):
        rmse, match = np.mean([ratios(thinned(trial)) for trial in trials], axis=0).tolist()
        report(shop=name, rmse_to_biases=rmse, match_to_most_praised=match)


if __name__ == "__main__":
    main()
