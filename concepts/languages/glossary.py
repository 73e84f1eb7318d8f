"""What a language's words for features and opinions are in English."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple
from unicodedata import normalize

from concepts.languages.language import Language

LONGEST_ENTRY = 5  # words
_LETTERS = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_ACCENT = re.compile("[\u0300-\u036f]")
_KANA_ENDING = re.compile(r"(?<=..)[いなだたるの]$|(?<=[\u4e00-\u9fff])[いなだたるの的]$")
_MOST_UNGLOSSED = 3  # words of an opinion beside those that are known


class Word(NamedTuple):
    written: str
    start: int
    end: int
    is_function: bool


class Meaning(NamedTuple):
    english: str
    spelling: str  # as the glossary writes the word


class Glossary:
    def __init__(self, language: Language) -> None:
        self.language = language
        self._entries = list(_entries(language.lines("glossary")))
        self.names = {english: words[0] for english, words in self._entries}
        """Of English terms."""

    def words_in(self, text: str) -> list[Word]:
        language, words = self.language, []
        for run in _LETTERS.finditer(text):
            start = run.start()
            for part in language.split(run[0]):
                lower, function_words = language.lower(part), language.words("function_words")
                is_function = "'" in lower or lower in function_words
                words.append(Word(part, start, start := start + len(part), is_function))
        return words

    def meanings(self, words: Sequence[Word]) -> list[Meaning]:
        """Those of which it is the name come first. A word may have lost its accents, but not gained one."""
        keys = list(self._keys(words))
        return next(filter(None, (*map(self._meanings.get, keys), *map(self._unaccented.get, keys))), [])

    def meanings_as_written(self, word: str) -> list[Meaning]:
        return self._as_written.get(word, [])

    def shown(self, term: str) -> str:
        """A term, which is in lower case, as it stands in a sentence."""
        term = term.removesuffix(f" ({self.language.code})")
        if known := self.meanings_as_written(term):
            return known[0].spelling
        return term.title() if self.language.capitalises_nouns else term

    def gloss(self, opinion: str, side: int) -> str:
        """What an opinion says, in plain English, or "" if that is not sure."""
        words, found, left = self.words_in(opinion), list[str](), list[Word]()
        while words:
            sizes = range(min(len(words), LONGEST_ENTRY), 0, -1)
            known = ((size, self._opinion_of(words[:size])) for size in sizes)
            size, senses = next((each for each in known if each[1]), (1, {}))
            left += words[:size] * (not senses)
            words = words[size:]
            if senses:
                found.append(senses[side] if side in senses else f"not {senses[-side]}")
        negations = self.language.words("negations")
        is_negated = any(self.language.lower(word.written) in negations for word in left)
        if sum(not word.is_function for word in left) > _MOST_UNGLOSSED:
            return ""
        # The reader's side tells what a negation covers: "not bad" is praise, and "too quiet" is not known.
        turned = [each for each in found if each.startswith("not ") and each not in self._opinion_names]
        return "" if bool(turned) != is_negated else " and ".join(dict.fromkeys(found))

    def opinion(self, words: Sequence[Word]) -> str:
        return next(iter(self._opinion_of(words).values()), "")

    def _opinion_of(self, words: Sequence[Word]) -> dict[int, str]:
        return next(filter(None, map(self._opinions.get, self._opinion_keys(words))), {})

    def _keys(self, words: Sequence[Word]) -> Iterator[str]:
        """As written, and then by lemmas. Function words are left out: "menú del día" is "menú de día"."""
        language = self.language
        if not language.has_spaces:
            yield language.lower("".join(word.written for word in words))
        elif telling := [word.written for word in words if not word.is_function]:
            yield language.lower(" ".join(telling))
            yield " ".join(map(language.lemma, telling))

    def _opinion_keys(self, words: Sequence[Word]) -> Iterator[str]:
        """With function words, since one may be a negation."""
        if self.language.has_spaces:
            return self._keys([word._replace(is_function=False) for word in words])
        return (each for key in self._keys(words) for each in (key, _KANA_ENDING.sub("", key)))

    @cached_property
    def _as_written(self) -> dict[str, list[Meaning]]:
        found = defaultdict(list)
        for place in range(max(len(words) for _, words in self._entries)):
            for english, words in self._entries:
                for word in words[place : place + 1]:
                    found[self.language.lower(word)].append(Meaning(english, word))
        return dict(found)

    @cached_property
    def _meanings(self) -> dict[str, list[Meaning]]:
        keyed = [(list(self._keys(self.words_in(own[0].spelling))), own) for own in self._as_written.values()]
        # A word's own spelling goes before another word's lemma.
        return {keys[form]: own for form in (-1, 0) for keys, own in reversed(keyed) if keys}

    @cached_property
    def _unaccented(self) -> dict[str, list[Meaning]]:
        return {_ACCENT.sub("", normalize("NFD", key)): own for key, own in self._meanings.items()}

    @cached_property
    def _opinions(self) -> dict[str, dict[int, str]]:
        found = defaultdict[str, dict[int, str]](dict)
        for english, phrases in _entries(self.language.lines("opinions")):
            for key in (key for phrase in phrases for key in self._opinion_keys(self.words_in(phrase))):
                found[key].setdefault(1 if english[0] == "+" else -1, english[2:])
        return dict(found)

    @cached_property
    def _opinion_names(self) -> frozenset[str]:
        return frozenset(name for senses in self._opinions.values() for name in senses.values())


def _entries(lines: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
    for line in lines:
        english, _, words = line.partition(" = ")
        yield english, [word.strip() for word in words.split(",") if word.strip()]


glossary_of = cache(Glossary)
