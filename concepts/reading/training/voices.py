"""Train the weights that tell a platform's notice from a reviewer's sentence.

python -m concepts.reading.training.voices
"""

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from concepts.reading.networks.base_model import ENGLISH_BASE
from concepts.reading.notices import VOICE_WEIGHTS, pieces_of, sentences
from concepts.reading.training.labels import EXAMPLES, read_examples

_STOCK_SENTENCE_WEIGHT = 10  # they are the ones that reviewers repeat


def train_voices() -> np.ndarray:
    """A weight for each word piece, then the intercept. Pieces of like meaning share their weight."""
    platforms, stock = (
        [words for words, _, _ in sentences((EXAMPLES / "voices" / f"{name}.txt").read_text("utf-8"))]
        for name in ("platforms", "reviewers")
    )
    others = [words for each in read_examples("short", "long") for words, _, _ in sentences(each.text)]
    meanings = ENGLISH_BASE.word_table
    meanings = 2 * meanings / np.linalg.norm(meanings, axis=1, keepdims=True)
    bags = sparse.lil_array((len(platforms + stock + others), len(meanings)))
    for row, pieces in enumerate(map(pieces_of, platforms + stock + others)):
        bags[row, pieces] = max(len(pieces), 1) ** -0.5
    is_notice = np.arange(bags.shape[0]) < len(platforms)
    weight = np.where(np.arange(bags.shape[0]) < len(platforms + stock), _STOCK_SENTENCE_WEIGHT, 1)
    fitted = LogisticRegression(max_iter=1000).fit(sparse.hstack([bags, bags @ meanings]), is_notice, weight)
    own, shared = np.split(fitted.coef_[0], [len(meanings)])
    return np.append(own + meanings @ shared, fitted.intercept_).astype(np.float16)


if __name__ == "__main__":
    np.save(VOICE_WEIGHTS, train_voices())
