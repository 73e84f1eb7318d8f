"""Mentions in the languages other than English. Each has a term in its own language, and an English twin."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import pandas as pd

from concepts.languages.en.spelling import canonical
from concepts.languages.glossary import glossary_of
from concepts.languages.language import Language
from concepts.languages.screening import people_in
from concepts.languages.twins import Twin, term_id, term_in, twins_of
from concepts.reading.networks.heads import ALSO_IMPLIED
from concepts.reading.terms.vocabulary import Vocabulary

NO_TWIN = "?"
"""In the place of `english`, for a term that has no place in a tree."""
_CONTEXT = 30  # characters in which a title or a role may stand beside a name
_HYPHENATED = re.compile(r"\b[^\W\d_]+(?:-[^\W\d_]+)+")
_SPAN = ["review", "start", "end"]


def english_terms(texts: Sequence[str], read: pd.DataFrame, language: Language) -> Iterator[str]:
    """Of the features that the glossary has, by which the shop's trades are known."""
    for review, start, end in _rows(read[read["named"]], *_SPAN):
        if (term := term_in(texts[review][start:end], language)) and term.meanings:
            yield term.meanings[0].english


def foreign_opinions(
    texts: Sequence[str], read: pd.DataFrame, language: Language, vocabulary: Vocabulary
) -> pd.DataFrame:
    """`read` has the opinions of one language's reviews. The result has the columns of `Mined.opinions`."""
    gloss = cache(glossary_of(language).gloss)
    said = [
        texts[review][start:end]
        for review, start, end in _rows(read, "review", "opinion_start", "opinion_end")
    ]
    glosses = [
        gloss(words, side) if side else ""
        for words, side in zip(said, read["polarity"].tolist(), strict=True)
    ]
    read = read.assign(opinion=pd.array(said, "str"), gloss=pd.array(glosses, "str"))
    named = _named(texts, read[read["named"]], language, vocabulary)
    return pd.concat([named, _implied(read[~read["named"]], named, language, vocabulary)])


def _named(
    texts: Sequence[str], spans: pd.DataFrame, language: Language, vocabulary: Vocabulary
) -> pd.DataFrame:
    trades, rows, spans = vocabulary.trades, [], _with_hyphens(texts, spans) if language.has_spaces else spans
    terms = [term_in(texts[review][start:end], language) for review, start, end in _rows(spans, *_SPAN)]
    twins = iter(twins_of([term for term in terms if term], language, trades))
    for (review, start, end, implies), term in zip(_rows(spans, *_SPAN, "implies"), terms, strict=True):
        text, twin = texts[review], next(twins) if term else Twin("", "", False)
        start, end = (start + term.start, start + term.end) if term else (start, end)
        form = language.lower(text[start:end])
        if term and (own := canonical(term.lemma)) in vocabulary.known:
            twin = Twin(own, own, False)
        elif term and not term.meanings and implies != "taste" and _is_a_person(text, start, end, language):
            twin = _in_language(trades.person, language)
            form = twin.term
        elif not twin.english and implies == "taste" and trades.entry("food"):
            twin = Twin(twin.term, "food", True)
        rows.append((twin.term, form, start, end, twin.english or NO_TWIN, twin.is_kind))
    found = pd.DataFrame(rows, spans.index, ["term", "form", "start", "end", "english", "is_kind"])
    found = found.astype(
        {"term": "str", "form": "str", "start": int, "end": int, "english": "str", "is_kind": bool}
    )
    return spans.assign(**found, implied=False)[found["term"] != ""]


def _with_hyphens(texts: Sequence[str], spans: pd.DataFrame) -> pd.DataFrame:
    """The reader may cut "petit-déjeuner" in two, and half of it is lunch."""
    whole = []
    for review, start, end in _rows(spans, *_SPAN):
        around = _HYPHENATED.finditer(texts[review], max(start - _CONTEXT, 0), end + _CONTEXT)
        touched = [word.span() for word in around if word.start() < end and start < word.end()]
        whole.append((min([start, *(a for a, _ in touched)]), max([end, *(b for _, b in touched)])))
    return spans.assign(start=[x for x, _ in whole], end=[x for _, x in whole]).drop_duplicates(_SPAN)


def _implied(
    opinions: pd.DataFrame, named: pd.DataFrame, language: Language, vocabulary: Vocabulary
) -> pd.DataFrame:
    """Opinions that name no feature, and those whose words add one."""
    trades, kept, twins = vocabulary.trades, [], []
    served = {
        (review, start): english
        for review, start, english in _rows(named, "review", "opinion_start", "english")
    }
    is_named = set(_rows(named, "review", "quote_start", "polarity", "english"))
    for review, start, *verdict, implies in _rows(
        opinions, "review", "start", "quote_start", "polarity", "implies"
    ):
        feature = served.get((review, start), "")
        is_of_the_item = not feature or trades.is_empty(feature) or trades.is_item(feature)
        adds = implies not in ("", feature) and (is_of_the_item or implies in ALSO_IMPLIED)
        kept.append((adds or not feature) and (review, *verdict, implies) not in is_named)
        twins.append(_in_language(implies if adds else "", language))
    terms, english = (pd.array([twin[field] for twin in twins], "str") for field in (0, 1))
    found = opinions.assign(
        term=terms, form=terms, english=english, is_kind=False, implied=True, itself=False
    )
    return found[pd.array(kept, bool)]


@cache
def _in_language(english: str, language: Language) -> Twin:
    name = language.lower(glossary_of(language).names.get(english, english))
    return Twin(term_id(name, english, language) if english else "", english, False)


def _is_a_person(text: str, start: int, end: int, language: Language) -> bool:
    first = max(start - _CONTEXT, 0)
    return any(
        first + a < end and start < first + b
        for a, b in people_in(text[first : end + _CONTEXT], language, surely=True)
    )


def _rows(table: pd.DataFrame, *columns: str) -> Iterable[tuple]:
    return zip(*(table[name].tolist() for name in columns), strict=True)
