"""Parquet files as columns of text."""

import io
from collections.abc import Callable
from itertools import islice
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from basics.errors import InputError
from loaders.tables.cells import TEXT, as_text, converted, text_array
from loaders.tables.files import check_unpacked_size

SIGNATURE = b"PAR1"


def parquet_columns(stream: IO[bytes], source: str, wanted: Callable[[str], bool], rows: int = 0) -> pa.Table:
    """The columns that are wanted, whole or their first rows."""
    import pyarrow.parquet as pq  # slow to import, and most files are not Parquet

    packed = stream.seek(0, io.SEEK_END)
    try:
        metadata = pq.read_metadata(stream)
        groups = range(metadata.num_row_groups)
        unpacked = metadata.num_rows * 8 + sum(metadata.row_group(n).total_byte_size for n in groups)
        check_unpacked_size(source, unpacked, packed)
        # Text stays a dictionary until its size is known: one long value may stand for millions of rows.
        file = pq.ParquetFile(stream, read_dictionary=range(metadata.num_columns))
        names = file.schema_arrow.empty_table().flatten().column_names
        if len(set(names)) < len(names):
            raise InputError(f"{source} has two columns of one name. Rename one.")
        names = list(filter(wanted, names))
        first = islice(file.iter_batches(rows), 1) if rows else ()
        table = (pa.Table.from_batches(first, file.schema_arrow) if rows else file.read(names)).flatten()
        unpacked += sum(_repeated_bytes(chunk) for column in table.columns for chunk in column.chunks)
        check_unpacked_size(source, unpacked, packed)
        texts = {name: map(_as_text, table[name].chunks) for name in names}
        return pa.table({name: pa.chunked_array(list(chunks), TEXT) for name, chunks in texts.items()})
    except (pa.ArrowException, OSError, ValueError, OverflowError):
        raise InputError(f"{source} is a damaged or incomplete Parquet file. Export it again.") from None


def _repeated_bytes(column: pa.Array) -> int:
    if pa.types.is_list(column.type) or pa.types.is_large_list(column.type):
        return _repeated_bytes(column.flatten())
    if not pa.types.is_dictionary(column.type):
        return 0
    return pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0


def _as_text(column: pa.Array) -> pa.Array:
    if pa.types.is_nested(column.type) or isinstance(column.type, pa.BaseExtensionType):  # such as UUIDs
        return text_array([as_text(value) for value in column.to_pylist()])
    if pa.types.is_dictionary(column.type):
        return converted(column.dictionary, as_text).take(column.indices).fill_null("")
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.timestamp("s", column.type.tz), safe=False).cast(pa.int64())
    if pa.types.is_integer(column.type):
        return column.cast(TEXT).fill_null("")
    return converted(column, as_text)
