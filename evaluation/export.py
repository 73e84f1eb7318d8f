"""A trial's split and each model's predictions, as files that other tools can read."""

from pathlib import Path

import pandas as pd

from evaluation.source import PARTS
from evaluation.trial import Answers, Trial


def export_split(folder: Path, trial: Trial) -> None:
    """JSON Lines, which `--train`, `--valid` and `--test` read back and no spreadsheet takes for formulas."""
    data, corpus = trial.data, trial.data.corpus
    reviews = _pairs(trial, corpus.user.tolist(), corpus.item.tolist()).assign(
        rating=corpus.rating,
        time=pd.Series(corpus.time, dtype="Int64").where(corpus.time != 0),
        text=data.texts,
    )
    for part, name in enumerate(PARTS):
        _write(reviews[trial.part == part], folder / f"{name}.jsonl")


def export_answers(folder: Path, trial: Trial, model: str, answers: Answers) -> None:
    test, data = trial.test, trial.data
    predictions = _pairs(trial, test.user.tolist(), test.item.tolist()).assign(rating=test.rating)
    if answers.ratings is not None:
        predictions["predicted"] = answers.ratings
    if answers.reasons is not None:
        predictions["reasons"] = [
            [trial.tree.ids[each] for each in row if each >= 0] for row in answers.reasons.tolist()
        ]
    if answers.ratings is not None or answers.reasons is not None:
        _write(predictions, folder / f"{model}.predictions.jsonl")
    if answers.lists:
        lists = {
            "user": [data.users[user] for user in trial.wanted],
            "items": [[data.items[item] for item in items] for items in answers.lists],
        }
        _write(pd.DataFrame(lists), folder / f"{model}.lists.jsonl")


def _pairs(trial: Trial, users: list[int], items: list[int]) -> pd.DataFrame:
    data = trial.data
    return pd.DataFrame(
        {"user": [data.users[each] for each in users], "item": [data.items[each] for each in items]}
    )


def _write(table: pd.DataFrame, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    table.to_json(path, orient="records", lines=True)
