"""`default`'s utility of each concept with net praise: the reason head, then the reader's level."""

from typing import NamedTuple

import numpy as np

from explain.encoding import Encoding
from gnn.kernels import kernel
from gnn.subtrees import CRITICISED, EVIDENCE, PRAISED, RATE, SIGNALS, SUMMARY

NODE_INPUTS = EVIDENCE + SIGNALS
# A concept is a taste of the user's when their mentions raise the log odds of its praise by this much.
TASTE = 1.0
# A taste is narrow when one child brings this share of it, and otherwise spread.
NARROW = 0.7
OUTWEIGHED = 0.9
DOUBT = 0.5


class Candidates(NamedTuple):
    """Pair p has the entries `starts[p]` to `starts[p + 1]`."""

    starts: np.ndarray
    concept: np.ndarray
    utility: np.ndarray


class Chances(NamedTuple):
    starts: np.ndarray
    item_node: np.ndarray
    user_node: np.ndarray  # -1 if the user raised nothing under the concept
    logit: np.ndarray
    taste: np.ndarray  # the part of the logit that is lost if they had not


def praise_chances(
    users: Encoding,
    items: Encoding,
    user_rows: np.ndarray,
    item_rows: np.ndarray,
    parent_of: np.ndarray,
    arrays: dict[str, np.ndarray],
) -> Chances:
    """What the reason head says of each concept with net praise for the item."""
    starts, item_node, user_node, concept, inputs = _join(users, items, user_rows, item_rows, parent_of)
    from_pair, to_logit = arrays["reasons.from_pair"], arrays["reasons.to_logit"]

    def logit(hidden: np.ndarray) -> np.ndarray:
        return np.maximum(hidden[:, :-1], 0) @ to_logit + hidden[:, -1]

    hidden = inputs @ from_pair + arrays["reasons.concept_terms"][concept]
    raised = slice(NODE_INPUTS, 2 * NODE_INPUTS)
    personal = logit(hidden)
    return Chances(
        starts,
        item_node,
        user_node,
        personal,
        personal - logit(hidden - inputs[:, raised] @ from_pair[raised]),
    )


def candidates(users: Encoding, items: Encoding, chances: Chances, first: np.ndarray) -> Candidates:
    concept = items.subtrees.concept[chances.item_node]
    counts = items.subtrees.beneath[chances.item_node]
    utility = _at_readers_level(
        *chances,
        concept,
        counts,
        first,
        users.subtrees.parent,
        users.subtrees.concept,
        users.values,
        users.attention,
    )
    return Candidates(chances.starts, concept, utility)


@kernel
def _join(
    users: Encoding, items: Encoding, user_rows: np.ndarray, item_rows: np.ndarray, parent_of: np.ndarray
) -> tuple[np.ndarray, ...]:
    starts, counts = np.zeros(len(user_rows) + 1, np.int64), items.subtrees.beneath
    for pair in range(len(user_rows)):
        starts[pair + 1] = starts[pair]
        for node in range(items.subtrees.starts[item_rows[pair]], items.subtrees.starts[item_rows[pair] + 1]):
            starts[pair + 1] += counts[node, PRAISED] > counts[node, CRITICISED]
    item_node, user_node = np.zeros(starts[-1], np.int64), np.zeros(starts[-1], np.int64)
    concepts = np.zeros(starts[-1], np.int64)
    inputs = np.zeros((starts[-1], 2 * NODE_INPUTS + SIGNALS + 2 * SUMMARY), np.float32)
    raised = np.zeros(len(parent_of), np.int64)  # the user's node of each concept, plus 1
    for pair in range(len(user_rows)):
        user, item, entry = user_rows[pair], item_rows[pair], starts[pair]
        for node in range(users.subtrees.starts[user], users.subtrees.starts[user + 1]):
            raised[users.subtrees.concept[node]] = node + 1
        for node in range(items.subtrees.starts[item], items.subtrees.starts[item + 1]):
            if counts[node, PRAISED] <= counts[node, CRITICISED]:
                continue
            concept = items.subtrees.concept[node]
            same, above = raised[concept] - 1, raised[parent_of[concept]] - 1
            item_node[entry], user_node[entry], concepts[entry] = node, same, concept
            for column in range(EVIDENCE):
                inputs[entry, column] = items.evidence[node, column]
                inputs[entry, NODE_INPUTS + column] = users.evidence[same, column] if same >= 0 else 0
            for column in range(SIGNALS):
                inputs[entry, EVIDENCE + column] = items.values[node, column]
                inputs[entry, NODE_INPUTS + EVIDENCE + column] = (
                    users.values[same, column] if same >= 0 else 0
                )
                inputs[entry, 2 * NODE_INPUTS + column] = users.values[above, column] if above >= 0 else 0
            for column in range(SUMMARY):
                inputs[entry, column - 2 * SUMMARY] = items.summary[item, column]
                inputs[entry, column - SUMMARY] = users.summary[user, column]
            entry += 1
        for node in range(users.subtrees.starts[user], users.subtrees.starts[user + 1]):
            raised[users.subtrees.concept[node]] = 0
    return starts, item_node, user_node, concepts, inputs


@kernel
def _at_readers_level(
    starts: np.ndarray,
    item_node: np.ndarray,
    user_node: np.ndarray,
    logit: np.ndarray,
    taste: np.ndarray,
    concept: np.ndarray,
    counts: np.ndarray,
    first: np.ndarray,
    user_parent: np.ndarray,
    user_concept: np.ndarray,
    values: np.ndarray,
    attention: np.ndarray,
) -> np.ndarray:
    utility = np.zeros(len(concept))
    for pair in range(len(starts) - 1):
        for entry in range(starts[pair], starts[pair + 1]):
            utility[entry] = 1 / (1 + np.exp(-min(max(logit[entry], -30.0), 30.0)))
            utility[entry] *= counts[entry, PRAISED] / (
                counts[entry, PRAISED] + counts[entry, CRITICISED] + DOUBT
            )
            node, lowest = user_node[entry], entry
            while lowest > starts[pair] and concept[lowest - 1] >= first[concept[entry]]:
                lowest -= 1
            if lowest == entry or node < 0 or taste[entry] < TASTE or values[node, RATE] == 0:
                continue
            widest, child = 0.0, node - 1
            while (
                child >= 0
                and 0 <= user_parent[child] <= node
                and user_concept[child] >= first[concept[entry]]
            ):
                if user_parent[child] == node:
                    widest = max(widest, attention[child] * values[child, RATE])
                child -= 1
            best = together = 0.0
            for below in range(lowest, entry):
                best, together = max(best, utility[below]), together + utility[below]
            if widest >= NARROW * values[node, RATE]:
                utility[entry] = min(utility[entry], OUTWEIGHED * best)
            else:
                utility[entry] = max(utility[entry], best)
                for below in range(lowest, entry):
                    utility[below] *= min(OUTWEIGHED * utility[entry] / together, 1.0)
    return utility
