"""The public models that the readers start from. Each is fetched once, into the hub's cache."""

import hashlib
import os
import threading
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from basics.errors import InputError, UnavailableError
from concepts.reading.networks.weights import mapped

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
WIDTH, ATTENTION_HEADS, MOST_PIECES = 384, 12, 128
OPENING_PIECE, CLOSING_PIECE = 101, 102  # BERT's [CLS] and [SEP]
_RETRY_SECONDS = 300
_SPACE, _LONE_SPACE = "▁", 6  # as SentencePiece writes it, and its piece
_PARTS_OF_A_LAYER = {
    "attend": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "mix": ["attention.output.dense"],
    "mix_norm": ["attention.output.LayerNorm"],
    "widen": ["intermediate.dense"],
    "narrow": ["output.dense"],
    "narrow_norm": ["output.LayerNorm"],
}


class Tokenizer(NamedTuple):
    compiled: "CompiledTokenizer"
    is_multilingual: bool = False  # then a piece has a case, and knows whether a space stood before it

    @classmethod
    def of(cls, stored: bytes, is_multilingual: bool = False) -> "Tokenizer":
        import tokenizers

        settings = tokenizers.Tokenizer.from_str(stored.decode())
        settings.padding, settings.truncation = None, None
        if is_multilingual:
            settings.pre_tokenizer = None  # it would take every word for one that follows a space
        return cls(settings.compile(), is_multilingual)

    def pieces(self, text: str) -> list[int]:
        sound = text.encode(errors="ignore").decode()
        if not self.is_multilingual:
            return list(self.compiled.encode(sound, add_special_tokens=False).ids)
        ids = self.compiled.encode(sound.replace(" ", _SPACE), add_special_tokens=False).ids
        return [piece for piece in ids if piece != _LONE_SPACE]

    def framed(self, pieces: np.ndarray | list[int]) -> np.ndarray:
        opening, closing = (0, 2) if self.is_multilingual else (OPENING_PIECE, CLOSING_PIECE)
        return np.concatenate([[opening], pieces, [closing]]).astype(np.int64)


@dataclass(eq=False)
class BaseModel:
    name: str
    revision: str
    sha256: dict[str, str]
    folder_setting: str
    layers: int
    is_multilingual: bool = False
    _files: dict[str, Path] = field(default_factory=dict)
    _problems: dict[str, str] = field(default_factory=dict)  # by file, why its last download failed

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer.of(self.file(TOKENIZER).read_bytes(), self.is_multilingual)

    @cached_property
    def word_table(self) -> np.ndarray:
        """Only the rows that are used come into memory."""
        return mapped(self.file(WEIGHTS))["embeddings.word_embeddings.weight"]

    def weights(self) -> dict[str, np.ndarray]:
        """But for the word table, under the names that the readers' networks use."""
        base = mapped(self.file(WEIGHTS))
        positions = base["embeddings.position_embeddings.weight"][:MOST_PIECES]
        named = {"positions": positions + base["embeddings.token_type_embeddings.weight"][0]}
        for kind in ("weight", "bias"):
            named[f"norm.{kind}"] = base[f"embeddings.LayerNorm.{kind}"]
            for layer in range(self.layers):
                for name, parts in _PARTS_OF_A_LAYER.items():
                    joined = np.concatenate([base[f"encoder.layer.{layer}.{part}.{kind}"] for part in parts])
                    named[f"layers.{layer}.{name}.{kind}"] = joined
        return named

    def file(self, name: str) -> Path:
        """With no network call, unless the file is absent from the hub's cache or damaged there."""
        if name not in self._files:
            self._files[name] = self._found(name)
        return self._files[name]

    def is_at_hand(self) -> bool:
        return self.folder_setting in os.environ or all(map(self._cached, self.sha256))

    def _found(self, name: str) -> Path:
        setting = self.folder_setting
        if folder := os.environ.get(setting):
            if not self._is_sound(path := Path(folder, name).expanduser()):
                raise InputError(
                    f"{path} is missing, or is not the file of {self.name}. Copy {WEIGHTS} and {TOKENIZER} "
                    f"from that model into the folder, or unset {setting}."
                )
            return path
        if (cached := self._cached(name)) and self._is_sound(cached):
            return cached
        if name not in self._problems and (fetched := self._download(name)):
            return fetched
        raise UnavailableError(
            f"Could not download {self.name} from Hugging Face ({self._problems[name]}). Check the network, "
            f"set HF_ENDPOINT to a mirror, or set {setting} to a folder with its {WEIGHTS} and {TOKENIZER}."
        )

    def _download(self, name: str) -> Path | None:
        """A failure takes half a minute to show, so only the first is waited for. Later tries run apart."""
        from huggingface_hub import hf_hub_download

        try:
            again = bool(self._cached(name))
            path = Path(hf_hub_download(self.name, name, revision=self.revision, force_download=again))
            if self._is_sound(path):
                return path
            self._problems[name] = "it came corrupt: its SHA-256 is not the recorded one"
        except Exception as error:  # The client lets the errors of whichever HTTP library it uses through.
            self._problems[name] = type(error).__name__
        retry = threading.Timer(_RETRY_SECONDS, self._download, [name])
        retry.daemon = True
        retry.start()
        return None

    def _cached(self, name: str) -> Path | None:
        from huggingface_hub import try_to_load_from_cache

        found = try_to_load_from_cache(self.name, name, revision=self.revision)
        return Path(found) if isinstance(found, str) else None

    def _is_sound(self, path: Path) -> bool:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256[path.name]


ENGLISH_BASE = BaseModel(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    {
        WEIGHTS: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        TOKENIZER: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    },
    "WHYTREE_BASE_MODEL",
    layers=6,
)
MULTILINGUAL_BASE = BaseModel(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    {
        WEIGHTS: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        TOKENIZER: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
    },
    "WHYTREE_MULTILINGUAL_MODEL",
    layers=12,
    is_multilingual=True,
)
