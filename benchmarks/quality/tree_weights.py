"""Fit the placer's weights on the atlas, and write them into the package.

python -m benchmarks.quality.tree_weights [--data ../shared/data] [--readings FOLDER]

The terms of five sets of reviews are placed while the atlas lacks some of what it knows of them: a random
third of its words, the set's own trades, or all the trades that it would choose. The atlas then says where
each belongs. None of the sets is of a trade that `benchmarks.quality.tree` measures.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from benchmarks.product import DATA
from benchmarks.quality.tree_corpora import ReadCorpus, atlas_of
from concepts.hierarchy import placer
from concepts.hierarchy.builder import take_listed
from concepts.hierarchy.clues import NO_FEATURE, NO_PLACE, Clues
from concepts.hierarchy.skeleton import Skeleton
from concepts.hierarchy.taxonomy import KnownConcepts
from concepts.hierarchy.term_use import TermUse, uses_in
from concepts.hierarchy.trade_files import Trade
from concepts.hierarchy.trades import GENERAL, Trades, atlas
from concepts.languages.en.spelling import word_key

SETS = ("instruments", "beauty", "electronics", "fashion", "home")
HIDDEN_SHARE, DRAWS, MOST_TERMS, SHRINKAGE = 0.3, 3, 700, 2e-4

Example = tuple[dict[str, np.ndarray], np.ndarray]  # clues, and [terms, places] whether a place is right


def examples(corpus: ReadCorpus) -> Iterator[Example]:
    mined = corpus.mined()
    uses = uses_in(mined.opinions[mined.opinions["term"] != ""], corpus.texts)
    uses = sorted(uses, key=lambda use: -use.mentions)[:MOST_TERMS]
    truth = atlas().choose({use.term: use.mentions for use in uses})
    whole, random = list(atlas().trades.values()), Random(0)
    chosen = {trade.id for trade in truth.all}
    thinned = [
        [_thinned(each, random) if each.id in chosen else each for each in whole] for _ in range(DRAWS)
    ]
    without_own = [trade for trade in whole if trade not in truth.leading]
    for trades in (*thinned, without_own, [trade for trade in whole if trade.id not in chosen - {GENERAL}]):
        with atlas_of(trades):
            yield from _example(uses, truth)


def _thinned(trade: Trade, random: Random) -> Trade:
    inner = {entry.parent.name for entry in trade.entries if entry.parent}
    entries = [entry for entry in trade.entries if entry.name in inner or random.random() > HIDDEN_SHARE]
    names = {entry.name for entry in entries}
    entry_of = {
        key: entry
        for key, entry in trade.entry_of.items()
        if entry.name in names and (key == word_key(entry.name) or random.random() > HIDDEN_SHARE)
    }
    empty = {key: word for key, word in trade.empty.items() if random.random() > HIDDEN_SHARE}
    return replace(trade, entries=entries, entry_of=entry_of, empty=empty)


def _example(uses: Sequence[TermUse], truth: Trades) -> Iterator[Example]:
    trades = atlas().choose({use.term: use.mentions for use in uses})
    uses = [use for use in uses if not trades.is_empty(use.term)]
    skeleton = Skeleton(KnownConcepts({}).outline, trades)
    unknown = {
        use.term for use in take_listed(skeleton, uses) if truth.entry(use.term) or truth.is_empty(use.term)
    }
    clues, rows = Clues(skeleton, uses), [row for row, use in enumerate(uses) if use.term in unknown]
    right = np.zeros((len(rows), len(clues.ids) + 2), bool)
    for own, row in zip(right, rows, strict=True):
        entry = truth.entry(uses[row].term)
        found = [skeleton.find(above.name) for above in entry.lineage()] if entry else []
        steps = next((step for step, id in enumerate(found) if id in clues.column), None)
        if steps is None:
            own[NO_PLACE if entry else NO_FEATURE] = True
        elif steps <= 1:
            own[clues.column[found[steps] or ""]] = True
        else:  # its parent is missing, so anywhere beneath the next will do
            own[:NO_FEATURE] = clues.under[:, [clues.column[found[steps] or ""]]].toarray().ravel()
    if rows:
        yield clues.of(rows), right


def fit(found: Sequence[Example]) -> dict[str, float]:
    """By the likelihood of the right places."""
    names, terms = list(found[0][0]), sum(len(right) for _, right in found)
    tables = [(np.stack(list(clues.values()), axis=-1), right) for clues, right in found]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = SHRINKAGE * weights @ weights, 2 * SHRINKAGE * weights
        for table, right in tables:
            chances = softmax((table @ weights.astype(np.float32)).astype(float), axis=1)
            likelihood = (chances * right).sum(axis=1, keepdims=True)
            total -= np.log(likelihood).sum() / terms
            excess = (chances - chances * right / likelihood).astype(np.float32)
            slope += excess.ravel() @ table.reshape(-1, len(names)) / terms
        return total, slope

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", options={"maxiter": 150})
    print(json.dumps({"terms": terms, "loss": round(best.fun, 3)}))
    return dict(zip(names, best.x.round(2).tolist(), strict=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--readings", type=Path, help="a folder that keeps what has been read")
    options = parser.parse_args()
    corpora = (ReadCorpus.of(options.data, name, options.readings) for name in SETS)
    weights = fit([example for corpus in corpora for example in examples(corpus)])
    placer.WEIGHTS_FILE.write_text(json.dumps(weights, indent=2) + "\n")
