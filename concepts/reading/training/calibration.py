"""Confidence and thresholds, fitted on a domain that the network has not seen, as a shop's never was."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from concepts.reading.opinions import CLUES, Calibration, decided, hinted
from concepts.reading.passages import Passages
from concepts.reading.reader import Reader
from concepts.reading.training.labels import Labelled, by_language
from concepts.reading.training.targets import words_in

UNCALIBRATED = Calibration([0.0] * (len(CLUES) + 1), [0.0] * (len(CLUES) + 1), [0.0] * 2, 0.0)
# A verdict must be more likely right than wrong. The quick reader would miss most complaints at that price.
_LEAST_CONFIDENCE = {"careful": 0.5, "quick": 0.3, "multilingual": 0.45}
_THRESHOLDS = np.arange(0.3, 0.8, 0.05).round(2).tolist()


def calibrate(reader: Reader, held_out: Sequence[Labelled]) -> tuple[Calibration, dict[str, float]]:
    """With the F scores that it reaches on the same reviews."""
    parts, gold, sentences = [], Counter[int](), 0
    for language, own in by_language(held_out).items():
        passages, outputs = reader.outputs([review.text for review in own], language)
        part, labelled = _judged(passages, hinted(passages, outputs), own)
        parts.append(part.assign(sentence=part["sentence"] + sentences))
        gold.update(labelled)
        sentences += len(passages.sentence_starts)
    found = pd.concat(parts, ignore_index=True)
    sided = found[found["polarity"] != 0]

    def regression(rows: pd.DataFrame) -> list[float]:
        fitted = LogisticRegression().fit(rows[CLUES].to_numpy(), rows["is_true"])
        return np.append(fitted.coef_, fitted.intercept_).round(4).tolist()

    best = UNCALIBRATED._replace(
        named=regression(sided[sided["named"]]), unnamed=regression(sided[~sided["named"]])
    )
    rows = decided(found, best)

    def sentence_score(side: int, least: float) -> float:
        said = rows[(rows["polarity"] == side) & (rows["confidence"] >= least)]
        said = said.drop_duplicates("sentence")
        return _f_score(said["sentence_is_so"].sum(), len(said), gold[side])

    def feature_score(least: float) -> float:
        said = decided(found, best._replace(least_feature=least)).query("named and polarity != 0")
        return _f_score(said["feature_is_so"].sum(), len(said), gold[0])

    allowed = [each for each in _THRESHOLDS if each >= _LEAST_CONFIDENCE[reader.name]]
    chosen = {side: max(allowed, key=partial(sentence_score, side)) for side in (-1, 1)}
    best = best._replace(least=list(chosen.values()))
    best = best._replace(least_feature=max(_THRESHOLDS, key=feature_score))
    scores = {"complaints": sentence_score(-1, chosen[-1]), "praise": sentence_score(1, chosen[1])}
    return best, scores | {"named": feature_score(best.least_feature)}


def _judged(
    passages: Passages, found: pd.DataFrame, reviews: Sequence[Labelled]
) -> tuple[pd.DataFrame, dict[int, int]]:
    """The rows with their truth, and the labelled sentences of each side, with the features under 0."""
    sentences, named, feature_side = set(), set(), np.zeros(len(passages), int)
    for text, review in enumerate(reviews):
        for opinion in review.opinions:
            if opinion.polarity and (span := opinion.words or opinion.feature):
                sentences.add((passages.sentence[words_in(passages, text, span).start], opinion.polarity))
            if opinion.polarity and opinion.feature:
                named.add((text, opinion.feature, opinion.polarity))
                feature_side[words_in(passages, text, opinion.feature)] = opinion.polarity
    found = found.assign(sentence=passages.sentence[found["first"]])
    labelled = np.sign(
        [feature_side[first:stop].sum() for first, stop in found[["first", "stop"]].to_numpy()]
    )
    agreement = labelled * found["polarity"] * found["named"]
    is_so = pd.MultiIndex.from_frame(found[["sentence", "polarity"]]).isin(sentences)
    found = found.assign(sentence_is_so=is_so, feature_is_so=agreement > 0, is_true=is_so & (agreement >= 0))
    return found, {0: len(named)} | {side: sum(each == side for _, each in sentences) for side in (-1, 1)}


def _f_score(right: int, said: int, gold: int) -> float:
    return round(float(2 * right / (gold + said)), 4)
