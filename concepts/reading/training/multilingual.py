"""The recipe of the multilingual reader: English labels, and examples written in each language."""

import random
from itertools import chain
from pathlib import Path

import numpy as np
import torch

from concepts.reading.networks.base_model import MULTILINGUAL_BASE
from concepts.reading.training.careful import Public, Weights, train_network
from concepts.reading.training.careful_network import CarefulNetwork
from concepts.reading.training.labels import (
    Labelled,
    by_language,
    contrasts,
    read_examples,
    read_foreign_examples,
)

EPOCHS, LAYERS, TRAINED_LAYERS = 7, 12, 7  # the lower layers stay the base model's, and so need not ship
_RATE, _HIDDEN_SHARE, _IMPLIED_WEIGHT, _COMPLAINT_WEIGHT = 3e-4, 0.07, 0.8, 1.5
_PUBLIC_SHARE, _ENGLISH_SHARE = 0.17, 0.3  # in each epoch, of the public reviews and the English examples
_CONTRAST_EPOCHS, _CONTRASTS, _KEPT_SHARE = 2, 500, 0.45  # a language; of the first stage's reviews
_DRILLED = 5  # times in an epoch. Elsewhere "it seemed" stands only in complaints
_HELD_OUT = 16  # one in so many of the other languages' examples


def foreign_examples(held_out: bool) -> list[Labelled]:
    return [each for n, each in enumerate(read_foreign_examples()) if (n % _HELD_OUT == 0) == held_out]


def train_multilingual(public: Public, work: Path) -> Weights:
    torch.manual_seed(0)
    network = CarefulNetwork(MULTILINGUAL_BASE, MULTILINGUAL_BASE.weights(), _HIDDEN_SHARE, LAYERS)
    for part in network.norm, *network.layers[:-TRAINED_LAYERS]:
        part.requires_grad_(False)
    network.positions.requires_grad_(False)
    foreign, english = foreign_examples(held_out=False), read_examples("short", "long", "complaints")

    def reviews(epoch: int, chance: random.Random) -> list[Labelled]:
        peoples = [each for each in chain(*public.values()) if chance.random() < _PUBLIC_SHARE]
        return foreign + peoples + chance.sample(english, int(_ENGLISH_SHARE * len(english)))

    def with_contrasts(epoch: int, chance: random.Random) -> list[Labelled]:
        """Or else a complaint in one clause colours the praise in the other."""
        joined = (contrasts(own, _CONTRASTS, chance) for own in by_language(foreign + english).values())
        kept = (each for each in reviews(epoch, chance) if chance.random() < _KEPT_SHARE)
        return [*chain(*joined), *kept, *read_foreign_examples("drills") * _DRILLED]

    weights = {"implies": _IMPLIED_WEIGHT, "complaint": _COMPLAINT_WEIGHT}
    stages = (
        (reviews, EPOCHS, _RATE, "multilingual"),
        (with_contrasts, _CONTRAST_EPOCHS, _RATE / 2, "contrasts"),
    )
    trained = []
    for examples, epochs, rate, name in stages:
        train_network(network, examples, epochs, rate, work / f"{name}.pt", **weights)
        own = network.named_parameters()
        trained.append({name: np.array(each.detach()) for name, each in own if each.requires_grad})
    # The second stage's joined sentences are less like real ones, so the mean of the two does best.
    return {name: (first + trained[1][name]) / 2 for name, first in trained[0].items()}
