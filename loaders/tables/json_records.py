"""JSON Lines and JSON arrays as numbered records."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from basics.errors import InputError
from loaders.tables.bad_rows import BadRows
from loaders.tables.files import Text

Records = Iterator[tuple[int, Any]]
Unnest = Callable[[dict[str, Any]], list[Any] | None]

_WRAPPERS = ("reviews", "items", "products", "events", "orders", "data", "records", "results")
_WRAPPED_ARRAY = re.compile(rf'({"|".join(_WRAPPERS)})" ?: ?\[ ?\{{', re.IGNORECASE)
_JSON_START = re.compile(r"""\s*((```|//).*\s+)?(\{\s*["'}]|\[\s*[\[{\]])""")
_SPREAD_OVER_LINES = re.compile(r"\s*(\[|\{[^\r\n]*[{\[,][ \t]*[\r\n]|\{[ \t]*[\r\n])")


def is_json(text: Text) -> bool:
    return _JSON_START.match(text.head) is not None


def json_records(text: Text, bad: BadRows, unnested: Unnest = lambda record: None) -> Records:
    """Records are numbered by their line in JSON Lines, and by their position in an array."""
    wrapped = not re.search(r"[\r\n]", text.head.strip()) and _WRAPPED_ARRAY.search(text.head)
    if not (wrapped or _SPREAD_OVER_LINES.match(text.head)):
        records = _json_lines(text, bad)
    else:
        bad.unit = "record"
        records = enumerate(_listed(_document(text), unnested), start=1)
    for number, record in records:
        rows = unnested(record) if type(record) is dict else None
        for row in [record] if rows is None else rows:
            yield number, row


def _json_lines(text: Text, bad: BadRows) -> Records:
    for number, line in enumerate(text.lines(), start=1):
        if line.isspace():
            continue
        try:
            # Amazon's 2014 metadata is written as Python dictionaries.
            yield number, python_literal(line) if line.startswith("{'") else json.loads(line)
        except (ValueError, RecursionError) as error:
            cause = f"{error.msg}: column {error.colno}" if isinstance(error, json.JSONDecodeError) else None
            message = f"this is not JSON ({cause or 'malformed or too deep'}). Write one whole object a line."
            bad.add("not JSON", number, message)


def python_literal(text: str) -> Any:
    """Raises ValueError for anything but a literal."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about unknown escapes
            return ast.literal_eval(text.strip())
    except (SyntaxError, TypeError, MemoryError, RecursionError) as error:
        raise ValueError from error


def _document(text: Text) -> Any:
    content = text.whole()
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{text.source}, line {error.lineno}: this is not JSON ({error.msg}: column {error.colno}). "
            "Write one array of objects, or one whole object a line."
        ) from None
    except (ValueError, RecursionError):
        raise InputError(f"{text.source} has values too long or too deeply nested. Flatten them.") from None


def _listed(document: Any, unnested: Unnest) -> list[Any]:
    """The array itself, the array inside an API's reply, or a lone record."""
    if isinstance(document, list):
        return document
    if (rows := unnested(document)) is not None:
        return rows
    lists = {key.lower(): value for key, value in document.items() if isinstance(value, list)}
    return next((lists[key] for key in _WRAPPERS if key in lists), [document])
