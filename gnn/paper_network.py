"""The paper's model, and its loss (Eq. 1 to 7)."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from concepts.tree import ConceptTree
from gnn.propagation import AttentivePropagation
from gnn.views import MultiViewRating
from model.biases import Biases
from model.config import ModelConfig
from model.subtrees import view_count

REASONS = 3
REASONS_WORTH = 0.25  # in squared stars, for early stopping: of a reason that earns one nat


class Rows(NamedTuple):
    """The users of a batch, or its items."""

    number: Any
    observed: Any  # [concepts, pairs]: x or y
    weight: Any  # 1 over the row's reviews, so that a pass over the reviews counts each row once


class PaperBatch(NamedTuple):
    users: Rows
    items: Rows
    rating: Any
    earned: Any  # [concepts, pairs]: what naming each as a reason would earn on the review


class IdEncoder(nn.Module):
    """The user's half or the item's: embeddings by id, and their attention over the tree."""

    def __init__(
        self, tree: ConceptTree, embeddings: Tensor, config: ModelConfig, bias: np.ndarray, seen: np.ndarray
    ) -> None:
        super().__init__()
        views = view_count(tree)
        self.propagation = AttentivePropagation(tree, embeddings, views * config.factors, config)
        start = 0.01 * torch.randn(len(bias), views, config.factors)
        self.factors = nn.Parameter(start * torch.tensor(seen)[:, None, None])
        self.bias = nn.Parameter(torch.tensor(bias).float())

    def forward(self, rows: Rows) -> tuple[Tensor, Tensor]:
        return self.factors.index_select(0, rows.number), self.bias.index_select(0, rows.number)

    def propagated(self, rows: Rows, factors: Tensor) -> Tensor:
        return self.propagation(rows.observed, self.propagation.attention(factors.flatten(1)))

    def export(self) -> dict[str, Tensor]:
        """The last row, of zeros, is that of an unknown id."""
        return self.propagation.export() | {"factors": _padded(self.factors), "bias": _padded(self.bias)}


class PaperNetwork(nn.Module):
    in_view: Tensor

    def __init__(
        self,
        tree: ConceptTree,
        embeddings: Tensor,
        config: ModelConfig,
        biases: Biases,
        user_reviews: np.ndarray,
        item_reviews: np.ndarray,
    ) -> None:
        super().__init__()
        self.config, self.mean, self.reviews = config, biases.mean, int(user_reviews.sum())
        self.user = IdEncoder(tree, embeddings, config, biases.user, user_reviews > 0)
        self.item = IdEncoder(tree, embeddings, config, biases.item, item_reviews > 0)
        self.views = MultiViewRating(view_count(tree), config)
        self.projection = nn.Parameter(0.1 * torch.randn(tree.root, config.factors // 2))  # Z
        in_view = tree.level[:-1, None] == np.arange(1, view_count(tree) + 1)
        self.register_buffer("in_view", torch.tensor(in_view).float()[:, :, None])

    def forward(self, batch: PaperBatch) -> tuple[Tensor, Tensor]:
        """The batch's part of Eq. 7, and what early stopping watches: its error, less what its reasons earn.

        The error alone is lowest while every pair still gets the same reasons.
        """
        config, (rating, by_view, view_weights) = self.config, self.rate(batch)
        loss = self.views.loss(rating, by_view, batch.rating)
        projection = (self.in_view * self.projection[:, None]).flatten(1)
        halves = (
            (self.user, batch.users, config.interest_weight),
            (self.item, batch.items, config.quality_weight),
        )
        utility = self.in_view[:, :, 0] @ view_weights.detach().T  # Eq. 8, once both halves are in it
        for encoder, rows, weight in halves:
            factors, bias = encoder(rows)
            fitted = projection @ factors[:, :, : self.projection.shape[1]].flatten(1).T
            utility = utility * fitted.detach()
            error = (encoder.propagated(rows, factors) - fitted).square().sum(0)
            size = factors.square().sum((1, 2)) + bias.square()
            loss = loss + rows.weight @ (weight * error + config.l2_weight * size)
        shared = self.user.propagation, self.item.propagation, self.views
        size = self.projection.square().sum()
        size = (
            size + torch.cat([each.flatten() for part in shared for each in part.parameters()]).square().sum()
        )
        loss = loss + config.l2_weight * len(rating) / self.reviews * size
        if torch.is_grad_enabled():  # a step does not read the second value
            return loss, loss.detach()
        earned = batch.earned.gather(0, utility.topk(min(REASONS, len(utility)), 0).indices).sum() / REASONS
        return loss, (rating.clamp(1, 5) - batch.rating).square().sum() - REASONS_WORTH * earned

    def rate(self, batch: PaperBatch) -> tuple[Tensor, Tensor, Tensor]:
        (user, user_bias), (item, item_bias) = self.user(batch.users), self.item(batch.items)
        return self.views(user, item, self.mean + user_bias + item_bias)

    def export(self) -> dict[str, Tensor]:
        """What serving needs, with the concept embeddings already multiplied through."""
        arrays = self.views.export() | {"mean": torch.tensor([self.mean])}
        for name, encoder in ("user", self.user), ("item", self.item):
            arrays |= {f"{name}.{key}": array for key, array in encoder.export().items()}
        return arrays | {"user.projection": self.projection}


def _padded(table: Tensor) -> Tensor:
    return torch.cat([table, torch.zeros_like(table[:1])])
