"""The topic network's forward pass, in numpy. gnn/topic_network.py trains it, and docs/model.md explains it.

Tables are [concepts, rows], without the root.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from concepts.records import ItemRecords, Tallies, UserRecords
from concepts.tree import ConceptTree
from model.config import ModelConfig
from model.kernels import kernel
from model.subtrees import SCORE_LIMIT, spans
from model.topic_inputs import (
    ITEM_PRIOR,
    SUMMARY,
    USER_POWER,
    USER_PRIOR,
    Background,
    Counts,
    Describer,
    columns,
)

PRIOR_LIMIT = 6.0  # of the log of a lift that messages alone can give
MIXED = 3  # logs of lifts over everybody's share: the item's kind, the item itself, and the user


class Gates(NamedTuple):
    """What each concept learns, for users and again for items. The first three are stored as logarithms."""

    own_prior: Any  # how many mentions it takes before the row's own count outweighs the messages
    pooled_prior: Any  # the same for its whole subtree
    narrowness: Any = 1.0  # how far a narrow taste for it outweighs the crowd's mix
    power: Any = 1.0  # of the lift, in the final product
    spread: Any = 0.5  # how much of its parent's value it takes when the parent attends to itself,
    focus: Any = 0.0  # when the parent attends to it,
    reach: Any = 0.0  # and in any case
    carried: Any = 0.5  # how much it takes of what its parent was sent from above
    kept: Any = 0.5  # how much of its subtree's value goes to its own terms


STARTS = {
    "user": Gates(math.log(USER_PRIOR), math.log(USER_PRIOR / 3), power=USER_POWER),
    "item": Gates(math.log(ITEM_PRIOR), math.log(ITEM_PRIOR / 3), reach=0.4),
}


class Lifted(NamedTuple):
    counts: Counts
    log_lift: np.ndarray


class LiftedUsers(NamedTuple):
    """Some users' lifts, and the steps that led to them."""

    counts: Counts
    to_self: np.ndarray  # attention: the chance that a taste for the concept is broad
    from_parent: np.ndarray  # attention: the chance that a taste for its parent is only for it
    pooled: np.ndarray  # the log of the subtree's lift, by its counts alone
    up: np.ndarray  # the same after Eq. 1
    gate: np.ndarray  # the part of its parent's `up` that it is sent
    prior: np.ndarray  # the log of the lift that the messages alone suggest
    log_lift: np.ndarray


class Half:
    def __init__(
        self, kind: str, tree: ConceptTree, config: ModelConfig, arrays: dict[str, np.ndarray]
    ) -> None:
        is_child = (tree.parent[:-1] != tree.root) & config.propagation
        self.parent = np.where(is_child, tree.parent[:-1], np.arange(tree.root))
        self.is_child = is_child[:, None]
        prefix = f"topics.{kind}."
        self.weights = {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}
        gates = self.weights["gates"].T[:, :, None]
        self.gates = Gates(*np.exp(gates[:3]), *gates[3:])

    def embedding(self, counts: Counts) -> np.ndarray:
        """[themes + SUMMARY, rows]"""
        return np.concatenate([self.weights["to_themes"].T @ counts.surprise, counts.summary])

    def pooled(self, counts: Counts) -> np.ndarray:
        return np.log((counts.pooled + self.gates.pooled_prior) / (counts.total + self.gates.pooled_prior))

    def prior(self, embedding: np.ndarray, messages: np.ndarray) -> np.ndarray:
        return (self.weights["from_themes"] @ embedding + messages).clip(-PRIOR_LIMIT, PRIOR_LIMIT)

    def log_lift(self, counts: Counts, prior: np.ndarray) -> np.ndarray:
        smoothing = self.gates.own_prior
        return self.gates.power * np.log(
            (counts.own + smoothing * np.exp(prior)) / (counts.total + smoothing)
        )


class UserHalf(Half):
    def __init__(self, tree: ConceptTree, config: ModelConfig, arrays: dict[str, np.ndarray]) -> None:
        super().__init__("user", tree, config, arrays)
        self.config = config
        numbers, parent = np.arange(tree.root), tree.parent[:-1]
        self.inner = np.unique(parent[self.is_child[:, 0]])
        self.is_inner = np.isin(numbers, self.inner)[:, None]
        self.log_siblings = np.log(np.bincount(parent)[parent], dtype=np.float32)[:, None]

    def __call__(self, counts: Counts) -> LiftedUsers:
        gates, parent, embedding = self.gates, self.parent, self.embedding(counts)
        to_self, from_parent = self._attention(counts, embedding)
        pooled = self.pooled(counts)
        up = _upward(pooled * to_self, from_parent, parent)
        gate = (gates.spread * to_self[parent] + gates.focus * from_parent + gates.reach) * self.is_child
        down = _downward(gate * up[parent], np.ravel(gates.carried), parent)
        prior = self.prior(embedding, down + gates.kept * self.is_inner * to_self * up)
        return LiftedUsers(
            counts, to_self, from_parent, pooled, up, gate, prior, self.log_lift(counts, prior)
        )

    def _attention(self, counts: Counts, embedding: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        weights, narrowness = self.weights, self.gates.narrowness
        context = weights["from_context"].T @ embedding

        def mass(terms: np.ndarray, score: np.ndarray) -> np.ndarray:
            for unit, weight in enumerate(weights["to_score"]):
                score += weight * np.maximum(terms[:, unit, None] + context[unit], 0)
            return np.exp(score.clip(-SCORE_LIMIT, SCORE_LIMIT))

        evidence = np.zeros_like(counts.beneath)
        if self.config.attention:
            evidence += counts.beneath * np.log1p(narrowness * counts.rarity)
            evidence -= counts.beneath[self.parent] * np.log1p(narrowness) + self.log_siblings
        child, own = mass(weights["as_child"], evidence) * self.is_child, np.ones_like(evidence)
        own[self.inner] = mass(weights["as_self"][self.inner], np.zeros_like(own[self.inner]))
        total = _add_children(own.copy(), child, self.parent)
        return own / total, child / total[self.parent]


class TopicModel:
    """A model that has no trained topic network gets an untrained one, which is a rule on counts."""

    def __init__(self, tree: ConceptTree, config: ModelConfig, arrays: dict[str, np.ndarray]) -> None:
        if "topics.mixer.output" not in arrays:
            counted = {name: array for name, array in arrays.items() if name.startswith("background.")}
            arrays = _untrained(tree, arrays["praise_rate"]) | counted
        self._arrays, self._describe = arrays, Describer(tree)
        self.subtrees, self.background = self._describe.subtrees, Background.from_arrays(arrays)
        self.user, self.item = UserHalf(tree, config, arrays), Half("item", tree, config, arrays)
        usual = self.background.usual[:, None]
        self.stranger = self.user(self._describe(np.zeros_like(usual), usual, np.zeros(1)))

    def users(self, records: UserRecords, rows: np.ndarray) -> LiftedUsers:
        reviews = records.starts[rows + 1] - records.starts[rows]
        item = records.item[spans(records.starts[rows], reviews)]
        visited = self.background.of_users(np.arange(len(rows)).repeat(reviews), item, len(rows))
        named = _named(records.tallies, rows, self.background.user_repeats, records.number)
        return self.user(self._describe(named, visited, reviews))

    def items(self, records: ItemRecords, rows: np.ndarray) -> Lifted:
        background = self.background
        named = _named(records.tallies, rows, background.item_repeats, records.number)
        share = background.of_items(records.number[rows])
        counts, half = self._describe(named, share, records.rating_counts[rows].sum(1)), self.item
        family = half.gates.reach * half.is_child * half.pooled(counts)[half.parent]
        return Lifted(counts, half.log_lift(counts, half.prior(half.embedding(counts), family)))

    def shares(self, users: LiftedUsers, items: Lifted, u: np.ndarray, i: np.ndarray) -> np.ndarray:
        """[concepts, pairs]: each one's share of what the review names. `u` and `i` are columns."""
        arrays, log_usual = self._arrays, np.log(self.background.usual)[:, None]
        kind = np.log(items.counts.share) - log_usual
        lifts = np.stack([kind[:, i], items.log_lift[:, i], users.log_lift[:, u]])
        summaries = np.concatenate([users.counts.summary[:, u], items.counts.summary[:, i]])
        hidden = np.tensordot(arrays["topics.mixer.from_lifts"], lifts, 1)
        hidden += arrays["topics.mixer.from_concept"].T[:, :, None]
        hidden += (arrays["topics.mixer.from_summaries"] @ summaries)[:, None]
        mixed = np.tensordot(arrays["topics.mixer.output"], np.maximum(hidden, 0), 1)
        logit = lifts.sum(0) + mixed + (log_usual + arrays["topics.bias"][:, None])
        mass = np.exp(logit - logit.max(0, initial=-np.inf))
        return mass / mass.sum(0)

    def chances(self, users: LiftedUsers, items: Lifted, u: np.ndarray, i: np.ndarray) -> np.ndarray:
        """That the review names each concept, if it is as long as the user's others, or else the item's."""
        usual_length = (items.counts.total[i] + 1) / (items.counts.reviews[i] + 1)
        length = (users.counts.total[u] + 2 * usual_length) / (users.counts.reviews[u] + 2)
        # A review names a concept at most once, so the expected count is the chance, held smoothly under 1.
        expected = length * self.shares(users, items, u, i)
        return expected / np.sqrt(np.sqrt(1 + np.square(np.square(expected))))


def _named(tallies: Tallies, rows: np.ndarray, repeats: sparse.csr_array, number: np.ndarray) -> np.ndarray:
    """The mentions as they stand now, less those that repeated one another at training."""
    repeated = columns(repeats, number[rows])
    return _less_repeats(tallies.starts, tallies.concept, tallies.mentions, rows, repeated)


def _untrained(tree: ConceptTree, praise_rate: np.ndarray) -> dict[str, np.ndarray]:
    """Such a model knows how often each subtree is praised, so a parent's own share is a guess."""
    concepts = tree.root
    of_children = np.bincount(tree.parent[:-1], praise_rate[:-1], len(tree))
    usual = np.maximum(praise_rate - of_children, praise_rate / 10)[:-1].astype(np.float32)
    nothing = sparse.csr_array((1, concepts), dtype=np.float32)
    shapes = {
        "bias": (concepts,),
        "mixer.from_lifts": (0, MIXED),
        "mixer.from_summaries": (0, 2 * SUMMARY),
        "mixer.from_concept": (concepts, 0),
        "mixer.output": (0,),
        "user.as_child": (concepts, 0),
        "user.as_self": (concepts, 0),
        "user.from_context": (SUMMARY, 0),
        "user.to_score": (0,),
    }
    for kind in STARTS:
        shapes |= {f"{kind}.to_themes": (concepts, 0), f"{kind}.from_themes": (concepts, SUMMARY)}
    return (
        Background(usual / usual.sum(), *[nothing] * 4).to_arrays()
        | {f"topics.{name}": np.zeros(shape, np.float32) for name, shape in shapes.items()}
        | {
            f"topics.{kind}.gates": np.tile(np.array(start, np.float32), (concepts, 1))
            for kind, start in STARTS.items()
        }
    )


# Children precede their parent, and a concept under the root is its own. Each kernel works in place.


@kernel
def _less_repeats(
    starts: np.ndarray, concept: np.ndarray, mentions: np.ndarray, rows: np.ndarray, repeats: np.ndarray
) -> np.ndarray:
    named = np.zeros_like(repeats)
    for column, row in enumerate(rows):
        for entry in range(starts[row], starts[row + 1]):
            if concept[entry] < len(named) and mentions[entry]:
                named[concept[entry], column] = max(mentions[entry] - repeats[concept[entry], column], 1)
    return named


@kernel
def _add_children(total: np.ndarray, values: np.ndarray, parent: np.ndarray) -> np.ndarray:
    for concept in range(len(parent)):
        for row in range(total.shape[1]):
            total[parent[concept], row] += values[concept, row]
    return total


@kernel
def _upward(values: np.ndarray, weight: np.ndarray, parent: np.ndarray) -> np.ndarray:
    for concept in range(len(parent)):
        for row in range(values.shape[1]):
            values[parent[concept], row] += weight[concept, row] * values[concept, row]
    return values


@kernel
def _downward(values: np.ndarray, carried: np.ndarray, parent: np.ndarray) -> np.ndarray:
    for concept in range(len(parent) - 1, -1, -1):
        if parent[concept] != concept:
            for row in range(values.shape[1]):
                values[concept, row] += carried[concept] * values[parent[concept], row]
    return values
