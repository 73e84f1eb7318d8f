"""Every format's values as text, so that one set of checks serves them all and ids stay strings."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

TEXT = pa.large_string()
NESTED = "\uffff"
"""Starts a cell that held a list or an object, now JSON. Unicode reserves it for internal use."""

_EXACT_DIGITS = 1e15  # a larger float may have lost digits, and keeps its exponent to show it
_SURROGATE = re.compile("[\ud800-\udfff]")
PADDING = " \t\r\n\x00\xa0\u200b\u3000\ufeff"


def as_text(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case float() if value != value:
            return ""
        case float() if value.is_integer() and abs(value) < _EXACT_DIGITS:
            return str(int(value))
        case bytes():
            return value.decode(errors="replace")
        case list() | tuple() | dict():
            return NESTED + _as_json(value)
        case _:
            return str(value)


def _as_json(value: Any) -> str:
    try:
        return json.dumps(value, default=str, skipkeys=True)
    except (RecursionError, ValueError):
        return "[]"


def text_array(values: Sequence[str]) -> pa.Array:
    try:
        return pa.array(values, TEXT)
    except UnicodeEncodeError:  # half an emoji, which JSON can spell and UTF-8 cannot
        return pa.array([_SURROGATE.sub("\ufffd", value) for value in values], TEXT)


def repeated(text: str, count: int) -> pa.Array:
    return pa.repeat(text_array([text])[0], count)


def trimmed(cells: pa.Array) -> pa.Array:
    return shared_if_same(pc.utf8_trim(cells, PADDING), cells)


def shared_if_same(new: pa.Array, old: pa.Array) -> pa.Array:
    """Most columns need no mending, and a copy of each would double a large file's memory."""
    return old if new.equals(old) else new


def mask(flags: pa.Array) -> np.ndarray:
    return flags.to_numpy(zero_copy_only=False)


def lengths(cells: pa.Array) -> np.ndarray:
    return pc.utf8_length(cells).to_numpy()


def matches(cells: pa.Array, pattern: str) -> np.ndarray:
    return mask(pc.match_substring_regex(cells, pattern))


def is_any_of(cells: pa.Array, words: Sequence[str]) -> np.ndarray:
    """Compares without regard to letter case."""
    return mask(pc.is_in(pc.utf8_lower(cells), pc.utf8_lower(text_array(words))))


def distinct(cells: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The distinct values, and each cell's position among them."""
    encoded = cells.dictionary_encode(null_encoding="encode")
    return encoded.dictionary, encoded.indices.to_numpy()


def converted(cells: pa.Array, convert: Callable[[Any], str]) -> pa.Array:
    """Calls `convert` once for each distinct value."""
    values, positions = distinct(cells)
    return text_array([convert(value) for value in values.to_pylist()]).take(positions)


def last_values(keys: pa.Array, values: pa.Array, rows: np.ndarray) -> dict[str, str]:
    """Each key's last value in these rows. Blanks do not count."""
    pairs = pa.table({"key": keys, "value": values}).filter(
        rows & (lengths(keys) > 0) & (lengths(values) > 0)
    )
    last = pairs.group_by("key", use_threads=False).aggregate([("value", "last")])
    return dict(zip(last["key"].to_pylist(), last["value_last"].to_pylist(), strict=True))
