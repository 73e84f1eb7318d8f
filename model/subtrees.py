"""The part of the tree that each user or item touches, with its counts at every node.

Most subtrees are empty for most rows, so a row holds only its mentioned concepts and their ancestors.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from concepts.records import Tallies
from concepts.tree import ConceptTree
from model.kernels import kernel

TOP_RATING = 5.0  # N; the model works on a scale of 1 to 5, whatever the shop's

# Columns of `own` and `beneath`.
MENTIONS, PRAISED, CRITICISED = range(3)
# Columns of what is propagated: the paper's x or y, and 1 if mentioned.
VALUE, PRESENCE = range(2)
SIGNALS = 2
SCORE_LIMIT = 8.0  # of attention: exp stays finite, so a softmax needs no pass to find its largest score


class Subtrees(NamedTuple):
    """Row r owns the nodes `starts[r]` to `starts[r + 1]`, children first. The root is left out."""

    starts: np.ndarray
    concept: np.ndarray
    parent: np.ndarray  # the parent's node, -1 under the root
    own: np.ndarray  # [nodes, 3] counts of the concept itself
    beneath: np.ndarray  # [nodes, 3] counts of its subtree
    totals: np.ndarray  # [rows, 3]

    def rows(self) -> np.ndarray:
        """Each node's row."""
        return np.repeat(np.arange(len(self.totals)), np.diff(self.starts))


def touched_subtrees(tallies: Tallies, tree: ConceptTree, with_siblings: bool = False) -> Subtrees:
    """`with_siblings` adds the empty children of every node, whose attention the paper makes personal."""
    subtrees = Subtrees(
        *_close_upward(
            tallies.starts,
            tallies.concept,
            tallies.mentions,
            tallies.praised,
            tallies.criticised,
            tree.parent,
        )
    )
    return touched_subtrees(_with_children(subtrees, tree), tree) if with_siblings else subtrees


def observed(mentions: np.ndarray, net_praise: np.ndarray, of_items: bool) -> np.ndarray:
    """The paper's y or x, as in EFM: from 1 to N, and 0 where nothing was said."""
    strength = expit(net_praise) if of_items else 2 * expit(mentions) - 1
    return np.where(mentions > 0, 1 + (TOP_RATING - 1) * strength, 0).astype(np.float32)


def observed_values(tallies: Tallies, concepts: int, of_items: bool) -> sparse.csr_array:
    """[rows, concepts below the root]."""
    values = observed(tallies.mentions, tallies.praised - tallies.criticised, of_items)
    shape = len(tallies.starts) - 1, concepts + 1
    return sparse.csr_array((values, tallies.concept, tallies.starts), shape)[:, :concepts]


def view_count(tree: ConceptTree) -> int:
    """A view for each level below the root. A lone root has one, which is empty."""
    return max(int(tree.level[tree.root]) - 1, 1)


def spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges from each start, one after another."""
    return (moved := (starts - lengths.cumsum() + lengths).repeat(lengths)) + np.arange(len(moved))


def _with_children(subtrees: Subtrees, tree: ConceptTree) -> Tallies:
    by_parent = np.argsort(tree.parent[:-1], kind="stable")
    child_count = np.bincount(tree.parent[:-1], minlength=len(tree))
    first_child = np.cumsum(child_count) - child_count
    rows, fan_out = subtrees.rows(), child_count[subtrees.concept]
    children = by_parent[spans(first_child[subtrees.concept], fan_out)]
    present = rows << 32 | subtrees.concept
    keys = np.union1d(present, np.repeat(rows, fan_out) << 32 | children)
    counts = np.zeros((3, len(keys)), np.int32)
    counts[:, np.searchsorted(keys, present)] = subtrees.own.T
    return Tallies(
        np.searchsorted(keys >> 32, np.arange(len(subtrees.starts))), keys.astype(np.int32), *counts
    )


@kernel
def _close_upward(
    starts: np.ndarray,
    concepts: np.ndarray,
    mentions: np.ndarray,
    praised: np.ndarray,
    criticised: np.ndarray,
    parent_of: np.ndarray,
) -> tuple[np.ndarray, ...]:
    rows, root = len(starts) - 1, len(parent_of) - 1
    node_starts = np.zeros(rows + 1, np.int64)
    # In post-order, the next node after an entry is its lowest ancestor that precedes the next entry.
    for row in range(rows):
        node = node_starts[row]
        for entry in range(starts[row], starts[row + 1]):
            concept = concepts[entry]
            while concept < (concepts[entry + 1] if entry + 1 < starts[row + 1] else root):
                node += 1
                concept = parent_of[concept]
        node_starts[row + 1] = node

    nodes = node_starts[rows]
    concept_of, parent = np.zeros(nodes, np.int32), np.zeros(nodes, np.int32)
    own, beneath = np.zeros((nodes, 3), np.int32), np.zeros((nodes, 3), np.int32)
    totals, node_of = np.zeros((rows, 3), np.int32), np.zeros(root + 1, np.int32)
    node_of[root] = -1
    for row in range(rows):
        node = node_starts[row]
        for entry in range(starts[row], starts[row + 1]):
            concept = concepts[entry]
            if concept != root:
                own[node, MENTIONS] = mentions[entry]
                own[node, PRAISED] = praised[entry]
                own[node, CRITICISED] = criticised[entry]
            while concept < (concepts[entry + 1] if entry + 1 < starts[row + 1] else root):
                concept_of[node], node_of[concept] = concept, node
                node += 1
                concept = parent_of[concept]
        for node in range(node_starts[row], node_starts[row + 1]):
            parent[node] = node_of[parent_of[concept_of[node]]]
            for column in range(3):
                beneath[node, column] += own[node, column]
                totals[row, column] += own[node, column]
                if parent[node] >= 0:
                    beneath[parent[node], column] += beneath[node, column]
    return node_starts, concept_of, parent, own, beneath, totals
