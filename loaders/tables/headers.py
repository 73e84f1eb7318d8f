"""Finds where a table starts: in which sheet or with which delimiter, and below which title rows."""

import re
from dataclasses import dataclass
from itertools import islice

from basics.errors import InputError
from loaders.tables.bad_rows import BadRows, shown
from loaders.tables.columns import ColumnFinder
from loaders.tables.grids import Grid

_ROWS_SEARCHED = 30
_LONGEST_NAME = 200
_VALUE = re.compile(r"\d[\d\W]*|.* .*[a-z]{4}[.!]", re.DOTALL)


@dataclass(frozen=True)
class Header:
    grid: Grid
    line: int
    names: list[str]
    is_data: bool = False
    """The file has no header: this is its first row, and the names are the positions "1", "2"..."""


def find_header(grids: list[Grid], finder: ColumnFinder, source: str) -> tuple[Header, ColumnFinder]:
    """The row that names most fields, complete or not, and a finder for the columns under it."""
    candidates = [
        Header(grid, line, [cell.strip()[:_LONGEST_NAME] for cell in cells])
        for grid in grids
        for line, cells in islice(grid.rows(BadRows(source)), _ROWS_SEARCHED)
        if any(cell.strip() for cell in cells)
    ]
    if not candidates:
        for grid in grids[:1]:
            bad = BadRows(source)
            next(grid.rows(bad), None)
            bad.refuse()
        raise InputError(f"{source} is empty. Export it again.")

    def merit(header: Header) -> tuple[int, int, int]:
        return len(finder.candidates(header.names)), len(header.names) > 1, -header.line

    if complete := [header for header in candidates if not finder.lacking(header.names)]:
        complete = [header for header in complete if not finder.missed(header.names)] or complete
        _refuse_several_sheets(complete, source)
        return max(complete, key=merit), finder
    return _without_header(candidates, finder, source) or (
        max(candidates, key=lambda header: (_could_be_names(header.names), *merit(header))),
        finder,
    )


def _could_be_names(cells: list[str]) -> int:
    """How many there are, if several and none is a number, a date or a sentence."""
    filled = sum(map(bool, cells))
    return 0 if filled < 2 or any(map(_VALUE.fullmatch, cells)) else min(filled, 3)


def _refuse_several_sheets(tables: list[Header], source: str) -> None:
    sheets = list(dict.fromkeys(header.grid.sheet for header in tables if header.grid.sheet))
    if len(sheets) > 1:
        titles = ", ".join(map(shown, sheets))
        raise InputError(f"{source} has such a table on each of the sheets {titles}. Choose with --sheet.")


def _without_header(
    candidates: list[Header], finder: ColumnFinder, source: str
) -> tuple[Header, ColumnFinder] | None:
    positions = {column for column in finder.given.values() if column}
    if not all(column.isdecimal() for column in positions):
        return None
    first_rows: dict[Grid, Header] = {}
    for row in candidates:
        if sum(map(bool, row.names)) > 1 and not row.names[0].startswith("#"):
            first_rows.setdefault(row.grid, row)
    tables = [row for row in first_rows.values() if positions or finder.layout.headerless(row.names)]
    if not tables:
        return None
    _refuse_several_sheets(tables, source)
    first = min(tables, key=lambda row: (row.line, -len(row.names)))
    if first.line > min(row.line for row in first_rows.values()):
        return None
    usual = {name: str(n) for n, name in enumerate(finder.layout.headerless(first.names), start=1) if name}
    given = {name: column for name, column in usual.items() if column not in positions} | finder.given
    width = len(usual) if finder.layout.open_ended and not positions else len(first.names)
    names = [str(n) for n in range(1, width + 1)]
    return Header(first.grid, first.line, names, is_data=True), ColumnFinder(
        finder.layout, given, finder.filters
    )
