"""Topics and reasons of `default` and its ablations, each as a ratio to its baseline.

WHYTREE_WORKSPACE=FOLDER python -m benchmarks.quality.ablations [--seeds 3] [--models default ...]
"""

import argparse

from basics.progress import silent
from benchmarks.reporting import report
from evaluation.results import BASELINES
from workflows.evaluation.run import EvaluateOptions, evaluate
from workflows.evaluation.sources import workspace_source
from workflows.workspace.settings import Settings
from workflows.workspace.workspace import Workspace


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--models", nargs="+", default=["default", "flat-tree", "no-attention", "no-text"])
    options = parser.parse_args()
    source = workspace_source(Workspace(Settings.from_environment()), "random", silent)
    rows = evaluate(source, EvaluateOptions(options.models, range(options.seeds))).rows
    figures = {row.model: row.figures for row in rows}
    for model, own in ((model, figures[model]) for model in options.models):
        ratios = {
            name: own[name] / figures[BASELINES[name]][name]
            for name in ("raised", "raised_new", "match", "sharp")
            if name in own
        }
        report(model=model, **ratios, commonest=own.get("commonest"))


if __name__ == "__main__":
    main()
