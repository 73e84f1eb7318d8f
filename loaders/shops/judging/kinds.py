"""What the first rows of a column show: its kind of value, and how it goes with another column."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import groupby
from typing import Literal

from loaders.shops.judging.words import THUMB, TIME, words_of
from loaders.shops.ratings import BLANK, DOWN, UP, parse_rating
from loaders.tables.cells import NESTED
from loaders.tables.dates import are_dates

Kind = Literal["empty", "nested", "flags", "numbers", "links", "dates", "prose", "labels"]

_CHARACTERS_READ, _DATES_READ, _DATE_LENGTH = 300, 30, 90
_NUMBER = re.compile(r"[-+$€£₹]? ?[\d.,]*\d([eE][-+]?\d+)? ?[%€]?")
# Unix time, a spreadsheet's count of days, or 20240315.
_MOMENT = re.compile(r"((9\d{8}|1\d{9})(\d{3})?|4\d{4}|20\d\d[01]\d[0-3]\d)(\.\d+)?")
_LINK = re.compile(r"(https?:/)?/\S*")
# Names and addresses are in capitals. Some scripts have neither those nor spaces.
_PROSE = re.compile(r"(?s)(.*? [a-zß-ÿа-я]{2}){2}|.* .*[a-zß-ÿа-я]{3}[.!?]|.*[\u0590-\ud7af]{4}.{12}")


class Column:
    def __init__(self, name: str, cells: Sequence[str]) -> None:
        self.name, self.words, self._cells = name, words_of(name), cells

    @cached_property
    def cells(self) -> list[str]:
        cells = (cell.strip()[:_CHARACTERS_READ] for cell in self._cells)
        return ["" if cell.lower() in BLANK else cell for cell in cells]

    @cached_property
    def values(self) -> list[str]:
        return list(filter(None, self.cells))

    def says(self, words: set[str], besides: set[str]) -> bool:
        """Whether its name has one of the words, and no other but those besides."""
        return bool(self.words & words) and self.words <= words | besides

    def share(self, fits: Callable[[str], object]) -> float:
        return sum(bool(fits(value)) for value in self.values) / max(len(self.values), 1)

    @cached_property
    def kind(self) -> Kind:
        if not self.values:
            return "empty"
        if self.share(lambda value: value.startswith((NESTED, "['", '["', "[{", "[]", "{"))) > 0.5:
            return "nested"
        if {value.lower() for value in self.values} <= {*UP, *DOWN}:
            return "flags"
        if self.share(_NUMBER.fullmatch) > 0.8 and self.share(lambda value: value.count(".") > 1) < 0.5:
            return "numbers"
        if self.share(_LINK.fullmatch) > 0.5:
            return "links"
        # Without a whole year, 5.10.22 is sooner a version.
        mark = r"\d" if self.words & TIME else r"(19|20)\d\d| ago"
        may_be_dates = self.share(lambda value: len(value) < _DATE_LENGTH and re.search(mark, value)) > 0.5
        if may_be_dates and are_dates(self.values[:_DATES_READ]):
            return "dates"
        return "prose" if self.share(_PROSE.match) > 0.4 else "labels"

    @property
    def length(self) -> float:
        return sum(map(len, self.values)) / max(len(self.values), 1)

    @property
    def variety(self) -> float:
        """1 if no value is there twice."""
        return len(set(self.values)) / max(len(self.values), 1)

    @property
    def comes_in_runs(self) -> bool:
        """As items do in a file that was gathered item by item."""
        return 0 < len(list(groupby(self.values))) <= min(len(self.values) / 2, 1.2 * len(set(self.values)))

    @property
    def holds_ratings(self) -> bool:
        return self.share(lambda value: any(0 <= parse_rating(value, top) <= top for top in (5, 10))) > 0.6

    @property
    def holds_moments(self) -> bool:
        return bool(self.words & TIME) and self.share(_MOMENT.fullmatch) > 0.6

    @property
    def holds_thumbs(self) -> bool:
        """Of flags. "Recommended" and 👍 speak for themselves, where "yes" needs a name."""
        said = self.words | words_of(self.values[0])
        return bool(said & THUMB) or self.words == {"review"} or self.values[0] in "👍👎"

    def follows(self, other: "Column", repeats: int = 1) -> bool | None:
        """Whether rows that agree in the other column agree in this. None if too few agree there to tell."""
        first: dict[str, str] = {}
        same = []
        for key, cell in zip(other.cells, self.cells, strict=True):
            if key and cell:
                same += [first[key] == cell] if key in first else []
                first.setdefault(key, cell)
        if sum(same) < 0.9 * len(same):
            return False
        return True if len(same) >= repeats else None

    def pairs_with(self, other: "Column") -> int:
        return len({pair for pair in zip(self.cells, other.cells, strict=True) if pair[0]})
