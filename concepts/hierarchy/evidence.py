"""What speaks for putting a term under each shopper's concept, in log-odds.

The weights are rounded from a softmax regression on the model-labelled parents of three data sets.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax, logsumexp

from concepts.hierarchy.descriptions import Descriptions
from concepts.hierarchy.encoder import unit_length
from concepts.hierarchy.readings import Reading
from concepts.hierarchy.shopper_concepts import ShopperConcept, name_key
from concepts.hierarchy.term_use import TermUse

LISTED = 4.0
WORD_TO_EXAMPLE, WORD_TO_NAME = 5.0, 1.5
SENSE_TO_EXAMPLE, SENSE_TO_CENTRE = 6.5, 4.5
CONTEXT_TO_CENTRE = 6.0
QUALIFIED_TO_CENTRE = 5.0
HYPERNYM = 3.0
HYPERNYM_ALONE = 14.0  # in place of all that the embeddings would have said
SENSE_FITS_CORPUS = 15.0
LATER_SENSE = 1.2
TOPIC_TERMS = 100
QUALIFIERS, QUALIFIER_REMOVED = 2, 0.5
# Reading passages and senses is most of the cost, so rarer terms are judged by their words and WordNet.
STUDIED_TERMS = 800


@dataclass(frozen=True)
class Evidence:
    scores: np.ndarray  # [terms, concepts]
    by_reading: list[np.ndarray]  # for each term, [its readings, concepts]
    vectors: np.ndarray  # [terms, dimensions], which are none without the embedding model


def listed(terms: Sequence[str], concepts: Sequence[ShopperConcept]) -> np.ndarray:
    keys = [{concept.id, *map(name_key, concept.examples)} for concept in concepts]
    return LISTED * np.array([[term in known for known in keys] for term in terms], np.float32)


def from_wordnet(readings: Sequence[Sequence[Reading]], concepts: int) -> Evidence:
    by_reading = [
        HYPERNYM_ALONE * _leads_to(of_term, concepts) + _by_rank(of_term)[:, None] for of_term in readings
    ]
    scores = np.array([fits.max(axis=0, initial=0) for fits in by_reading])
    return Evidence(scores, by_reading, np.zeros((len(readings), 0)))


def from_embeddings(
    uses: Sequence[TermUse], readings: Sequence[Sequence[Reading]], descriptions: Descriptions
) -> Evidence:
    """The most mentioned terms come first.

    A sense counts as far as its paraphrase is like the term's passages and the corpus's other terms.
    """
    words = descriptions.vectors([use.term for use in uses])
    topic = unit_length(np.sqrt([use.mentions for use in uses[:TOPIC_TERMS]]) @ words[:TOPIC_TERMS])
    passages = _vectors_by_term([use.contexts for use in uses], descriptions)
    senses = _vectors_by_term([[each.paraphrase for each in of_term] for of_term in readings], descriptions)

    scores = WORD_TO_EXAMPLE * descriptions.to_nearest_example(words)
    scores += WORD_TO_NAME * descriptions.to_name(words)
    scores += QUALIFIED_TO_CENTRE * descriptions.to_centre(_qualified(uses, words, scores, descriptions))
    by_reading = []
    for row, (word, of_term) in enumerate(zip(words, readings, strict=True)):
        context = unit_length(passages[row].sum(axis=0)) if len(passages[row]) else word
        meanings = senses[row] if len(senses[row]) else word[None]
        fits = SENSE_TO_EXAMPLE * descriptions.to_nearest_example(meanings)
        fits += SENSE_TO_CENTRE * descriptions.to_centre(meanings)
        if of_term:
            chances = log_softmax(SENSE_FITS_CORPUS * meanings @ (context + topic) + _by_rank(of_term))
            fits = fits + HYPERNYM * _leads_to(of_term, fits.shape[1]) + chances[:, None]
        by_reading.append(fits[: len(of_term)])
        scores[row] += logsumexp(fits, axis=0) + CONTEXT_TO_CENTRE * descriptions.to_centre(context)
    return Evidence(scores, by_reading, words)


def _qualified(
    uses: Sequence[TermUse], words: np.ndarray, scores: np.ndarray, descriptions: Descriptions
) -> np.ndarray:
    """Each term after the corpus's commonest trade words, as in "guitar neck", less those words."""
    of_a_trade = np.flatnonzero(descriptions.is_trade[scores.argmax(axis=1)])[:QUALIFIERS]
    phrases = [[f"{uses[row].term} {use.term}" for row in of_a_trade] for use in uses]
    vectors = _vectors_by_term(phrases, descriptions)
    qualifiers = QUALIFIER_REMOVED * words[of_a_trade].sum(axis=0)
    return unit_length(
        np.array(
            [
                each.sum(axis=0) - qualifiers if len(each) else word
                for each, word in zip(vectors, words, strict=True)
            ]
        )
    )


def _vectors_by_term(texts: Sequence[Sequence[str]], descriptions: Descriptions) -> list[np.ndarray]:
    studied = [of_term if row < STUDIED_TERMS else () for row, of_term in enumerate(texts)]
    vectors = descriptions.vectors([text for of_term in studied for text in of_term])
    return np.split(vectors, np.cumsum([len(of_term) for of_term in studied[:-1]], dtype=int))


def _leads_to(readings: Sequence[Reading], concepts: int) -> np.ndarray:
    reached = np.array([-1 if reading.concept is None else reading.concept for reading in readings])
    return reached[:, None] == np.arange(concepts)


def _by_rank(readings: Sequence[Reading]) -> np.ndarray:
    return -LATER_SENSE * np.log1p([reading.rank for reading in readings])
