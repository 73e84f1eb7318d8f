"""A rating from each level of the tree, joined by attention (Eq. 2 and 4 to 6)."""

import torch
from torch import Tensor, nn

from model.config import ModelConfig


class MultiViewRating(nn.Module):
    """r_h = u_h . v_h + offset; r = sum of w_h r_h; w = softmax(h' ReLU(W1 u + W2 v + W3 I_h + b))."""

    def __init__(self, views: int, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        size = config.view_attention_size
        self.from_user = nn.Linear(views * config.factors, size, bias=False)
        self.from_item = nn.Linear(views * config.factors, size, bias=False)
        self.from_view = nn.Parameter(0.3 * torch.randn(views, size))
        attentive = config.attention and config.variant != "uniform-views"
        self.to_score = nn.Parameter(torch.zeros(size), requires_grad=attentive)

    def forward(self, user: Tensor, item: Tensor, offset: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The rating [pairs], each view's and its weight [pairs, views], from factors [pairs, views, k]."""
        by_view = (user * item).sum(2) + offset[:, None]
        pair = self.from_user(user.flatten(1)) + self.from_item(item.flatten(1))
        view_weights = ((pair[:, None] + self.from_view).relu() @ self.to_score).softmax(1)
        return (view_weights * by_view).sum(1), by_view, view_weights

    def loss(self, rating: Tensor, by_view: Tensor, actual: Tensor) -> Tensor:
        """The rating's error, each view's error and the disagreement of adjacent views, summed over pairs."""
        return (
            (rating - actual).square().sum()
            + self.config.view_error_weight * (by_view - actual[:, None]).square().sum()
            + self.config.co_regularisation_weight * by_view.diff(dim=1).square().sum()
        )

    def export(self) -> dict[str, Tensor]:
        return {
            "user.to_views": self.from_user.weight.T,
            "item.to_views": self.from_item.weight.T,
            "views.from_view": self.from_view,
            "views.to_score": self.to_score,
        }
