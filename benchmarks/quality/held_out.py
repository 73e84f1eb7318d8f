"""Ratings and lists as the commands give them, for reviews that they never saw, beside the baselines.

python -m benchmarks.quality.held_out REVIEWS [--seed 0] [options of `whytree load`]

15% of the reviews are hidden. The rest are loaded and trained on in a new workspace.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from basics.progress import silent
from benchmarks.product import Product, scratch_product
from benchmarks.reporting import report
from evaluation.baselines import co_review
from evaluation.measures import measure
from evaluation.source import TEST, TRAIN, Source
from evaluation.trial import LIST_LENGTH, Answers, Trial
from graph.queries.dataset import Dataset
from loaders.shops.reviews import read_reviews
from model.biases import tuned_biases

HIDDEN = 0.15


def trial_of(reviews: pd.DataFrame, parts: np.ndarray, scale: tuple[float, float], seed: int) -> Trial:
    """Without text, which neither the baselines nor these measures read."""
    items = pd.DataFrame(
        [(id, "", []) for id in reviews["item"].unique()], columns=["id", "name", "categories"]
    )
    mentions = pd.DataFrame({"review": np.zeros(0, int), "term": [], "polarity": np.zeros(0, np.int8)})
    dataset = Dataset(items, reviews.assign(text="", supplied=False), mentions, reviews[:0])
    return Trial.of(Source(dataset, scale, "random"), parts, seed, silent)


def answers_of(product: Product, trial: Trial) -> Answers:
    users, items = pd.Index(trial.data.users), pd.Index(trial.data.items)
    pairs, asked = product.folder / "pairs.csv", product.folder / "users.txt"
    pd.DataFrame({"user": users[trial.test.user], "item": items[trial.test.item]}).to_csv(pairs, index=False)
    asked.write_text("\n".join(users[trial.asked]))
    explained = product.objects("explain", "--pairs", pairs, "--quotes", 0)
    listed = product.objects("recommend", "--users", asked, "--top", LIST_LENGTH, "--reasons", 0)
    return Answers(
        0,
        np.array([answer["rating"] for answer in explained]),
        [items.get_indexer([entry["id"] for entry in answer["items"]]) for answer in listed],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("reviews", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options, for_load = parser.parse_known_args()
    file = read_reviews(options.reviews)
    reviews = file.reviews[["user", "item", "rating", "time", "text"]].dropna().reset_index(drop=True)
    hidden = np.random.default_rng(options.seed).random(len(reviews)) < HIDDEN
    hidden &= reviews["item"].isin(reviews["item"][~hidden]).to_numpy()  # an unknown item has no answer
    trial = trial_of(reviews, np.where(hidden, TEST, TRAIN), file.scale or (1, 5), options.seed)
    with scratch_product() as product:
        reviews[~hidden].replace({"time": {0: None}}).to_csv(kept := product.folder / "kept.csv", index=False)
        product.run("load", kept, *for_load)
        product.run("train", "--seed", options.seed)
        ours = measure(trial, answers_of(product, trial))
    biases = Answers(0, tuned_biases(trial.train).predict(trial.test.user, trial.test.item))
    report(
        rmse=ours["rmse"],
        rmse_biases=measure(trial, biases)["rmse"],
        ndcg=ours["ndcg"],
        ndcg_co_review=measure(trial, co_review(trial))["ndcg"],
    )


if __name__ == "__main__":
    main()
