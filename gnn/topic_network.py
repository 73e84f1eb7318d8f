"""`default`'s network: which concepts a user would name in a review of an item.

It starts near a rule on counts, the item's smoothed share times the user's smoothed lift, and learns what to
smooth them towards. docs/model.md has the formulas, and model/topics.py is the same pass in numpy.
Tables are [concepts, rows], without the root.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from concepts.tree import ConceptTree
from gnn.propagation import AttentivePropagation
from model.config import ModelConfig
from model.topic_inputs import SUMMARY, parents_or_self
from model.topics import MIXED, PRIOR_LIMIT, STARTS, Gates

OWN_PACE = 0.3  # a concept's own term learns more slowly than the weights that all concepts share
THEME_SPREAD, MIXER_SPREAD = 0.7, 0.5  # of the weights at the start


class TopicBatch(NamedTuple):
    users: Any  # `Counts`
    items: Any
    named: Any  # 1 where the review names the concept


class Described(NamedTuple):
    vectors: Tensor  # [concepts, size]
    lineages: Tensor  # [concepts, depth]: each concept and those above it, padded with the root's number


class ConceptTable(nn.Module):
    """[concepts, columns] of weights: a function of each concept's vector, plus a term for each ancestor.

    So a rare concept gets the weights of its family, and of those that mean the same or occur with the same.
    """

    start: Tensor
    vectors: Tensor
    lineages: Tensor

    def __init__(self, described: Described, start: Sequence[float], spread: float = 0.0) -> None:
        super().__init__()
        self.shared = nn.Parameter(spread * torch.randn(described.vectors.shape[1], len(start)))
        self.own = nn.Parameter(torch.zeros(len(described.vectors), len(start)))
        self.common = nn.Parameter(torch.zeros(len(start)))
        self.register_buffer("start", torch.tensor(start))
        self.register_buffer("vectors", described.vectors)
        self.register_buffer("lineages", described.lineages)

    def forward(self) -> Tensor:
        inherited = nn.functional.embedding_bag(
            self.lineages, nn.functional.pad(self.own, (0, 0, 0, 1)), mode="sum"
        )
        return torch.addmm(self.common + self.start, self.vectors, self.shared).add(inherited, alpha=OWN_PACE)


class Half(nn.Module):
    """How much more than expected a row will name each concept."""

    def __init__(self, described: Described, config: ModelConfig, start: Gates) -> None:
        super().__init__()
        self.gates = ConceptTable(described, start)
        self.to_themes = ConceptTable(described, [0.0] * config.themes, THEME_SPREAD)
        self.from_themes = ConceptTable(described, [0.0] * (config.themes + SUMMARY))

    def forward(self, counts: Any) -> Tensor:
        """The log of the lift."""
        learned = self.gates().T.contiguous()[:, :, None]
        gates = Gates(*learned[:3].exp().unbind(), *learned[3:].unbind())
        embedding = torch.cat([self.to_themes().T @ counts.surprise, counts.summary])
        prior = nn.functional.hardtanh(self.messages(counts, embedding, gates), -PRIOR_LIMIT, PRIOR_LIMIT)
        lift = counts.own.addcmul(prior.exp(), gates.own_prior) / (counts.total + gates.own_prior)
        return gates.power * lift.log()

    def messages(self, counts: Any, embedding: Tensor, gates: Gates) -> Tensor:
        return self.from_themes() @ embedding

    def export(self) -> dict[str, Tensor]:
        return {"gates": self.gates(), "to_themes": self.to_themes(), "from_themes": self.from_themes()}


class ItemHalf(Half):
    """A concept hears how much its parent's whole subtree is named, which is all there is of a rare one."""

    parent: Tensor
    is_child: Tensor

    def __init__(self, tree: ConceptTree, described: Described, config: ModelConfig) -> None:
        super().__init__(described, config, STARTS["item"])
        is_child = (tree.parent[:-1] != tree.root) & config.propagation
        self.register_buffer("parent", torch.tensor(parents_or_self(tree)))
        self.register_buffer("is_child", torch.tensor(is_child).float()[:, None])

    def messages(self, counts: Any, embedding: Tensor, gates: Gates) -> Tensor:
        family = _pooled(counts, gates).index_select(0, self.parent)
        return super().messages(counts, embedding, gates).addcmul(gates.reach * self.is_child, family)


class UserHalf(Half):
    """Its messages go up and down the whole tree, by attention."""

    log_siblings: Tensor
    is_inner: Tensor

    def __init__(self, tree: ConceptTree, described: Described, config: ModelConfig) -> None:
        super().__init__(described, config, STARTS["user"])
        self.config, parent = config, tree.parent[:-1]
        self.propagation = AttentivePropagation(tree, described.vectors, config.themes + SUMMARY, config)
        self.register_buffer(
            "log_siblings", torch.tensor(np.log(np.bincount(parent)[parent])).float()[:, None]
        )
        self.register_buffer("is_inner", torch.tensor(tree.level[:-1] > 1).float()[:, None])

    def messages(self, counts: Any, embedding: Tensor, gates: Gates) -> Tensor:
        themes = super().messages(counts, embedding, gates)
        return themes + self._over_the_tree(counts, embedding, gates) if self.propagation.levels else themes

    def _over_the_tree(self, counts: Any, embedding: Tensor, gates: Gates) -> Tensor:
        propagation, parent = self.propagation, self.propagation.parent
        evidence: Tensor | float = 0.0
        if self.config.attention:
            # The log odds that the mentions under a parent come from this child, and not the crowd's mix.
            evidence = (
                counts.beneath * (gates.narrowness * counts.rarity + 1).log()
                - counts.beneath.index_select(0, parent) * gates.narrowness.log1p()
                - self.log_siblings
            )
        to_self, from_parent = attention = propagation.attention(embedding.T, evidence)
        up = propagation(_pooled(counts, gates), attention)
        spread, reach = gates.spread * propagation.is_child, gates.reach * propagation.is_child
        gate = reach.addcmul(spread, to_self.index_select(0, parent)).addcmul(gates.focus, from_parent)
        down = propagation.downward(gate * up.index_select(0, parent), gates.carried)
        return down.addcmul(gates.kept * self.is_inner, to_self * up)

    def export(self) -> dict[str, Tensor]:
        return self.propagation.export() | super().export()


def _pooled(counts: Any, gates: Gates) -> Tensor:
    """The log of each subtree's lift, by its counts alone."""
    return ((counts.pooled + gates.pooled_prior) / (counts.total + gates.pooled_prior)).log()


class Mixer(nn.Module):
    """One small perceptron for all concepts: what the plain product of the share and the two lifts misses.

    h = ReLU(W [the item's kind, the item's lift, the user's lift] + the concept's term + V [both summaries])
    """

    def __init__(self, described: Described, size: int) -> None:
        super().__init__()
        self.from_lifts = nn.Parameter(MIXER_SPREAD * torch.randn(size, MIXED))
        self.from_summaries = nn.Linear(2 * SUMMARY, size, bias=False)
        self.from_concept = ConceptTable(described, [0.0] * size)
        self.output = nn.Parameter(torch.zeros(size))

    def forward(self, lifts: Tensor, summaries: Tensor) -> Tensor:
        """[concepts, pairs], from [MIXED, concepts, pairs] and [2 SUMMARY, pairs]."""
        hidden = (self.from_lifts @ lifts.flatten(1)).view(-1, *lifts.shape[1:])
        hidden = hidden + self.from_concept().T[:, :, None] + self.from_summaries(summaries.T).T[:, None]
        return (self.output @ hidden.relu_().flatten(1)).view(lifts.shape[1:])

    def export(self) -> dict[str, Tensor]:
        return {
            "from_lifts": self.from_lifts,
            "from_summaries": self.from_summaries.weight,
            "from_concept": self.from_concept(),
            "output": self.output,
        }


class TopicNetwork(nn.Module):
    log_usual: Tensor

    def __init__(self, tree: ConceptTree, vectors: Tensor, usual: np.ndarray, config: ModelConfig) -> None:
        super().__init__()
        lineages = (tree.lineages[:-1] if config.propagation else tree.lineages[:-1, :1]) % len(tree)
        described = Described(vectors, torch.tensor(lineages).long())
        self.user, self.item = UserHalf(tree, described, config), ItemHalf(tree, described, config)
        self.mixer = Mixer(described, config.reason_head_size)
        self.bias = ConceptTable(described, [0.0])
        self.register_buffer("log_usual", torch.tensor(np.log(usual))[:, None])

    def logits(self, batch: TopicBatch) -> Tensor:
        kind = batch.items.share.log() - self.log_usual
        lifts = torch.stack([kind, self.item(batch.items), self.user(batch.users)])
        mixed = self.mixer(lifts, torch.cat([batch.users.summary, batch.items.summary]))
        return lifts.sum(0) + mixed + (self.log_usual + self.bias())

    def forward(self, batch: TopicBatch) -> tuple[Tensor, Tensor]:
        """Cross-entropy of what is named. A review counts as the square root of how much it names."""
        weight = batch.named * batch.named.sum(0).rsqrt()
        loss = -(self.logits(batch).log_softmax(0) * weight).sum()
        return loss, loss.detach()

    def export(self) -> dict[str, Tensor]:
        arrays = {"bias": self.bias()[:, 0]}
        for kind, part in ("user", self.user), ("item", self.item), ("mixer", self.mixer):
            arrays |= {f"{kind}.{name}": array for name, array in part.export().items()}
        return arrays
