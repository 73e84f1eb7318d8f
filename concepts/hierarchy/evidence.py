"""What speaks for putting a term under each shopper's concept. Every measure is [terms, concepts]."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from concepts.hierarchy.encoder import Encoder, unit_length
from concepts.hierarchy.shopper_concepts import ShopperConcept, name_key
from concepts.hierarchy.term_use import TermUse, shorter_phrases
from concepts.hierarchy.wordnet import Nouns, Sense

MOST_SENSES = 8
LATER_SENSE_DECAY = 0.7
NEAREST_SOFTNESS = 0.08


@dataclass(frozen=True)
class Reading:
    """One WordNet sense of a term, and the shopper's concept that it falls under."""

    sense: Sense
    rank: int
    concept: int
    kinds: tuple[str, ...]  # the sense's hypernyms on the way there, nearest first


def listed_as_example(terms: Sequence[str], concepts: Sequence[ShopperConcept]) -> np.ndarray:
    listed = np.zeros((len(terms), len(concepts)), np.float32)
    for column, concept in enumerate(concepts):
        keys = {concept.id, *map(name_key, concept.examples)}
        listed[:, column] = [term in keys for term in terms]
    return listed


class Descriptions:
    """The concepts' names and examples as vectors."""

    def __init__(self, concepts: Sequence[ShopperConcept], encoder: Encoder) -> None:
        phrases = [(concept.name, *concept.examples) for concept in concepts]
        self._starts = np.cumsum([0, *map(len, phrases[:-1])])
        vectors = encoder([phrase for described in phrases for phrase in described])
        self._mean = vectors.mean(axis=0)
        self._vectors = self.centred(vectors)
        self.centres = unit_length(np.add.reduceat(self._vectors, self._starts))

    def centred(self, vectors: np.ndarray) -> np.ndarray:
        """Without what all short phrases have in common."""
        return unit_length(vectors - self._mean)

    def nearest_example(self, vectors: np.ndarray) -> np.ndarray:
        """A soft maximum of the cosines with each concept's examples."""
        closeness = np.exp(vectors @ self._vectors.T / NEAREST_SOFTNESS)
        return NEAREST_SOFTNESS * np.log(np.add.reduceat(closeness, self._starts, axis=1))


def context_vectors(uses: Sequence[TermUse], encoder: Encoder) -> np.ndarray:
    """What the passages around each term are about, beyond what all the passages are about."""
    owner = np.repeat(np.arange(len(uses)), [len(use.contexts) for use in uses])
    passages = encoder([context for use in uses for context in use.contexts])
    vectors = np.zeros((len(uses), passages.shape[1]), np.float32)
    if len(passages):
        np.add.at(vectors, owner, passages - passages.mean(axis=0))
    return unit_length(vectors)


def wordnet_readings(
    terms: Sequence[str], concepts: Sequence[ShopperConcept], nouns: Nouns
) -> list[list[Reading]]:
    """Each term's senses that lead up to a concept. A compound that WordNet lacks has those of its head."""
    anchors = {
        nouns.numbered(sense).offset: column for column, c in enumerate(concepts) for sense in c.senses
    }

    def reading(sense: Sense, rank: int) -> Reading | None:
        kinds: list[str] = []
        for step in nouns.lineage(sense):
            kinds += [word for above in step for word in above.words]
            if columns := [anchors[above.offset] for above in step if above.offset in anchors]:
                return Reading(sense, rank, columns[0], tuple(kinds))
        return None

    def readings(term: str) -> list[Reading]:
        senses = next(filter(None, map(nouns.senses, [term, *shorter_phrases(term)])), [])
        return [found for rank, sense in enumerate(senses[:MOST_SENSES]) if (found := reading(sense, rank))]

    return [readings(term) for term in terms]


def wordnet_support(readings: Sequence[Sequence[Reading]], concepts: int) -> np.ndarray:
    support = np.zeros((len(readings), concepts), np.float32)
    for row, of_term in enumerate(readings):
        for reading in reversed(of_term):
            support[row, reading.concept] = LATER_SENSE_DECAY**reading.rank
    return support
