"""Whether some words of a review may be shown. Every quote and key point passes here."""

import re
from functools import lru_cache

import numpy as np

from concepts.languages.en.people import names_a_person
from concepts.languages.en.tidiness import tidiness, tidiness_of_marks
from concepts.languages.language import ENGLISH, LANGUAGES, Language
from concepts.reading.publishable import is_publishable
from concepts.statements.network import Appraisal, judge
from evidence import thresholds
from evidence.columns import Columns

CONTEXT = 80  # characters beside a quote, in which a link or a name that it cuts through may begin
# An export that drops line breaks glues words together: "very comfortableOur room".
_GLUED = re.compile(r"[a-z]{4}[A-Z]|[A-Z]{4}[a-z]{3}|[a-z]{2}[.!?:][A-Za-z]{2}")
_INITIALS = re.compile(r"\b(?:[^\W\d]\.){1,4}[^\W\d]\b")


class Screen:
    """`blocked` are the shop's own words that nothing shown may hold."""

    def __init__(self, columns: Columns, blocked: tuple[str, ...]) -> None:
        self._columns, self._blocked = columns, blocked
        confidence, strength = columns.passages["confidence"], columns.passages["strength"]
        polarity = columns.table.polarity
        least = np.where(
            polarity > 0, thresholds.PRAISE_QUOTE_CONFIDENCE, thresholds.COMPLAINT_QUOTE_CONFIDENCE
        )
        is_sound = (confidence >= least) & (strength > thresholds.WHOLE_QUOTE_STRENGTH)
        self.quotable = (polarity != 0) & np.where(confidence > 0, is_sound, strength > 0)
        """For each mention: whether the reader cut a quote for it, and was sure."""
        self._tidiness = np.zeros(len(polarity), np.float32)
        self._judged = np.full((len(polarity), len(Appraisal._fields)), -1, np.float32)

    def judged(self, mentions: np.ndarray) -> Appraisal:
        """Of their quotes."""
        if len(new := mentions[self._judged[mentions, -1] < 0]):
            quotes = [text[start:end] for text, start, end in map(self._quote, new.tolist())]
            self._tidiness[new] = list(map(tidiness, quotes))
            self._judged[new] = np.column_stack(judge(quotes))
            if len(foreign := np.flatnonzero(self._columns.passages["english"][new] != "")):
                self._judge_foreign(new[foreign], [quotes[row] for row in foreign])
        return Appraisal(*self._judged[mentions].T)

    def _judge_foreign(self, mentions: np.ndarray, quotes: list[str]) -> None:
        """The judge knows English alone. Here the reader's cut and side are trusted, beside the gloss."""
        passages = self._columns.passages[mentions]
        says = np.where(passages["gloss"] == "", 0.5, judge(passages["gloss"].tolist()).says)
        is_whole = passages["strength"] >= thresholds.WHOLE_FOREIGN_QUOTE * passages["confidence"]
        praises = self._columns.table.mentions["polarity"][mentions] > 0
        self._judged[mentions] = np.column_stack(
            Appraisal(0.9 * is_whole, says, np.zeros_like(says), praises)
        )
        self._tidiness[mentions] = list(map(tidiness_of_marks, quotes))

    def language_of(self, mention: int) -> Language:
        return LANGUAGES.get(str(self._columns.languages(mention)), ENGLISH)

    def tidiness(self, mentions: np.ndarray) -> np.ndarray:
        self.judged(mentions)
        return self._tidiness[mentions]

    def stand_alone(self, mentions: np.ndarray) -> np.ndarray:
        """Whether each quote is a whole, readable statement that does not sound like the other side."""
        judged = self.judged(mentions)
        fits = sounds_right(judged, self._columns.table.mentions["polarity"][mentions])
        is_readable = self._tidiness[mentions] >= thresholds.TIDY_QUOTE
        return is_readable & (judged.whole >= thresholds.WHOLE_QUOTE) & (fits >= thresholds.SIDE_OF_A_QUOTE)

    def may_quote(self, mention: int) -> bool:
        return self.may_show(*self._quote(mention), self.language_of(mention))

    def bears_witness(self, mention: int) -> bool:
        """Praise of a named host cannot be quoted, and still lets the host be a reason."""
        (text, *_), (start, end) = self._quote(mention), self._columns.passages[mention].item()[:2]
        return self.may_quote(mention) or (end > start and names_a_person(text, start, end))

    def may_say(self, mention: int, words: str) -> bool:
        """They are judged where they stand in the mention's review, if they do."""
        text, start, _ = self._quote(mention)
        if (start := text.find(words, start)) < 0 and (start := text.find(words)) < 0:
            text, start = words, 0
        return self.may_show(text, start, start + len(words), self.language_of(mention))

    def _quote(self, mention: int) -> tuple[str, int, int]:
        table, texts, passages = self._columns
        return texts["text"][table.mentions["review"][mention]], *passages[mention].item()[2:4]

    def may_show(self, text: str, start: int, end: int, language: Language = ENGLISH) -> bool:
        shown, first = text[start:end], max(start - CONTEXT, 0)
        if not shown or _GLUED.search(shown) or (self._blocked and _pattern_of(self._blocked).search(shown)):
            return False
        text, start, end = text[first : end + CONTEXT], start - first, end - first
        is_cut = any(x.start() < edge < x.end() for x in _INITIALS.finditer(text) for edge in (start, end))
        return not is_cut and is_publishable(text, start, end, language)


def sounds_right(judged: Appraisal, polarity: np.ndarray | int) -> np.ndarray:
    """The chance that each text, seen alone, is on this side."""
    return np.where(polarity > 0, judged.praises, 1 - judged.praises)


@lru_cache(maxsize=1)
def _pattern_of(words: tuple[str, ...]) -> re.Pattern[str]:
    """Each word whole, and in any case. In a script without spaces, a word has no edges to see."""
    letter = r"[^\W\u3040-\u9fff]"
    return re.compile(rf"(?<!{letter})(?:{'|'.join(map(re.escape, words))})(?!{letter})", re.IGNORECASE)
