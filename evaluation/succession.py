"""Whether a new model should give way to the active one."""

from dataclasses import replace

import numpy as np
import pandas as pd

from concepts.records import Corpus
from explain.active_model import ActiveModel
from graph.training_data import TrainingData
from model.topic_inputs import columns, mentions_by_review

FEWEST_ROWS, MOST_ROWS = 30, 3000
CLEARLY, STANDARD_ERRORS = 0.02, 3  # its loss must be higher by this share, and by so many


def lots_of(data: TrainingData) -> np.ndarray:
    """By its user's and its item's id, so that one training after another holds out the same reviews."""
    users, items = (pd.util.hash_array(np.array(ids, object)) for ids in (data.users, data.items))
    return pd.util.hash_array(users[data.corpus.user] * np.uint64(3) + items[data.corpus.item])


def clearly_worse(new: ActiveModel, active: ActiveModel, data: TrainingData, held_out: np.ndarray) -> str:
    """In words, or "". Both models are on one tree.

    Neither has taken a step on the held-out reviews, and both get the counts of the others. The new one's
    biases know them all and the active one's only some, so a doubt goes the new one's way.
    """
    corpus, rows = data.corpus, np.flatnonzero(held_out)
    if len(rows) < FEWEST_ROWS or active.tree.concepts != new.tree.concepts:
        return ""
    is_asked = np.isin(np.arange(len(held_out)), rows[:: len(rows) // MOST_ROWS + 1])
    asked = corpus.select(is_asked)
    known = corpus.select(~is_asked & (np.isin(corpus.user, asked.user) | np.isin(corpus.item, asked.item)))
    has_rating = np.zeros(len(asked.user), bool) if data.has_rating is None else data.has_rating[is_asked]
    (error, surprise), (old_error, old_surprise) = (
        _losses(each, data, known, asked) for each in (new, active)
    )
    if _is_higher(error[has_rating], old_error[has_rating]):
        errors = (np.sqrt(each[has_rating].mean()) for each in (error, old_error))
        return "On the same held-out reviews its RMSE is {:.4f}, against {:.4f}.".format(*errors)
    if _is_higher(surprise, old_surprise):
        rise = surprise.mean() / old_surprise.mean() - 1
        return f"On the same held-out reviews its loss on what they name is {rise:.0%} higher."
    return ""


def _losses(
    model: ActiveModel, data: TrainingData, known: Corpus, asked: Corpus
) -> tuple[np.ndarray, np.ndarray]:
    """For each asked review: the squared error, and the log loss on what it names and leaves out."""
    scorer, item_numbers = model.scorer, model.items.numbers(data.items)
    records = replace(
        known.user_records(), number=model.users.numbers(data.users), item=item_numbers[known.item]
    )
    users = scorer.encode_users(records)
    items = scorer.encode_items(replace(known.item_records(), number=item_numbers))
    pairs = users, items, asked.user, asked.item
    chances = np.hstack(scorer.for_pairs(lambda each: each.chances, *pairs)).clip(1e-6, 1 - 1e-6)
    named = columns(mentions_by_review(asked, model.tree), np.arange(len(asked.user))) > 0
    return np.square(scorer.ratings(*pairs) - asked.rating), -np.log(
        np.where(named, chances, 1 - chances)
    ).sum(0)


def _is_higher(losses: np.ndarray, others: np.ndarray) -> bool:
    if len(losses) < FEWEST_ROWS:
        return False
    rise = losses - others
    return bool(rise.mean() > max(CLEARLY * others.mean(), STANDARD_ERRORS * rise.std() / np.sqrt(len(rise))))
