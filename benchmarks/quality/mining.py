"""The readers against SemEval-2014's labels, and their time against scikit-learn's CountVectorizer.

python -m benchmarks.quality.mining [--reader careful] [--data ../shared/data]

`polarity` is over the found terms that the annotators marked positive or negative; a neutral call is wrong.
`polarity_when_decided` leaves those out, and `decided` is the share that remains.
"""

import argparse
import resource
import time
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.product import DATA
from benchmarks.quality.tree_corpora import read_gold
from benchmarks.reporting import report
from concepts.reading.miner import mine_corpus
from loaders.shops.reviews import read_reviews

SIGNS = {"positive": 1, "negative": -1}


def accuracy(reader: str, path: Path) -> dict[str, float]:
    texts, gold = read_gold(path)
    found = mine_corpus(reader, texts, np.full(len(texts), np.nan)).opinions.query("not implied")
    both = gold.merge(found, on=["review", "start", "end"], suffixes=("_gold", ""))
    judged = both[both["polarity_gold"].isin(SIGNS)]
    right, decided = judged["polarity_gold"].map(SIGNS) == judged["polarity"], judged["polarity"] != 0
    return {
        "f1": 2 * len(both) / (len(gold) + len(found)),
        "precision": len(both) / len(found),
        "recall": len(both) / len(gold),
        "polarity": right.mean(),
        "polarity_when_decided": right[decided].mean(),
        "decided": decided.mean(),
    }


def speed(reader: str, path: Path) -> dict[str, float]:
    """Wall time to read and to choose the terms, with the opening of the network and of the atlas."""
    reviews = read_reviews(path).reviews
    texts, started = reviews["text"].tolist(), time.perf_counter()
    mine_corpus(reader, texts, reviews["rating"].to_numpy())
    mined, peak = time.perf_counter(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    CountVectorizer().fit_transform(texts)
    seconds, peer = mined - started, time.perf_counter() - mined
    return {"seconds": seconds, "count_vectorizer_seconds": peer, "ratio": seconds / peer, "peak_mb": peak}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--reader", choices=["careful", "quick"], default="careful")
    parser.add_argument("--data", type=Path, default=DATA)
    arguments = parser.parse_args()
    reader, data = arguments.reader, arguments.data
    report(data="instruments", **speed(reader, data / "instruments" / "reviews.json.gz"))
    for name, file in ("restaurants", "Restaurants_Train_v2.xml"), ("laptops", "Laptop_Train_v2.xml"):
        report(data=name, **accuracy(reader, data / "aspect-gold" / file))


if __name__ == "__main__":
    main()
