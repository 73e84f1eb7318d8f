"""How well the built tree sorts terms, how stable it is, and what it costs.

python -m benchmarks.quality.tree [--data ../shared/data] [--only laptops] [--without computers phones]

Take a term, one that people gave the same kind, and one of another kind. `right` is the share of cases in
which the first pair is nearer in the tree, and `wrong` in which it is farther. `top` counts the root's
children, and `loose` those of the 100 commonest terms that are leaves among them. `moved` is the share of the
terms placed from ten elevenths of the reviews that have another concept or parent once all are there: in a
tree that has `grown`, and in one `rebuilt` from nothing. `time_ratio` is the CPU time to build against that
to read.
"""

import argparse
import json
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.product import DATA
from benchmarks.quality.tree_corpora import FILES, ReadCorpus, atlas_of
from concepts.hierarchy.builder import build_tree
from concepts.hierarchy.term_use import TermUse, uses_in
from concepts.hierarchy.trades import atlas
from concepts.tree import ConceptTree

SETS = ("laptops", "lodging", "dining", "instruments")
LEAST_LABELS, LEAST_AGREEMENT, COMMONEST = 3, 0.7, 100


def kinds_of(labels: list[list[list[str]]], texts: list[str], opinions: pd.DataFrame) -> dict[str, str]:
    """The terms that stand where people mostly labelled one kind."""
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    spans = defaultdict(list)
    for review, *span in opinions.query("not implied")[["review", "end", "start", "term"]].to_numpy():
        spans[review].append(span)
    for review, own in enumerate(labels):
        for words, kind in own:
            left = texts[review].lower().find(words.lower())
            if left >= 0 and (met := [s for s in spans[review] if s[1] < left + len(words) and left < s[0]]):
                votes[max(met)[2]][kind] += 1
    best = ((term, *kinds.most_common(1)[0], kinds.total()) for term, kinds in votes.items())
    return {
        term: kind
        for term, kind, n, total in best
        if kind and total >= LEAST_LABELS and n >= LEAST_AGREEMENT * total
    }


def sorting(tree: ConceptTree, kinds: dict[str, str]) -> dict[str, float]:
    """Each kind counts by the root of its size. A term that the tree leaves out is near to nothing."""
    on_path, kind = np.zeros((len(kinds), len(tree))), np.array(list(kinds.values()))
    for row, term in enumerate(kinds):
        on_path[row, tree.path(tree.concept_of_term.get(term, tree.root))] = 1
    figures, weights = [], []
    for row, nearness in enumerate(on_path @ on_path.T):
        if (same := (kind == kind[row]) & (np.arange(len(kind)) != row)).any():
            lead = nearness[same][:, None] - nearness[kind != kind[row]]
            figures.append([(lead > 0).mean(), (lead < 0).mean()])
            weights.append((same.sum() + 1) ** -0.5)
    return dict(zip(("right", "wrong"), np.average(figures, 0, weights).round(3).tolist(), strict=True))


def shape(tree: ConceptTree, uses: list[TermUse]) -> dict[str, int]:
    placed = [
        use.term for use in sorted(uses, key=lambda use: -use.mentions) if use.term in tree.concept_of_term
    ]
    common = [tree.concept_of_term[term] for term in placed[:COMMONEST]]
    return {
        "concepts": len(tree),
        "top": int((tree.parent == tree.root).sum()),
        "levels": int(tree.level[tree.root]) - 1,
        "loose": sum(bool(tree.parent[each] == tree.root and tree.level[each] == 1) for each in common),
    }


def moved(before: ConceptTree, after: ConceptTree) -> float:
    def place(tree: ConceptTree, term: str) -> tuple[str, str | None]:
        concept = tree.concepts[tree.concept_of_term[term]]
        return concept.id, concept.parent

    terms = before.concept_of_term.keys() & after.concept_of_term.keys()
    return round(sum(place(before, term) != place(after, term) for term in terms) / len(terms), 3)


def measure(corpus: ReadCorpus, labels: list[list[list[str]]] | None) -> dict[str, object]:
    mined = corpus.mined()
    uses, start = uses_in(mined.mentions, corpus.texts), time.process_time()
    tree = build_tree(uses).tree
    seconds, earlier = time.process_time() - start, build_tree(corpus.uses(10 / 11))
    return {
        "trades": [trade.id for trade in mined.trades.leading],
        **(sorting(tree, kinds_of(labels, corpus.texts, mined.opinions)) if labels else {}),
        **shape(tree, uses),
        "moved": {
            "grown": moved(earlier.tree, build_tree(uses, earlier=earlier).tree),
            "rebuilt": moved(earlier.tree, tree),
        },
        "time_ratio": round(seconds / corpus.seconds, 3),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--only", nargs="+", choices=FILES, default=SETS)
    parser.add_argument("--without", nargs="+", choices=atlas().trades, default=[], metavar="TRADE")
    options = parser.parse_args()
    with atlas_of(trade for id, trade in atlas().trades.items() if id not in options.without):
        for name in options.only:
            path = options.data / FILES[name]
            labels = pd.read_json(path, lines=True)["terms"].tolist() if path.parent.name == "kinds" else None
            print(
                json.dumps({"data": name, **measure(ReadCorpus.of(options.data, name), labels)}), flush=True
            )
