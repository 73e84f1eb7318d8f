"""A new store made from nodes and links by `neo4j-admin database import`, which writes no transactions."""

import csv
import subprocess
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from basics.errors import UnavailableError
from basics.progress import silent
from graph.server import launch
from graph.server.jars import fetch_jars

_TYPES = {str: "string", int: "long", float: "double", bool: "boolean", list: "string[]"}
_BETWEEN = "\x1f"  # the strings of a list, which are terms and names
_OPTIONS = (
    "--multiline-fields=true",
    "--array-delimiter=U+001F",
    "--read-buffer-size=32m",  # the longest value, which is the miner
    "--max-off-heap-memory=1g",
    "--bad-tolerance=0",
)


class Importer:
    """A node's id is of its label's own space, and is not stored. A property that is None is left out."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._open = ExitStack()
        self._writers: dict[tuple[Any, ...], Any] = {}
        self._arguments: list[str] = []

    def node(self, label: str, id: str, properties: dict[str, Any]) -> None:
        self._write(("nodes", label, f":ID({label})"), [id], properties)

    def link(self, kind: tuple[str, str, str], start: str, end: str, properties: dict[str, Any]) -> None:
        """`kind` is the start's label, the link's type and the end's label."""
        ends = f":START_ID({kind[0]})", f":END_ID({kind[2]})"
        self._write(("relationships", kind[1], *ends), [start, end], properties)

    def close(self) -> None:
        self._open.close()

    def run(self, heap: str) -> None:
        """The store is then in the folder's `data`."""
        self.close()
        launch.write_configuration(self._folder, 1, 2, "1g")
        done = subprocess.run(
            launch.admin_command(
                heap, "database", "import", "full", *_OPTIONS, *self._arguments, "--", "neo4j"
            ),
            cwd=self._folder,
            env=launch.environment(self._folder, fetch_jars(silent)),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
        if done.returncode:
            said = [line for line in done.stderr.splitlines() if line[:1].strip()]
            raise UnavailableError(
                f"Neo4j's bulk import failed: {' '.join(said[-2:])[:600]}\nNothing was stored. "
                "Check the free disk and memory, and run the load again."
            )

    def _write(self, kind: tuple[str, ...], row: list[Any], properties: dict[str, Any]) -> None:
        """Rows that have the same properties share a file."""
        columns = []
        for name, value in properties.items():
            if value is not None:
                columns.append((name, own := type(value)))
                row.append(
                    _BETWEEN.join(value) if own is list else str(value).lower() if own is bool else value
                )
        if (writer := self._writers.get(shape := (kind, *columns))) is None:
            option, name, *ids = kind
            path = self._folder / f"{len(self._writers)}.csv"
            file = self._open.enter_context(path.open("w", encoding="utf-8", newline=""))
            file.write(",".join([*ids, *(f"{key}:{_TYPES[own]}" for key, own in columns)]) + "\n")
            writer = self._writers[shape] = csv.writer(
                file, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n"
            )
            self._arguments.append(f"--{option}={name}={path.name}")
        writer.writerow(row)
