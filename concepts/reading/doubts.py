"""Which sentences the quick network passes on to the careful one, whose pieces cost twenty times as much."""

import numpy as np
from scipy.special import expit

from concepts.reading.networks.heads import HEADS, OUTSIDE
from concepts.reading.opinions import chances_of, means_of
from concepts.reading.passages import Passages

# About three pieces in five are passed on. With fewer, the mean F1 of three domains falls by more than 0.01.
COMPLAINT_WEIGHT, FEATURE_WEIGHT, LEAST_DOUBT = 2.0, 0.5, 0.076
QUICK_SHARE = 0.25  # of the verdict on a sentence that is passed on, since only it has seen the neighbours
SHORT_TEXT = 32  # pieces, up to which a text is not worth sifting


def doubtful_sentences(passages: Passages, outputs: np.ndarray) -> np.ndarray:
    """A mask of those whose sides are unsure, or whose features are where they take a side."""
    firsts, stops = passages.sentence_starts[:-1], passages.sentence_starts[1:]
    blame, praise = expit(means_of(outputs[:, HEADS["sentence"]], firsts, stops)).T
    is_feature = 1 - chances_of(outputs, "feature")[:, OUTSIDE]
    side_doubt = 1 - chances_of(outputs, "feature_polarity").max(axis=1)
    of_features = np.add.reduceat(np.minimum(is_feature, 1 - is_feature) + is_feature * side_doubt, firsts)
    doubt = COMPLAINT_WEIGHT * np.minimum(blame, 1 - blame) + np.minimum(praise, 1 - praise)
    doubt += FEATURE_WEIGHT * of_features * np.maximum(blame, praise)
    sizes, text = np.diff(passages.piece_starts[passages.sentence_starts]), passages.text[firsts]
    return (doubt > LEAST_DOUBT * np.sqrt(sizes)) | (np.bincount(text, sizes)[text] <= SHORT_TEXT)
