"""Texts as the readers take them: words with their offsets, sentences, and windows of word pieces."""

import re
import unicodedata
from collections.abc import Callable, Sequence, Set
from copy import copy
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from concepts.languages.identify import without_original
from concepts.languages.language import ENGLISH, Language
from concepts.reading.networks.base_model import MOST_PIECES, Tokenizer
from loaders.entities import unescaped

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
_STOPS = ".!?…。"
_LONGEST_ABBREVIATION = 3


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

    def __init__(self, texts: Sequence[str], tokenizer: Tokenizer, language: Language = ENGLISH) -> None:
        self.texts, self.language, self._tokenizer = texts, language, tokenizer
        parts = _WORD.split(joined := "\n".join(map(without_original, texts)) + "\n")
        parts = parts if language is ENGLISH else _split_further(parts, language)
        edges = np.fromiter(map(len, parts), np.int64, len(parts)).cumsum()
        written = parts[1::2]
        if tokenizer.is_multilingual:
            starts = zip(written, edges[:-1:2].tolist(), strict=True)
            written = [" " * joined[start - 1].isspace() + word for word, start in starts]
        numbers = {word: number for number, word in enumerate(dict.fromkeys(written))}
        known = [_describe(word, tokenizer, language) for word in numbers]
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
        if (
            language is not ENGLISH
        ):  # a short word before a stop is an abbreviation, unless ICU ends a sentence
            found = np.searchsorted(start, np.fromiter(language.sentence_starts(joined), np.int64))
            abbreviated[found - 1] = False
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

    def only(self, sentences: np.ndarray) -> "Passages":
        """Those of a mask, as far as `windows` and `window_pieces` need them."""
        part, words, sizes = copy(self), sentences[self.sentence], np.diff(self.piece_starts)
        part.text, part.start, part.pieces = (
            self.text[words],
            self.start[words],
            self.pieces[words.repeat(sizes)],
        )
        part.piece_starts = np.append(0, sizes[words].cumsum())
        part.sentence_starts = np.append(0, np.diff(self.sentence_starts)[sentences].cumsum())
        return part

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
        return self._tokenizer.framed(self.pieces[bounds[0] : bounds[-1]]), bounds[:-1] - bounds[0] + 1


def _cuts_of_long_sentences(opens: np.ndarray, piece_starts: np.ndarray) -> np.ndarray:
    into_sentence = piece_starts - np.maximum.accumulate(np.where(opens, piece_starts, 0))
    return np.diff(into_sentence // (MOST_PIECES - 2 - _PIECES_OF_A_WORD), prepend=0) > 0


def _split_further(parts: list[str], language: Language) -> list[str]:
    """`parts` are gaps and words in turn, and so is the result."""
    finer = parts[:1]
    for word, gap in zip(parts[1::2], parts[2::2], strict=True):
        is_whole = (
            not word[0].isalpha() or ";" in word or "/" in word or (language.has_spaces and word.isalpha())
        )
        for each in [word] if is_whole else language.split(word):
            finer += [each, ""]
        finer[-1] = gap
    return finer


@lru_cache(maxsize=2**17)
def _describe(word: str, tokenizer: Tokenizer, language: Language) -> _Word:
    """`word` begins with a space where that matters to the tokenizer."""
    space, word = (" ", word[1:]) if word[0] == " " else ("", word)
    is_break = bool(_LINE_BREAK.match(word))
    written = (
        unicodedata.normalize("NFC" if language is ENGLISH else "NFKC", unescaped(word))
        .translate(_ODD_APOSTROPHES)
        .strip()
    )
    if is_break:
        written, space = ".", ""
    elif len(word) > 1 and (word[0] == "<" or "://" in word):
        written = ""
    elif len(word) > 1 and word[0] in ".!?…-*_=~":
        written = "..." if word[0] == "." else word[0]
    spelling = written.lower() if language is ENGLISH else language.lower(written)
    has_case = tokenizer.is_multilingual and not written.isupper()
    pieces = tokenizer.pieces(space + (written if has_case else spelling))
    is_stop = bool(spelling) and spelling[0] in _STOPS and not is_break
    is_markup = len(word) > 1 and (";" in word or not spelling)
    if language is ENGLISH:
        is_abbreviation = spelling in language.words("abbreviations")
    else:
        is_abbreviation = len(spelling) <= _LONGEST_ABBREVIATION
    return _Word(
        spelling, pieces[:_PIECES_OF_A_WORD], is_stop, is_break, is_abbreviation, word.istitle(), is_markup
    )
