"""The user's own taxonomy, in any of three formats, as a forest of lower-case names."""

import heapq
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from basics import limits
from basics.errors import InputError, LimitError
from loaders.shops.forests import Taxonomy, from_counted_links, from_links, from_paths
from loaders.tables.bad_rows import BadRows, shown
from loaders.tables.columns import column_key
from loaders.tables.fields import display_name
from loaders.tables.files import Text, decoded, open_bytes, starts_with
from loaders.tables.grids import WORKBOOK_SIGNATURE, Grid, Rows, sheet_grids, text_grid

__all__ = ["Taxonomy", "read_taxonomy"]

_ROWS_SEARCHED = 200
_CHILD_NAMES = {
    "child",
    "term",
    "hyponym",
    "instance",
    "narrower",
    "subcategory",
    "concept",
    "name",
    "category",
}
_PARENT_NAMES = {"parent", "hypernym", "broader", "isa", "parentconcept", "parentcategory"}
_ID = re.compile(r"\d{1,18}")
_GROUPED_DIGITS = re.compile(r"\d{1,3}([,.'\s]\d{3}){1,5}")
_DECIMAL = re.compile(r"\d{1,18}(\.\d{1,18})?([eE]\+?\d\d?)?")
_COUNT_NAMES = {"count", "counts", "frequency", "relations", "weight"}
_GOOGLE_ID = re.compile(r"^\d+ [-–—] ")
_FORMATS = "Write lines of `child TAB parent`, of `A > B > C`, or of `concept TAB instance TAB count`."


def read_taxonomy(path: Path, encoding: str = "utf-8") -> Taxonomy:
    source = str(path)
    with open_bytes(path) as stream:
        if starts_with(stream, WORKBOOK_SIGNATURE):
            with sheet_grids(stream, source) as grids:
                return _read(grids[0], BadRows(source, "row"))
        with decoded(stream, source, encoding) as text:
            return _read(text_grid(text, _delimiter(text)), BadRows(source))


def _delimiter(text: Text) -> str:
    """A tab, unless the file has neither tabs nor paths: names may hold commas."""
    lines = [line for line in text.head.splitlines() if not line.startswith("#")]
    if any("\t" in line or ">" in line for line in lines):
        return "\t"
    return max(",;", key=lambda delimiter: sum(delimiter in line for line in lines))


def _read(grid: Grid, bad: BadRows) -> Taxonomy:
    rows = _filled_rows(grid, bad)
    sample = list(islice(rows, _ROWS_SEARCHED))
    rows = chain(sample, rows)
    shape = Counter(_shape(cells) for _, cells in sample if len(cells) > 1 or ">" in cells[0]).most_common(1)
    if header := _header(sample):
        line, child, parent = header
        taxonomy = from_links(_links((row for row in rows if row[0] > line), child, parent, bad), bad)
    elif not shape:
        raise InputError(f"{bad.source} links no concept to a parent. {_FORMATS}")
    elif shape[0][0] == "path":
        taxonomy = from_paths(_paths(_bounded(rows, bad), bad))
    elif shape[0][0] == "counted":
        taxonomy = _most_frequent(rows, bad)
    else:
        child = 1 if shape[0][0] == "numbered" else 0
        links = _links(rows, child, child + 1, bad, width=child + 2)
        taxonomy = from_links(links, bad)
        taxonomy.notes.extend(_check_direction(links, bad.source))
    bad.refuse()
    if not taxonomy.parents:
        raise InputError(f"{bad.source} links no concept to a parent. {_FORMATS}")
    return taxonomy


def _filled_rows(grid: Grid, bad: BadRows) -> Rows:
    for line, cells in grid.rows(bad):
        while cells and not cells[-1].strip():
            cells.pop()
        if cells and not cells[0].startswith(("#", "```", "sep=")):
            yield line, cells


def _bounded(rows: Rows, bad: BadRows) -> Rows:
    yield from islice(rows, limits.TAXONOMY_LINKS)
    if next(rows, None):
        raise LimitError(f"{bad.source} has more than {limits.TAXONOMY_LINKS:,} lines. Keep your domain's.")


def _shape(cells: list[str]) -> str:
    if len(cells) == 1 or (len(cells) == 2 and _ID.fullmatch(cells[0]) and ">" in cells[1]):
        return "path"
    if len(cells) == 3 and _count(cells[2]) is not None:
        return "counted"
    return "numbered" if len(cells) == 3 and _ID.fullmatch(cells[0]) else "link"


def _count(cell: str) -> int | None:
    if _ID.fullmatch(cell := cell.strip()):
        return int(cell)
    if _GROUPED_DIGITS.fullmatch(cell):  # counts are whole, so "1.200" is not a decimal
        return int(re.sub(r"\D", "", cell))
    return round(float(cell)) if _DECIMAL.fullmatch(cell) else None


def _header(sample: list[tuple[int, list[str]]]) -> tuple[int, int, int] | None:
    """The line of a header such as `child TAB parent`, and the positions of the two."""
    line, cells = next((row for row in sample if len(row[1]) > 1), (0, []))
    keys = [column_key(cell[: limits.ID_LENGTH]) for cell in cells]
    child = next((position for position, key in enumerate(keys) if key in _CHILD_NAMES), None)
    parent = next((position for position, key in enumerate(keys) if key in _PARENT_NAMES), None)
    return None if child is None or parent is None else (line, child, parent)


def _name(cell: str, line: int, bad: BadRows) -> str:
    if len(cell) > limits.ID_LENGTH:
        raise LimitError(
            f"{bad.place(line)}: {shown(cell)} is longer than {limits.ID_LENGTH} characters. Shorten it."
        )
    return display_name(cell).lower()


def _links(
    rows: Rows, child: int, parent: int, bad: BadRows, width: int | None = None
) -> dict[tuple[str, str], int]:
    """(child, parent) -> line. A name alone on its line is a title or a top concept, and links nothing."""
    links: dict[tuple[str, str], int] = {}
    for line, cells in _bounded(rows, bad):
        names = [_name(cells[n], line, bad) if n < len(cells) else "" for n in (child, parent)]
        if any(" > " in name for name in names):
            bad.add("not a link", line, "a path is mixed with tabs. Write `A > B > C` alone on each line.")
        elif not names[0] or (width and len(cells) > width):
            advice = "Write `child TAB parent`; with more columns, add a header that names those two."
            bad.add("not a link", line, f"cannot tell the child and its parent. {advice}")
        elif names[1]:
            links.setdefault((names[0], names[1]), line)
        elif links and len(cells) == 1 and re.search(r"  |[,;>]", cells[0].strip()):
            bad.add("not a link", line, f"{shown(cells[0])} has no parent. Separate the two as elsewhere.")
    bad.refuse()
    return links


def _check_direction(links: dict[tuple[str, str], int], source: str) -> list[str]:
    """A parent has many children and a child few parents, which shows the order of the columns."""
    further_parents = len(links) - len({child for child, _ in links})
    further_children = len(links) - len({parent for _, parent in links})
    doubt = (
        f"{source} may have the parent first on each line. "
        "Add a first line that says which is which: `parent TAB child` or `child TAB parent`."
    )
    if further_parents > 1 + 3 * further_children:
        raise InputError(doubt)
    return [doubt] if further_parents > further_children else []


def _paths(rows: Rows, bad: BadRows) -> Iterator[tuple[str, ...]]:
    numbered = False
    for line, cells in rows:
        levels = cells[-1].rstrip(",; ").split(">")
        if len(levels) > limits.TREE_DEPTH:
            raise LimitError(f"{bad.place(line)} is more than {limits.TREE_DEPTH} levels deep. Shorten it.")
        first, *rest = (_name(level, line, bad) for level in levels)
        first, ids = _GOOGLE_ID.subn("", first)
        numbered |= bool(ids)
        is_alone = len(cells) == 1 or (len(cells) == 2 and _ID.fullmatch(cells[0]))
        if first and all(rest) and is_alone and ids == numbered and '","' not in cells[-1]:
            yield (first, *rest)
        else:
            example = "`1 - A > B > C` as above" if numbered else "`A > B > C`"
            bad.add("not a path", line, f"this is not a path. Write {example}, with a name at every level.")


def _most_frequent(rows: Rows, bad: BadRows) -> Taxonomy:
    """The whole Concept Graph has tens of millions of links, most seen once: only the commonest are held."""
    read = 0

    def counted() -> Iterator[tuple[int, int, str, str]]:
        nonlocal read
        for line, cells in rows:
            if len(cells) == 3 and (count := _count(cells[2])) is not None:
                read += 1
                yield count, -line, cells[1], cells[0]
            elif read or not (len(cells) == 1 or column_key(cells[-1]) in _COUNT_NAMES):  # title or header
                bad.add("not a link", line, "this is not `concept TAB instance TAB count`. Write it so.")

    commonest = heapq.nlargest(limits.TAXONOMY_LINKS, counted())
    taxonomy = from_counted_links(
        (_name(child, -line, bad), _name(parent, -line, bad), count)
        for count, line, child, parent in commonest
    )
    if read > len(commonest):
        taxonomy.notes.append(f"Used the {len(commonest):,} most frequent of the taxonomy's {read:,} links.")
    return taxonomy
