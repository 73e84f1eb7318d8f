"""Key points: short statements in reviewers' words, each with all the reviews that say the same.

After Bar-Haim et al., "From Arguments to Key Points" (ACL 2020). A concept's candidates are cut from its own
mentions on one side. The one that covers most reviews and reads best is taken, and then the same for the
reviews that are left. They are chosen among a sample, and counted among all.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import cast

import numpy as np

from concepts.languages.en.tidiness import tidiness
from concepts.languages.language import ENGLISH
from concepts.statements.network import is_bare, judge, meanings, words_of
from evidence import thresholds
from evidence.balance import Balance
from evidence.columns import Columns
from evidence.screen import Screen, sounds_right
from evidence.shapes import Phrase
from evidence.statements import Meanings, Statement, as_shown, own_words, statements_of
from evidence.wordings import backing

SAMPLE = 150  # of a concept's own mentions, and half as many from beneath it
JUDGED_WORDINGS = 150  # those that cover most
ALMOST_VERBATIM = 0.95  # a cosine
MOST_POINTS, MOST_PHRASES = 4, 3  # of a concept's own; shown of a subtree


@dataclass(eq=False, slots=True)
class KeyPoint:
    id: str
    text: str
    concept: int
    side: int
    is_plain: bool  # it names the thing, and says only good or bad of it
    meanings: Meanings
    reviews: float  # an estimate, while there are no `mentions`
    mentions: np.ndarray | None
    language: str

    @property
    def weight(self) -> float:
        return self.reviews * (thresholds.PLAIN_POINT_WEIGHT if self.is_plain else 1)

    def repeats(self, other: "KeyPoint") -> bool:
        return (
            self.side == other.side
            and (self.meanings.alone @ other.meanings.alone.T).max() >= thresholds.REPEATS
        )


class KeyPoints:
    """One item's. A concept's are worked out when they are first asked for."""

    def __init__(self, columns: Columns, balance: Balance, screen: Screen, name: str) -> None:
        self._columns, self._balance, self._screen = columns, balance, screen
        self._tree, self._said = columns.table.tree, columns.table.mentions
        self._name = set(words_of(name))
        tags, counts = np.unique(columns.languages(np.arange(len(self._said))), return_counts=True)
        self.language = str(tags[counts.argmax()]) if len(tags) else ENGLISH.code
        """The one that most of the mentions are in."""
        self._own: dict[tuple[int, int], Sequence[KeyPoint]] = {}

    def of(self, side: int, concept: int | None = None) -> list[KeyPoint]:
        """The item's, or those that may stand under a concept. The weightiest first."""
        balance, top = self._balance, self._tree.root if concept is None else concept
        concepts = [each for each in balance.spoken_of(side) if self._tree.first[top] <= each <= top]
        if concept is not None:
            concepts = [
                *(each for each in concepts if each != concept and not balance.is_empty(each)),
                concept,
            ]
        found = (point for each in concepts for point in self.own(each, side))
        found = (x for x in found if concept in (None, x.concept) or self.speaks_for(x, top))
        return sorted(found, key=lambda point: (-point.weight, point.id))

    def speaks_for(self, point: KeyPoint, parent: int) -> bool:
        """It can have too many reviews, since those that praise one part and fault another take no side."""
        reviews = self._balance.of(parent)[point.side < 0]
        return thresholds.POINT_OF_A_PARENT * reviews <= point.reviews <= reviews

    def own(self, concept: int, side: int) -> Sequence[KeyPoint]:
        if (found := self._own.get((concept, side))) is None:
            found = self._own[concept, side] = self._chosen(concept, side)
        return found

    def shown(self, side: int, concept: int | None = None, most: int = MOST_PHRASES) -> list[KeyPoint]:
        """Each says something new. A plain one stands only first, and never for the whole item."""
        kept: list[KeyPoint] = []
        limit = self._balance.of(self._tree.root if concept is None else concept)[side < 0]
        for point in self.of(side, concept):
            if len(kept) == most or (kept and point.weight < thresholds.LESSER_POINT * kept[0].weight):
                break
            if (point.is_plain and (kept or concept is None)) or any(map(point.repeats, kept)):
                continue
            if len(self.reviews(point)) <= limit or concept is None:
                kept.append(point)
        return sorted(kept, key=lambda each: (not each.is_plain, -len(self.reviews(each))))

    def with_id(self, id: str) -> KeyPoint | None:
        concept = next(
            (each for each in self._balance.judged if id.startswith(_hashed(self._tree.ids[each]))), None
        )
        found = () if concept is None else (*self.own(concept, 1), *self.own(concept, -1))
        return next((point for point in found if point.id == id), None)

    def mentions(self, point: KeyPoint) -> np.ndarray:
        if point.mentions is None:
            among, distinct = self._balance.mentions(point.concept, point.side), dict[Statement, int]()
            rows = [distinct.setdefault(each, len(distinct)) for each in self._statements(among)]
            said = Meanings.of(list(distinct), with_gists=True)
            for each in self.own(point.concept, point.side):
                each.mentions = among[each.meanings.said_by(said)[0][rows]]
        return cast(np.ndarray, point.mentions)

    def reviews(self, point: KeyPoint) -> np.ndarray:
        """Rows of the item's table."""
        return np.unique(self._said["review"][self.mentions(point)])

    def phrase(self, point: KeyPoint, under: int | None = None, language: str = "") -> Phrase:
        """In the words of a review in that language, if one makes the point."""
        about, text = None if point.concept == under else self._tree.names[point.concept], ""
        if language == ENGLISH.code != point.language:
            text = self._in_english(point)
        elif language not in ("", point.language):
            text = self._worded(self.mentions(point), point.concept, language, point.is_plain)
        said = (
            {"text": text, "language": language} if text else {"text": point.text, "language": point.language}
        )
        return Phrase(id=point.id, about=about, reviews=len(self.reviews(point)), **said)

    def _worded(self, mentions: np.ndarray, concept: int, language: str, is_plain: bool) -> str:
        """The commonest words that may be shown, in a language other than English."""
        own = self._own_in(mentions, concept, language).tolist()
        written = [(own_words(self._columns, each, is_plain), each) for each in own]
        counts = Counter(words.lower() for words, _ in written)
        written.sort(key=lambda x: (-counts[x[0].lower()], len(x[0]), x[0].istitle()))
        return next((words for words, each in written if words and self._screen.may_say(each, words)), "")

    def _in_english(self, point: KeyPoint) -> str:
        """The fittest of the English wordings that make a point which is worded in another language."""
        own = self._own_in(self.mentions(point), point.concept, ENGLISH.code)
        if not (written := self._wordings(own, statements := self._statements(own))):
            return ""
        candidates = [statements[row].cut_to(text) for text, (_, row) in written.items()]
        fitness, _ = self._fitness(candidates, point.side)
        fitness *= point.meanings.said_by(Meanings.of(candidates, with_gists=True))[0]
        for text in (candidates[each].text for each in np.argsort(-fitness, kind="stable") if fitness[each]):
            if self._screen.may_say(int(own[written[text][1]]), written[text][0]):
                return text
        return ""

    def _own_in(self, mentions: np.ndarray, concept: int, language: str) -> np.ndarray:
        is_own = self._said["concept"][mentions] == concept
        return self._sample(mentions[is_own & (self._columns.languages(mentions) == language)], SAMPLE)

    def _statements(self, mentions: np.ndarray) -> list[Statement]:
        return statements_of(self._columns, mentions, self._balance.empty_terms)

    def _chosen(self, concept: int, side: int) -> Sequence[KeyPoint]:
        everything = self._balance.mentions(concept, side)
        is_own = self._said["concept"][everything] == concept
        if not is_own.any() or len(everything) < self._balance.least_reviews:
            return ()
        own = self._sample(everything[is_own], SAMPLE)
        sample = np.concatenate([own, self._sample(everything[~is_own], SAMPLE // 2)])
        statements = self._statements(sample)
        if not (written := self._wordings(own, statements)):
            return ()
        candidates = [statements[row].cut_to(text) for text, (_, row) in written.items()]
        meant, said = Meanings.of(candidates), Meanings.of(statements, with_gists=True)
        matches = meant.said_by(said)
        _, review = np.unique(self._said["review"][sample], return_inverse=True)
        covers = matches @ np.eye(review.max() + 1, dtype=np.float32)[review] > 0
        least = max(
            self._balance.least_reviews,
            int(np.interp(len(set(review[: len(own)])), *thresholds.POINT_REVIEWS)),
        )
        if not len(rows := np.flatnonzero(covers.sum(1) >= least)):
            return ()

        # Among wordings that cover alike, the one that most reviews come near to using.
        usual = 1 + np.log(meant.said_by(said, ALMOST_VERBATIM).sum(1).clip(1)) * thresholds.USUAL_WORDING
        sizes = np.array([each.text.count(" ") + 1 for each in candidates])
        backed, idle_words = backing(candidates, statements, matches, self._tree.names[concept])
        scores = (
            covers.sum(1) ** thresholds.COVERAGE_POWER * usual * np.interp(sizes, *thresholds.POINT_LENGTHS)
        )
        scores *= thresholds.IDLE_WORD**idle_words
        rows = rows[
            backed[rows]
            >= np.maximum(self._balance.least_reviews, thresholds.BACKED_SHARE * matches[rows].sum(1))
        ]
        if not len(rows):
            return ()
        rows = rows[np.argsort(-scores[rows], kind="stable")][:JUDGED_WORDINGS]
        fitness, is_plain = self._fitness([candidates[row] for row in rows], side)
        fitness *= scores[rows]

        found: list[KeyPoint] = []
        while len(found) < MOST_POINTS and fitness.any():
            row = rows[best := fitness.argmax()]
            text, fitness[best] = candidates[row].text, 0
            words, source = written[text]
            language, shown = str(self._columns.languages(own[source])), text
            if language != ENGLISH.code:  # the candidate is only a gloss
                shown = words = self._worded(sample[matches[row]], concept, language, bool(is_plain[best]))
            point = KeyPoint(
                _hashed(self._tree.ids[concept]) + _hashed(f"{side}{text}"),
                shown,
                concept,
                side,
                bool(is_plain[best]),
                meant.only(row),
                float(covers[row].sum() * is_own.sum() / len(own)),
                sample[matches[row]] if len(sample) == len(everything) else None,
                language,
            )
            is_fit = (
                self._screen.may_say(int(own[source]), words) if language == ENGLISH.code else bool(words)
            )
            if is_fit and not any(map(point.repeats, found)):
                found.append(point)
                fitness[(covers[rows] & ~covers[row]).sum(1) < least] = 0
        return found

    def _wordings(self, mentions: np.ndarray, statements: Sequence[Statement]) -> dict[str, tuple[str, int]]:
        """By each as it would be shown: how, and in which row, it is written."""
        written: dict[str, tuple[str, int]] = {}
        confidence = self._columns.passages["confidence"][mentions]
        rows = np.flatnonzero((confidence == 0) | (confidence >= thresholds.POINT_CONFIDENCE)).tolist()
        # A statement stands in the language that most of the item's reviews have, if it can.
        is_usual = (self._columns.languages(mentions) == self.language).tolist()
        rows.sort(key=is_usual.__getitem__)
        for statement, row in sorted(
            {statements[row]: row for row in rows}.items(), key=lambda x: not is_usual[x[1]]
        ):
            for words in statement.wordings():
                if not self._name.issuperset(words_of(words)):  # "Serious Pie" calls no pie serious
                    written.setdefault(as_shown(words), (words, row))
        return written

    def _fitness(self, candidates: list[Statement], side: int) -> tuple[np.ndarray, np.ndarray]:
        """How well each would read as a key point, or 0; and whether it is plain."""
        texts, concept, roles = [each.text for each in candidates], candidates[0].concept, self._balance.roles
        judged, is_named = judge(texts), np.array([each.is_named_in(each.text) for each in candidates])
        is_plain = (judged.says < thresholds.POINTED) | Meanings.of(candidates).are_bare()
        is_fit = judged.whole >= thresholds.WHOLE_POINT
        is_fit &= sounds_right(judged, side) >= (
            thresholds.PRAISING_POINT if side > 0 else thresholds.SIDE_OF_A_POINT
        )
        is_fit &= (judged.aside < thresholds.ASIDE) | roles.is_of_the_sale[concept]
        if roles.is_vague[concept]:
            is_fit &= is_named & ~is_plain & ~is_bare(meanings(texts))
        else:
            is_fit &= ~is_plain | is_named
        tidy = np.array([tidiness(text.capitalize()) for text in texts])
        return is_fit * tidy * judged.whole**2 * np.where(
            is_named, thresholds.NAMED_POINT_WEIGHT, 1
        ), is_plain

    def _sample(self, mentions: np.ndarray, size: int) -> np.ndarray:
        """A review's key is a hash, so new reviews seldom change the sample, and no process differs."""
        table, _, passages = self._columns
        said = self._said[mentions]
        order = said["implied"], passages["start"][mentions], table.reviews["key"][said["review"]]
        return mentions[np.lexsort(order)[:size]]


def _hashed(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=4).hexdigest()
