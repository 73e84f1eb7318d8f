"""The quick reader: a small recurrent network that learns to say what the careful one says."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from concepts.reading.networks.base_model import ENGLISH_BASE, TOKENIZER, WIDTH
from concepts.reading.networks.heads import HEADS, OUTPUTS
from concepts.reading.reader import Reader
from concepts.reading.training.fitting import fit
from concepts.reading.training.labels import Labelled
from concepts.reading.training.targets import (
    UNKNOWN,
    Window,
    batches,
    label_loss,
    labelled_windows,
    of_words,
    sentence_means,
)

EPOCHS = 14
_WORD_WIDTH, _STATE_WIDTH, _MIX_WIDTH = 64, 72, 96
_BATCH_PIECES, _RATE = 1500, 5e-3
_HEAD_WEIGHTS = {
    "feature": 3,
    "feature_polarity": 1,
    "opinion": 1.5,
    "opinion_polarity": 1,
    "unnamed": 0.2,
    "implies": 0.5,
}
_SENTENCE_WEIGHT, _TEACHER_SHARE = 3, 0.7


class QuickNetwork(nn.Module):
    """Its word table is a trained map of the base encoder's, so it knows words that no training text has."""

    def __init__(self, base_words: np.ndarray) -> None:
        super().__init__()
        self.base_words = functional.layer_norm(torch.tensor(base_words - base_words.mean(0)), [WIDTH])
        self.narrow = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(WIDTH, 192), nn.GELU(), nn.Linear(192, _WORD_WIDTH)
        )
        self.gru = nn.GRU(_WORD_WIDTH, _STATE_WIDTH, batch_first=True, bidirectional=True)
        self.mix, self.heads = nn.Linear(2 * _STATE_WIDTH, _MIX_WIDTH), nn.Linear(_MIX_WIDTH, OUTPUTS)
        self.drop = nn.Dropout(0.15)

    def forward(self, pieces: torch.Tensor) -> torch.Tensor:
        distinct, place = pieces.unique(return_inverse=True)
        states, _ = self.gru(self.drop(functional.embedding(place, self.narrow(self.base_words[distinct]))))
        return self.heads(self.mix(self.drop(states)).relu())

    def shipped(self) -> dict[str, np.ndarray]:
        """It takes its tokenizer along, and so needs no download."""
        kept = {name: values.numpy() for name, values in self.state_dict().items() if "narrow" not in name}
        tokenizer = np.fromfile(ENGLISH_BASE.file(TOKENIZER), np.uint8)
        return kept | {"words": self.narrow(self.base_words).detach().numpy(), "tokenizer": tokenizer}


def train_quick(reviews: Sequence[Labelled], teacher: Reader, checkpoint: Path) -> QuickNetwork:
    windows = _taught(
        labelled_windows(reviews, ENGLISH_BASE.tokenizer), teacher, checkpoint.with_name("lessons.pt")
    )
    torch.manual_seed(0)
    network = QuickNetwork(ENGLISH_BASE.word_table)

    def loss_of(batch: Window) -> torch.Tensor:
        words = of_words(network(batch["pieces"]), batch)
        return _TEACHER_SHARE * _teacher_loss(words, batch) + (1 - _TEACHER_SHARE) * label_loss(words, batch)

    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=0.05, fused=True)
    fit(
        network,
        optimiser,
        loss_of,
        lambda epoch: batches(windows, _BATCH_PIECES, random.Random(epoch)),
        EPOCHS,
        checkpoint,
    )
    return network


def _taught(windows: list[Window], teacher: Reader, saved: Path) -> list[Window]:
    if not saved.exists():
        for number, outputs in teacher.parts[1]([window["pieces"].numpy() for window in windows]):
            windows[number]["teacher"] = torch.tensor(
                outputs[windows[number]["place"].numpy(), : HEADS["seeks"].start]
            )
        torch.save(windows, saved)
    return torch.load(saved)


def _teacher_loss(words: torch.Tensor, batch: Window) -> torch.Tensor:
    real = batch["sentence_number"] != UNKNOWN
    own, taught = words[real], batch["teacher"][real]
    said, wanted = (sentence_means(each[..., HEADS["sentence"]], batch) for each in (words, batch["teacher"]))
    loss = _SENTENCE_WEIGHT * functional.binary_cross_entropy_with_logits(said, wanted.sigmoid())
    for head, weight in _HEAD_WEIGHTS.items():
        errors = functional.cross_entropy(
            own[:, HEADS[head]], taught[:, HEADS[head]].softmax(1), reduction="none"
        )
        # A polarity or an implied term matters only as far as the teacher sees a span there.
        span = taught[:, HEADS["feature" if head == "feature_polarity" else "opinion"]]
        matters = torch.ones(len(own)) if head in ("feature", "opinion") else 1 - span.softmax(1)[:, 0]
        loss = loss + weight * (errors * matters).sum() / (matters.sum() + 1)
    return loss
