"""The reviews to evaluate on, and how they are split."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np

from concepts.hierarchy.edits import Edits
from concepts.reading.miner import Features
from concepts.reading.reader import ReaderName
from concepts.records import Scale
from graph.queries.dataset import Dataset

Split = Literal["random", "time", "files"]
PARTS = ("train", "valid", "test")
TRAIN, VALID, TEST = range(3)
SHARES = (0.70, 0.85)


@dataclass(frozen=True)
class Source:
    dataset: Dataset  # its reviews are in the order of (user, item)
    scale: Scale
    split: Split
    given_parts: np.ndarray | None = None
    taxonomy: dict[str, str] = field(default_factory=dict)
    own_atlas: str = field(default="", kw_only=True)
    edits: Edits = field(default_factory=Edits)
    features: Features = "default"
    reader: ReaderName = "careful"
    readings: Path | None = None  # the folder of what has been read before

    def parts(self, seed: int) -> np.ndarray:
        """TRAIN, VALID or TEST for each review. Only a random split changes with the seed."""
        if self.given_parts is not None:
            return self.given_parts
        times = self.dataset.reviews["time"].to_numpy()
        if self.split == "time":
            place = np.argsort(np.lexsort((np.random.default_rng(0).random(len(times)), times)))
        else:
            place = np.random.default_rng(seed).permutation(len(times))
        return np.digitize((place + 0.5) / len(times), SHARES)
