"""A file's long texts wait on disk while the whole file is checked. A short token stands in for each.

Equal texts have equal tokens, so every check that compares texts gives what it would have given.
"""

import hashlib
import os
import re
from array import array
from collections.abc import Iterable
from functools import cached_property
from tempfile import TemporaryFile

import numpy as np
import pyarrow as pa

from basics import limits
from loaders.tables.cells import NESTED, PADDING, matches, text_array
from loaders.tables.columns import ColumnFinder, column_key

ENCLOSED_ROW = r"\n([^,;\n]+[,;]){2,}\d(\.\d)?[,;]"
"""In a text, the sign of a stray quotation mark."""
_MARK, _HASH_BYTES, _SHORTEST = "\ufffe", 12, 64
_TOKEN = re.compile(f"{_MARK}([0-9a-f]{{{2 * _HASH_BYTES}}})")


class Shelf:
    def __init__(self) -> None:
        self._file = TemporaryFile()  # noqa: SIM115 (it has no name, and goes with the shelf)
        self._hashes, self._ends = bytearray(), array("q", [0])

    @property
    def size(self) -> int:
        return self._ends[-1]

    def stowed(self, cells: pa.Table, finder: ColumnFinder) -> pa.Table:
        """With tokens in the columns that may hold the text, and nothing else."""
        fields = finder.candidates(cells.column_names)
        others = {column_key(name) for field in fields.keys() - {"text"} for name in fields[field]}
        for name in fields.get("text", ()):
            if column_key(name) not in others.union(map(column_key, finder.filters)):
                written = bytearray()
                texts = cells[name].combine_chunks().fill_null("")
                # What a check has to read stays.
                stays = matches(texts, f"^{NESTED}|\t|{ENCLOSED_ROW}").tolist()
                tokens = [
                    text if so else self._token(text, written)
                    for text, so in zip(texts.to_pylist(), stays, strict=True)
                ]
                self._file.write(written)
                cells = cells.set_column(cells.column_names.index(name), name, text_array(tokens))
        self._file.flush()
        self.__dict__.pop("_index", None)
        return cells

    def restored(self, texts: Iterable[str]) -> list[str]:
        return [_TOKEN.sub(self._text, text) if _MARK in text else text for text in texts]

    def _token(self, text: str, written: bytearray) -> str:
        if not _SHORTEST <= len(words := text.strip(PADDING)) <= limits.TEXT_LENGTH // 2:
            return text
        written += (encoded := words.encode())
        self._hashes += (digest := hashlib.blake2b(encoded, digest_size=_HASH_BYTES).digest())
        self._ends.append(self._ends[-1] + len(encoded))
        return _MARK + digest.hex()

    def _text(self, token: re.Match[str]) -> str:
        digest, (hashes, order) = bytes.fromhex(token[1]), self._index
        number = int(order[min(int(hashes.searchsorted(digest)), len(order) - 1)]) if len(order) else 0
        if self._hashes[number * _HASH_BYTES : (number + 1) * _HASH_BYTES] != digest:
            return token[0]  # the file's own text only looks like one
        start, end = self._ends[number : number + 2]
        return os.pread(self._file.fileno(), end - start, start).decode()

    @cached_property
    def _index(self) -> tuple[np.ndarray, np.ndarray]:
        hashes = np.frombuffer(bytes(self._hashes), f"S{_HASH_BYTES}")
        order = hashes.argsort()
        return hashes[order], order
