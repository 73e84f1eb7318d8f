"""From what a network says of each word to opinions: which feature, which words, which side, how sure."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from concepts.reading.networks.heads import BEGINS, CONTINUES, HEADS, OUTSIDE
from concepts.reading.passages import Passages

# Spans are taken generously here. The calibration then decides which of them count.
_LEAST_SPAN_CHANCE = 0.25
_LEAST_GAP_CHANCE = 0.05
_LEAST_SENTENCE_ODDS = -1
_LEAST_IMPLIED_CHANCE = 0.5
_MOST_CHANCE_OF_NONE = 0.25
_LINKING_MARKS = frozenset(",;-&、")
_NEIGHBOUR_COST = 3.0  # in log odds, for an opinion in the sentence before or after its feature's
CLUES = ["span_odds", "side_odds", "words_odds", "sentence_odds", "opposite_odds", "review_lean"]


class Calibration(NamedTuple):
    """Logistic regressions from CLUES, with the intercept last, and the least confidence that counts."""

    named: list[float]
    unnamed: list[float]
    least: list[float]  # for a complaint, and for praise
    least_feature: float  # the chance that a span is a feature with that polarity


class _Spans(NamedTuple):
    first: np.ndarray
    stop: np.ndarray
    chance: np.ndarray
    polarity: np.ndarray
    polarity_chance: np.ndarray


def hinted(passages: Passages, outputs: np.ndarray) -> pd.DataFrame:
    """A row for each feature and each opinion that the outputs [words, OUTPUTS] hint at.

    `first` and `stop` bound a feature's words, or those of an opinion that is not `named`.
    """
    named, opinions = (_spans(passages, outputs, kind) for kind in ("feature", "opinion"))
    sentence_odds = means_of(
        outputs[:, HEADS["sentence"]], passages.sentence_starts[:-1], passages.sentence_starts[1:]
    )
    opinions = _with_unmarked(passages, outputs, opinions, sentence_odds)
    own = _own_opinions(passages, outputs, named, opinions)
    terms = means_of(chances_of(outputs, "implies"), opinions.first, opinions.stop)

    # Each row's opinion, where -1 picks the row's own words or an appended nothing.
    opinion = np.concatenate([own, np.arange(len(opinions.first))])
    spans = _Spans(*map(np.concatenate, zip(named, opinions, strict=True)))
    opinion_first = np.where(opinion < 0, spans.first, np.append(opinions.first, 0)[opinion])
    sentence, is_praise = passages.sentence[opinion_first], spans.polarity > 0
    odds = sentence_odds[sentence].T
    unnamed = means_of(chances_of(outputs, "unnamed"), opinions.first, opinions.stop)[:, 1]
    implies_one = (terms[:, 0] <= _MOST_CHANCE_OF_NONE) & (terms.max(axis=1) >= _LEAST_IMPLIED_CHANCE)
    implies = terms.argmax(axis=1) * implies_one
    return pd.DataFrame(
        {
            "named": np.arange(len(opinion)) < len(own),
            "first": spans.first,
            "stop": spans.stop,
            "polarity": spans.polarity,
            "chance": spans.chance * spans.polarity_chance,
            "opinion": opinion,
            "opinion_first": opinion_first,
            "opinion_stop": np.where(opinion < 0, spans.stop, np.append(opinions.stop, 0)[opinion]),
            "names_nothing": np.append(unnamed > 0.5, False)[opinion],
            "implies": np.append(implies, 0)[opinion],
            "span_odds": _odds(spans.chance),
            "side_odds": _odds(spans.polarity_chance),
            "words_odds": _odds(np.append(opinions.chance * opinions.polarity_chance, 0.3)[opinion]),
            "sentence_odds": np.where(is_praise, odds[1], odds[0]),
            "opposite_odds": np.where(is_praise, odds[0], odds[1]),
            "review_lean": _lean_of_the_rest(passages, sentence_odds)[sentence] * np.where(is_praise, 1, -1),
        }
    )


def decided(found: pd.DataFrame, calibration: Calibration) -> pd.DataFrame:
    """The rows that count, with their confidence. A feature in doubt stays, as neutral."""
    named, side = found["named"].to_numpy(), (found["polarity"] > 0).to_numpy(int)
    weights = np.array([calibration.unnamed, calibration.named])[named.astype(int)]
    confidence = 1 / (1 + np.exp(-(found[CLUES].to_numpy() * weights[:, :-1]).sum(axis=1) - weights[:, -1]))
    least = np.array(calibration.least)[side]
    is_verdict = (found["polarity"] != 0) & (confidence >= least)
    is_verdict &= ~named | (found["chance"] >= calibration.least_feature)
    verdicts = found.assign(
        polarity=found["polarity"] * is_verdict, confidence=confidence.round(2) * is_verdict
    )
    return verdicts[is_verdict | (named & (found["span_odds"] > 0))]


def _lean_of_the_rest(passages: Passages, sentence_odds: np.ndarray) -> np.ndarray:
    """For each sentence, from -1 where the others of its review complain to 1 where they praise."""
    blame, praise = 1 / (1 + np.exp(-sentence_odds.T))
    text = passages.text[passages.sentence_starts[:-1]]
    lead, both = (np.bincount(text, each)[text] - each for each in (praise - blame, praise + blame))
    return lead / (both + 1)


def chances_of(outputs: np.ndarray, head: str) -> np.ndarray:
    mass = np.exp(outputs[:, HEADS[head]].clip(-30, 30))
    return mass / (mass @ np.ones(mass.shape[1], np.float32))[:, None]


def _odds(chance: np.ndarray) -> np.ndarray:
    chance = chance.clip(0.002, 0.998)
    return np.log(chance / (1 - chance))


def means_of(values: np.ndarray, first: np.ndarray, stop: np.ndarray) -> np.ndarray:
    """Of the rows of each span."""
    if not len(first):
        return values[:0]
    sizes = stop - first
    return np.add.reduceat(values[_ranges(first, sizes)], sizes.cumsum() - sizes) / sizes[:, None]


def _ranges(first: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return np.arange(sizes.sum()) + (first - sizes.cumsum() + sizes).repeat(sizes)


def _spans(passages: Passages, outputs: np.ndarray, kind: str) -> _Spans:
    tags = chances_of(outputs, kind)
    chance = (1 - tags[:, OUTSIDE]) * ~passages.is_stop
    goes_on = (tags[:, CONTINUES] > tags[:, BEGINS]) & ~np.roll(passages.is_stop, 1)
    goes_on[passages.sentence_starts[:-1]] = False
    # A word at the edge of a likely span is in it only if it is likely too, given that span.
    beside = np.maximum(np.roll(chance, 1) * goes_on, np.roll(chance * goes_on, -1))
    inside = (chance >= _LEAST_SPAN_CHANCE) & (chance >= beside / 2)
    side_chances = chances_of(outputs, f"{kind}_polarity")
    if kind == "opinion":
        inside, goes_on = _in_whole_phrases(passages, outputs, chance, inside, goes_on, side_chances)
    goes_on &= inside & np.roll(inside, 1)
    first, stop = np.flatnonzero(inside & ~goes_on), np.flatnonzero(inside & ~np.roll(goes_on, -1)) + 1
    chances = means_of(side_chances, first, stop)
    peak = np.maximum.reduceat(chance * inside, first) if len(first) else chance[:0]
    return _Spans(first, stop, peak, chances.argmax(axis=1) - 1, chances.max(axis=1))


def _in_whole_phrases(
    passages: Passages,
    outputs: np.ndarray,
    chance: np.ndarray,
    inside: np.ndarray,
    goes_on: np.ndarray,
    side_chances: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Labels differ on where an opinion begins, so the tags break "arrived quickly" in two. This joins it."""
    words = passages.language.words
    links = _LINKING_MARKS | (words("links") or words("turns") | words("pauses"))
    is_link, is_praise = passages.among(links), side_chances[:, 2] > side_chances[:, 0]
    joins = (is_praise == np.roll(is_praise, 1)) & (passages.sentence == np.roll(passages.sentence, 1))
    joins &= ~is_link & ~np.roll(is_link, 1)
    is_gap = np.roll(inside, 1) & joins & np.roll(inside & joins, -1) & (chance >= _LEAST_GAP_CHANCE)
    is_gap &= chances_of(outputs, "feature")[:, OUTSIDE] > 0.5
    is_loose_link = is_link & ~(goes_on & np.roll(inside, 1) & np.roll(inside & goes_on, -1))
    return (inside | is_gap) & ~is_loose_link, goes_on | joins


def _with_unmarked(
    passages: Passages, outputs: np.ndarray, marked: _Spans, sentence_odds: np.ndarray
) -> _Spans:
    """A sentence may take a side that none of its spans does. Its likeliest word then stands for that."""
    lacking = sentence_odds > _LEAST_SENTENCE_ODDS
    sided = marked.polarity != 0
    lacking[passages.sentence[marked.first[sided]], (marked.polarity[sided] > 0).astype(int)] = False
    sentence, side = np.nonzero(lacking)
    starts, sizes = passages.sentence_starts[sentence], np.diff(passages.sentence_starts)[sentence]
    words, owner = _ranges(starts, sizes), np.arange(len(sentence)).repeat(sizes)
    chance = 1 - chances_of(outputs[words], "opinion")[:, OUTSIDE]
    side_chance = chances_of(outputs[words], "opinion_polarity")[np.arange(len(words)), 2 * side[owner]]
    best = _best_of_each(owner, chance * side_chance - passages.is_stop[words])
    unmarked = words[best], words[best] + 1, chance[best], 2 * side - 1, side_chance[best]
    both = _Spans(*map(np.concatenate, zip(marked, unmarked, strict=True)))
    return _Spans(*(column[both.first.argsort(kind="stable")] for column in both))


def _own_opinions(passages: Passages, outputs: np.ndarray, named: _Spans, opinions: _Spans) -> np.ndarray:
    """For each feature, the nearby opinion of its side that it points to most, or -1."""
    sentence, of_opinion = passages.sentence[named.first], passages.sentence[opinions.first]
    lowest = np.searchsorted(of_opinion, sentence - 1)
    sizes = np.searchsorted(of_opinion, sentence + 1, "right") - lowest
    feature, opinion = np.arange(len(sentence)).repeat(sizes), _ranges(lowest, sizes)
    here, there = named.first[feature], opinions.first[opinion]
    fits = (named.polarity[feature] == opinions.polarity[opinion]) & (
        passages.text[here] == passages.text[there]
    )
    feature, opinion, here, there = (each[fits] for each in (feature, opinion, here, there))
    seeks, offers = outputs[here, HEADS["seeks"]], outputs[there, HEADS["offers"]]
    score = (seeks * offers).sum(axis=1) / seeks.shape[1] ** 0.5
    best = _best_of_each(feature, score - _NEIGHBOUR_COST * (sentence[feature] != of_opinion[opinion]))
    own = np.full(len(sentence), -1)
    own[feature[best]] = opinion[best]
    return own


def _best_of_each(owner: np.ndarray, score: np.ndarray) -> np.ndarray:
    order = np.lexsort((-score, owner))
    return order[np.diff(owner[order], prepend=-1) > 0]
