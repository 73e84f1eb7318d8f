"""Texts as the readers take them: words with their offsets, sentences, and windows of word pieces."""

import re
import unicodedata
from collections.abc import Callable, Sequence, Set
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from loaders.entities import unescaped

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

OPENING_PIECE, CLOSING_PIECE = 101, 102  # BERT's [CLS] and [SEP]
MOST_PIECES = 128
# A window takes no further sentence past this size, except a short one such as "It was not."
_FULL_WINDOW, _SHORT_SENTENCE = 90, 9
_PIECES_OF_A_WORD = 6

_APOSTROPHE = r"(?:['’‘`´ʼ′]|&(?:\#0?39|\#x27|\#8217|apos|rsquo);)"
# Every repetition is bounded, so no text makes the search slower than linear.
_WORD = re.compile(
    rf"""(
      https?://[^\s<]{{0,300}}
    | [a-zA-Z](?:\.[a-zA-Z]){{1,3}}+(?![\w'’])\.?
    | [^\W_]{{1,40}}+
        (?:(?=[.,:'’‘`´′&\u0300-\u036f])(?:
            (?:(?<=\d)[.,:](?=\d)|{_APOSTROPHE})[^\W_]{{1,40}}+
          | (?:[\u0300-\u036f]|&[a-zA-Z](?:acute|grave|uml|circ|tilde|cedil);)[^\W_]{{0,40}}+
        )){{0,5}}+
    | [.!?…]{{1,40}} | [-*_=~]{{1,80}} | &\#?\w{{1,8}}; | </?[a-zA-Z][^<>\n]{{0,200}}> | [\n\r] | \S
    )""",
    re.VERBOSE,
)
_ODD_APOSTROPHES = str.maketrans(dict.fromkeys("’‘`´ʼ′", "'") | dict.fromkeys("“”", '"'))
_LINE_BREAK = re.compile(r"[\n\r•]|</?(?:br|p|li|div|h\d)\b", re.IGNORECASE)
_ABBREVIATIONS = frozenset(["mr", "mrs", "ms", "dr", "st", "vs", "approx", "mt"])
_TRANSLATION = re.compile(r"\((?:translated by \w+|original)\)", re.IGNORECASE)


class _Word(NamedTuple):
    spelling: str
    pieces: list[int]
    is_stop: bool
    is_break: bool
    is_abbreviation: bool
    is_capitalised: bool
    is_markup: bool


class Passages:
    """The words of some texts in one run. Offsets count code points in each word's own text."""

    def __init__(self, texts: Sequence[str], tokenizer: "CompiledTokenizer") -> None:
        self.texts = texts
        parts = _WORD.split("\n".join(map(_without_original, texts)) + "\n")
        edges = np.fromiter(map(len, parts), np.int64, len(parts)).cumsum()
        written = parts[1::2]
        numbers = {word: number for number, word in enumerate(dict.fromkeys(written))}
        known = [_describe(word, tokenizer) for word in numbers]
        spellings, pieces, *kinds = zip(*known, strict=True)
        word = np.fromiter(map(numbers.__getitem__, written), np.int64, len(written))
        is_stop, is_break, is_abbreviation, is_capitalised, is_markup = (np.array(kind) for kind in kinds)
        sizes = np.fromiter(map(len, pieces), np.int64)

        kept = np.flatnonzero(sizes[word])
        closes = (is_stop | is_break)[word[kept]]
        # A line break is read as a full stop, unless its sentence has ended already.
        kept = kept[~(is_break[word[kept]] & np.append(True, closes[:-1]))]
        follows_markup = np.roll((is_markup & (sizes == 0))[word], 1)[kept]
        word, start, end = word[kept], edges[:-1:2][kept], edges[1::2][kept]
        text_starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
        self.text = np.searchsorted(text_starts, start, "right") - 1
        self.start, self.end = start - text_starts[self.text], end - text_starts[self.text]
        self._spellings, self._word = spellings, word
        self.is_capitalised, self.is_markup = is_capitalised[word], is_markup[word] | follows_markup

        abbreviated = np.roll(is_abbreviation[word], 1) & self.among({"."})
        self.is_stop = is_break[word] | (is_stop[word] & ~abbreviated)
        opens = np.roll(self.is_stop, 1) | (np.diff(self.text, prepend=-1) > 0)
        # "O.K." is one word, whose stop may also be its sentence's.
        may_close = self.where(
            lambda word: word[0].isalpha() and word[-1] == "." and word not in ("e.g.", "i.e.")
        )
        opens |= np.roll(may_close, 1) & self.is_capitalised
        size = sizes[word]
        self.piece_starts = np.append(0, size.cumsum())
        opens |= _cuts_of_long_sentences(opens, self.piece_starts[:-1])
        self.sentence = opens.cumsum() - 1
        self.sentence_starts = np.append(np.flatnonzero(opens), len(word))

        table, table_starts = np.fromiter(chain.from_iterable(pieces), np.int64), sizes.cumsum() - sizes
        shift = (table_starts[word] - self.piece_starts[:-1]).repeat(size)
        self.pieces = table[np.arange(len(shift)) + shift]

    def __len__(self) -> int:
        return len(self.start)

    def where(self, holds: Callable[[str], bool]) -> np.ndarray:
        """A mask of the words, by their lower-case spelling."""
        return np.array([bool(spelling) and holds(spelling) for spelling in self._spellings])[self._word]

    def among(self, spellings: Set[str]) -> np.ndarray:
        return np.fromiter(map(spellings.__contains__, self._spellings), bool)[self._word]

    def windows(self) -> np.ndarray:
        """The first word of each run of sentences that is read together, and then the number of words."""
        firsts = self.sentence_starts[:-1]
        sizes = np.diff(self.piece_starts[self.sentence_starts]).tolist()
        starts, filled, current = [], 0, -1
        for first, text, size in zip(firsts.tolist(), self.text[firsts].tolist(), sizes, strict=True):
            room = MOST_PIECES - 2 if size <= _SHORT_SENTENCE else _FULL_WINDOW
            if text != current or filled + size > room:
                starts.append(first)
                filled, current = 0, text
            filled += size
        return np.array([*starts, len(self)])

    def window_pieces(self, first: int, stop: int) -> tuple[np.ndarray, np.ndarray]:
        """A window's pieces between the opening and the closing one, and the place of each word's first."""
        bounds = self.piece_starts[first : stop + 1]
        pieces = np.concatenate([[OPENING_PIECE], self.pieces[bounds[0] : bounds[-1]], [CLOSING_PIECE]])
        return pieces, bounds[:-1] - bounds[0] + 1


def _cuts_of_long_sentences(opens: np.ndarray, piece_starts: np.ndarray) -> np.ndarray:
    into_sentence = piece_starts - np.maximum.accumulate(np.where(opens, piece_starts, 0))
    return np.diff(into_sentence // (MOST_PIECES - 2 - _PIECES_OF_A_WORD), prepend=0) > 0


def _without_original(text: str) -> str:
    """Blanks all but the English of "(Translated by Google) … (Original) …", in either order."""
    marks = list(_TRANSLATION.finditer(text)) if "(" in text else []
    translation = next((mark for mark in marks if mark[0][1] in "Tt"), None)
    if translation is None:
        return text
    end = next((mark.start() for mark in marks if mark.start() > translation.start()), len(text))
    return text[translation.end() : end].rjust(end).ljust(len(text))


@lru_cache(maxsize=2**17)
def _describe(word: str, tokenizer: "CompiledTokenizer") -> _Word:
    is_break = bool(_LINE_BREAK.match(word))
    spelling = unicodedata.normalize("NFC", unescaped(word)).translate(_ODD_APOSTROPHES).lower().strip()
    if is_break:
        spelling = "."
    elif len(word) > 1 and (word[0] == "<" or "://" in word):
        spelling = ""
    elif len(word) > 1 and word[0] in ".!?…-*_=~":
        spelling = "..." if word[0] == "." else word[0]
    pieces = tokenizer.encode(spelling.encode(errors="ignore").decode(), add_special_tokens=False).ids
    is_stop = spelling[:1] in (".", "!", "?", "…") and not is_break
    is_markup = len(word) > 1 and (";" in word or not spelling)
    kinds = is_stop, is_break, spelling in _ABBREVIATIONS, word.istitle(), is_markup
    return _Word(spelling, pieces[:_PIECES_OF_A_WORD], *kinds)
