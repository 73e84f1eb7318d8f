"""How often alerts are raised on shuffled dates, and how often they find a planted complaint.

WHYTREE_WORKSPACE=FOLDER python -m benchmarks.quality.alerts [--trials 100]

The workspace must hold a trained model, and is not changed. A trial plants one complaint in a fifth of one
item's reviews of the last 92 days, on a leaf concept drawn from those that ten reviews criticise.
"""

import argparse
import math
from contextlib import closing

import numpy as np
from scipy import sparse

from benchmarks.reporting import report
from evidence.questions.alerts import find_rises
from evidence.table import DAY, MentionTable
from workflows.answers.records import open_shop
from workflows.workspace.settings import Settings
from workflows.workspace.workspace import Workspace

RECENT_REVIEWS = [(5, 10), (11, 19), (20, 10**9)]


def is_found(table: MentionTable, item: int, recent: np.ndarray, random: np.random.Generator) -> bool:
    real = table.sides
    leaves = np.flatnonzero((table.tree.level == 1) & ((real < 0).sum(axis=0) >= 10))
    path = table.tree.paths[random.choice(leaves)]
    rows = random.choice(recent, math.ceil(len(recent) / 5), replace=False)
    entries = np.full(len(rows) * len(path), -1), (rows.repeat(len(path)), np.tile(path, len(rows)))
    rises, _ = find_rises(table, (real + sparse.csr_array(entries, real.shape)) < 0, table.time)
    return any(rise.item == item and rise.concept in path for rise in rises)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=100)
    trials, random = parser.parse_args().trials, np.random.default_rng(0)
    with closing(Workspace(Settings.from_environment())) as workspace:
        table = open_shop(workspace)[1].table
    rises, watched = find_rises(table, table.sides < 0, table.time)
    report(dates="real", items=len(table.sizes), watched=len(watched), alerts=len(rises))
    shuffled = [find_rises(table, table.sides < 0, random.permutation(table.time)) for _ in range(trials)]
    alerted = sum(len({rise.item for rise in rises}) for rises, _ in shuffled)
    report(dates="shuffled", share_of_watched_items=alerted / max(sum(len(own) for _, own in shuffled), 1))
    is_recent = table.time > table.time.max() - 91 * DAY
    for least, most in RECENT_REVIEWS:
        items = np.flatnonzero((table.count(is_recent) >= least) & (table.count(is_recent) <= most))
        found = [
            is_found(table, item, np.flatnonzero(is_recent & (table.item == item)), random)
            for item in random.choice(items, trials if len(items) else 0)
        ]
        if found:
            report(dates="planted", recent_reviews_from=least, items=len(items), found=float(np.mean(found)))


if __name__ == "__main__":
    main()
