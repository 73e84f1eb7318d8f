"""A shopper's wishes in another language, word for word in English."""

import re
from collections.abc import Mapping

from concepts.languages.glossary import LONGEST_ENTRY, Glossary, Word, glossary_of
from concepts.languages.identify import likeliest_languages
from concepts.languages.language import ENGLISH, Language

_CLAUSE = re.compile(r"[^,;.!?+&/\n、，。]+")


def in_english(text: str, terms: Mapping[str, str], unknown: int) -> str | None:
    """`terms` are the shop's own, each with its English. None if `unknown` words or more are left."""
    best = None
    for language in likeliest_languages(text):
        if language is not ENGLISH:
            clauses = [_clause(glossary_of(language), each, terms) for each in _CLAUSE.findall(text)]
            if (left := sum(count for _, count in clauses)) < unknown:
                best, unknown = ", ".join(words for words, _ in clauses), left
    return best


def _clause(glossary: Glossary, text: str, terms: Mapping[str, str]) -> tuple[str, int]:
    """And how many words are left as they were. As in English, a thing follows what is said of it."""
    language, words, left = glossary.language, glossary.words_in(text), 0
    parts: list[tuple[list[str], list[str]]] = [([], [])]
    while words:
        size, said, thing = _first(glossary, words, terms)
        lower = language.lower(words[0].written)
        if said or thing:
            parts[-1][bool(thing)].append(said or thing)
        elif lower in language.words("negations"):
            parts.append((["no"], [])) if language.has_spaces and parts[-1][1] else parts[-1][0].insert(
                0, "no"
            )
        elif _joins(lower, language) or (words[0].is_function and all(parts[-1]) and len(lower) > 2):
            parts.append(([], []))
        elif not words[0].is_function and lower not in language.words("wish_words"):
            parts[-1][0].append(lower)
            left += 1
        words = words[size:]
    return ", ".join(" ".join(said + things) for said, things in parts if said or things), left


def _joins(word: str, language: Language) -> bool:
    return word in language.words("pauses") or word in language.words("turns")


def _first(glossary: Glossary, words: list[Word], terms: Mapping[str, str]) -> tuple[int, str, str]:
    """How many words the first known phrase has, and its English: as an opinion, or as a thing."""
    for size in range(min(len(words), LONGEST_ENTRY), 0, -1):
        span = words[:size]
        if not span[0].is_function and not span[-1].is_function:
            own = terms.get(glossary.language.lemma(span[0].written), "") if size == 1 else ""
            meanings = [each.english for each in glossary.meanings(span)]
            if thing := own or next((each for each in meanings if each in terms), ""):
                return size, "", thing
            if (said := glossary.opinion(span)) or meanings:
                return size, said, "" if said else meanings[0]
    return 1, "", ""
