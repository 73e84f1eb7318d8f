"""Fit a model: arrays in, arrays out."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from basics.errors import NotReadyError
from basics.progress import Progress, silent
from concepts.records import Catalogue, Corpus
from concepts.tree import ConceptTree
from gnn.devices import choose_device, process_group, seeded
from gnn.gram import pretrain_embeddings
from gnn.job import Job, Trained
from gnn.paper_training import train_on_ids
from gnn.rating_training import train_ratings
from gnn.topic_training import train_topics
from model.biases import fit_biases, rmse, tune_shrinks
from model.config import ModelConfig
from model.item_traits import item_content
from model.praise import praise_rates, review_subtrees
from model.rating_statistics import from_model_scale, to_model_scale
from model.subtrees import TOP_RATING

FEWEST_TO_VALIDATE = 200
MOST_HELD_OUT = 100_000
SHARED_WITH_TOPICS = {"attention", "propagation", "text_vectors", "themes", "reason_head_size", "epoch_steps"}
MOST_SAMPLED = 200_000  # reviews that the concepts' rates and embeddings are taken from


@dataclass(frozen=True)
class Fitted:
    header: dict[str, Any]
    arrays: dict[str, np.ndarray]
    scores: dict[str, Any]
    held_out: np.ndarray  # a mask over the reviews: those that the scores are of


def fit(
    corpus: Corpus,
    tree: ConceptTree,
    catalogue: Catalogue,
    config: ModelConfig,
    *,
    seed: int = 0,
    device: str = "auto",
    progress: Progress = silent,
    validation: np.ndarray | None = None,
    rated: np.ndarray | None = None,
    text_vectors: np.ndarray | None = None,
    lots: np.ndarray | None = None,
) -> Fitted:
    """Train a variant. Under torchrun, call it in every process with the same arguments.

    `validation` masks the reviews that only decide when to stop; the model learns nothing else from them.
    Without it those with the lowest `lots`, or a random share, do that, and the model knows them too.
    `rated` masks the reviews whose ratings are real. Of the others, only the mentions are learned from.
    `text_vectors` has a row for the name of each concept. It also trains without them.
    """
    chosen = choose_device(device)
    seed %= 2**63
    with process_group(chosen), seeded(seed):
        generator = np.random.default_rng(seed)
        job = prepare_job(corpus, tree, config, validation, generator, chosen, progress, rated, lots)
        content = item_content(catalogue)
        if config.reads_counts:
            ratings = train_ratings(job.of_rated(), content)
        else:  # the paper has no way to predict topics, so its variants get `default`'s
            ratings = train_on_ids(job)
            job = replace(job, config=ModelConfig(**config.model_dump(include=SHARED_WITH_TOPICS)))
        topics, epochs = train_topics(job, content, text_vectors)
    trained = Trained(ratings.arrays | topics, ratings.predicted, ratings.epochs or epochs)
    return package(replace(job, config=config), trained, corpus.scale)


def prepare_job(
    corpus: Corpus,
    tree: ConceptTree,
    config: ModelConfig,
    validation: np.ndarray | None,
    generator: np.random.Generator,
    device: torch.device,
    progress: Progress,
    rated: np.ndarray | None = None,
    lots: np.ndarray | None = None,
) -> Job:
    corpus = replace(
        corpus, rating=to_model_scale(corpus.rating, corpus.scale).astype(np.float32), scale=(1.0, TOP_RATING)
    )
    count, refit = len(corpus.user), validation is None
    rated = np.ones(count, bool) if rated is None else rated
    known = corpus if validation is None else corpus.select(~validation)
    if not len(known.user):
        raise NotReadyError("There are no reviews to train on. Load some first.")
    if validation is None:
        held_out = (
            min(count // max(config.folds, 5), MOST_HELD_OUT) if rated.sum() >= FEWEST_TO_VALIDATE else 0
        )
        places = generator.permutation(count) if lots is None else lots.argsort(kind="stable").argsort()
        validation = places < held_out
    progress("Embedding concepts", 0, None)
    sample = known.select(generator.permutation(len(known.user)) < MOST_SAMPLED)
    embeddings = pretrain_embeddings(
        review_subtrees(sample, tree, only_praise=False), tree, config.concept_embedding_size
    )
    return Job(
        corpus=corpus,
        validation=validation,
        rated=rated,
        refit=refit,
        known=known,
        tree=tree,
        config=config,
        shrinks=tune_shrinks(corpus if rated.all() else corpus.select(rated), validation[rated]),
        praise_rate=praise_rates(sample, tree),
        embeddings=embeddings,
        generator=generator,
        device=device,
        progress=progress,
    )


def package(job: Job, trained: Trained, scale: tuple[float, float]) -> Fitted:
    held_out, job = job.validation, job.of_rated()
    arrays = trained.arrays | {"praise_rate": job.praise_rate}
    scores: dict[str, Any] = {
        "rmse": None,
        "rmse_biases": None,
        "epochs": trained.epochs,
        "device": str(job.device),
    }
    if job.validation.any():
        asked = job.corpus.select(job.validation)
        biases = fit_biases(job.corpus.select(~job.validation), job.shrinks).predict(asked.user, asked.item)
        for name, predicted in ("rmse", trained.predicted), ("rmse_biases", biases):
            scores[name] = rmse(from_model_scale(predicted, scale), from_model_scale(asked.rating, scale))
    return Fitted(
        {"config": job.config.model_dump(), "scale": list(map(float, scale))}, arrays, scores, held_out
    )
