"""The hyperparameters, read from a preset or a TOML file. docs/model.md describes each."""

import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from basics.errors import InputError

Variant = Literal["default", "paper", "uniform-views"]

_PAPER = {
    "factors": 32,
    "attention_size": 10,
    "batch_size": 2048,
    "learning_rate": 0.005,
    "epochs": 30,
    "patience": 2,
}
PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "paper": {**_PAPER, "variant": "paper"},
    "uniform-views": {**_PAPER, "variant": "uniform-views"},
}


class ModelConfig(BaseModel):
    """The paper's symbols stand beside the options that it names."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    variant: Variant = "default"
    attention: bool = True
    propagation: bool = True
    text_vectors: bool = True

    factors: int = Field(8, ge=2, le=512, multiple_of=2)  # k
    concept_embedding_size: int = Field(20, ge=1, le=512)  # d1
    attention_size: int = Field(4, ge=1, le=512)  # d2
    view_attention_size: int = Field(10, ge=1, le=512)  # d3
    themes: int = Field(16, ge=1, le=512)
    reason_head_size: int = Field(4, ge=1, le=512)
    rating_head_size: int = Field(64, ge=1, le=512)

    co_regularisation_weight: float = Field(10.0, ge=0, le=1e6)  # lambda_v
    view_error_weight: float = Field(3.0, ge=0, le=1e6)  # lambda_a
    interest_weight: float = Field(10.0, ge=0, le=1e6)  # lambda_x
    quality_weight: float = Field(10.0, ge=0, le=1e6)  # lambda_y
    l2_weight: float = Field(30.0, ge=0, le=1e6)  # lambda_r

    learning_rate: float = Field(0.02, gt=0, le=1)
    batch_size: int = Field(128, ge=1, le=2**20)
    epochs: int = Field(5, ge=1, le=1000)
    patience: int = Field(5, ge=1, le=1000)
    epoch_steps: int = Field(60, ge=1, le=10**6)
    folds: int = Field(10, ge=2, le=100)
    examples: int = Field(400_000, ge=100, le=10**9)

    @property
    def reads_counts(self) -> bool:
        """Whether answers come from the mention counts. The paper reads embeddings by id instead."""
        return self.variant == "default"


def load_config(path_or_preset: str | None = None, variant: str | None = None) -> ModelConfig:
    """The variant's preset, with a file's options laid over it. `variant` overrides the file's own."""
    source = path_or_preset or "default"
    options = dict(PRESETS[source]) if source in PRESETS else _read_toml(Path(source))
    chosen = variant or options.get("variant", "default")
    if not isinstance(chosen, str) or chosen not in PRESETS:
        raise InputError(f"There is no variant {chosen!r}. Choose one of {', '.join(PRESETS)}.")
    try:
        return ModelConfig.model_validate(PRESETS[chosen] | options | {"variant": chosen})
    except ValidationError as error:
        problems = "; ".join(f"{problem['loc'][0]}: {problem['msg']}" for problem in error.errors())
        raise InputError(
            f"{source}: {problems}. The options are {', '.join(ModelConfig.model_fields)}."
        ) from None


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            return tomllib.load(file)
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Give a TOML file, or one of {', '.join(PRESETS)}."
        ) from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}. Write one `option = value` a line.") from None
