"""The table that `tree export` writes, a person edits, and `tree apply` reads."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import compress
from pathlib import Path
from typing import Literal, NamedTuple

from basics import limits
from loaders.tables.bad_rows import TOO_LONG, shown
from loaders.tables.columns import Layout
from loaders.tables.options import ReviewOptions
from loaders.tables.reader import read_table

Hiding = Literal["", "branch", "alone"]
_HIDINGS: dict[str, Hiding] = {
    **dict.fromkeys(["", "no", "n", "false", "0"], ""),
    **dict.fromkeys(["yes", "y", "x", "true", "1", "branch"], "branch"),
    "alone": "alone",
}
# A spreadsheet would take these for a formula, a number or a date.
_NEEDS_APOSTROPHE = re.compile(r"[=+\-@'\d]")


class TreeRow(NamedTuple):
    id: str
    name: str
    parent: str
    merge_into: str
    hide: Hiding


_LAYOUT = Layout(
    {name: name for name in TreeRow._fields}, tuple((name,) for name in TreeRow._fields), prefix=None
)


def tree_table(rows: Iterable[tuple[TreeRow, int, Sequence[str]]]) -> str:
    """CSV, from each row with its mentions and terms, which are there only to be read."""
    writer = csv.writer(table := io.StringIO(), lineterminator="\n")
    writer.writerow([*TreeRow._fields, "mentions", "terms"])
    for row, mentions, terms in rows:
        writer.writerow([*map(_as_text, row), mentions, _as_text(", ".join(terms))])
    return table.getvalue()


def read_tree_rows(path: Path, encoding: str = "utf-8") -> list[tuple[str, TreeRow]]:
    """Each row after its place in the file."""
    table = read_table(path, _LAYOUT, ReviewOptions(encoding=encoding))
    columns = ([cell.removeprefix("'") for cell in table[name].to_pylist()] for name in TreeRow._fields)
    rows, lines, bad = [], dict[str, int](), table.bad
    cells = zip(table.lines.tolist(), *columns, strict=True)
    for line, id, name, parent, merge_into, hide in compress(cells, table.kept):
        if not id:
            bad.add("no id", line, "the id is blank. Give a new concept a short one of your own.")
        elif max(len(id), len(name)) > limits.ID_LENGTH:
            bad.add(
                TOO_LONG, line, f"an id or a name is longer than {limits.ID_LENGTH} characters. Shorten it."
            )
        elif lines.setdefault(id, line) != line:
            bad.add("twice", line, f"{shown(id)} is on {bad.unit} {lines[id]} too. Keep one of the two.")
        elif hide.lower() not in _HIDINGS:
            bad.add(
                "hide",
                line,
                f"hide is {shown(hide)}. Write yes, alone (which keeps its children) or nothing.",
            )
        else:
            rows.append((bad.place(line), TreeRow(id, name, parent, merge_into, _HIDINGS[hide.lower()])))
    bad.refuse()
    return rows


def _as_text(cell: str) -> str:
    return f"'{cell}" if _NEEDS_APOSTROPHE.match(cell) else cell
