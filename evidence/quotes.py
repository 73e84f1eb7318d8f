"""The one picker of quotes: for reasons, caveats, reports, alerts and every other count."""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from evidence import thresholds
from evidence.columns import Columns
from evidence.phrases import content_words, gist
from evidence.shapes import Quote

SAME_WORDS = 0.8  # two quotes say the same if one holds this share of the other's words


class Candidate(NamedTuple):
    mention: int
    point: tuple[int, str] | None  # its concept and its opinion's gist, if that is known
    is_sure: bool


def ranked_candidates(
    columns: Columns, mentions: np.ndarray, quotable: np.ndarray, concept: int
) -> Iterator[Candidate]:
    """Of the mentions behind a count: those that read well and are typical first.

    One that repeats an earlier one's point or review goes to the end.
    """
    table, _, passages = columns
    said, tree = table.mentions[mentions], table.tree
    confidence, strength = passages["confidence"][mentions], passages["strength"][mentions]
    gists = list(map(gist, passages["opinion"][mentions].tolist()))
    numbers = {"": 0}
    point = np.array([numbers.setdefault(each, len(numbers)) for each in gists], np.int64)
    of_gist, of_term = (_reviews_of(each, said["review"], len(table)) for each in (point, said["term"]))
    of_gist[:1] = 0
    score = strength * (1 - thresholds.UNTYPICAL_CUT * (1 - of_gist[point] / of_gist.max(initial=1)))
    score *= np.where(confidence > 0, confidence, 1) ** thresholds.CONFIDENCE_POWER
    # The tree misplaces rare terms most often, and seldom one that holds its parent's name.
    name, is_stray = set(tree.names[concept].lower().split()), np.zeros(len(of_term), bool)
    is_stray[of_term > 0] = [
        name.isdisjoint(table.terms[term].split()) for term in np.flatnonzero(of_term).tolist()
    ]
    rarity = (1 - of_term / (of_term.max(initial=1) + 1)) * is_stray
    score *= 1 - thresholds.STRAY_CHILD_CUT * rarity[said["term"]] * (said["concept"] != concept)
    is_sure = np.where(
        confidence > 0,
        confidence >= thresholds.FURTHER_QUOTE_CONFIDENCE,
        strength >= thresholds.FURTHER_QUOTE_STRENGTH,
    )

    order = np.lexsort((passages["start"][mentions], table.reviews["key"][said["review"]], -score.round(4)))
    repeats: list[Candidate] = []
    seen: set[object] = set()
    for place in order[quotable[mentions[order]]].tolist():
        review, _, own, *_ = said[place].item()
        found = Candidate(
            int(mentions[place]), (own, gists[place]) if gists[place] else None, bool(is_sure[place])
        )
        if seen.isdisjoint(marks := {review, found.point} - {None}):
            seen |= marks
            yield found
        else:
            repeats.append(found)
    yield from repeats


def quote_of(columns: Columns, mention: int) -> Quote:
    table, texts, passages = columns
    review, term, concept, *_ = table.mentions[mention].item()
    id, author, text, *_ = texts[review].item()
    start, end, quote_start, quote_end, *_ = passages[mention].item()
    return Quote(
        text=text[quote_start:quote_end],
        user=author,
        review=id,
        term=table.terms[term],
        start=start - quote_start,
        end=end - quote_start,
        path=table.tree.id_paths[concept],
    )


def choose_quotes(
    found: Iterable[tuple[Candidate, Quote]], most: int, taken: Container[str] = ()
) -> list[Quote]:
    """The best, then sure ones that add something. A text in `taken` is used only for want of another."""
    chosen: list[tuple[Candidate, Quote]] = []
    for candidate, quote in sorted(found, key=lambda each: each[1].text in taken):
        if len(chosen) == most:
            break
        if not chosen or (
            (candidate.is_sure or most > thresholds.CHOICE_QUOTES)
            and quote.text not in taken
            and not any(_repeats(candidate, quote, *other) for other in chosen)
        ):
            chosen.append((candidate, quote))
    return [quote for _, quote in chosen]


def _reviews_of(group: np.ndarray, review: np.ndarray, reviews: int) -> np.ndarray:
    """For each group of mentions, the number of different reviews in it."""
    pairs = np.sort(group.astype(np.int64) * reviews + review)
    return np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] // max(reviews, 1))


def _repeats(candidate: Candidate, quote: Quote, earlier: Candidate, quoted: Quote) -> bool:
    if quote.user == quoted.user or (candidate.point and candidate.point == earlier.point):
        return True
    own, other = set(content_words(quote.text)), set(content_words(quoted.text))
    return len(own & other) >= SAME_WORDS * min(len(own), len(other))
