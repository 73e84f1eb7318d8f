"""Which phrases count as features: general knowledge, corrected by how one corpus uses its nouns."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from concepts.mining.features import prior
from concepts.mining.phrases import Phrases

TERMS = 1000
# Below this many phrases a corpus is too small to say which terms are rare, and keeps them all.
_SMALL_CORPUS = 30_000
_ACCEPTED = 0.45
_JUDGED_BONUS = 0.2
_USUAL_JUDGED_SHARE = 0.22
_PRIOR_MENTIONS = 6


@dataclass
class Usage:
    """How a corpus uses its nouns. Counts add up across batches."""

    terms: Counter[str] = field(default_factory=Counter)
    heads: Counter[str] = field(default_factory=Counter)
    judged: Counter[str] = field(default_factory=Counter)
    pointed_at: Counter[str] = field(default_factory=Counter)
    capitalised: Counter[str] = field(default_factory=Counter)

    def add(self, phrases: Phrases) -> None:
        heads = np.array([readings[-1][0] if readings else "" for readings in phrases.readings], dtype=object)
        self.terms.update(phrases.readings)
        self.heads.update(heads.tolist())
        self.judged.update(heads[phrases.judged].tolist())
        self.pointed_at.update(heads[phrases.pointed_at].tolist())
        self.capitalised.update(heads[phrases.capitalised].tolist())


@dataclass(frozen=True)
class Lexicon:
    scores: dict[str, float]  # by head noun; a noun that is absent has its prior
    terms: frozenset[str] | None  # None when any term with a good head counts
    known: frozenset[str]

    def choose(self, phrases: Phrases) -> Iterable[tuple[int, int, str]]:
        for readings, stop, judged in zip(
            phrases.readings, phrases.stop.tolist(), phrases.judged.tolist(), strict=True
        ):
            for term, length in readings:
                if self._accepts(term, readings[-1][0], judged):
                    yield stop - length, stop, term
                    break

    def _accepts(self, term: str, head: str, judged: bool) -> bool:
        if term in self.known:
            return True
        if self.terms is not None:
            return term in self.terms
        return self.scores.get(head, prior(head)) + _JUDGED_BONUS * judged >= _ACCEPTED


def learn_lexicon(usage: Usage, known: frozenset[str]) -> Lexicon:
    pointed = usage.pointed_at.total()
    scores = {}
    for head, count in usage.heads.items():
        if not head:
            continue
        score = prior(head) + 1.2 * (usage.judged[head] - _USUAL_JUDGED_SHARE * count) / (
            count + _PRIOR_MENTIONS
        )
        score -= 0.8 * max(0, usage.capitalised[head] / (count + 1) - 0.3)
        if usage.pointed_at[head] > 0.06 * pointed + 5:
            score -= 0.5
        scores[head] = round(score, 3)
    if usage.heads.total() < _SMALL_CORPUS:
        return Lexicon(scores, None, known)
    rank: Counter[str] = Counter()
    for readings, count in usage.terms.items():
        if readings and scores[readings[-1][0]] >= _ACCEPTED:
            for term, _ in readings:
                rank[term] += count
    return Lexicon({}, frozenset(sorted(rank, key=lambda term: (-rank[term], term))[:TERMS]), known)
