"""Serving computes with numpy and numba what training computes with PyG."""

from functools import cache

import numpy as np
import pytest
import torch

from basics.progress import silent
from benchmarks.quality.planted import TREE
from explain.scorer import Scorer
from gnn.batches import on_device
from gnn.job import as_arrays
from gnn.paper_training import train_on_ids
from gnn.rating_training import train_ratings
from gnn.topic_network import TopicNetwork
from gnn.topic_training import described, topic_batches
from gnn.training import package, prepare_job
from model.config import load_config
from model.item_traits import item_content
from model.topic_inputs import background_of
from model.topics import TopicModel
from tests.planted import sample_data

CPU = torch.device("cpu")


@cache
def job_of(variant, refit=False, **changes):
    corpus, config = sample_data().corpus, load_config(variant).model_copy(update={"epochs": 1, **changes})
    validation = None if refit else np.arange(len(corpus.user)) % 7 == 0
    torch.manual_seed(0)
    return prepare_job(corpus, TREE, config, validation, np.random.default_rng(0), CPU, silent)


@pytest.mark.parametrize("variant", ["default", "paper", "uniform-views"])
def test_ratings_are_equal(variant):
    job, data = job_of(variant), sample_data()
    trained = (
        train_ratings(job, item_content(data.catalogue)) if job.config.reads_counts else train_on_ids(job)
    )
    fitted, asked = package(job, trained, data.corpus.scale), job.corpus.select(job.validation)
    scorer = Scorer(TREE, fitted.header, fitted.arrays)
    encoded = scorer.encode_users(job.known.user_records()), scorer.encode_items(job.known.item_records())
    served = scorer.ratings(*encoded, asked.user, asked.item)
    assert served.std() > 0.1
    np.testing.assert_allclose(served, trained.predicted.clip(1, 5), atol=1e-4)


@pytest.mark.parametrize("changes", [{}, {"propagation": False}, {"attention": False}])
def test_topics_are_equal(changes):
    job = job_of("default", **changes)
    background = background_of(job.known, TREE, item_content(sample_data().catalogue))
    vectors = np.random.default_rng(0).normal(size=(len(TREE), 8))
    network = TopicNetwork(TREE, described(job, background, vectors), background.usual, job.config)
    for parameter in filter(lambda each: each.requires_grad, network.parameters()):
        torch.nn.init.normal_(parameter, std=0.2)
    asked = np.flatnonzero(job.validation)
    expected = network.logits(on_device(topic_batches(job, background)(asked), CPU)).softmax(0).detach()

    model = TopicModel(TREE, job.config, as_arrays(network.export(), "topics.") | background.to_arrays())
    users = model.users(job.known.user_records(), job.corpus.user[asked])
    items = model.items(job.known.item_records(), job.corpus.item[asked])
    pairs = np.arange(len(asked))
    np.testing.assert_allclose(model.shares(users, items, pairs, pairs), expected, rtol=2e-3, atol=1e-6)


def test_a_review_is_described_as_serving_would_without_it():
    job = job_of("default", refit=True)
    background = background_of(job.known, TREE, item_content(sample_data().catalogue))
    batch = topic_batches(job, background)(np.array([20]))
    model = TopicModel(TREE, job.config, {"praise_rate": job.praise_rate})
    model.background = background
    others = job.corpus.select(np.arange(len(job.corpus.user)) != 20)
    user = model.users(others.user_records(), job.corpus.user[[20]])
    item = model.items(others.item_records(), job.corpus.item[[20]])
    assert batch.named.any()
    for trained_on, served in zip((*batch.users, *batch.items), (*user.counts, *item.counts), strict=True):
        np.testing.assert_allclose(trained_on, served, rtol=1e-5, atol=1e-6)
