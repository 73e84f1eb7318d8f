"""A backup is a zip file: a manifest, the graph as JSON lines, the models, and the key that hashes users."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import BaseModel, TypeAdapter

from basics import limits
from basics.errors import InputError, LimitError
from basics.progress import Progress
from graph import schema, state, transfer
from graph.connection import Database, write_ahead
from graph.migrations import STEPS
from graph.transfer import COPIED, Node

FORMAT_VERSION = 1
MANIFEST, GRAPH, MODELS, HASH_KEY = "manifest.json", "graph.jsonl", "models/", "user-hash.key"
BATCH_WEIGHT = 10_000  # nodes and links
CHARACTERS_IN_A_UNIT = 200

_NODE = TypeAdapter(Node)


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    schema_version: int = schema.VERSION
    migrations: list[str] = []
    nodes: int
    links: int
    models: list[str]
    active_model: str | None


class BackupReport(Manifest):
    notes: list[str]


def write_backup(
    database: Database, models: list[Path], key_file: Path, path: Path, progress: Progress
) -> BackupReport:
    """Of a workspace as it lies, in whichever format. The file appears only when it is whole."""
    notes = set()

    def as_text(value: object) -> str:
        notes.add("Dates, points or bytes that an analyst added to the graph were saved as text.")
        return str(value)

    marker = schema.read_marker(database) or schema.Marker(schema.VERSION, STEPS)
    manifest = Manifest(
        schema_version=marker.version,
        migrations=list(marker.migrations),
        nodes=0,
        links=0,
        models=[model.name for model in models],
        active_model=state.active_model(database),
    )
    with TemporaryDirectory(".partial", dir=path.parent) as scratch:
        total, unfinished = transfer.count_nodes(database), Path(scratch, path.name)
        unfinished.touch(0o600)
        with unfinished.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
                with archive.open(GRAPH, "w", force_zip64=True) as lines:
                    for node in transfer.read_nodes(database):
                        if manifest.nodes % 1000 == 0:
                            progress("Saving the graph", manifest.nodes, total)
                        lines.write(json.dumps(node, separators=(",", ":"), default=as_text).encode() + b"\n")
                        manifest.nodes += 1
                        manifest.links += len(node.links)
                for model in models:
                    archive.write(model, MODELS + model.name, zipfile.ZIP_STORED)
                if key_file.exists():
                    archive.write(key_file, HASH_KEY)
                archive.writestr(MANIFEST, manifest.model_dump_json())
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    if foreign := transfer.count_foreign_nodes(database):
        notes.add(f"{foreign:,} nodes have none of whytree's labels, and are not in the backup.")
    return BackupReport(**dict(manifest), notes=sorted(notes))


class BackupFile:
    def __init__(self, archive: zipfile.ZipFile, path: Path) -> None:
        self.archive = archive
        allowed = max(limits.UNPACKED_BYTES, limits.UNPACKED_RATIO * path.stat().st_size)
        if sum(member.file_size for member in archive.infolist()) > allowed:
            raise LimitError(
                f"{path} unpacks to over {limits.UNPACKED_RATIO} times its size, as no backup does."
            )
        stored: dict[str, Any] = dict(json.loads(archive.read(MANIFEST)))
        for part, newest in (("format_version", FORMAT_VERSION), ("schema_version", schema.VERSION)):
            if stored[part] > newest:
                raise InputError(
                    f"{path} has {part.replace('_', ' ')} {stored[part]}, and this whytree reads up to "
                    f"version {newest}. Upgrade whytree."
                )
        self.manifest = Manifest.model_validate(stored)

    def nodes(self) -> Iterator[Node]:
        with self.archive.open(GRAPH) as lines:
            for line in iter(partial(lines.readline, limits.BACKUP_LINE_BYTES), b""):
                yield Node(*json.loads(line))

    def write_graph(self, database: Database, progress: Progress) -> None:
        for stage, create in (("nodes", transfer.create_nodes), ("links", transfer.create_links)):
            write_ahead(partial(create, database), self._batches(progress, f"Restoring {stage}"))
        transfer.drop_ownerless(database)

    def _batches(self, progress: Progress, stage: str) -> Iterator[list[Node]]:
        batch: list[Node] = []
        weight = 0
        for done, node in enumerate(self.nodes()):
            batch.append(node)
            weight += 1 + len(node.links) + len(str(node.properties.get("text", ""))) // CHARACTERS_IN_A_UNIT
            if weight >= BATCH_WEIGHT:
                progress(stage, done, self.manifest.nodes)
                yield batch
                batch, weight = [], 0
        yield batch

    def check_graph(self) -> None:
        """Reading it to the end also checks its checksum."""
        count = 0
        for node in self.nodes():
            _NODE.validate_python(node)
            count += bool(node.labels) and node.labels[0] in COPIED and node.key is not None
        if count != self.manifest.nodes:
            raise ValueError("nodes are missing")


@contextmanager
def open_backup(path: Path) -> Iterator[BackupFile]:
    """The whole file is checked before it is handed over."""
    archive = None
    try:
        try:
            backup = BackupFile(archive := zipfile.ZipFile(path), path)
            backup.check_graph()
            if archive.testzip() or {MODELS + name for name in backup.manifest.models} - {
                *archive.namelist()
            }:
                raise ValueError("a model is damaged")
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            KeyError,
            TypeError,
            ValueError,
            RuntimeError,
        ) as error:
            raise InputError(
                f"{path} is not a whytree backup, or is damaged. Nothing was changed. Copy it again, or use "
                "an earlier one."
            ) from error
        yield backup
    finally:
        if archive:
            archive.close()
