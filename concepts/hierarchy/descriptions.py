"""How near a phrase is to each shopper's concept, in the space of sentence embeddings."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from concepts.hierarchy.encoder import Encoder, unit_length
from concepts.hierarchy.shopper_concepts import ShopperConcept

NEAREST_SOFTNESS = 0.07


class Descriptions:
    """The concepts' names and examples as vectors. Every measure is [phrases, concepts]."""

    def __init__(self, concepts: Sequence[ShopperConcept], encoder: Encoder) -> None:
        phrases = [(concept.name, *concept.examples) for concept in concepts]
        vectors = encoder([phrase for described in phrases for phrase in described])
        self.is_trade = np.array([concept.trade is not None for concept in concepts])
        self._encoder = encoder
        self._starts = np.cumsum([0, *map(len, phrases[:-1])])
        self._mean = vectors.mean(axis=0)
        self._vectors = unit_length(vectors - self._mean)
        self._centres = unit_length(np.add.reduceat(self._vectors, self._starts))

    def vectors(self, phrases: Sequence[str]) -> np.ndarray:
        """Without what all short phrases have in common."""
        return unit_length(self._encoder(phrases) - self._mean)

    def to_nearest_example(self, vectors: np.ndarray) -> np.ndarray:
        """A soft maximum of the cosines with each concept's examples."""
        closeness = np.exp(vectors @ self._vectors.T / NEAREST_SOFTNESS)
        return NEAREST_SOFTNESS * np.log(np.add.reduceat(closeness, self._starts, axis=1))

    def to_centre(self, vectors: np.ndarray) -> np.ndarray:
        return vectors @ self._centres.T

    def to_name(self, vectors: np.ndarray) -> np.ndarray:
        return vectors @ self._vectors[self._starts].T


@lru_cache(maxsize=1)
def describe(concepts: tuple[ShopperConcept, ...], encoder: Encoder) -> Descriptions:
    return Descriptions(concepts, encoder)
