"""The careful reader in torch: MiniLM's layers over its word table, which is not trained."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from concepts.reading.networks.base_model import ATTENTION_HEADS, MOST_PIECES, WIDTH, BaseModel
from concepts.reading.networks.heads import OUTPUTS

_DROPOUT = 0.1
_MASKS = {False: (103, 103), True: (250_001, 3)}  # the piece that hides, and the last of the special ones
_HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))  # it halves the time


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attend, self.mix = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.mix_norm, self.narrow_norm = nn.LayerNorm(WIDTH, 1e-12), nn.LayerNorm(WIDTH, 1e-12)
        self.drop = nn.Dropout(_DROPOUT)

    def forward(self, hidden: torch.Tensor, is_real: torch.Tensor) -> torch.Tensor:
        parts = self.attend(hidden).float().unflatten(2, (3, ATTENTION_HEADS, -1))
        query, key, value = parts.permute(2, 0, 3, 1, 4)
        with torch.autocast("cpu", enabled=False):  # attention is far slower in bfloat16
            attended = functional.scaled_dot_product_attention(query, key, value, is_real[:, None, None, :])
        hidden = self.mix_norm(hidden + self.drop(self.mix(attended.transpose(1, 2).flatten(2))))
        return self.narrow_norm(hidden + self.drop(self.narrow(functional.gelu(self.widen(hidden)))))


class CarefulNetwork(nn.Module):
    """Pieces [windows, pieces], padded with 0, to outputs [windows, pieces, OUTPUTS]."""

    def __init__(
        self, base: BaseModel, weights: Mapping[str, np.ndarray], hidden_share: float = 0, layers: int = 0
    ) -> None:
        """In training it hides `hidden_share` of the pieces, so that no one word can name a review."""
        super().__init__()
        self.hidden_share, (self.mask, self.last_special) = hidden_share, _MASKS[base.is_multilingual]
        self.words = torch.from_numpy(base.word_table)
        self.tokenizer = base.tokenizer
        self.positions = nn.Parameter(torch.empty(MOST_PIECES, WIDTH))
        self.norm = nn.LayerNorm(WIDTH, 1e-12)
        self.layers = nn.ModuleList(Layer() for _ in range(layers or base.layers))
        self.heads = nn.Linear(WIDTH, OUTPUTS)
        self.drop = nn.Dropout(_DROPOUT)
        self.load_state_dict({name: torch.tensor(values) for name, values in weights.items()}, strict=False)

    def forward(self, pieces: torch.Tensor) -> torch.Tensor:
        if self.training and self.hidden_share:
            is_hidden = (torch.rand(pieces.shape) < self.hidden_share) & (pieces > self.last_special)
            pieces = pieces.masked_fill(is_hidden, self.mask)
        hidden = self.drop(self.norm(self.words[pieces] + self.positions[: pieces.shape[1]]))
        is_real = (pieces > 0) | (torch.arange(pieces.shape[1]) == 0)  # one base model opens with its piece 0
        with torch.autocast("cpu", torch.bfloat16, enabled=_HAS_BFLOAT16):
            for layer in self.layers:
                hidden = layer(hidden, is_real)
        return self.heads(self.drop(hidden))

    def parameter_groups(self, rate: float, decay_by_layer: float) -> list[dict[str, object]]:
        """Lower layers know more that is general, and so change more slowly."""
        parts = [
            [self.positions, *self.norm.parameters()],
            *(list(each.parameters()) for each in self.layers),
        ]
        groups = [
            {"params": part, "lr": rate * decay_by_layer ** (len(self.layers) - n)}
            for n, part in enumerate(parts)
        ]
        return [*groups, {"params": list(self.heads.parameters()), "lr": 8 * rate}]
