"""The paper's baselines that Cornac and Surprise have, with the paper's numbers of factors."""

from collections.abc import Callable
from importlib.util import find_spec
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from concepts.records import row_starts
from evaluation.baselines import lists_by
from evaluation.trial import REASONS, Answers, Trial
from model.rating_statistics import from_model_scale, to_model_scale

HFT_WORDS = 5000


def are_installed() -> bool:
    return bool(find_spec("cornac") and find_spec("surprise"))


def svdpp(trial: Trial) -> Answers:
    from surprise import Dataset, Reader, SVDpp

    frame = pd.DataFrame(_triples(trial))
    rows = Dataset.load_from_df(frame, Reader(rating_scale=(1, 5))).build_full_trainset()
    started = perf_counter()
    model = SVDpp(n_factors=16, init_std_dev=0.01, reg_all=0.1, random_state=trial.seed).fit(rows)
    seconds = perf_counter() - started

    def ratings_of(user: int) -> np.ndarray:
        had = [item for item, _ in rows.ur[user]]
        taste = model.pu[user] + model.yj[had].sum(axis=0) / np.sqrt(len(had))
        return rows.global_mean + model.bu[user] + model.bi + model.qi @ taste

    users, items = (
        {rows.to_raw_uid(n): n for n in rows.all_users()},
        list(map(rows.to_raw_iid, rows.all_items())),
    )
    pairs = zip(trial.test.user.tolist(), trial.test.item.tolist(), strict=True)
    ratings = np.array([model.predict(*pair).est for pair in pairs])
    return Answers(
        seconds, from_model_scale(ratings, trial.test.scale), _lists(trial, users, items, ratings_of)
    )


def nmf(trial: Trial) -> Answers:
    from cornac.models import NMF

    return _cornac(trial, NMF(k=8, seed=trial.seed))


def pmf(trial: Trial) -> Answers:
    from cornac.models import PMF

    return _cornac(trial, PMF(k=8, seed=trial.seed))


def hft(trial: Trial) -> Answers | None:
    """It reads each item's training reviews, so it needs text."""
    from cornac.data import TextModality
    from cornac.data.text import BaseTokenizer
    from cornac.models import HFT

    if not any(trial.train_texts):
        return None
    texts = pd.Series(trial.train_texts).groupby(trial.train.item).agg(" ".join)
    tokenizer = BaseTokenizer(stop_words="english")
    words = TextModality(texts.tolist(), texts.index.tolist(), tokenizer=tokenizer, max_vocab=HFT_WORDS)
    rows = _cornac_rows(trial)
    rows.add_modalities(item_text=words.build(id_map=rows.iid_map))
    model = HFT(k=8, max_iter=10, grad_iter=10, vocab_size=HFT_WORDS, verbose=False, seed=trial.seed)
    return _cornac(trial, model, rows)


def efm(trial: Trial) -> Answers | None:
    """Its reasons are the features with the highest product of user attention and item quality."""
    from cornac.data import SentimentModality
    from cornac.models import EFM

    train, test = trial.train, trial.test
    if not len(train.mention_review):
        return None
    said = list(zip(train.mention_concept.tolist(), train.mention_polarity.tolist(), strict=True))
    starts = row_starts(train.mention_review, len(train.user)).tolist()
    mentions = [
        (user, item, [(concept, "", polarity) for concept, polarity in said[starts[row] : starts[row + 1]]])
        for row, (user, item, _) in enumerate(_triples(trial))
    ]
    rows = _cornac_rows(trial)
    sentiment = SentimentModality(data=mentions).build(rows.uid_map, rows.iid_map, rows.dok_matrix)
    rows.add_modalities(sentiment=sentiment)
    model = EFM(num_explicit_factors=16, num_latent_factors=16, seed=trial.seed)
    answers = _cornac(trial, model, rows)

    concepts, reasons = np.array(list(sentiment.aspect_id_map)), np.full((len(test.user), REASONS), -1)
    for pair, (user, item) in enumerate(zip(test.user.tolist(), test.item.tolist(), strict=True)):
        if user in rows.uid_map and item in rows.iid_map:
            utility = (model.V @ model.U1[rows.uid_map[user]]) * (model.V @ model.U2[rows.iid_map[item]])
            reasons[pair, : len(concepts)] = concepts[np.argsort(-utility)[:REASONS]]
    return answers._replace(reasons=reasons)


def _triples(trial: Trial) -> list[tuple[int, int, float]]:
    train = trial.train
    ratings = to_model_scale(train.rating, train.scale)
    return list(zip(train.user.tolist(), train.item.tolist(), ratings.tolist(), strict=True))


def _cornac_rows(trial: Trial) -> Any:
    from cornac.data import Dataset

    return Dataset.from_uir(_triples(trial), seed=trial.seed)


def _cornac(trial: Trial, model: Any, rows: Any = None) -> Answers:
    """A user or an item that training lacks gets the mean rating."""
    rows, test = rows or _cornac_rows(trial), trial.test
    started = perf_counter()
    model.fit(rows)
    seconds = perf_counter() - started
    users, items = rows.uid_map, rows.iid_map
    ratings = [
        model.rate(users[user], items[item]) if user in users and item in items else rows.global_mean
        for user, item in zip(test.user.tolist(), test.item.tolist(), strict=True)
    ]
    on_scale = from_model_scale(np.array(ratings, float).ravel(), test.scale)
    return Answers(seconds, on_scale, _lists(trial, users, list(items), model.score))


def _lists(
    trial: Trial, users: dict[int, int], items: list[int], ratings_of: Callable[[int], np.ndarray]
) -> list[np.ndarray]:
    """By predicted rating. The peers number users and items in their own way."""
    numbers = np.array(items)

    def scores_of(user: int) -> np.ndarray:
        scores = np.full(trial.train.item_count, -np.inf)
        scores[numbers] = ratings_of(users[user])
        return scores

    return lists_by(trial, scores_of)
