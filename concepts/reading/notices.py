"""Sentences that a platform adds to many reviews, or posts in place of one. They are no opinion.

Repetition alone cannot tell them, since reviewers repeat "The staff were very friendly" too. So a sentence
that opens or closes several texts is also weighed for its voice: the log odds that a platform wrote it. The
less likely it is that reviewers repeat it by chance, the lower its voice may be.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from statistics import median

import numpy as np

from concepts.reading.networks.weights import FOLDER
from concepts.reading.reader import reader_named

Notices = frozenset[str]
"""Hashes, so that no word of a review is stored with them."""

VOICE_WEIGHTS = FOLDER / "voices.npy"
_SENTENCE = re.compile(r"[^\W_](?:[^.!?…\n\r\[\]()<>|]+|(?<=\w)\.(?=[a-z\d]))*")
_WORD, _NUMBER = re.compile(r"[^\W_]+"), re.compile(r"\d[\d.,]*")
_RUN_ON = re.compile(r"(?<=[a-z ])[A-Z]")  # where a footer may follow a text that has no stop
_EDGE_SENTENCES, _EDGE_CHARACTERS = 4, 500
_MOST_TEXTS = 20_000
_LEAST_TEXTS, _LEAST_SHARE, _LARGE_SHARE = 3, 0.001, 0.01
_FEW_WORDS, _MANY_WORDS = 4, 8
# The voice that is enough by itself; where a reader finds no verdict; for many words in a large share of
# the texts; and where besides those texts differ, in a corpus whose sentences are mostly written once.
_SURE, _LIKELY, _POSSIBLE, _UNLIKELY = 3, 0, -2, -5
_SURE_OPINION = 0.7
_INSTEAD = "instead of a review: "


def find_notices(texts: Sequence[str]) -> Notices:
    texts = list(filter(None, texts))
    texts = texts[:: len(texts) // _MOST_TEXTS + 1]
    # A notice is short. A long text that comes again is one review, listed under several items.
    texts = [text for text in texts if len(text) < _EDGE_CHARACTERS / 2] + sorted(
        {text for text in texts if len(text) >= _EDGE_CHARACTERS / 2}
    )
    holders = defaultdict(list)
    for text in texts:
        for words in {words for words, _, _ in _at_the_edges(text)}:
            holders[words].append(text)
    is_varied = sum(len(own) == 1 for own in holders.values()) > sum(map(len, holders.values())) / 3

    def is_notice(words: str, own: list[str]) -> bool:
        size = words.count(" ") + 1
        if size < _FEW_WORDS:
            return size > 1 and voice(words) > _SURE + 1 and not _is_opinion(words)
        if size < _MANY_WORDS or len(own) < _LARGE_SHARE * len(texts):
            return voice(words) > _SURE or (voice(words) > _LIKELY and not _is_opinion(words))
        return voice(words) > (_UNLIKELY if is_varied and len(set(own)) > _LEAST_TEXTS else _POSSIBLE)

    least = max(_LEAST_TEXTS, _LEAST_SHARE * len(texts))
    found = [words for words, own in holders.items() if len(own) >= least and is_notice(words, own)]
    instead = [_INSTEAD + words for words in found if _is_a_form_letter(words, holders[words])]
    return frozenset(map(_hashed, found + instead))


def notices_in(text: str, notices: Notices) -> Iterator[tuple[int, int]]:
    """Their offsets. One that is posted in place of a review takes the whole text."""
    for words, start, end in _at_the_edges(text) if notices else ():
        if _hashed(words) in notices:
            yield (0, len(text)) if _hashed(_INSTEAD + words) in notices else (start, end)


def sentences(text: str, start: int = 0, end: int | None = None) -> list[tuple[str, int, int]]:
    """Each one's words, without case, marks or the values of numbers, and its offsets."""
    found = _SENTENCE.finditer(text, start, end or len(text))
    return [(" ".join(_WORD.findall(_NUMBER.sub("0", each[0].lower()))), *each.span()) for each in found]


def pieces_of(words: str) -> list[int]:
    return sorted(set(reader_named("quick").parts[0].pieces(words)))


def voice(words: str) -> float:
    pieces, weights = pieces_of(words), _voice_weights()
    return float(weights[pieces].sum() / max(len(pieces), 1) ** 0.5 + weights[-1])


@cache
def _voice_weights() -> np.ndarray:
    return np.load(VOICE_WEIGHTS).astype(np.float32)


def _at_the_edges(text: str) -> set[tuple[str, int, int]]:
    closing = sentences(text, max(len(text) - _EDGE_CHARACTERS, 0))
    opening = sentences(text, 0, _EDGE_CHARACTERS) if len(text) > _EDGE_CHARACTERS else closing
    run_ons = [
        sentences(text, capital.start(), end)[0]
        for _, start, end in closing[-1:]
        for capital in _RUN_ON.finditer(text, start + 1, end)
    ]
    return {*opening[:_EDGE_SENTENCES], *closing[-_EDGE_SENTENCES:], *run_ons}


def _is_opinion(words: str) -> bool:
    """ "Customer support was helpful" is in a platform's words, and yet a plain verdict."""
    found = reader_named("quick").read([words])
    return bool((found["confidence"] >= _SURE_OPINION).any())


def _is_a_form_letter(notice: str, texts: list[str]) -> bool:
    """Whether the rest of its texts is much the same from one to the next, and in no reviewer's voice."""
    rests = [" ".join(words for words, _, _ in sentences(text) if words != notice) for text in texts[:50]]
    words = " ".join(rests).split()
    is_alike = len(set(words)) <= len(words) / 2 and len(words) > _FEW_WORDS * len(rests)
    return is_alike and median(map(voice, rests)) > _POSSIBLE


def _hashed(words: str) -> str:
    return hashlib.blake2b(words.encode(), digest_size=8).hexdigest()
