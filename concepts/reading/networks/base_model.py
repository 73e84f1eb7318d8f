"""all-MiniLM-L6-v2, the encoder that the careful reader starts from: from the model hub, or from a folder."""

import hashlib
import os
import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from basics.errors import InputError, UnavailableError
from concepts.reading.passages import MOST_PIECES

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

MODEL, REVISION = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
SHA256 = {
    WEIGHTS: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    TOKENIZER: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
}
FOLDER_SETTING = "WHYTREE_BASE_MODEL"
_RETRY_SECONDS = 300
_problems: dict[str, str] = {}  # by file, why its last download failed
LAYERS, WIDTH, ATTENTION_HEADS = 6, 384, 12
_PARTS_OF_A_LAYER = {
    "attend": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "mix": ["attention.output.dense"],
    "mix_norm": ["attention.output.LayerNorm"],
    "widen": ["intermediate.dense"],
    "narrow": ["output.dense"],
    "narrow_norm": ["output.LayerNorm"],
}


@cache
def tokenizer() -> "CompiledTokenizer":
    return compiled_tokenizer(model_file(TOKENIZER).read_bytes())


def compiled_tokenizer(stored: bytes) -> "CompiledTokenizer":
    from tokenizers import Tokenizer

    settings = Tokenizer.from_str(stored.decode())
    settings.padding, settings.truncation = None, None
    return settings.compile()


def word_table() -> np.ndarray:
    from safetensors import safe_open

    with safe_open(model_file(WEIGHTS), "numpy") as base:
        return base.get_tensor("embeddings.word_embeddings.weight")


def weights() -> dict[str, np.ndarray]:
    """Under the names that the readers' networks use."""
    from safetensors.numpy import load_file

    base = load_file(model_file(WEIGHTS))
    named = {
        "words": base["embeddings.word_embeddings.weight"],
        "positions": base["embeddings.position_embeddings.weight"][:MOST_PIECES]
        + base["embeddings.token_type_embeddings.weight"][0],
    }
    for kind in ("weight", "bias"):
        named[f"norm.{kind}"] = base[f"embeddings.LayerNorm.{kind}"]
        for layer in range(LAYERS):
            for name, parts in _PARTS_OF_A_LAYER.items():
                joined = np.concatenate([base[f"encoder.layer.{layer}.{part}.{kind}"] for part in parts])
                named[f"layers.{layer}.{name}.{kind}"] = joined
    return named


@cache
def model_file(name: str) -> Path:
    """With no network call, unless the file is absent from the hub's cache or damaged there."""
    if folder := os.environ.get(FOLDER_SETTING):
        if not _is_sound(path := Path(folder, name).expanduser()):
            raise InputError(
                f"{path} is missing, or is not the file of {MODEL}. Copy {WEIGHTS} and {TOKENIZER} from "
                f"that model into the folder, or unset {FOLDER_SETTING}."
            )
        return path
    if (cached := cached_file(name)) and _is_sound(cached):
        return cached
    if name not in _problems and (fetched := _download(name)):
        return fetched
    raise UnavailableError(
        f"Could not download {MODEL} from Hugging Face ({_problems[name]}). Check the network, set "
        f"HF_ENDPOINT to a mirror, or set {FOLDER_SETTING} to a folder with its {WEIGHTS} and {TOKENIZER}."
    )


def _download(name: str) -> Path | None:
    """A failure takes half a minute to show, so only the first is waited for. Later tries run apart."""
    from huggingface_hub import hf_hub_download

    try:
        path = Path(hf_hub_download(MODEL, name, revision=REVISION, force_download=bool(cached_file(name))))
        if _is_sound(path):
            return path
        _problems[name] = "it came corrupt: its SHA-256 is not the recorded one"
    except Exception as error:  # The client lets the errors of whichever HTTP library it uses through.
        _problems[name] = type(error).__name__
    retry = threading.Timer(_RETRY_SECONDS, _download, [name])
    retry.daemon = True
    retry.start()
    return None


def is_at_hand() -> bool:
    return FOLDER_SETTING in os.environ or all(map(cached_file, SHA256))


def cached_file(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(MODEL, name, revision=REVISION)
    return Path(found) if isinstance(found, str) else None


def _is_sound(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == SHA256[path.name]
