"""The one picker of quotes: for reasons, caveats, reports, alerts and every other count."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from concepts.languages.language import ENGLISH
from concepts.statements.network import SAME, meanings
from evidence import thresholds
from evidence.columns import Columns
from evidence.screen import Screen, sounds_right
from evidence.shapes import Quote

JUDGED_AT_ONCE = 32
MENTIONS_OF_A_QUOTE = 8  # they lie together, and there are seldom more


class Candidate(NamedTuple):
    quote: Quote
    is_sure: bool
    repeats: frozenset[int] = frozenset()  # the places of the other candidates that say the same


def ranked_mentions(
    columns: Columns, screen: Screen, mentions: np.ndarray, concept: int, typical: Sequence[np.ndarray]
) -> Iterator[tuple[int, bool]]:
    """Those that can be quoted, the best first, and whether each is sure enough to be a further quote.

    `typical` are the mentions of each key point that is shown. What the reader says of a quote picks a few
    at a time, and the judge puts those in order. Asides come only where there is nothing else.
    """
    table, _, passages = columns
    of_term = np.bincount(table.mentions["term"][mentions])
    mentions = mentions[screen.quotable[mentions]]
    said, confidence, strength = (
        table.mentions[mentions],
        *(passages[x][mentions] for x in ("confidence", "strength")),
    )
    score = strength * np.where(confidence > 0, confidence, 1) ** thresholds.CONFIDENCE_POWER
    weight = np.where(said["implied"], thresholds.STRAY_QUOTE, thresholds.UNTYPICAL_QUOTE)
    for own, share in reversed(list(zip(typical, thresholds.TYPICAL_QUOTES, strict=False))):
        weight[np.isin(mentions, own)] = share
    # The tree misplaces rare terms most often, and the reader what it only infers.
    rarity = (1 - of_term[said["term"]] / (of_term.max(initial=1) + 1)) * (said["concept"] != concept)
    score *= (
        weight * (1 - thresholds.STRAY_CHILD_CUT * rarity) * (1 - thresholds.IMPLIED_CUT * said["implied"])
    )
    subject = table.mentions["concept"][mentions + passages["twin"][mentions]]
    is_borrowed = (subject >= 0) & (subject != said["concept"]) & ~np.isin(subject, table.tree.paths[concept])
    score *= 1 - thresholds.BORROWED_CUT * is_borrowed
    is_sure = np.where(
        confidence > 0,
        confidence >= thresholds.FURTHER_QUOTE_CONFIDENCE,
        strength >= thresholds.FURTHER_QUOTE_STRENGTH,
    )
    length = passages["quote_end"][mentions] - passages["quote_start"][mentions]
    score *= np.interp(length, *thresholds.QUOTE_LENGTHS)
    order = np.lexsort((passages["start"][mentions], table.reviews["key"][said["review"]], -score.round(4)))

    asides, has_any = [], False
    for start in range(0, len(order), JUDGED_AT_ONCE):
        places = order[start : start + JUDGED_AT_ONCE]
        places = places[screen.stand_alone(mentions[places])]
        judged = screen.judged(mentions[places])
        reads = judged.whole * (thresholds.BARE_QUOTE + judged.says) * (1 - judged.aside)
        reads *= sounds_right(judged, said["polarity"][places]) * screen.tidiness(mentions[places])
        reads *= thresholds.OTHER_FEATURE ** _other_features(columns, mentions[places], concept)
        for row in np.argsort(-(score[places] * reads).round(4), kind="stable").tolist():
            if judged.aside[row] >= thresholds.ASIDE:
                asides.append(int(mentions[places[row]]))
            elif screen.may_quote(mention := int(mentions[places[row]])):
                has_any = True
                yield mention, bool(is_sure[places[row]])
    if not has_any:
        yield from ((mention, False) for mention in asides if screen.may_quote(mention))


def candidates_of(columns: Columns, ranked: Sequence[tuple[int, bool]]) -> list[Candidate]:
    quotes = [_quote_of(columns, mention) for mention, _ in ranked]
    opinions = [columns.passages["opinion"][mention] for mention, _ in ranked]
    said = meanings([opinion or quote.text for opinion, quote in zip(opinions, quotes, strict=True)])
    whole = meanings([quote.text for quote in quotes])
    if foreign := [row for row, quote in enumerate(quotes) if quote.language != ENGLISH.code]:
        said[foreign], whole[foreign] = (
            meanings([columns.passages["gloss"][ranked[row][0]] for row in foreign]),
            0,
        )
    terms, users = np.array([each.term for each in quotes]), np.array([each.user for each in quotes])
    same = ((said @ said.T >= SAME) & (terms[:, None] == terms)) | (whole @ whole.T >= thresholds.SAME_QUOTE)
    texts = np.array([each.text for each in quotes])
    same |= (users[:, None] == users) | (texts[:, None] == texts)
    return [
        Candidate(quote, is_sure, frozenset(np.flatnonzero(row).tolist()))
        for quote, (_, is_sure), row in zip(quotes, ranked, same, strict=True)
    ]


def choose_quotes(found: Iterable[Candidate], most: int, taken: Container[str] = ()) -> list[Quote]:
    """The best, then sure ones that add something. A text in `taken` is used only for want of another."""
    chosen: dict[int, Quote] = {}
    for place, (quote, is_sure, repeats) in sorted(
        enumerate(found), key=lambda each: each[1].quote.text in taken
    ):
        is_wanted = (is_sure or most > thresholds.CHOICE_QUOTES) and quote.text not in taken
        if not chosen or (len(chosen) < most and is_wanted and repeats.isdisjoint(chosen)):
            chosen[place] = quote
    return list(chosen.values())


def _other_features(columns: Columns, mentions: np.ndarray, concept: int) -> np.ndarray:
    """How many each quote judges outside the concept. One that lists many things is about none of them."""
    said, passages, first = columns.table.mentions, columns.passages, columns.table.tree.first[concept]
    near = (mentions[:, None] + np.arange(-MENTIONS_OF_A_QUOTE, MENTIONS_OF_A_QUOTE + 1)).clip(
        0, len(said) - 1
    )
    own, others, concepts = passages[mentions][:, None], passages[near], said["concept"][near]
    counted = (said["review"][near] == said["review"][mentions, None]) & (others["opinion"] != own["opinion"])
    counted &= (others["start"] >= own["quote_start"]) & (others["end"] <= own["quote_end"])
    counted &= ((concepts < first) | (concepts > concept)) & (others["twin"] == 0)
    return (counted & (np.diff(near, prepend=-1) > 0)).sum(axis=1)


def _quote_of(columns: Columns, mention: int) -> Quote:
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
        language=str(columns.languages(mention)),
    )
