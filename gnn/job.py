"""What every variant's training starts from, and what it hands back."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from basics.progress import Progress
from concepts.records import Corpus
from concepts.tree import ConceptTree
from model.config import ModelConfig


@dataclass(frozen=True)
class Job:
    corpus: Corpus  # on the model's scale
    validation: np.ndarray  # a mask over its reviews
    rated: np.ndarray  # likewise. The others teach by their mentions alone
    refit: bool  # whether the finished model may know the validation reviews
    known: Corpus  # the reviews that it may know
    tree: ConceptTree
    config: ModelConfig
    shrinks: tuple[float, float]
    praise_rate: np.ndarray
    embeddings: Tensor
    generator: np.random.Generator
    device: torch.device
    progress: Progress

    def of_rated(self) -> "Job":
        if self.rated.all():
            return self
        corpus, validation = self.corpus.select(self.rated), self.validation[self.rated]
        known = corpus if self.refit else corpus.select(~validation)
        return replace(self, corpus=corpus, validation=validation, rated=self.rated[self.rated], known=known)


class Trained(NamedTuple):
    arrays: dict[str, np.ndarray]  # what serving needs
    predicted: np.ndarray  # the validation reviews' ratings, before any refit
    epochs: int


def as_arrays(tensors: dict[str, Tensor], prefix: str = "") -> dict[str, np.ndarray]:
    return {prefix + name: tensor.detach().cpu().numpy().copy() for name, tensor in tensors.items()}
