import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from evaluation import peers
from evaluation.measures import ndcg, topics_ndcg
from evaluation.results import paired_difference
from workflows.demo.sample import generate_sample
from workflows.evaluation import run


def figures(evaluation):
    return {row["model"]: row["figures"] for row in evaluation["rows"]}


def lines(path):
    return pd.read_json(path, lines=True, dtype=False)


@pytest.fixture
def own_files(tmp_path, monkeypatch):
    monkeypatch.setenv("WHYTREE_WORKSPACE", str(tmp_path))
    sample = generate_sample(diners=40)
    sample.write(tmp_path)
    part = np.digitize(np.arange(len(sample.reviews)) % 10, [6, 8])
    arguments = ["--taxonomy", tmp_path / "taxonomy.tsv", "--seeds", 1, "--json"]
    for number, name in enumerate(["train", "valid", "test"]):
        sample.reviews[part == number].to_csv(tmp_path / f"{name}.csv", index=False)
        arguments += [f"--{name}", tmp_path / f"{name}.csv"]
    return arguments


def test_a_split_by_time_is_measured_exported_and_leaves_the_model_alone(demo, cli, tmp_path):
    models = cli("models", "--json").objects
    options = "--split", "time", "--models", "default", "--seeds", 2, "--export", "--out", tmp_path
    assert "RMSE less biases" in cli("evaluate", *options).stdout
    evaluation = json.loads((tmp_path / "evaluation.json").read_text())
    train, valid, test = (lines(tmp_path / "seed-0" / f"{name}.jsonl") for name in ("train", "valid", "test"))
    assert train.time.max() <= valid.time.min() and valid.time.max() <= test.time.min()
    assert len(test) / len(train) == pytest.approx(15 / 70, abs=0.01)
    predictions = lines(tmp_path / "seed-0" / "default.predictions.jsonl")
    ours = evaluation["rows"][0]
    error = ((predictions.predicted - predictions.rating) ** 2).mean() ** 0.5
    assert ours["by_seed"][0]["rmse"] == pytest.approx(error, abs=1e-5)
    assert ours["figures"]["unsupported"] == 0 < ours["differences"]["sharp"]["mean"]
    assert (
        ours["differences"]["raised_new"]["baseline"] == "counting"
        and ours["differences"]["raised_new"]["mean"] > 0
    )
    assert "image/svg+xml" in (tmp_path / "report.html").read_text()
    assert cli("models", "--json").objects == models


@pytest.mark.slow
def test_every_row_runs_on_a_researchers_own_files(own_files, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "SWEPT", {"factors": ("k", (8, 16))})
    evaluation = cli("evaluate", *own_files, "--sweep").object
    rated = {model for model, own in figures(evaluation).items() if 0.3 < own.get("rmse", 0) < 3}
    ours = {"default", "paper", "uniform-views", "flat-tree", "no-attention", "no-text", "biases"}
    assert rated == ours | (run.PEERS.keys() if peers.are_installed() else set())
    # On a flat tree a parent is a reason only where reviews name it themselves.
    assert figures(evaluation)["flat-tree"]["inner_share"] < figures(evaluation)["default"]["inner_share"]
    assert len(set(evaluation["sweeps"][0]["rmse"])) == 2
    assert not (tmp_path / "neo4j").exists()


@pytest.mark.slow
def test_nothing_is_learned_from_the_test_rows(own_files, cli, tmp_path):
    def predictions():
        cli("evaluate", *own_files, "--models", "default", "--export").check()
        return lines(tmp_path / "evaluation" / "seed-0" / "default.predictions.jsonl").drop(columns="rating")

    before, test = predictions(), pd.read_csv(tmp_path / "test.csv")
    test.assign(rating=6 - test.rating, text="The sushi was awful.").to_csv(
        tmp_path / "test.csv", index=False
    )
    assert predictions().equals(before)


def test_a_review_in_two_files_is_refused(own_files, cli, tmp_path):
    assert "is in both" in cli("evaluate", *own_files, "--test", tmp_path / "train.csv").error


def test_ndcg_and_intervals_by_hand():
    assert ndcg([np.array([7, 8, 9])], [{8}]) == pytest.approx(1 / np.log2(3))
    named = sparse.csr_array([[0, 1, 0], [0, 0, 0], [1, 0, 1]])
    topics = np.array([[0, 1], [0, 1], [2, -1]])
    assert topics_ndcg(topics, named) == pytest.approx((1 / np.log2(3) + 1 / (1 + 1 / np.log2(3))) / 2)
    difference = paired_difference("biases", [1, 2, 3])
    assert (difference.mean, difference.high) == pytest.approx((2, 2 + 4.3027 / 3**0.5), abs=1e-3)
