"""Fitting the paper's variants: stop early on the validation reviews, then refit on all of them."""

import math

import numpy as np
import torch
from scipy import sparse

from gnn.batches import BatchOf, in_parts, prepared
from gnn.descent import Schedule, descend
from gnn.job import Job, Trained, as_arrays
from gnn.paper_network import PaperBatch, PaperNetwork, Rows
from model.biases import fit_biases
from model.praise import credited_praise
from model.subtrees import observed_values
from model.topic_inputs import columns

MOST_STEPS = 256  # in an epoch: each step updates every embedding, so batches grow with the corpus...
MOST_CELLS = 2**23  # ...up to this many pairs times concepts


def train_on_ids(job: Job) -> Trained:
    trained = _train(job, job.validation, job.config.epochs, "Training")
    if not job.refit or not job.validation.any():
        return trained
    refitted = _train(job, np.zeros_like(job.validation), max(trained.epochs, 1), "Refitting on all reviews")
    return refitted._replace(predicted=trained.predicted)


def network_and_batches(job: Job, held_out: np.ndarray) -> tuple[PaperNetwork, BatchOf]:
    """The batches are of the job's reviews, and know none that is held out."""
    corpus, concepts = job.corpus, job.tree.root
    said, given = corpus.select(~held_out), corpus.select(~held_out & job.rated)
    user_reviews = np.bincount(given.user, minlength=given.user_count)
    item_reviews = np.bincount(given.item, minlength=given.item_count)
    interest = observed_values(said.user_records().tallies, concepts, of_items=False)
    quality = observed_values(said.item_records().tallies, concepts, of_items=True)

    praise = credited_praise(corpus, job.tree, job.praise_rate)
    worth = praise.credit * -np.log(job.praise_rate[praise.concept])
    earned = sparse.csr_array((worth, praise.concept, praise.starts), (len(corpus.user), concepts))

    def batch_of(chosen: np.ndarray) -> PaperBatch:
        users, items = (
            Rows(
                number.astype(np.int64),
                columns(table, number),
                1 / reviews[number].clip(1).astype(np.float32),
            )
            for number, table, reviews in (
                (corpus.user[chosen], interest, user_reviews),
                (corpus.item[chosen], quality, item_reviews),
            )
        )
        return PaperBatch(users, items, corpus.rating[chosen], columns(earned, chosen))

    biases = fit_biases(given, job.shrinks)
    network = PaperNetwork(job.tree, job.embeddings, job.config, biases, user_reviews, item_reviews)
    return network.to(job.device), batch_of


def _train(job: Job, held_out: np.ndarray, epochs: int, stage: str) -> Trained:
    config = job.config
    training, validation = np.flatnonzero(~held_out & job.rated), np.flatnonzero(held_out & job.rated)
    network, batch_of = network_and_batches(job, held_out)
    # A small corpus still needs several steps an epoch to move the embeddings.
    size = max(min(config.batch_size, math.ceil(len(training) / 8)), len(training) // MOST_STEPS)
    size = min(size, MOST_CELLS // len(job.tree) + 1)
    schedule = Schedule(
        stage, epochs, len(training) // size, size, config.learning_rate, config.patience, anneal=False
    )
    kept = descend(job, network, batch_of, training, validation, schedule)
    with torch.no_grad():
        batches = prepared(batch_of, in_parts(validation, size), job.device)
        predicted = torch.cat([torch.zeros(0), *(network.rate(batch)[0].cpu() for batch in batches)])
    return Trained(as_arrays(network.export()), predicted.numpy(), kept)
