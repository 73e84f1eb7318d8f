"""The recipe of the careful reader."""

import random
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import torch

from concepts.reading.networks import base_model
from concepts.reading.training.careful_network import CarefulNetwork
from concepts.reading.training.fitting import fit
from concepts.reading.training.labels import Labelled, pros_and_cons, read_examples
from concepts.reading.training.targets import Window, batches, label_loss, labelled_windows, of_words

EPOCHS = 6
_BATCH_PIECES = 700
_RATE, _FINISHING_RATE, _DECAY_BY_LAYER = 2.2e-4, 1.2e-4, 0.85
# Every sentence of a set without opinion words (MAMS) mixes polarities, which real ones seldom do.
_SHARE_OF_MIXED_SENTENCES = 0.3
_FINISHING_SHARE = 0.35  # of the public reviews, so that the examples do not make it forget them
_IMPLIED_WEIGHT = 1.2
_LISTS = 250

Public = Mapping[str, list[Labelled]]


def train_careful(public: Public, work: Path) -> CarefulNetwork:
    torch.manual_seed(0)
    network = CarefulNetwork(base_model.weights())

    def train(
        reviews: Callable[..., list[Labelled]], epochs: int, rate: float, name: str, **weights: float
    ) -> None:
        def batches_of_epoch(epoch: int) -> list[list[Window]]:
            chance = random.Random(epoch)
            return batches(
                labelled_windows(reviews(epoch, chance), base_model.tokenizer()), _BATCH_PIECES, chance
            )

        def loss_of(batch: Window) -> torch.Tensor:
            return label_loss(of_words(network(batch["pieces"]), batch), batch, **weights)

        optimiser = torch.optim.AdamW(network.parameter_groups(rate, _DECAY_BY_LAYER), fused=True)
        fit(network, optimiser, loss_of, batches_of_epoch, epochs, work / f"{name}.pt")

    train(partial(_main_reviews, public), EPOCHS, _RATE, "careful")
    train(partial(_finishing_reviews, public), 1, _FINISHING_RATE, "finished", implies=_IMPLIED_WEIGHT)
    return network


def _main_reviews(public: Public, epoch: int, chance: random.Random) -> list[Labelled]:
    """People's labels and the short model-labelled examples. The long ones join them half-way."""
    reviews = _peoples(public, chance) + read_examples("short", *["long"] * (epoch >= EPOCHS // 2))
    return [*reviews, *pros_and_cons(reviews, _LISTS, chance)]


def _finishing_reviews(public: Public, epoch: int, chance: random.Random) -> list[Labelled]:
    """Mostly examples, since only they teach implied terms and the hard kinds of sentence."""
    reviews = [review for review in _peoples(public, chance) if chance.random() < _FINISHING_SHARE]
    reviews += read_examples("short", "long", "drills", "drills")
    return [*reviews, *pros_and_cons(reviews, _LISTS, chance)]


def _peoples(public: Public, chance: random.Random) -> list[Labelled]:
    return [
        review
        for name in sorted(public)
        for review in public[name]
        if review.marks_opinion_words or chance.random() < _SHARE_OF_MIXED_SENTENCES
    ]
