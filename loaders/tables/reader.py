"""The one table reader: CSV, TSV, JSON, JSON Lines, Parquet and .xlsx, gzipped or not."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from basics import limits
from basics.errors import InputError, LimitError
from loaders.tables import parquet
from loaders.tables.bad_rows import BadRows
from loaders.tables.cells import as_text, text_array
from loaders.tables.columns import ColumnFinder, Layout, Sample, given_columns
from loaders.tables.files import decoded, open_bytes, starts_with
from loaders.tables.grids import WORKBOOK_SIGNATURE, Grid, Rows, sheet_grids, text_grids
from loaders.tables.headers import Header, find_header
from loaders.tables.json_records import Records, is_json, json_records
from loaders.tables.options import ReviewOptions
from loaders.tables.shelf import Shelf
from loaders.tables.table import Table

SAMPLE_ROWS = 1000
_BATCH_ROWS = 500  # few enough that the garbage collector rarely meets them
_OTHER_FORMATS = (b"\xd0\xcf\x11\xe0", b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"%PDF-", b"SQLite f")
_Row = TypeVar("_Row")


class Cells(NamedTuple):
    columns: pa.Table
    lines: np.ndarray


class OpenTable(NamedTuple):
    """A table in any format, of which only the first rows have been read."""

    finder: ColumnFinder
    bad: BadRows
    sample: Sample
    read: Callable[[ColumnFinder], Iterator[Cells]]
    """The columns that the finder wants, some rows at a time. It raises if some are lacking."""

    def judged(self) -> ColumnFinder:
        return replace(self.finder, judgement=self.finder.layout.judge(self.finder, self.sample))

    def table(self, finder: ColumnFinder, shelf: Shelf | None = None) -> Table:
        """A column may start late."""
        parts, lines = [], []
        for cells, own in self.read(finder):
            parts.append(shelf.stowed(cells, finder) if shelf else cells)
            lines.append(own)
        whole = pa.concat_tables(parts, promote_options="default")
        parts.clear()
        return Table(whole, np.concatenate(lines), self.bad, finder)


def read_table(path: Path, layout: Layout, options: ReviewOptions, shelf: Shelf | None = None) -> Table:
    with _opened(path, _finder(layout, options), options) as opened:
        table = opened.table(opened.judged(), shelf)
    table.leave_out_totals()
    return table


def table_from_records(records: Iterable[Any], source: str, layout: Layout, options: ReviewOptions) -> Table:
    opened = _of_records(enumerate(records, start=1), _finder(layout, options), BadRows(source, "record"))
    table = opened.table(opened.finder if options.literal else opened.judged())
    table.literal = options.literal
    return table


def column_names(path: Path, layout: Layout, options: ReviewOptions) -> list[str]:
    """For someone who has yet to say which column is which."""
    with _opened(path, _finder(layout, options), options) as opened:
        return [name for name in opened.sample if name.strip() == name != ""][: limits.COLUMNS]


def found_columns(path: Path, layout: Layout, options: ReviewOptions) -> dict[str, str]:
    """Field -> the column that it would be read from, even if the file would be refused."""
    with _opened(path, _finder(layout, options), options) as opened:
        found = opened.judged().candidates(list(opened.sample))
        return {
            field: max(names, key=lambda name: any(opened.sample[name])) for field, names in found.items()
        }


def _finder(layout: Layout, options: ReviewOptions) -> ColumnFinder:
    filters = [] if layout.prefix else [column.removesuffix("!") for column in options.where]
    return ColumnFinder(layout, given_columns(options.columns, layout), filters)


@contextmanager
def _opened(path: Path, finder: ColumnFinder, options: ReviewOptions) -> Iterator[OpenTable]:
    """What the file holds, going by its first bytes and not by its name."""
    source = str(path)
    with open_bytes(path) as stream:
        if starts_with(stream, _OTHER_FORMATS):
            raise InputError(
                f"{path} is in a format that whytree does not read. Save it as CSV, JSON Lines, "
                "Parquet or .xlsx without a password; of compressed files, only gzip is read."
            )
        if starts_with(stream, parquet.SIGNATURE):
            yield _of_parquet(stream, finder, BadRows(source, "row"))
        elif starts_with(stream, WORKBOOK_SIGNATURE):
            with sheet_grids(stream, source, None if finder.layout.prefix else options.sheet) as grids:
                yield _of_grids(grids, finder, BadRows(source, "row"))
        else:
            with decoded(stream, source, options.encoding) as text:
                bad = BadRows(source)
                if is_json(text):
                    yield _of_records(json_records(text, bad, finder.layout.unnested), finder, bad)
                else:
                    yield _of_grids(text_grids(text), finder, bad)


def _of_parquet(stream: IO[bytes], finder: ColumnFinder, bad: BadRows) -> OpenTable:
    sample = parquet.parquet_columns(stream, bad.source, bool, SAMPLE_ROWS).to_pydict()

    def read(finder: ColumnFinder) -> Iterator[Cells]:
        finder.check(list(sample), bad.source)
        cells = parquet.parquet_columns(stream, bad.source, finder.wanted)
        for start in range(0, len(cells) or 1, SAMPLE_ROWS):
            part = cells.slice(start, SAMPLE_ROWS)
            yield Cells(part, np.arange(len(part)) + start + 1)

    return OpenTable(finder, bad, sample, read)


def _of_grids(grids: list[Grid], finder: ColumnFinder, bad: BadRows) -> OpenTable:
    header, finder = find_header(grids, finder, bad.source)
    if len(header.names) > limits.COLUMNS:
        raise LimitError(f"{bad.source} has more than {limits.COLUMNS:,} columns. Remove those not needed.")
    positions: dict[str, int] = {}
    for position, name in enumerate(header.names):
        while name in positions:
            name += " "  # the same name twice: keep both, for the finder to refuse if it needs them
        positions[name] = position

    def columns(names: Iterable[str], rows: Sequence[list[str]]) -> dict[str, list[str]]:
        return {name: [row[at] for row in rows] for name in names for at in [positions[name]]}

    def read(finder: ColumnFinder) -> Iterator[Cells]:
        finder.check(header.names, bad.place(header.line))
        wanted = list(filter(finder.wanted, positions))
        return _gathered(_rows_under(header, finder.layout, bad), partial(columns, wanted))

    first = islice(_rows_under(header, finder.layout, BadRows(bad.source)), SAMPLE_ROWS)
    return OpenTable(finder, bad, columns(positions, [cells for _, cells in first]), read)


def _rows_under(header: Header, layout: Layout, bad: BadRows) -> Rows:
    """The rows that hold anything, each as wide as the header."""
    width, delimited = len(header.names), header.grid.delimiter is not None
    first_line = header.line if header.is_data else header.line + 1
    for line, cells in header.grid.rows(bad):
        if line < first_line:
            if line < header.line and len(cells) == width and all(cells) and layout.headerless(cells):
                bad.add("above the header", line, "this is data above the header. Move it below.")
        elif len(cells) == width and (cells[0].strip() or width == 1):
            yield line, cells
        elif not any(cell.strip() for cell in cells):
            continue
        elif layout.open_ended and len(cells) > width:
            yield line, [*cells[: width - 1], ",".join(cells[width - 1 :])]
        elif delimited and (len(cells) == 1 or any(cell.strip() for cell in cells[width:])):
            message = (
                f"the table has {width} columns, but this line has {len(cells)}. Put a value in quotes "
                f"if it holds {header.grid.delimiter!r} or a line break."
            )
            bad.add("wrong number of values", line, message)
        else:
            yield line, cells + [""] * (width - len(cells))


def _of_records(records: Records, finder: ColumnFinder, bad: BadRows) -> OpenTable:
    objects, names = _flat_objects(records, bad), dict[Any, None]()

    def columns(wanted: Callable[[str], bool], batch: Sequence[dict[Any, Any]]) -> dict[str, list[str]]:
        names.update(dict.fromkeys(key for record in batch for key in record))
        chosen = islice((name for name in names if wanted(str(name))), limits.COLUMNS)
        values = {str(name): [record.get(name) for record in batch] for name in chosen}
        return {name: [v if type(v) is str else as_text(v) for v in values[name]] for name in values}

    def read(finder: ColumnFinder) -> Iterator[Cells]:
        yield from _gathered(chain(first, objects), partial(columns, finder.wanted))
        if first:  # only now are all the keys known
            finder.check(list(map(str, names)), bad.place(first[0][0]))

    first = list(islice(objects, SAMPLE_ROWS))
    return OpenTable(finder, bad, columns(bool, [record for _, record in first]), read)


def _flat_objects(records: Records, bad: BadRows) -> Records:
    """Adds the keys of inner objects, so that {"reviewer": {"email": ...}} has "reviewer.email"."""
    for number, record in records:
        if not isinstance(record, dict):
            bad.add("not an object", number, 'this is not an object. Write it as {"column": value, ...}.')
        elif dict in map(type, record.values()):
            inner = {
                f"{key}.{name}": value
                for key, values in record.items()
                if type(values) is dict
                for name, value in values.items()
            }
            yield number, inner | record
        else:
            yield number, record


def _gathered(
    rows: Iterator[tuple[int, _Row]], columns: Callable[[Sequence[_Row]], dict[str, list[str]]]
) -> Iterator[Cells]:
    """At least once, so that even no rows have their columns."""
    batch = list(islice(rows, _BATCH_ROWS))
    while True:
        cells = {name: text_array(values) for name, values in columns([row for _, row in batch]).items()}
        yield Cells(pa.table(cells), np.array([line for line, _ in batch], np.int64))
        if not (batch := list(islice(rows, _BATCH_ROWS))):
            return
