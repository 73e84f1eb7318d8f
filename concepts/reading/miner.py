"""Text to mentions: a reader's opinions, each under a term of the corpus's vocabulary."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Literal, Self

import numpy as np
import pandas as pd

from basics.progress import Progress, silent
from concepts.hierarchy.trades import Trades
from concepts.languages.en.function_words import FUNCTION_WORDS
from concepts.languages.en.people import names_a_person, regulars
from concepts.languages.en.phrases import LONGEST_TERM
from concepts.languages.en.spelling import canonical
from concepts.languages.language import ENGLISH, LANGUAGES, Language
from concepts.reading.corpus import Reading, read_all
from concepts.reading.foreign import NO_TWIN, english_terms, foreign_opinions
from concepts.reading.markup import readable
from concepts.reading.networks.heads import ALSO_IMPLIED, IMPLIED_TERMS
from concepts.reading.notices import Notices
from concepts.reading.reader import ReaderName, reader_named
from concepts.reading.terms.cues import cued_terms, terms_by_trade
from concepts.reading.terms.vocabulary import MOST_TERMS, PAPER_CANDIDATES, Vocabulary, following_the_rating
from concepts.reading.workers import Workers

Features = Literal["default", "paper"]

_OF_A_PERSON = ("", "service", "wait")
_COLUMNS = [
    "review",
    "term",
    "form",
    "start",
    "end",
    "polarity",
    "opinion",
    "confidence",
    "implied",
    "itself",
]
_QUOTE = ["strength", "quote_start", "quote_end"]
_FOREIGN = ["english", "is_kind", "gloss"]
_CLAUSE_REACH = 30  # characters on either side of an opinion
_WORD = re.compile(r"\w+")
_NEXT_WORD = re.compile(r" ([a-z]{2,30})\b")
_POSSESSIVE = re.compile(r"['’]s\b")
_WORD_BEFORE, _WORD_AFTER = re.compile(r"\b[a-zA-Z]+[ -]\Z"), re.compile(r"[ -][a-zA-Z]+\b")
_NO_PHRASE = re.compile(r"(?:the |only |one )*(?:pro|con)s?\W*", re.IGNORECASE)
_OPEN_PHRASE = re.compile(r"\b(?:a|an|with|of|for|to|from|in|on|the)(?: [a-z]+){0,2}$")


@dataclass(frozen=True)
class Mined:
    opinions: pd.DataFrame
    """review (a place among the texts), term, form, start, end, polarity, opinion, confidence, implied,
    itself, strength, quote_start, quote_end. An implied opinion has its own offsets, and "" for no term.

    In other languages: `english`, the term's twin or what it `is_kind` of, and the opinion's `gloss`.
    """
    reading: Reading
    trades: Trades

    @cached_property
    def mentions(self) -> pd.DataFrame:
        """Those that the graph keeps: with a term that says something."""
        terms = in_english(self.opinions)["term"]
        kept = [
            term for term in terms.unique() if term not in ("", NO_TWIN) and not self.trades.is_empty(term)
        ]
        return self.opinions[terms.isin(kept)]


@dataclass(frozen=True)
class Miner:
    reader: ReaderName = "careful"
    vocabulary: Vocabulary = Vocabulary()  # noqa: RUF009 (it is frozen)
    notices: Notices = frozenset()
    is_multilingual: bool | None = None  # None leaves it to each batch of texts

    @classmethod
    def fit(
        cls,
        reader: ReaderName,
        texts: Sequence[str],
        reading: Reading,
        ratings: np.ndarray,
        features: Features = "default",
        known_terms: Iterable[str] = (),
        own_atlas: str = "",
    ) -> Self:
        """Learn the vocabulary of texts that have been read. Only the paper's choice looks at the ratings."""
        read = _by_language(reading)
        named = read[ENGLISH][read[ENGLISH]["named"]]
        foreign = Counter(term for each in list(read)[1:] for term in english_terms(texts, read[each], each))
        phrases, most = (
            _words(texts, named, "start", "end"),
            PAPER_CANDIDATES if features == "paper" else MOST_TERMS,
        )
        vocabulary = Vocabulary.learn(
            phrases, named["capitalised"].tolist(), known_terms, most, own_atlas, foreign
        )
        spans = named[["review", "start", "end"]].to_numpy().tolist()
        vocabulary = replace(vocabulary, people=regulars((texts[n], start, end) for n, start, end in spans))
        if features == "paper":
            found = cls(reader, vocabulary).mentions_in(texts, reading).mentions
            terms = following_the_rating(found["review"].to_numpy(), found["term"].to_numpy(), ratings)
            return cls(
                reader,
                replace(vocabulary, terms=terms, is_open=False),
                reading.notices,
                reading.is_multilingual,
            )
        terms = vocabulary.terms.union(filter(None, IMPLIED_TERMS), cued_terms(vocabulary.trades))
        return cls(reader, replace(vocabulary, terms=terms), reading.notices, reading.is_multilingual)

    def opened(self) -> Self:
        """For a review that arrives later: its words had no chance to be among the corpus's commonest."""
        return replace(self, vocabulary=replace(self.vocabulary, is_open=True))

    def mine(
        self,
        texts: Sequence[str],
        progress: Progress = silent,
        saved: Path | None = None,
        workers: Workers | None = None,
    ) -> Mined:
        """Offsets count code points. A review's mentions depend on its own text alone."""
        reader = reader_named(self.reader)
        return self.mentions_in(
            texts, read_all(reader, texts, progress, saved, self.notices, self.is_multilingual, workers)
        )

    def mentions_in(self, texts: Sequence[str], reading: Reading) -> Mined:
        others = _by_language(reading)
        read = others.pop(ENGLISH)
        read = read.assign(opinion=pd.array(_whole_opinions(texts, read), "str"))
        named = self._named(texts, read[read["named"]])
        parts = [named, self._implied(texts, read[~read["named"]], named), self._known(texts, named, reading)]
        parts = [
            part.assign(english="", is_kind=False, gloss="") for part in parts if len(part) or part is named
        ]
        parts += [foreign_opinions(texts, own, language, self.vocabulary) for language, own in others.items()]
        opinions = pd.concat([part[_COLUMNS + _QUOTE + _FOREIGN] for part in parts])
        opinions = opinions.sort_values(["review", "start"], kind="stable", ignore_index=True)
        return Mined(opinions, reading, self.vocabulary.trades)

    def _named(self, texts: Sequence[str], spans: pd.DataFrame) -> pd.DataFrame:
        def term_of(phrase: str) -> tuple[str, str, int, int]:
            term, start, end, is_written = self.vocabulary.choose(phrase) or ("", 0, 0, False)
            return term, phrase[start:end].lower() if is_written else term, start, end

        vocabulary, trades = self.vocabulary, self.vocabulary.trades
        spans = _widened(texts, spans, trades.compounds)
        phrases = _words(texts, spans, "start", "end")
        rows, is_listed = list(map(cache(term_of), phrases)), cache(trades.entry)
        places = zip(*(spans[name].tolist() for name in ("review", "start", "end", "implies")), strict=True)
        for row, (review, start, end, implies) in enumerate(places):
            phrase, term = phrases[row], rows[row][0]
            if (phrase.islower() and is_listed(term)) or term in vocabulary.known:
                continue
            if phrase.lower() in vocabulary.people or names_a_person(texts[review], start, end):
                # "Luigi's is delicious" speaks of no waiter.
                person = trades.person if implies in _OF_A_PERSON and not _POSSESSIVE.search(phrase) else ""
                rows[row] = person, person, 0, end - start
        found = pd.DataFrame(rows, spans.index, ["term", "form", "start", "end"])
        found = found.astype({"term": "str", "form": "str", "start": int, "end": int})
        found[["start", "end"]] = found[["start", "end"]].add(spans["start"], axis=0)
        return spans.assign(**found, implied=False)[found["term"] != ""]

    def _implied(self, texts: Sequence[str], opinions: pd.DataFrame, named: pd.DataFrame) -> pd.DataFrame:
        """Opinions that name no feature, or none that is kept, and those whose words add a feature."""
        place = ["review", "opinion_start", "opinion_end"]
        served = named[named["opinion_end"] > 0].drop_duplicates(place)
        both = opinions.merge(served[[*place, "term", "itself"]], "left", place, suffixes=("_own", ""))
        feature, trades = both["term"].fillna(""), self.vocabulary.trades
        wholes = [
            term for term in feature.unique() if not term or trades.is_empty(term) or trades.is_item(term)
        ]
        is_of_the_item = both["itself"].eq(True) | feature.isin(wholes)
        loose = both[is_of_the_item]
        clauses = loose.assign(
            left=np.maximum(loose["quote_start"], loose["start"] - _CLAUSE_REACH),
            right=np.minimum(loose["quote_end"], loose["end"] + _CLAUSE_REACH),
        )
        said = _words(texts, loose, "start", "end"), _words(texts, clauses, "left", "right")
        by_trade = terms_by_trade(trades, loose["implies"].tolist(), *said, self.reader == "careful")
        both.loc[is_of_the_item, "implies"] = pd.array(by_trade, both["implies"].dtype)
        implies = both["implies"]
        counts = implies.isin(self.vocabulary.terms) | self.vocabulary.is_open
        adds = counts & (implies != "") & (implies != feature)
        adds &= is_of_the_item | implies.isin(ALSO_IMPLIED)
        # "The wait was an hour" has named the term that it implies.
        verdict = ["review", "quote_start", "polarity"]
        is_named = pd.MultiIndex.from_frame(both[[*verdict, "implies"]]).isin(
            pd.MultiIndex.from_frame(named[[*verdict, "term"]])
        )
        term = implies.where(adds, "")
        return both.assign(term=term, form=term, implied=True, itself=False)[
            (adds | (feature == "")) & ~is_named
        ]

    def _known(self, texts: Sequence[str], named: pd.DataFrame, reading: Reading) -> pd.DataFrame:
        """The user's own terms count wherever they stand. One that the reader passed over is neutral."""
        rows, known = [], self.vocabulary.known
        openings = {term.split()[0][:3] for term in known}
        taken = named.groupby("review")[["start", "end"]].agg(list).T.to_dict("list") if known else {}
        for review in np.flatnonzero((reading.languages == ENGLISH.code) & bool(known)).tolist():
            words = list(_WORD.finditer(text := readable(texts[review], reading.notices)))
            spans = list(zip(*taken.get(review, ()), strict=True))
            for first in (n for n, word in enumerate(words) if word[0][:3].lower() in openings):
                for last in reversed(words[first : first + LONGEST_TERM]):
                    start, end = words[first].start(), last.end()
                    is_free = not any(start < right and left < end for left, right in spans)
                    if is_free and (term := canonical(form := text[start:end].lower())) in known:
                        rows.append(
                            (review, term, form, start, end, 0, "", 0.0, False, False, 0.0, start, end)
                        )
                        spans.append((start, end))
        return pd.DataFrame(rows, columns=_COLUMNS + _QUOTE)

    def to_json(self) -> str:
        vocabulary = self.vocabulary
        sets = {name: sorted(getattr(vocabulary, name)) for name in ("terms", "known", "names", "people")}
        sets["notices"] = sorted(self.notices)
        trades = {"trade_ids": vocabulary.trade_ids, "own_atlas": vocabulary.own_atlas}
        return json.dumps(
            {
                "reader": self.reader,
                "is_multilingual": self.is_multilingual,
                "is_open": vocabulary.is_open,
                **sets,
                **trades,
            },
            sort_keys=True,
        )

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text)
        terms, known, names, people, notices = (
            frozenset(stored[name]) for name in ("terms", "known", "names", "people", "notices")
        )
        vocabulary = Vocabulary(
            terms, known, stored["is_open"], names, tuple(stored["trade_ids"]), stored["own_atlas"], people
        )
        return cls(stored["reader"], vocabulary, notices, stored["is_multilingual"])


def mine_corpus(
    reader: ReaderName,
    texts: Sequence[str],
    ratings: np.ndarray,
    features: Features = "default",
    known_terms: Iterable[str] = (),
    progress: Progress = silent,
    saved: Path | None = None,
    multilingual: bool | None = None,
) -> Mined:
    """As a first load would."""
    reading = read_all(reader_named(reader), texts, progress, saved, None, multilingual)
    return Miner.fit(reader, texts, reading, ratings, features, known_terms).mentions_in(texts, reading)


def in_english(opinions: pd.DataFrame) -> pd.DataFrame:
    """With each foreign term's twin in its place."""
    is_foreign = opinions["english"] != ""
    return opinions.assign(
        **{name: opinions[name].mask(is_foreign, opinions["english"]) for name in ("term", "form")}
    )


def _by_language(reading: Reading) -> dict[Language, pd.DataFrame]:
    """English comes first, and is always there."""
    opinions = reading.opinions
    codes = reading.languages[opinions["review"].to_numpy()]
    others = {
        each: opinions[codes == code]
        for code, each in LANGUAGES.items()
        if each is not ENGLISH and code in codes
    }
    is_english = (codes == ENGLISH.code) | ~np.isin(codes, list(LANGUAGES))
    return {ENGLISH: opinions[is_english]} | (others if reading.is_multilingual else {})


def _widened(texts: Sequence[str], spans: pd.DataFrame, compounds: Set[str]) -> pd.DataFrame:
    """A reader may mark only "check" of "check in", or "life" of "battery life"."""
    places = spans[["review", "start", "end"]].to_numpy().tolist()
    for place in places:
        text, (_, start, end) = texts[place[0]], place
        after, before = (
            _WORD_AFTER.match(text, end),
            _WORD_BEFORE.search(text, max(start - _CLAUSE_REACH, 0), start),
        )
        for left, right in (start, after.end() if after else end), (before.start() if before else start, end):
            if (
                right - left > end - start
                and text[left:right].lower().replace("-", " ").removesuffix("s") in compounds
            ):
                place[1:] = left, right
                break
    _, starts, ends = np.array(places, int).reshape(-1, 3).T
    return spans.assign(start=starts, end=ends).drop_duplicates(["review", "start", "end"])


def _whole_opinions(texts: Sequence[str], read: pd.DataFrame) -> list[str]:
    """A span stops short of any feature. "Soft, with fine" gets its "linens", unless it judges those."""
    opinions = _words(texts, read, "opinion_start", "opinion_end")
    places = zip(*(read[name].tolist() for name in ("review", "start", "opinion_end")), strict=True)
    for number, (review, feature_start, end) in enumerate(places):
        if _NO_PHRASE.fullmatch(opinions[number]):
            opinions[number] = ""
        elif _OPEN_PHRASE.search(opinions[number]) and (following := _NEXT_WORD.match(texts[review], end)):
            if following.start(1) == feature_start:
                opinions[number] = opinions[number].removeprefix("a ").removeprefix("an ")
            elif following[1] not in FUNCTION_WORDS:
                opinions[number] += following[0]
    return opinions


def _words(texts: Sequence[str], table: pd.DataFrame, start: str, end: str) -> list[str]:
    places = zip(table["review"].tolist(), table[start].tolist(), table[end].tolist(), strict=True)
    return [texts[review][left:right] for review, left, right in places]
