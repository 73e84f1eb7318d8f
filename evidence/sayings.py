"""The reviews that say a thing which is no concept, such as "loud music", and those that say otherwise."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from concepts.languages.identify import UNKNOWN
from concepts.languages.language import ENGLISH, LANGUAGES
from concepts.statements.network import judge
from evidence.item import ItemEvidence
from evidence.shapes import Quote
from evidence.table import MentionTable

SAYS = "says:"  # opens the id of a saying, which stands where a concept's would
REACH = 4  # the most words between the parts of a saying, and from a denial to them
NEGATION = re.compile(r"not?|never|without|nothing|cannot|\w+n['’]t|(?:do|did|does|is|was|ca|wo)nt")
_DENIAL = re.compile(rf"\b(?:{NEGATION.pattern}|hardly|barely|lack\w*|zero|few|wish\w*)\b(?! only)", re.I)
_CLAUSE = re.compile(
    r"\b(?!but |and )\w(?:(?! but | and (?:the|it|we|they|there|I)\b| - )[^.!?;,()\n]){0,400}", re.I
)
# `version` is a hash of the review's item as it stood. The places are of the first part and of its clause.
REMARK = np.dtype([("version", "i8"), ("key", "S20"), ("side", "i1"), ("places", "i4", 4)])
TRIED_QUOTES, LONGEST_QUOTE = 20, 200
FEW_WORDINGS = 30  # a part with more does not narrow the database's search


class Saying(NamedTuple):
    text: str
    parts: tuple[tuple[str, ...], ...]  # the ways to write each; the first part is what can be denied
    negated: bool = False
    is_fault: bool = False  # to most people, so a review that complains of it bears it out
    contrary: int | None = None  # the concept whose praise says the opposite: noise, for "loud"

    @property
    def id(self) -> str:
        return SAYS + self.text

    @property
    def sought(self) -> list[list[str]]:
        """A review that says it holds one word of each list."""
        choices = [{form.split()[-1] for form in part} for part in self.parts if len(part) <= FEW_WORDINGS]
        return [
            sorted(word for word in own if word[:-1] not in own and word[:-2] not in own) for own in choices
        ]


def remarks_in(saying: Saying, reviews: Iterable[Sequence[Any]]) -> np.ndarray:
    """A review is its version, key, text and the spans of its complaints. Saying both, it takes no side."""
    found = []
    for version, key, text, complaints in reviews:
        own = list(_remarks(saying, text, complaints))
        side = np.sign(sum(side for side, _ in own))
        found += [(version, key, *each) for each in own if each[0] == side][:1]
    return np.array(found, REMARK)


def sides_on(table: MentionTable, saying: Saying, remarks: np.ndarray) -> np.ndarray:
    """For each review, as for a concept: a copy takes no side, and of one person's only the latest does."""
    sides = np.zeros(len(table), np.int8)
    if saying.contrary is not None:
        sides[table.sides_on(saying.contrary) > 0] = -1
    for side in (1, -1):
        sides[np.isin(table.reviews["key"], remarks["key"][remarks["side"] == side])] = side
    rows = np.flatnonzero(sides * ~table.reviews["is_copy"])[::-1]
    latest = rows[np.unique((table.reviews["author"] ^ table.item)[rows], return_index=True)[1]]
    return sides * np.isin(np.arange(len(table)), latest)


def quotes_of(evidence: ItemEvidence, remarks: np.ndarray, most: int) -> list[Quote]:
    """Of those remarks that are this item's, the ones that read best."""
    keys, quotes = evidence.table.reviews["key"], []
    row_of = dict(zip(keys.tolist(), range(len(keys)), strict=True))
    for _, key, _, places in np.sort(remarks[np.isin(remarks["key"], keys)], order="key")[:TRIED_QUOTES]:
        (start, end, first, last), (id, author, text, *_) = (
            places.tolist(),
            evidence.columns.texts[row_of[key]],
        )
        language = LANGUAGES.get(
            evidence.table.reviews["language"][row_of[key]].decode().replace(UNKNOWN, ENGLISH.code)
        )
        if (
            language
            and last - first <= LONGEST_QUOTE
            and evidence.screen.may_show(text, first, last, language)
        ):
            where = {"term": text[start:end].lower(), "start": start - first, "end": end - first}
            quotes.append(
                Quote(text=text[first:last], user=author, review=id, path=[], language=language.code, **where)
            )
    judged = judge([quote.text for quote in quotes])
    merit = judged.whole * (1 - judged.aside) * (1 + judged.says)
    return [quotes[place] for place in np.argsort(-merit, kind="stable")[:most]]


def _remarks(saying: Saying, text: str, complaints: Sequence[Sequence[int]]) -> Iterator[tuple[int, Any]]:
    first, *others = map(_pattern, saying.parts)
    if not first.search(text):
        return
    for clause in _CLAUSE.finditer(text):
        if not (said := first.search(text, *clause.span())):
            continue
        start, end = said.span()
        before, after = text[clause.start() : start].split(" "), text[end : clause.end()].split(" ")
        near = f"{' '.join(before[-REACH - 3 :])} {' '.join(after[: REACH + 1])}"
        if not all(other.search(near) for other in others):
            continue
        lead = " ".join(before[-REACH - 1 :])
        holds = bool(_DENIAL.search(lead)) == saying.negated
        # "Too firm" is a complaint, but it says that the bed is firm.
        if holds and not saying.is_fault and not lead.lower().endswith("too "):
            holds = not any(left <= start < right for left, right in complaints)
        yield 1 if holds else -1, (start, end, *clause.span())


@lru_cache(maxsize=64)
def _pattern(forms: tuple[str, ...]) -> re.Pattern[str]:
    written = (re.escape(form).replace(r"\ ", "[ -]") for form in forms)
    return re.compile(rf"\b(?:{'|'.join(written)})(?:e?s)?\b", re.IGNORECASE)
