"""Swearing, people's names and street addresses in the languages other than English."""

import re
from collections.abc import Iterator
from functools import cache

from concepts.languages.en.people import is_given_name
from concepts.languages.glossary import Word, glossary_of
from concepts.languages.language import Language

_OPENS_A_SENTENCE = re.compile(r"(?:^|[.!?…:\n¡¿])\W*\Z")
_REACH = 40  # characters before a word
_TITLES_FOLLOW = ("ja", "zh", "tr")


def unfit_in(text: str, language: Language) -> Iterator[tuple[int, int]]:
    """The offsets of what no quote may hold."""
    swearing, innocent, addresses = _patterns(language)
    # Letter by letter, so that offsets stay.
    lower = "".join(small if len(small := language.lower(each)) == 1 else each for each in text)
    harmless = [found.span() for found in innocent.finditer(lower)]
    for found in swearing.finditer(lower):
        if not any(start <= found.start() and found.end() <= end for start, end in harmless):
            yield found.span()
    yield from (found.span() for found in addresses.finditer(text))
    yield from people_in(text, language)


def people_in(text: str, language: Language, surely: bool = False) -> Iterator[tuple[int, int]]:
    """Unless it must `surely` be one, so is any capital in mid-sentence. In German those tell nothing."""
    glossary, words = glossary_of(language), language.words
    found = glossary.words_in(text)
    lower = ["", *(language.lower(word.written) for word in found), ""]

    def is_name(word: Word, before: str, own: str, after: str) -> bool:
        if word.is_function or own in words("titles") or own in words("roles"):
            return False
        is_common = bool(glossary.meanings_as_written(own))
        is_titled = (after if language.code in _TITLES_FOLLOW else before) in words("titles")
        if not language.has_spaces:
            is_given = own in words("given_names") or own.lstrip("小老阿") in words("given_names")
            is_cued = is_titled or after in words("roles") or before in ("小", "老", "阿")
            return not is_common and (is_titled or (is_given and (len(own) > 1 or is_cued)))
        if own in words("given_names") and not is_common:
            return True
        if not word.written[0].isupper() or is_common:
            return is_titled and word.written[0].isupper()
        if is_titled or is_given_name(own):
            return True
        if language.capitalises_nouns or surely:
            return before in words("roles")
        return word.written.istitle() and not _OPENS_A_SENTENCE.search(
            text[max(word.start - _REACH, 0) : word.start]
        )

    for word, *around in zip(found, lower, lower[1:], lower[2:], strict=False):
        if is_name(word, *around):
            yield word.start, word.end


@cache
def _patterns(language: Language) -> tuple[re.Pattern[str], ...]:
    swearing, innocent, addresses = (
        "|".join(f"(?:{each})" for each in sorted(language.words(kind))) or "(?!)"
        for kind in ("swearing", "innocent", "addresses")
    )
    swearing = rf"(?<!\w)(?:{swearing})(?!\w)" if language.has_spaces else swearing
    return tuple(re.compile(each, re.IGNORECASE) for each in (swearing, innocent, addresses))
