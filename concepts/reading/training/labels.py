"""Labelled reviews: the public sets, and the model-labelled examples beside this file."""

import gzip
import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from concepts.languages.language import ENGLISH, LANGUAGES, Language
from concepts.reading.layout import HEADINGS
from concepts.reading.networks.heads import IMPLIED_TERMS

EXAMPLES = Path(__file__).parent / "examples"
Span = tuple[int, int]

_MARK = re.compile(r"\[(\d+) ([^][{}]+)\]|\{([\d,]*)([-+=])(?::(\w+))? ([^][{}]+)\}")
_SIGNS = {"-": -1, "=": 0, "+": 1}
_IMPLIED_NUMBERS = {term.split()[0]: number for number, term in enumerate(IMPLIED_TERMS) if term}
_LONGEST_CLAUSE = 90
# What stands before the first clause, and between the two.
_ADDITIONS = [("", " and "), ("", ", "), ("", ". ")]
_TURNS = [
    *(("", link) for link in (" but ", ", but ", " but ", ", however ", " although ", ", ", " and ", ". ")),
    *((opening, ", ") for opening in ("Although ", "While ")),
]


class Opinion(NamedTuple):
    feature: Span | None
    words: Span | None
    polarity: int
    implies: int | None = None  # a place in IMPLIED_TERMS; None where the set has no such labels


class Labelled(NamedTuple):
    text: str
    opinions: list[Opinion]
    marks_opinion_words: bool = True
    language: Language = ENGLISH


def read_public(path: Path) -> list[Labelled]:
    """A JSON line a text: {text, opinions: [{aspect, opinion, polarity}]}."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    marks_words = any(each["opinion"] for row in rows for each in row["opinions"])

    def opinion(aspect: list[int] | None, opinion: list[int] | None, polarity: int) -> Opinion:
        feature, words = ((span[0], span[1]) if span else None for span in (aspect, opinion))
        return Opinion(feature, words, polarity)

    return [Labelled(row["text"], [opinion(**each) for each in row["opinions"]], marks_words) for row in rows]


def read_examples(*folders: str) -> list[Labelled]:
    paths = (path for folder in folders for path in sorted((EXAMPLES / folder).glob("*.txt")))
    lines = (line for path in paths for line in path.read_text("utf-8").splitlines())
    return [parse_example(line) for line in lines if line]


def read_foreign_examples(folder: str = "") -> list[Labelled]:
    return [
        example._replace(language=language)
        for code, language in LANGUAGES.items()
        for example in read_examples(f"languages/{code}/{folder}")
    ]


def by_language(reviews: Sequence[Labelled]) -> dict[Language, list[Labelled]]:
    grouped = defaultdict(list)
    for review in reviews:
        grouped[review.language].append(review)
    return grouped


def parse_example(line: str) -> Labelled:
    """`[1 room]` is a feature, `{1-:size tiny}` an opinion of it and of size, `{+ love it}` one of none."""
    text, copied = "", 0
    named: dict[str, Span] = {}
    said = []
    for mark in _MARK.finditer(line):
        number, feature, targets, sign, implies, words = mark.groups()
        text += line[copied : mark.start()]
        span = len(text), len(text) + len(feature or words)
        text, copied = text + (feature or words), mark.end()
        if feature:
            named.setdefault(number, span)
        else:
            said += [
                (each, span, _SIGNS[sign], _IMPLIED_NUMBERS.get(implies, 0)) for each in targets.split(",")
            ]
    opinions = [Opinion(named.get(target), words, sign, implies) for target, words, sign, implies in said]
    unjudged = sorted(named.keys() - {target for target, *_ in said})
    return Labelled(text + line[copied:], opinions + [Opinion(named[each], None, 0) for each in unjudged])


def contrasts(reviews: Sequence[Labelled], count: int, chance: random.Random) -> Iterator[Labelled]:
    """A sentence of praise joined to a complaint from another review, so that each keeps its own side.

    The reviews are in one language.
    """
    by_side, language = defaultdict(list), reviews[0].language
    own = [
        [("", link) for link in sorted(language.words(kind))] for kind in ("turning_links", "adding_links")
    ]
    turning, adding = (_TURNS, _ADDITIONS) if language is ENGLISH else own
    for sentence in (each for review in reviews if review.marks_opinion_words for each in _sentences(review)):
        by_side[frozenset(opinion.polarity for opinion in sentence.opinions)].append(sentence)
    for _ in range(count):
        first, second = (chance.choice(by_side[frozenset([side])]) for side in chance.sample([1, 1, -1], 2))
        turns = first.opinions[0].polarity != second.opinions[0].polarity
        opening, link = chance.choice(turning if turns else adding)
        head, tail = opening + first.text + link, second.text
        if language is not ENGLISH and len(small := tail[0].lower()) == 1:  # their base model sees capitals
            is_noun = language.capitalises_nouns and any(
                x.feature and not x.feature[0] for x in second.opinions
            )
            tail = tail if is_noun else small + tail[1:]
        opinions = _moved(first.opinions, len(opening)) + _moved(second.opinions, len(head))
        stop = chance.choice([".", ".", "!", ""] if language.has_spaces else ["。", ""])
        yield Labelled(head + tail + stop, opinions, True, language)


def _sentences(review: Labelled) -> Iterator[Labelled]:
    """The short ones that hold their opinions whole, without their stops."""
    for found in re.finditer(r"\w[^.!?。！？]*", review.text):
        start, end = found.span()
        inside = [
            [start <= span[0] and span[1] <= end for span in (each.feature, each.words) if span]
            for each in review.opinions
        ]
        own = [each for each, parts in zip(review.opinions, inside, strict=True) if any(parts)]
        if own and end - start <= _LONGEST_CLAUSE and all(all(parts) for parts in inside if any(parts)):
            yield Labelled(found[0], _moved(own, -start))


def _moved(opinions: list[Opinion], by: int) -> list[Opinion]:
    def moved(span: Span | None) -> Span | None:
        return span and (span[0] + by, span[1] + by)

    return [each._replace(feature=moved(each.feature), words=moved(each.words)) for each in opinions]


def pros_and_cons(reviews: Sequence[Labelled], count: int, chance: random.Random) -> Iterator[Labelled]:
    """Lists under headings, made of the reviews' features. The heading alone gives their polarity."""
    spans = ((review.text, each.feature) for review in reviews for each in review.opinions)
    named = sorted({text[slice(*span)] for text, span in spans if span and span[1] - span[0] < 25})
    named = [feature for feature in named if not set(feature) & set("[]{}")]
    for _ in range(count):
        sections = list(zip(chance.choice(HEADINGS), "+-", (1, 11), strict=True))
        lines = []
        for heading, sign, first in chance.sample(sections, chance.choice([1, 2, 2, 2])):
            numbers = range(first, first + chance.choice([1, 1, 2, 3]))
            article = chance.choice(["", "", "the "])
            listed = [f"{article}[{number} {chance.choice(named)}]" for number in numbers]
            if chance.random() < 0.12:
                lines.append(f"{heading}: {chance.choice(['none', 'nothing', 'none so far', 'n/a'])}")
            else:
                mark = f"{{{','.join(map(str, numbers))}{sign} {heading}}}"
                lines.append(f"{mark}: {chance.choice([', ', ', ', ' and ', '. ']).join(listed)}")
        yield parse_example(". ".join(lines) + ".")
