"""Fitting `default`'s topic network. A review is taken out of its user's and its item's counts."""

import math

import numpy as np
import torch
from torch import Tensor

from gnn.batches import BatchOf
from gnn.descent import Schedule, descend
from gnn.job import Job, as_arrays
from gnn.topic_network import TopicBatch, TopicNetwork
from model.config import ModelConfig
from model.item_traits import Content
from model.subtrees import spans
from model.topic_inputs import (
    Background,
    Describer,
    background_of,
    columns,
    mentions_by_review,
    summed_by,
)

TEXT_DIMENSIONS = 32
VECTOR_SCALE = 0.15  # of each dimension, so that a step moves a concept's weights no faster than its own term
MOST_WATCHED = 1024  # validation reviews that the network is checked on after each epoch
WEIGHT_DECAY = 0.3
USUAL_EXAMPLES = 120_000
MOST_CELLS = {False: 2**19, True: 2**24}  # of a batch, pairs times concepts: for a CPU's cache, and a GPU
PASSES_AN_EPOCH, FEWEST_STEPS = 0.4, 24  # a third pass over 12,000 reviews already fits their noise


def train_topics(
    job: Job, content: Content, text_vectors: np.ndarray | None
) -> tuple[dict[str, np.ndarray], int]:
    """The arrays, and the epoch that was kept. Without mentions to learn from, there are none."""
    corpus, config = job.corpus, job.config
    naming = np.zeros(len(corpus.user), bool)
    naming[corpus.mention_review[corpus.mention_concept != job.tree.root]] = True
    training, validation = np.flatnonzero(naming & ~job.validation), np.flatnonzero(naming & job.validation)
    if not len(training):
        return {}, 0
    background = background_of(job.known, job.tree, content)
    vectors = described(job, background, text_vectors)
    network = TopicNetwork(job.tree, vectors, background.usual, config).to(job.device)
    steps, batch_size = steps_and_batch(len(training), job.tree.root, config, job.device.type == "cuda")
    schedule = Schedule(
        "Learning topics",
        config.epochs,
        steps,
        batch_size,
        config.learning_rate,
        config.patience,
        WEIGHT_DECAY,
    )
    watched = validation[:: len(validation) // MOST_WATCHED + 1]
    kept = descend(job, network, topic_batches(job, background), training, watched, schedule)
    return as_arrays(network.export(), "topics.") | background.to_arrays(), kept


def steps_and_batch(examples: int, concepts: int, config: ModelConfig, on_gpu: bool) -> tuple[int, int]:
    """Of an epoch. Past `USUAL_EXAMPLES` both grow, so that training sees the same share of any corpus."""
    growth = max(examples / USUAL_EXAMPLES, 1) ** 0.5
    size, most_cells = round(config.batch_size * growth), MOST_CELLS[on_gpu]
    a_pass = math.ceil(examples / size)
    steps = min(
        round(config.epoch_steps * growth), a_pass, max(FEWEST_STEPS, round(PASSES_AN_EPOCH * a_pass))
    )
    if on_gpu:  # a step takes it hardly longer for a larger batch, so it sees as much as an epoch may
        size = max(size, int(PASSES_AN_EPOCH * examples / steps))
    fitting = max(min(size, most_cells // concepts), config.batch_size)
    return (steps if on_gpu else round(steps * size / fitting)), fitting


def described(job: Job, background: Background, text_vectors: np.ndarray | None) -> Tensor:
    """[concepts, size]: how common each is, what it occurs with, and what its name means."""
    log_usual = np.log(background.usual)
    parts = [(log_usual - background.usual @ log_usual) / 2, VECTOR_SCALE * job.embeddings[:-1].numpy()]
    if text_vectors is not None and job.config.text_vectors:
        left, lengths, _ = np.linalg.svd(text_vectors[:-1] - text_vectors[:-1].mean(0), full_matrices=False)
        principal = (left * lengths)[:, :TEXT_DIMENSIONS]
        parts.append(VECTOR_SCALE * principal / max(principal.std(), 1e-6))
    return torch.tensor(np.column_stack(parts)).float()


def topic_batches(job: Job, background: Background) -> BatchOf:
    """Each of the job's reviews, as serving would describe its user and item if it had never seen it."""
    corpus, known, describe = job.corpus, job.known, Describer(job.tree)
    is_known = np.ones(len(corpus.user), np.float32) if job.refit else (~job.validation).astype(np.float32)
    named = mentions_by_review(corpus, job.tree).sign()
    counted = named[is_known > 0]
    by_user = summed_by(known.user, known.user_count, counted)
    by_item = summed_by(known.item, known.item_count, counted)
    user_reviews = np.bincount(known.user, minlength=known.user_count)
    item_reviews = np.bincount(known.item, minlength=known.item_count)
    firsts = user_reviews.cumsum() - user_reviews

    def batch_of(chosen: np.ndarray) -> TopicBatch:
        user, item, target, own = (
            corpus.user[chosen],
            corpus.item[chosen],
            columns(named, chosen),
            is_known[chosen],
        )
        column = np.arange(len(chosen)).repeat(user_reviews[user])
        visited = known.item[spans(firsts[user], user_reviews[user])]
        other = (visited != item[column]) | (own[column] == 0)
        elsewhere = background.of_users(column[other], visited[other], len(chosen))
        said = target * own
        return TopicBatch(
            describe(columns(by_user, user) - said, elsewhere, user_reviews[user] - own),
            describe(columns(by_item, item) - said, background.of_items(item), item_reviews[item] - own),
            target,
        )

    return batch_of
