"""The documented nodes and links as Parquet tables, written a batch at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, LiteralString, NamedTuple, cast

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from graph.connection import Database, batches
from graph.schema import KEYS

ROWS_AT_ONCE = 20_000
_TEXT, _WHOLE, _REAL, _FLAG = pa.string(), pa.int64(), pa.float64(), pa.bool_()
_COUNTS = {"praised": _WHOLE, "criticised": _WHOLE}
_FINDING = {"rank": _WHOLE, "score": _REAL, **_COUNTS}
_SPAN = {"start": _WHOLE, "end": _WHOLE}
NODES: dict[str, dict[str, Any]] = {
    "User": {},
    "Item": {"name": _TEXT, "available": _FLAG, "price": _REAL},
    "Review": {"id": _TEXT, "rating": _REAL, "time": _WHOLE, "text": _TEXT, "language": _TEXT},
    "Term": {"english": _TEXT},
    "Concept": {"name": _TEXT, "level": _WHOLE, "vector": pa.list_(pa.float32())},
    "Category": {"name": _TEXT},
    "KeyPoint": {"id": _TEXT, "text": _TEXT, "polarity": _WHOLE, "reviews": _WHOLE, "as_of": _WHOLE},
    "Explanation": {"sentence": _TEXT, "rating": _REAL, "model": _TEXT, "time": _WHOLE},
    "Page": {"words": _WHOLE},
    "PageCategory": {},
}
LINKS: dict[str, dict[str, Any]] = {
    "User-WROTE-Review": {},
    "Review-ABOUT-Item": {},
    "Review-MENTIONS-Term": {"polarity": _WHOLE, "confidence": _REAL, "opinion": _TEXT, **_SPAN},
    "Term-NAMES-Concept": {},
    "Concept-IS_A-Concept": {"relation": _TEXT},
    "User-BOUGHT-Item": {"time": _WHOLE},
    "Item-IN_CATEGORY-Category": {},
    "Category-SUBCATEGORY_OF-Category": {},
    "User-CARES_ABOUT-Concept": dict.fromkeys(("interest", "attention", "own_attention"), _REAL)
    | {"mentions": _WHOLE, "taste": _TEXT, "as_of": _WHOLE},
    "Item-PERFORMS_ON-Concept": {"quality": _REAL, **_COUNTS, "as_of": _WHOLE},
    "Item-HAS_POINT-KeyPoint": {},
    "KeyPoint-ON-Concept": {},
    "User-RECOMMENDED-Item": {"rank": _WHOLE, "score": _REAL, "model": _TEXT},
    "User-WAS_GIVEN-Explanation": {},
    "Explanation-OF-Item": {},
    "Explanation-REASON-Concept": _FINDING,
    "Explanation-CAVEAT-Concept": _FINDING,
    "Explanation-BECAUSE-Concept": _FINDING | {"reason": _TEXT},
    "Explanation-QUOTES-Review": _SPAN | {"concept": _TEXT},
    "Page-LINKS_TO-Page": {},
    "Page-IN_CATEGORY-PageCategory": {},
}
# An analyst may have stored a value of another type.
_AS = {_TEXT: "toStringOrNull", _WHOLE: "toIntegerOrNull", _REAL: "toFloatOrNull", _FLAG: "toBooleanOrNull"}


class Exported(NamedTuple):
    file: str
    rows: int


def write_tables(database: Database, folder: Path) -> Iterator[Exported]:
    """Links come first, so that the nodes of reviews that arrive meanwhile are not missing."""
    for name, columns in LINKS.items():
        source, kind, target = name.split("-")
        ends = {"source": f"source.{KEYS[source]}", "target": f"target.{KEYS[target]}"}
        pattern = f"(source:{source})-[it:{kind}]->(target:{target})"
        yield from _write(database, folder, f"links/{name}.parquet", pattern, ends, columns)
    for label, columns in NODES.items():
        key = {"key": f"it.{KEYS[label]}"}
        yield from _write(database, folder, f"nodes/{label}.parquet", f"(it:{label})", key, columns)


def _write(
    database: Database, folder: Path, file: str, pattern: str, keys: dict[str, str], columns: dict[str, Any]
) -> Iterator[Exported]:
    """A table without rows is left out. The query is made of this module's constants alone."""
    values = [*(f"toStringOrNull({key})" for key in keys.values())]
    values += [f"{_AS.get(kind, '')}(it.{name})" for name, kind in columns.items()]
    query = cast(LiteralString, f"MATCH {pattern} RETURN elementId(it), {', '.join(values)}")
    schema, path, rows = pa.schema(dict.fromkeys(keys, _TEXT) | columns), folder / file, 0
    path.parent.mkdir(parents=True, exist_ok=True)
    with ParquetWriter(path, schema) as writer:
        for batch in batches(database.stream(query), ROWS_AT_ONCE):
            writer.write_table(pa.table(list(map(list, zip(*batch, strict=True)))[1:], schema=schema))
            rows += len(batch)
    if rows:
        yield Exported(file, rows)
    else:
        path.unlink()
