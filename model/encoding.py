"""A user's interest or an item's quality, propagated up the tree (Eq. 1), and the factors of each view.

The paper's variants attend by the id's embedding. `default` has no views and weighs all children alike
here, since these values only describe a row. Its attention is in model/topics.py.
"""

from typing import NamedTuple

import numpy as np

from concepts.records import Tallies
from concepts.tree import ConceptTree
from model.config import ModelConfig
from model.kernels import kernel
from model.subtrees import (
    CRITICISED,
    MENTIONS,
    PRAISED,
    SCORE_LIMIT,
    SIGNALS,
    Subtrees,
    observed,
    touched_subtrees,
    view_count,
)


class Encoding(NamedTuple):
    """Users or items as the model sees them. `subtrees` says which nodes each row has."""

    number: np.ndarray
    subtrees: Subtrees
    values: np.ndarray  # [nodes, SIGNALS], propagated
    attention: np.ndarray  # [nodes] from the node's parent
    total_mass: np.ndarray  # [nodes] the denominator of the node's softmax
    factors: np.ndarray  # [rows, views, k]
    to_views: np.ndarray  # [rows, d3] the row's term in the attention over views


class Encoder:
    def __init__(
        self, kind: str, tree: ConceptTree, config: ModelConfig, arrays: dict[str, np.ndarray]
    ) -> None:
        self.tree, self.config, self.of_items = tree, config, kind == "item"
        self.views = view_count(tree)
        self.weights = _equal_attention(tree) | {
            name.removeprefix(f"{kind}."): arrays[name] for name in arrays if name.startswith(f"{kind}.")
        }
        self._attention = [
            self.weights[name] for name in ("as_child", "as_self", "to_score", "empty_mass", "all_empty")
        ]

    def encode(self, number: np.ndarray, tallies: Tallies) -> Encoding:
        config, weights = self.config, self.weights
        subtrees = touched_subtrees(tallies, self.tree, with_siblings=not config.reads_counts)
        own = subtrees.own
        value = observed(own[:, MENTIONS], own[:, PRAISED] - own[:, CRITICISED], self.of_items)
        signals = np.column_stack([value, value > 0])
        factors = np.zeros((len(number), self.views, 0), np.float32)
        context = np.zeros((len(own), 0), np.float32)
        if not config.reads_counts:
            factors = weights["factors"][number]
            context = (_joined(factors) @ weights["from_context"])[subtrees.rows()]
        values, attention, total_mass = _propagate(
            subtrees.concept, subtrees.parent, signals, context, config.propagation, *self._attention
        )
        to_views = _joined(factors) @ weights["to_views"]
        return Encoding(number, subtrees, values, attention, total_mass, factors, to_views)

    def attention_of(self, encoding: Encoding, row: int) -> np.ndarray:
        """The weight that each concept's parent gives it; 0 under the root or an empty parent."""
        nodes = slice(*encoding.subtrees.starts[row : row + 2])
        concept, total = encoding.subtrees.concept[nodes], np.full(len(self.tree), np.inf)
        if self.config.propagation:
            total[concept] = encoding.total_mass[nodes]
        attention = self.weights["empty_mass"] / total[self.tree.parent]
        attention[concept] = encoding.attention[nodes]
        return attention


def _joined(factors: np.ndarray) -> np.ndarray:
    return factors.reshape(len(factors), factors.shape[1] * factors.shape[2])


def _equal_attention(tree: ConceptTree) -> dict[str, np.ndarray]:
    """A hidden layer with no units. `empty_mass` is exp(score) of a child that is not among the nodes."""
    no_units = np.zeros((len(tree), 0), np.float32)
    return {
        "as_child": no_units,
        "as_self": no_units,
        "to_score": no_units[0],
        "to_views": no_units[:0],
        "empty_mass": np.ones(len(tree)),
        "all_empty": np.bincount(tree.parent[:-1], minlength=len(tree)).astype(float),
    }


@kernel
def _propagate(
    concept: np.ndarray,
    parent: np.ndarray,
    signals: np.ndarray,
    context: np.ndarray,
    propagation: bool,
    as_child: np.ndarray,
    as_self: np.ndarray,
    to_score: np.ndarray,
    empty_mass: np.ndarray,
    all_empty: np.ndarray,
) -> tuple[np.ndarray, ...]:
    """Children precede their parent, so one pass finishes each node and hands it upward."""
    values = np.zeros((len(concept), SIGNALS), np.float32)
    attention, total = np.zeros(len(concept)), np.zeros(len(concept))
    for node in range(len(concept)):
        child_score = self_score = 0.0
        for unit in range(len(to_score)):
            child_score += to_score[unit] * max(as_child[concept[node], unit] + context[node, unit], 0.0)
            self_score += to_score[unit] * max(as_self[concept[node], unit] + context[node, unit], 0.0)
        own_mass = np.exp(min(max(self_score, -SCORE_LIMIT), SCORE_LIMIT))
        total[node] += own_mass + (all_empty[concept[node]] if propagation else 0.0)
        for signal in range(SIGNALS):
            values[node, signal] = (values[node, signal] + own_mass * signals[node, signal]) / total[node]
        if propagation and parent[node] >= 0:
            attention[node] = np.exp(min(max(child_score, -SCORE_LIMIT), SCORE_LIMIT))
            total[parent[node]] += attention[node] - empty_mass[concept[node]]
            for signal in range(SIGNALS):
                values[parent[node], signal] += attention[node] * values[node, signal]
    for node in range(len(concept)):
        attention[node] /= total[parent[node]]
    return values, attention, total
