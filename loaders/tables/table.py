"""A file's rows once they are read, with the account of what became of each."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basics.errors import InputError
from loaders.tables.bad_rows import EXAMPLES, BadRows, shown
from loaders.tables.cells import NESTED, is_any_of, lengths, mask, repeated, trimmed
from loaders.tables.columns import ColumnFinder, column_key

_TOTALS = re.compile(r"(?i)(grand )?(totals?|sum):?\|[-\d.,|]*")


class Table:
    """A file's fields as text, and which of its rows are still in.

    A row goes out for the first reason that applies to it, so the counts add up to the rows read.
    """

    def __init__(self, cells: pa.Table, lines: np.ndarray, bad: BadRows, finder: ColumnFinder) -> None:
        self._cells = {name: cells[name].combine_chunks().fill_null("") for name in cells.column_names}
        self.lines = lines
        self.missed = finder.notes_on_missed(cells.column_names)
        """An expected field that has no column -> what to tell the user."""
        self.bad = bad
        self.read = len(lines) + bad.counts.total()
        self.kept = np.ones(len(lines), bool)
        self.wanted = self.kept.copy()
        """The rows that have not been left out: those kept, and the bad ones."""
        self.left_out: dict[str, int] = {}
        self.columns = finder.choose(cells.column_names, self._has_values, bad.source)
        self.export = finder.export(cells.column_names)
        self.prefix = finder.layout.prefix
        self.literal = False
        self.judged = finder.judgement.columns.keys()
        """The fields whose columns have no usual name, and were found by their values."""
        self.notes = list(finder.judgement.notes)
        self._candidates = finder.candidates(cells.column_names)
        self._derived: dict[str, pa.Array] = {}
        self._faulty: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(lines), bool))

    def _has_values(self, column: str) -> bool:
        """Objects do not count: their keys are columns of their own."""
        cells = self._cells[column]
        return bool(((lengths(cells) > 0) & ~mask(pc.starts_with(cells, NESTED + "{"))).any())

    def __getitem__(self, field: str) -> pa.Array:
        return trimmed(self.verbatim(field))

    def __setitem__(self, field: str, cells: pa.Array) -> None:
        self._derived[field] = cells

    def every(self, field: str) -> dict[str, pa.Array]:
        """All the columns that go by one of the field's names."""
        return {column: trimmed(self._cells[column]) for column in self._candidates.get(field, ())}

    def verbatim(self, field: str) -> pa.Array:
        """The field's cells with any space around them; blanks if it has no column."""
        if field in self._derived:
            return self._derived[field]
        if field not in self.columns:
            return repeated("", len(self.lines))
        return self._cells[self.columns[field]]

    def reject(self, rows: np.ndarray, field: str, reason: str, message: str) -> None:
        """Marks rows as bad. The message may show the {value} and the name of its {column}."""
        faulty = rows & self.wanted & ~self._faulty[field]
        if not faulty.any():
            return
        self._faulty[field] |= faulty
        cells, column = self.verbatim(field), shown(self.columns.get(field, field))
        counted = np.flatnonzero(faulty & self.kept)
        for row in counted[:EXAMPLES] if len(counted) else [faulty.argmax()]:
            value = shown(cells[row].as_py().strip().removeprefix(NESTED))
            text = message.format(value=value, column=column)
            self.bad.add(reason, int(self.lines[row]), text, rows=int(self.kept[row]))
        self.bad.counts += Counter({reason: len(counted[EXAMPLES:])})
        self.kept &= ~faulty

    def leave_out(self, rows: np.ndarray, reason: str) -> None:
        """Drops rows that are not wanted, which is no fault of the file."""
        if count := int((rows & self.kept).sum()):
            self.left_out[reason] = self.left_out.get(reason, 0) + count
            self.wanted &= ~(rows & self.kept)
            self.kept &= ~rows

    def leave_out_totals(self) -> None:
        """A spreadsheet's last row may be a label and sums."""
        last = "|".join(cells[-1].as_py().strip() for cells in self._cells.values() if len(cells) > 1)
        if _TOTALS.fullmatch(last) and "" in last.split("|"):
            self.leave_out(np.arange(len(self.lines)) == len(self.lines) - 1, "hold totals")

    def keep_where(self, conditions: Mapping[str, str]) -> None:
        for column, value in conditions.items():
            if not len(self.lines):
                return
            cells = trimmed(next(v for k, v in self._cells.items() if column_key(k) == column_key(column)))
            equal = is_any_of(cells, [option.strip() for option in value.split("|")])
            self.leave_out(equal if column.endswith("!") else ~equal, f"--where {column}={value}")
            if not self.kept.any():
                values = ", ".join(map(shown, cells.unique()[:10].to_pylist()))
                raise InputError(
                    f"No row of {self.bad.source} passes --where {shown(f'{column}={value}')}. "
                    f"The column holds {values}."
                )
