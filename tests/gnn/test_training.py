import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from basics.errors import InputError
from benchmarks.product import free_port
from benchmarks.quality.planted import TREE, levels, planted_data, reasons, skewed_sample, trained
from benchmarks.speed.training import even_tree, made_up_corpus
from gnn.topic_training import steps_and_batch
from gnn.training import fit
from model.config import ModelConfig, load_config
from tests.planted import sample_data, sample_scorer
from workflows.demo.sample import generate_sample

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("seed", range(3))
def test_one_diner_is_told_seafood_and_the_other_shrimp(seed):
    sample, data = generate_sample(seed), sample_data(seed)
    users = np.array([data.users.index(diner) for diner in (sample.broad_diner, sample.narrow_diner)])
    scorer = trained(data, ModelConfig()) if seed else sample_scorer()
    broad, narrow = reasons(scorer, data, users, np.full(2, data.items.index(sample.restaurant)))
    assert TREE.number["seafood"] in broad and TREE.number["shrimp"] in narrow


def test_planted_levels_are_found_among_skewed_rates_and_only_with_attention():
    data = planted_data(sample := skewed_sample(0, 300))
    found, without = (
        levels(trained(data, ModelConfig(attention=attention)), sample, data, fewest=8)
        for attention in (True, False)
    )
    assert min(found.broad, found.narrow) > 0.85
    assert without.broad < found.broad - 0.3


def test_the_order_of_the_rows_leaves_no_trace():
    sample = generate_sample(diners=40)
    shuffled = replace(
        sample,
        **{
            name: getattr(sample, name).sample(frac=1, random_state=1, ignore_index=True)
            for name in ("reviews", "mentions", "items")
        },
    )
    first, second, reseeded = (
        fit(data.corpus, TREE, data.catalogue, ModelConfig(epochs=2), seed=seed, device="cpu").arrays
        for data, seed in zip(map(planted_data, (sample, shuffled, sample)), (3, 3, 4), strict=True)
    )
    assert all(np.array_equal(first[name], second[name]) for name in first)
    assert not all(np.array_equal(first[name], reseeded[name]) for name in first)


@pytest.mark.parametrize("variant", ["default", "paper"])
@pytest.mark.parametrize("case", ["five reviews", "equal ratings", "no mentions"])
def test_thin_data_gives_a_finite_model(variant, case):
    data = sample_data()
    corpus = data.corpus.select(np.arange(len(data.corpus.user)) < (5 if case == "five reviews" else 400))
    if case == "equal ratings":
        corpus = replace(corpus, rating=np.full_like(corpus.rating, 5))
    if case == "no mentions":
        corpus = replace(
            corpus, **{name: array[:0] for name, array in vars(corpus).items() if "mention" in name}
        )
    fitted = fit(corpus, TREE, data.catalogue, load_config(variant).model_copy(update={"epochs": 1}))
    assert all(np.isfinite(array).all() for array in fitted.arrays.values())
    assert (fitted.scores["rmse"] is None) == (case == "five reviews")


@pytest.mark.parametrize("variant", ["default", "paper"])
def test_unrated_reviews_teach_by_their_mentions_and_not_by_what_stands_in_for_a_rating(variant):
    data, config = sample_data(), load_config(variant).model_copy(update={"epochs": 1, "epoch_steps": 3})
    corpus = data.corpus.select(np.arange(len(data.corpus.user)) < 700)
    rated = np.arange(700) % 3 == 0
    said = rated[corpus.mention_review]
    first, other_stand_ins, without_mentions = (
        fit(replace(corpus, **changed), TREE, data.catalogue, config, device="cpu", rated=rated)
        for changed in (
            {},
            {"rating": np.where(rated, corpus.rating, 1)},
            {name: array[said] for name, array in vars(corpus).items() if "mention" in name},
        )
    )
    assert first.scores == other_stand_ins.scores and first.scores["rmse"]
    assert all(np.array_equal(array, other_stand_ins.arrays[name]) for name, array in first.arrays.items())
    learned = "topics.user.gates" if variant == "default" else "user.projection"
    assert not np.array_equal(first.arrays[learned], without_mentions.arrays[learned])


@pytest.mark.slow
def test_two_processes_reach_the_loss_of_one_with_neither_neo4j_nor_scikit_learn(tmp_path):
    script = tmp_path / "fit.py"
    script.write_text(
        """import json, os, sys
from benchmarks.speed.training import even_tree, fit, load_config, made_up_corpus
from gnn.devices import choose_device, from_first_process, process_group
tree, config = even_tree(40), load_config().model_copy(update={"epochs": 1})
with process_group(choose_device("cpu")):
    corpus, catalogue = from_first_process(lambda: made_up_corpus(3000 + int(os.environ["RANK"]), 300, tree))
    fitted = fit(corpus, tree, catalogue, config, device="cpu")
assert not {"neo4j", "sklearn"} & sys.modules.keys()
if os.environ["RANK"] == "0":
    print(json.dumps([fitted.scores["rmse"], *fitted.arrays["topics.user.to_score"].tolist()]))
"""
    )
    torchrun = "-m torch.distributed.run --master-addr 127.0.0.1 --nproc-per-node 2 --master-port"
    command = [sys.executable, *torchrun.split(), str(free_port()), script]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(ROOT)})
    corpus, catalogue = made_up_corpus(3000, 300, tree := even_tree(40))
    alone = fit(corpus, tree, catalogue, ModelConfig(epochs=1), device="cpu")
    assert alone.arrays["topics.user.to_score"].any()
    assert json.loads(printed) == pytest.approx(
        [alone.scores["rmse"], *alone.arrays["topics.user.to_score"]], abs=1e-3
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("epoch = 3", "epoch: Extra inputs"),
        ("learning_rate = -1", "learning_rate: .* greater than 0"),
        ("epochs = '3'", "epochs: .* integer"),
        ("variant = 'best'", "no variant 'best'"),
        ("epochs: 3", "not valid TOML"),
    ],
)
def test_a_bad_configuration_is_named(tmp_path, text, message):
    (path := tmp_path / "model.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_config(str(path))


def test_a_configuration_is_laid_over_its_variants_preset(tmp_path):
    (path := tmp_path / "model.toml").write_text("variant = 'paper'\nepochs = 2")
    config = load_config(str(path))
    assert (config.epochs, config.factors, config.co_regularisation_weight) == (2, 32, 10)


def test_the_topic_network_sees_the_same_share_of_a_larger_corpus():
    def seen(examples, on_gpu=False):
        steps, size = steps_and_batch(examples, 500, ModelConfig(), on_gpu)
        return steps * size / examples

    assert seen(12_000_000) == pytest.approx(seen(120_000), rel=0.01)
    assert steps_and_batch(12_000_000, 500, ModelConfig(), on_gpu=True) == (600, 8000)
