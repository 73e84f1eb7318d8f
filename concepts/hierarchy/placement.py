"""Which shopper's concept each term belongs to, in the sense in which these reviews use it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from concepts.hierarchy import evidence
from concepts.hierarchy.senses import TermSense
from concepts.hierarchy.shopper_concepts import ShopperConcepts
from concepts.hierarchy.term_use import TermUse
from concepts.hierarchy.term_vectors import TermVectors
from concepts.reading.networks.heads import IMPLIED_TERMS
from concepts.text_vectors import unit_length

# A wrong parent makes a false claim, and the root makes none.
SURE = 0.65


@dataclass(frozen=True)
class Placement:
    mentions: int
    concept: str | None  # None when in doubt
    likeliest: str
    is_synonym: bool  # whether the term is a word for that concept, and not something beneath it
    sense: TermSense | None  # the one that the reviews use
    # Unit vectors, which have no dimensions without the base model
    word: np.ndarray
    usage: np.ndarray  # the word and its passages together


def place_terms(
    uses: Sequence[TermUse],
    senses: Sequence[Sequence[TermSense]],
    vectors: TermVectors | None,
    shoppers: ShopperConcepts,
) -> dict[str, Placement]:
    """The most mentioned terms come first, and stay so."""
    concepts, beneath = tuple(shoppers.values()), _beneath(shoppers)
    found = evidence.gather(uses, senses, vectors, concepts)
    # The reader's topics mean the same in every corpus, as do the names of the concepts of any shop.
    certain = {
        term: position
        for position, concept in enumerate(concepts)
        for term in concept.synonyms
        if term in IMPLIED_TERMS or (term == concept.id and not concept.trade)
    }
    words = vectors.word if vectors else np.zeros((len(uses), 0))
    usages = unit_length(words + vectors.contrast) if vectors else words
    placements = {}
    for row, (use, chances) in enumerate(zip(uses, evidence.chances(found.clues), strict=True)):
        best = certain.get(use.term, int(chances.argmax()))
        chosen = best if use.term in certain else _surest(chances, beneath)
        placements[use.term] = Placement(
            use.mentions,
            None if chosen is None else concepts[chosen].id,
            concepts[best].id,
            chosen is not None and use.term in concepts[chosen].synonyms,
            senses[row][int(found.by_sense[row][:, best].argmax())] if senses[row] else None,
            words[row],
            usages[row],
        )
    return placements


def _beneath(shoppers: ShopperConcepts) -> np.ndarray:
    """[concepts, concepts]: whether the second is the first or lies under it."""
    position = {id: number for number, id in enumerate(shoppers)}
    beneath = np.eye(len(shoppers), dtype=bool)
    for concept in reversed(shoppers.values()):
        if concept.parent:
            beneath[position[concept.parent]] |= beneath[position[concept.id]]
    return beneath


def _surest(chances: np.ndarray, beneath: np.ndarray) -> int | None:
    """The lowest concept in whose subtree the term is sure to lie."""
    sure = np.flatnonzero(beneath @ chances >= SURE)
    return int(sure[-1]) if len(sure) else None
