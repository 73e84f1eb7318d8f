"""The one table reader: CSV, TSV, JSON, JSON Lines, Parquet and .xlsx, gzipped or not."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from basics import limits
from basics.errors import InputError, LimitError
from loaders.tables import parquet
from loaders.tables.bad_rows import BadRows
from loaders.tables.cells import as_text, text_array
from loaders.tables.columns import ColumnFinder, Layout, given_columns
from loaders.tables.files import decoded, open_bytes, starts_with
from loaders.tables.grids import WORKBOOK_SIGNATURE, Grid, Rows, sheet_grids, text_grids
from loaders.tables.headers import Header, find_header
from loaders.tables.json_records import Records, is_json, json_records
from loaders.tables.options import ReviewOptions
from loaders.tables.proposal import SAMPLE_ROWS, Sample
from loaders.tables.table import Table

_BATCH_ROWS = 500  # few enough that the garbage collector rarely meets them
_OTHER_FORMATS = (
    b"\xd0\xcf\x11\xe0",
    b"BZh91AY",
    b"\xfd7zXZ",
    b"\x28\xb5\x2f\xfd",
    b"%PDF-",
    b"SQLite format",
)
_Row = TypeVar("_Row")
_ColumnReader = Callable[[Callable[[str], bool]], tuple[list[str], pa.Table]]


def read_table(path: Path, layout: Layout, options: ReviewOptions) -> Table:
    finder, bad = _finder(layout, options), BadRows(str(path))
    with _opened(path, options.encoding, None if layout.prefix else options.sheet, bad) as content:
        if isinstance(content, list):
            return _from_grids(content, finder, bad)
        if not callable(content):
            return _from_records(content, finder, bad)
        names, cells = content(finder.wanted)
        finder.check(names, bad.source)
        return Table(cells, np.arange(1, len(cells) + 1), bad, finder, finder.notes_on_missed(names))


def column_names(path: Path, layout: Layout, options: ReviewOptions) -> list[str]:
    """For someone who has yet to say which column is which."""
    finder, bad = ColumnFinder(layout, given_columns(options.columns, layout)), BadRows(str(path))
    with _opened(path, options.encoding, options.sheet, bad) as content:
        if isinstance(content, list):
            names = find_header(content, finder, bad.source)[0].names
        elif not callable(content):
            names = [
                str(name) for _, each in islice(_flat_objects(content, bad), _BATCH_ROWS) for name in each
            ]
        else:
            names = content(lambda _: False)[0]
    return [name for name in dict.fromkeys(names) if name][: limits.COLUMNS]


@contextmanager
def _opened(
    path: Path, encoding: str, sheet: str | None, bad: BadRows
) -> Iterator[list[Grid] | Records | _ColumnReader]:
    """What the file holds, going by its first bytes and not by its name."""
    with open_bytes(path) as stream:
        if starts_with(stream, _OTHER_FORMATS):
            raise InputError(
                f"{path} is in a format that whytree does not read. Save it as CSV, JSON Lines, "
                "Parquet or .xlsx without a password; of compressed files, only gzip is read."
            )
        if starts_with(stream, parquet.SIGNATURE):
            bad.unit = "row"
            yield partial(parquet.parquet_columns, stream, bad.source)
        elif starts_with(stream, WORKBOOK_SIGNATURE):
            bad.unit = "row"
            with sheet_grids(stream, bad.source, sheet) as grids:
                yield grids
        else:
            with decoded(stream, bad.source, encoding) as text:
                yield json_records(text, bad) if is_json(text) else text_grids(text)


def table_from_records(records: Iterable[Any], source: str, layout: Layout, options: ReviewOptions) -> Table:
    table = _from_records(enumerate(records, start=1), _finder(layout, options), BadRows(source, "record"))
    table.literal = options.literal
    return table


def _finder(layout: Layout, options: ReviewOptions) -> ColumnFinder:
    filters = [] if layout.prefix else [column.removesuffix("!") for column in options.where]
    return ColumnFinder(layout, given_columns(options.columns, layout), filters)


def _from_grids(grids: list[Grid], finder: ColumnFinder, bad: BadRows) -> Table:
    header, finder = find_header(grids, finder, bad.source)

    def sample() -> Sample:
        rows = islice(_rows_under(header, finder.layout, BadRows(bad.source)), SAMPLE_ROWS)
        return dict(zip(header.names, zip(*(cells for _, cells in rows), strict=False), strict=False))

    finder.check(header.names, bad.place(header.line), sample)
    if len(header.names) > limits.COLUMNS:
        raise LimitError(f"{bad.source} has more than {limits.COLUMNS:,} columns. Remove those not needed.")
    positions: dict[str, int] = {}
    for position, name in enumerate(header.names):
        while name in positions:
            name += " "  # the same name twice: keep both, for the finder to refuse if it needs them
        if finder.wanted(name):
            positions[name] = position

    def columns(rows: Sequence[list[str]]) -> dict[str, list[str]]:
        return {name: [row[position] for row in rows] for name, position in positions.items()}

    missed = finder.notes_on_missed(header.names, sample)
    return Table(*_gathered(_rows_under(header, finder.layout, bad), columns), bad, finder, missed)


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


def _from_records(records: Records, finder: ColumnFinder, bad: BadRows) -> Table:
    names: dict[str, None] = {}
    first: list[dict[Any, Any]] = []

    def columns(batch: Sequence[dict[Any, Any]]) -> dict[str, list[str]]:
        first.extend(batch[: SAMPLE_ROWS - len(first)])
        names.update(dict.fromkeys(key for record in batch for key in record))
        values = {
            str(name): [record.get(name) for record in batch] for name in names if finder.wanted(str(name))
        }
        return {name: [v if type(v) is str else as_text(v) for v in values[name]] for name in values}

    def sample() -> Sample:
        plain = (name for name in names if not isinstance(first[0].get(name), dict | list))
        return {str(name): [as_text(record.get(name)) for record in first] for name in plain}

    cells, lines = _gathered(_flat_objects(records, bad), columns)
    if len(lines):
        finder.check(list(map(str, names)), bad.place(lines[0]), sample)
    return Table(cells, lines, bad, finder, finder.notes_on_missed(list(map(str, names)), sample))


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
) -> tuple[pa.Table, np.ndarray]:
    """The rows as one table, in which a column may start late, and the line of each."""
    lines, parts = list[int](), list[pa.Table]()
    while (batch := list(islice(rows, _BATCH_ROWS))) or not parts:
        lines += (line for line, _ in batch)
        cells = columns([row for _, row in batch])
        parts.append(pa.table({name: text_array(values) for name, values in cells.items()}))
    return pa.concat_tables(parts, promote_options="default"), np.array(lines, np.int64)
