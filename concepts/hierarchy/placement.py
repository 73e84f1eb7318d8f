"""Which shopper's concept each term belongs to, in the sense in which these reviews use it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from concepts.hierarchy import evidence
from concepts.hierarchy.encoder import Encoder
from concepts.hierarchy.shopper_concepts import ShopperConcept, shopper_concepts
from concepts.hierarchy.term_use import TermUse
from concepts.hierarchy.wordnet import wordnet_nouns


@dataclass(frozen=True)
class Placement:
    concept: str | None  # None when in doubt
    kinds: tuple[str, ...] = ()  # WordNet's words for what the term is, in the chosen sense


def place_terms(
    uses: Sequence[TermUse], encoder: Encoder | None, concepts: Sequence[ShopperConcept] = ()
) -> dict[str, Placement]:
    concepts = concepts or list(shopper_concepts().values())
    terms = [use.term for use in uses]
    readings = evidence.wordnet_readings(terms, concepts, wordnet_nouns())
    scores = 0.2 * evidence.wordnet_support(readings, len(concepts))
    scores += 0.3 * evidence.listed_as_example(terms, concepts)
    if encoder:
        descriptions = evidence.Descriptions(concepts, encoder)
        words = descriptions.centred(encoder(terms))
        scores += 0.5 * descriptions.nearest_example(words) + 0.5 * words @ descriptions.centres.T
    branch = np.unique([c.branch for c in concepts], return_inverse=True)[1]
    universal = np.array([c.universal for c in concepts])
    prior = np.zeros(len(concepts))
    for _ in range(5):
        share = np.bincount(branch, softmax((scores + prior) * 15, axis=1).mean(axis=0))[branch]
        prior = np.where(universal, 0, 0.08 * np.log(np.minimum(share + 0.002, 0.08) / 0.05))
    scores += prior
    placements = {}
    for term, of_term, row in zip(terms, readings, scores, strict=True):
        best = int(row.argmax())
        kinds = next((reading.kinds for reading in of_term if reading.concept == best), ())
        placements[term] = Placement(concepts[best].id, kinds) if row[best] > 0.2 else Placement(None)
    return placements
