"""Model files: safetensors with a JSON header. Each is written once, under a new name."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from basics.errors import InputError, NotReadyError
from concepts.reading.networks.weights import mapped
from model.migrations import convert

SCRATCH = "writing"
FORMAT_VERSION = 4
SUFFIX = ".safetensors"
NAME = re.compile(r"(\d+)-[a-z-]+-[0-9a-f]+")


@dataclass(frozen=True)
class ModelFile:
    header: dict[str, Any]
    arrays: dict[str, np.ndarray]


def model_names(folder: Path) -> list[str]:
    """Oldest first."""
    return sorted(path.stem for path in folder.glob(f"*{SUFFIX}") if NAME.fullmatch(path.stem))


def model_path(folder: Path, name: str) -> Path:
    if not NAME.fullmatch(name):
        raise InputError(f"{name!r} is not the name of a model. `whytree models` lists them.")
    return folder / f"{name}{SUFFIX}"


def model_paths(folder: Path) -> list[Path]:
    return [model_path(folder, name) for name in model_names(folder)]


def save_model(folder: Path, model: ModelFile) -> str:
    """Return the new name, which no reader can meet before the file is whole."""
    write, checksum = _packed(model)
    last = max((int(name.split("-")[0]) for name in model_names(folder)), default=0)
    name = f"{last + 1:04}-{model.header['variant']}-{checksum[:8]}"
    write_whole(model_path(folder, name), write)
    return name


def rewrite_models(folder: Path, change: Callable[[dict[str, Any], dict[str, np.ndarray]], None]) -> None:
    """Each keeps its name. A damaged one is left to be reported when it is used."""
    for path in model_paths(folder):
        with suppress(NotReadyError):
            model = read_model(path)
            change(model.header, model.arrays)
            write_whole(path, _packed(model)[0])


def _packed(model: ModelFile) -> tuple[Callable[[Path], object], str]:
    """What writes it, and its checksum."""
    arrays = {name: np.require(array, requirements="C") for name, array in model.arrays.items()}
    header = json.dumps(model.header, sort_keys=True)
    checksum = _checksum(header, arrays)
    metadata = {"format_version": str(FORMAT_VERSION), "sha256": checksum, "header": header}
    return lambda path: safetensors.numpy.save_file(arrays, path, metadata), checksum


def write_whole(path: Path, write: Callable[[Path], object]) -> None:
    """In a folder of its own, since safetensors leaves a hidden file beside one that it is killed over."""
    shutil.rmtree(scratch := path.with_name(SCRATCH), ignore_errors=True)
    scratch.mkdir(parents=True)
    try:
        write(partial := scratch / path.name)
        with partial.open("rb") as file:
            os.fsync(file.fileno())
        partial.chmod(scratch.stat().st_mode & 0o666)  # as any new file's, for a server's user to read
        partial.replace(path)
    except safetensors.SafetensorError as error:
        code = re.search(r"os error (\d+)", str(error))
        raise OSError(int(code[1]) if code else None, str(error), path) from error
    finally:
        shutil.rmtree(scratch)


def read_header(path: Path) -> dict[str, Any]:
    return _read(path, with_arrays=False).header


def read_model(path: Path) -> ModelFile:
    return _read(path, with_arrays=True)


def _read(path: Path, with_arrays: bool) -> ModelFile:
    remedy = "Run `whytree train`, or go back to another with `whytree models use NAME`."
    if not path.exists():
        raise NotReadyError(f"The model file {path} is missing. Check WHYTREE_WORKSPACE. Or: {remedy}")
    try:
        with safetensors.safe_open(path, "np") as file:
            metadata = file.metadata() or {}
            if (version := int(metadata["format_version"])) > FORMAT_VERSION:
                raise NotReadyError(
                    f"The model {path} has format version {version}, and this whytree reads up to "
                    f"version {FORMAT_VERSION}. Upgrade whytree."
                )
        arrays = mapped(path) if with_arrays else {}
        if with_arrays and _checksum(metadata["header"], arrays) != metadata["sha256"]:
            raise ValueError("its checksum is wrong")
        model = ModelFile(json.loads(metadata["header"]), arrays)
        if version < FORMAT_VERSION:
            convert(model.header, model.arrays)
        return model
    except (safetensors.SafetensorError, KeyError, ValueError) as error:
        raise NotReadyError(f"The model file {path} is truncated or damaged. {remedy}") from error


def _checksum(header: str, arrays: dict[str, np.ndarray]) -> str:
    digest = hashlib.sha256(header.encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name}{array.dtype}{array.shape}".encode())
        digest.update(array.reshape(-1).data)
    return digest.hexdigest()
