"""The term that a feature's words stand for in another language, and its English twin."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from concepts.hierarchy.trade_files import Trade
from concepts.hierarchy.trades import Trades, atlas
from concepts.languages.en.dictionary import is_word
from concepts.languages.en.spelling import canonical, word_key
from concepts.languages.glossary import LONGEST_ENTRY, Glossary, Meaning, Word, glossary_of
from concepts.languages.language import ENGLISH, LANGUAGES, Language
from concepts.reading.networks.base_model import MULTILINGUAL_BASE
from concepts.text_vectors import text_vectors

# How far the nearest English term must lead the next ones, by cosine, to be the same as a word or its parent.
# A word that the encoder does not know is close to every rare term, so nearness alone is right half the time.
# Of the glossaries' words, these leads place about nine and eight in ten rightly.
SAME, KIND, RUNNERS_UP = 0.2, 0.12, 10
_SHORTEST_HEAD = {True: 4, False: 1}  # letters of a compound's head, in languages with spaces and without
_LONGEST_TERM = 40  # characters


class Term(NamedTuple):
    lemma: str
    start: int  # within the phrase
    end: int
    meanings: Sequence[Meaning] = ()
    is_compound: bool = False  # the meanings are those of its head


class Twin(NamedTuple):
    term: str
    english: str  # "" where nothing is near
    is_kind: bool


@lru_cache(maxsize=2**16)
def term_in(phrase: str, language: Language) -> Term | None:
    """The longest of the glossary's terms that holds the phrase's head, or else that head."""
    glossary = glossary_of(language)
    words = glossary.words_in(phrase)
    runs = [
        list(run) for is_function, run in groupby(words, lambda word: word.is_function) if not is_function
    ]
    found = [_of_run(glossary, words, run) for run in (runs if language.has_spaces else runs[::-1])[:2]]
    # "La calidad de la comida" is about the food.
    is_measure = (
        len(found) > 1 and found[0].meanings and found[0].meanings[0].english in ENGLISH.words("measures")
    )
    best = found[1] if is_measure and found[1].meanings else next(iter(found), None)
    return best if best and len(best.lemma) <= _LONGEST_TERM and not best.lemma[0].isdigit() else None


def twins_of(terms: Sequence[Term], language: Language, trades: Trades) -> list[Twin]:
    """By the glossary, in the sense that the shop's trades have; or else by the nearest of their words."""
    glossary = glossary_of(language)
    unlisted = sorted({term.lemma for term in terms if term.is_compound or not term.meanings})
    nearest = dict(zip(unlisted, _nearest(list(map(glossary.shown, unlisted)), trades), strict=True))

    def twin(term: Term) -> Twin:
        near, lead = nearest.get(term.lemma, ("", 0))
        if lead >= SAME or not term.meanings:
            english, is_kind = canonical(near) if lead >= KIND else "", lead < SAME
        else:
            english, is_kind = _in_trades(term.meanings, trades), term.is_compound
        return Twin(term_id(term.lemma, english, language), english, is_kind and bool(english))

    return list(map(twin, terms))


def term_id(lemma: str, english: str, language: Language) -> str:
    """With its language, where the same letters mean something else in an earlier one: "pain (fr)"."""
    if english and word_key(lemma) == word_key(english):
        return english if canonical(lemma) == lemma else lemma
    earlier = list(LANGUAGES.values())[1 : list(LANGUAGES).index(language.code)]
    senses = (glossary_of(each).meanings_as_written(lemma) for each in earlier)
    is_taken = any(own and english not in (canonical(each.english) for each in own) for own in senses)
    is_english = lemma.isascii() and (is_word(lemma) or word_key(lemma) in atlas().listing)
    return f"{lemma} ({language.code})" if is_taken or is_english else lemma


def _of_run(glossary: Glossary, words: list[Word], run: list[Word]) -> Term:
    language = glossary.language
    heads = run if language.is_head_first else run[::-1]
    for span in _spans_with(words, heads[0]):
        if meanings := glossary.meanings(span):
            return Term(language.lower(meanings[0].spelling), span[0].start, span[-1].end, meanings)
    whole = heads[:1] if language.has_spaces else run  # a dictionary cuts the words that it lacks to pieces
    lemma = language.lemma("".join(word.written for word in whole))
    term = Term(lemma, whole[0].start, whole[-1].end)
    for start in range(
        1, 0 if language.is_head_first else len(lemma) - _SHORTEST_HEAD[language.has_spaces] + 1
    ):
        if meanings := glossary.meanings_as_written(lemma[start:]):
            return term._replace(meanings=meanings, is_compound=True)
    for word in heads[1:]:  # what was taken for the head may be an adjective
        if meanings := glossary.meanings([word]):
            return Term(language.lower(meanings[0].spelling), word.start, word.end, meanings)
    return term


def _spans_with(words: list[Word], head: Word) -> Iterator[list[Word]]:
    """The longest first."""
    place = words.index(head)
    for size in range(min(len(words), LONGEST_ENTRY), 0, -1):
        for first in range(max(place - size + 1, 0), min(place, len(words) - size) + 1):
            if not words[first].is_function and not words[first + size - 1].is_function:
                yield words[first : first + size]


def _in_trades(meanings: Sequence[Meaning], trades: Trades) -> str:
    known = (x.english for x in meanings if trades.entry(x.english) or trades.is_item(x.english))
    return canonical(next(known, meanings[0].english))


def _nearest(words: list[str], trades: Trades) -> list[tuple[str, float]]:
    if not words:
        return []
    terms, vectors = _english_vectors(tuple(trades.all))
    likeness = text_vectors(words, MULTILINGUAL_BASE) @ vectors.T
    nearest = np.sort(likeness)[:, -1 - RUNNERS_UP :]
    leads = (nearest[:, -1] - nearest[:, :-1].mean(1)).round(3).tolist()
    return [(terms[best], lead) for best, lead in zip(likeness.argmax(1), leads, strict=True)]


@lru_cache(maxsize=2)
def _english_vectors(trades: tuple[Trade, ...]) -> tuple[list[str], np.ndarray]:
    named = (word for trade in trades for entry in trade.entries for word in entry.words)
    others = (word for trade in trades for word in (*trade.items.values(), *trade.empty.values()))
    terms = list(dict.fromkeys([*named, *others]))
    return terms, text_vectors(terms, MULTILINGUAL_BASE)
