"""The recipe of the careful reader."""

import random
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import numpy as np
import torch

from concepts.reading.networks.base_model import ENGLISH_BASE
from concepts.reading.training.careful_network import CarefulNetwork
from concepts.reading.training.fitting import fit
from concepts.reading.training.labels import Labelled, contrasts, pros_and_cons, read_examples
from concepts.reading.training.targets import Window, batches, label_loss, labelled_windows, of_words

EPOCHS = 6
_BATCH_PIECES = 700
_RATE, _FINISHING_RATE, _DECAY_BY_LAYER = 2.2e-4, 1.2e-4, 0.85
# Every sentence of a set without opinion words (MAMS) mixes polarities, which real ones seldom do.
_SHARE_OF_MIXED_SENTENCES = 0.3
_FINISHING_SHARE = 0.35  # of the public reviews, so that the examples do not make it forget them
_IMPLIED_WEIGHT = 1.2
_LISTS, _CONTRASTS = 250, 2500
_BALANCING_EPOCHS, _STEP_BACK, _HIDDEN_SHARE, _COMPLAINT_WEIGHT = 3, 0.3, 0.07, 2

Public = Mapping[str, list[Labelled]]
Weights = dict[str, np.ndarray]


def train_careful(public: Public, work: Path) -> Weights:
    torch.manual_seed(0)
    network = CarefulNetwork(ENGLISH_BASE, ENGLISH_BASE.weights())
    train_network(network, partial(_main_reviews, public), EPOCHS, _RATE, work / "careful.pt")
    finishing = partial(_finishing_reviews, public)
    return train_network(
        network, finishing, 1, _FINISHING_RATE, work / "finished.pt", implies=_IMPLIED_WEIGHT
    )


def balance_careful(trained: Weights, public: Public, work: Path) -> Weights:
    """People's labels hold four praises to a complaint, and miss many complaints. The network has learnt them
    by heart, so it first goes part of the way back to the base model, and then reads with pieces hidden."""
    torch.manual_seed(0)
    base = ENGLISH_BASE.weights()
    network = CarefulNetwork(ENGLISH_BASE, base | _between(trained, base, _STEP_BACK), _HIDDEN_SHARE)
    reviews, saved = partial(_balanced_reviews, public), work / "balanced.pt"
    weights = {"implies": _IMPLIED_WEIGHT, "complaint": _COMPLAINT_WEIGHT}
    return train_network(network, reviews, _BALANCING_EPOCHS, _FINISHING_RATE, saved, **weights)


def _between(start: Weights, end: Weights, share: float) -> Weights:
    return {name: values + share * (end.get(name, values) - values) for name, values in start.items()}


def train_network(
    network: CarefulNetwork,
    reviews: Callable[[int, random.Random], list[Labelled]],
    epochs: int,
    rate: float,
    checkpoint: Path,
    **weights: float,
) -> Weights:
    def batches_of_epoch(epoch: int) -> list[list[Window]]:
        chance = random.Random(epoch)
        return batches(labelled_windows(reviews(epoch, chance), network.tokenizer), _BATCH_PIECES, chance)

    def loss_of(batch: Window) -> torch.Tensor:
        return label_loss(of_words(network(batch["pieces"]), batch), batch, **weights)

    optimiser = torch.optim.AdamW(network.parameter_groups(rate, _DECAY_BY_LAYER), fused=True)
    fit(network, optimiser, loss_of, batches_of_epoch, epochs, checkpoint)
    return {name: values.numpy() for name, values in network.state_dict().items()}


def _main_reviews(public: Public, epoch: int, chance: random.Random) -> list[Labelled]:
    """People's labels and the short model-labelled examples. The long ones join them half-way."""
    reviews = _peoples(public, chance) + read_examples("short", *["long"] * (epoch >= EPOCHS // 2))
    return [*reviews, *pros_and_cons(reviews, _LISTS, chance)]


def _finishing_reviews(public: Public, epoch: int, chance: random.Random) -> list[Labelled]:
    """Mostly examples, since only they teach implied terms and the hard kinds of sentence."""
    reviews = [review for review in _peoples(public, chance) if chance.random() < _FINISHING_SHARE]
    reviews += read_examples("short", "long", "drills", "drills")
    return [*reviews, *pros_and_cons(reviews, _LISTS, chance)]


def _balanced_reviews(public: Public, epoch: int, chance: random.Random) -> list[Labelled]:
    peoples, examples = _peoples(public, chance), read_examples("short", "long", "drills")
    reviews = [
        review
        for review in peoples
        if (review.marks_opinion_words and any(each.polarity < 0 for each in review.opinions))
        or chance.random() < _FINISHING_SHARE
    ]
    reviews += chance.sample(examples, len(examples) // 2) + 2 * (hard := read_examples("complaints"))
    joined = contrasts(peoples + examples + 3 * hard, _CONTRASTS, chance)
    return [*reviews, *joined, *pros_and_cons(reviews, _LISTS, chance)]


def _peoples(public: Public, chance: random.Random) -> list[Labelled]:
    return [
        review
        for name in sorted(public)
        for review in public[name]
        if review.marks_opinion_words or chance.random() < _SHARE_OF_MIXED_SENTENCES
    ]
