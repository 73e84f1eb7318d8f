"""Dates and times, however a file spells them, as Unix seconds. A time without a zone is UTC."""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from loaders.tables.bad_rows import shown
from loaders.tables.cells import matches
from loaders.tables.foreign_dates import in_numbers
from loaders.tables.options import DATE_ORDERS
from loaders.tables.table import Table

_UNKNOWN = ("", "na", "n/a", "nan", "nat", "null", "none", "\\n", "0000-00-00", "0000-00-00 00:00:00")
_NUMBER = r"\d{1,20}(\.\d{1,20})?([eE]\+?\d{1,2})?"
_COMPACT = r"^((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)(\d{6})?$"
_DAY_AND_CLOCK = r"^(\d{1,4})[-/.](\d\d?)[-/.](\d{1,4})(?:[T ,]+(\d(?:\d|:).{0,40})?)?$"
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_MONTH_NAMED = rf"(?i)^(.{{0,20}}{_MONTH}.{{0,30}}\d{{4}}.{{0,30}}|\d\d?-{_MONTH}-\d\d)$"
_AMAZON = r"^(\d\d) (\d\d?), (\d{4})$"  # month day, year
# A name beside an offset adds nothing, and the date parser would take "GMT+2" for two hours behind.
_ZONE_NAME = r"(GMT|UTC)([+-])|\[[\w/]+\]$"
# Words around a date, as in "Reviewed in Canada on ...", "Stayed in ..." and "... • Couples".
_LEAD_IN, _TAIL = rf"(?i)^\D*?\b({_MONTH}[a-z]*[ .,-]*\d|\d)", r" ?([•·|,]| \(| -)\D*$"
_YEAR_AND_MONTH, _MONTH_AND_YEAR = r"^(\d{4})[-/](\d\d?)$", r"^(\d\d?)[-/](\d{4})$"
_RELATIVE = (
    r"(?i)(^| )(today|yesterday|just now|last (week|month|year))$|^(vor|il y a|hace|há) "
    r"| (ago|atrás|fa|geleden|sedan|siden|temu|önce|назад)( |$)|[前전]$"
)
_MAY_BE_WORDED = r"[^\d\s]{3}\.?,? (?:del? )?\d{4}|[年년]"
_DAY = 86_400
_SPREADSHEET_DAYS = (25_569, 73_051)  # a spreadsheet's numbers for the first days of 1970 and 2100
_LATEST = (_SPREADSHEET_DAYS[1] - _SPREADSHEET_DAYS[0]) * _DAY


def read_times(table: Table, date_order: str | None) -> np.ndarray:
    """The field `time`, 0 where it is blank. Rejects the rows whose time cannot be read."""
    if "time" not in table.columns:
        return np.zeros(len(table.lines), np.int64)
    positions, uniques = pd.factorize(pc.if_else(table.wanted, table["time"], "").to_pandas())
    values = pd.Series(uniques)
    written = _in_numbers(values).str.replace(_COMPACT, r"\1-\2-\3 \4", regex=True)
    is_relative = matches(pa.array(written), _RELATIVE) & (not table.literal)
    if (undated := is_relative[positions] & table.kept).any():
        table.notes.append(
            f"{undated.sum():,} rows of {table.bad.source} are loaded without a date: the file does not say "
            f"which day {shown(values[positions[undated.argmax()]])} counts from."
        )
    written[values.str.lower().isin(_UNKNOWN) | is_relative] = "0"
    is_number = written.str.fullmatch(_NUMBER)
    best, *others = _readings(written[~is_number], date_order)
    for other in others:
        if other.count() == best.count() and not other.equals(best):
            first = (other.fillna(0) != best.fillna(0)).idxmax()
            table.bad.questions.append(
                f"{table.bad.place(table.lines[positions == first][0])}: the date {shown(values[first])} can "
                "be read in more than one way. Give the order of day, month and year with --date-order dmy, "
                "mdy or ymd."
            )
            best = best.fillna(other)
            break
    in_sound_row = np.bincount(positions[table.kept], minlength=len(values)) > 0
    seconds = best.reindex(values.index).to_numpy(float, copy=True)
    seconds[is_number] = _from_numbers(written[is_number].to_numpy(float), in_sound_row[is_number])
    readable = (seconds >= 0) & (seconds < _LATEST)
    if "time" in table.judged and (unread := ~readable[positions] & table.kept).any():
        example = shown(values[positions[unread.argmax()]])
        table.notes.append(f"{unread.sum():,} rows are loaded without a date, since {example} is none.")
        readable, seconds = np.ones_like(readable), np.where(readable, seconds, 0)
    table.reject(
        ~readable[positions],
        "time",
        "unreadable date",
        "{value} in {column} is not a date from 1970 to 2099, or its day and month are not in the order "
        "of the others. Write it as 2024-01-31 or as Unix time, or give "
        f"`--columns {table.prefix}time=` to read no dates.",
    )
    return np.where(readable, seconds, 0).astype(np.int64)[positions]


def are_dates(cells: Sequence[str]) -> bool:
    """Whether most are written as dates. A bare number could be anything."""
    values = _in_numbers(pd.Series(cells, dtype="str"))
    read = _readings(values, None)[0].notna() | matches(pa.array(values), _RELATIVE)
    return bool(read.mean() > 0.5)


def _in_numbers(values: pd.Series) -> pd.Series:
    is_worded = values.str.contains(_MAY_BE_WORDED)
    return values.mask(is_worded, values[is_worded].map(in_numbers)) if is_worded.any() else values


def _from_numbers(numbers: np.ndarray, decisive: np.ndarray) -> np.ndarray:
    first_day, last_day = _SPREADSHEET_DAYS
    if ((numbers == 0) | ((numbers > first_day) & (numbers < last_day)))[decisive].all():
        return np.round(np.maximum(numbers - first_day, 0) * _DAY)
    return numbers / np.select([numbers >= 1e17, numbers >= 1e14, numbers >= 1e11], [1e9, 1e6, 1e3], 1)


def _readings(values: pd.Series, date_order: str | None) -> list[pd.Series]:
    """The seconds for each order that 01/02/2024 may be in, first the order that fits most dates."""
    if values.empty:
        return [values]
    values = values.str.replace(_LEAD_IN, r"\1", regex=True).str.replace(_TAIL, "", regex=True)
    values = values.str.replace(_YEAR_AND_MONTH, r"\1-\2-1", regex=True)
    values = values.str.replace(_MONTH_AND_YEAR, r"\2-\1-1", regex=True)
    values = values.str.replace(_AMAZON, r"\3-\1-\2", regex=True).str.replace(_ZONE_NAME, r"\2", regex=True)
    numeric = values.where(values.str.match(_DAY_AND_CLOCK))
    day = numeric.str.replace(_DAY_AND_CLOCK, r"\1-\2-\3", regex=True)
    clock = numeric.str.replace(_DAY_AND_CLOCK, r"1970-01-01 \4", regex=True)
    seconds = _parsed(clock.str.strip().str.removesuffix(" UTC"), "ISO8601", "mixed")
    certain = _parsed(values.where(values.str.match(_MONTH_NAMED)), "mixed")
    certain = certain.fillna(_parsed(day, "%Y-%m-%d") + seconds)
    if (day := day[certain.isna()]).empty:
        return [certain]
    orders = ["%" + "-%".join(order) for order in DATE_ORDERS if date_order in (order, None)]
    readings = (certain.fillna(_parsed(day, order, order.replace("y", "Y")) + seconds) for order in orders)
    return sorted(readings, key=lambda reading: -reading.count())


def _parsed(values: pd.Series, *formats: str) -> pd.Series:
    """Seconds, by the first of the formats that fits."""
    seconds, texts = np.full(len(values), np.nan), values.to_numpy()
    for format in formats:
        if (unread := np.isnan(seconds) & pd.notna(texts)).any():
            with warnings.catch_warnings(action="ignore"):
                moments = pd.to_datetime(texts[unread], format=format, utc=True, errors="coerce")
            seconds[unread] = np.where(moments.isna(), np.nan, moments.as_unit("s").asi8)
    return pd.Series(seconds, values.index)
