"""The trained weights that ship in the package: safetensors, with matrices in eight bits."""

import json
import mmap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

FOLDER = Path(__file__).parents[1] / "weights"
_SCALES = ".scales"
_DTYPES = {"BOOL": "?"} | {
    f"{kind}{8 * size}": f"<{kind.lower()}{size}" for kind in "FIU" for size in (1, 2, 4, 8)
}


def in_eight_bits(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers, and the step of each row."""
    scales = (np.abs(matrix).max(axis=1) / 127).clip(min=1e-12)
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


def write_weights(path: Path, weights: Mapping[str, np.ndarray], facts: Mapping[str, Any]) -> None:
    stored = dict(weights)
    for name, values in weights.items():
        if values.ndim == 2:
            stored[name], stored[name + _SCALES] = in_eight_bits(values)
    save_file(stored, path, {"facts": json.dumps(facts)})


def read_weights(path: Path) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    with safe_open(path, "numpy") as file:
        weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (it is no dict)
        facts = json.loads(file.metadata()["facts"])
    for name in [name for name in weights if name + _SCALES in weights]:
        weights[name] = weights[name] * weights.pop(name + _SCALES)[:, None]
    return weights, facts


def mapped(path: Path) -> dict[str, np.ndarray]:
    """Views of a sound safetensors file. Its library would copy them, and each worker would hold its own.

    The mapping is copy-on-write only because numba compiles anew for read-only arrays. Nothing writes.
    """
    with path.open("rb") as file:
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    start = 8 + int.from_bytes(content[:8], "little")
    places, data = json.loads(content[8:start]), np.frombuffer(content, np.uint8, offset=start)
    places.pop("__metadata__", None)
    return {
        name: data[slice(*place["data_offsets"])].view(_DTYPES[place["dtype"]]).reshape(place["shape"])
        for name, place in places.items()
    }
