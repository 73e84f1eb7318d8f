"""`default`'s utility of each concept with support: the chance of praise, its worth, and the level."""

from typing import NamedTuple

import numpy as np

from concepts.records import row_starts
from concepts.tree import ConceptTree
from evidence.verdicts import support
from model.kernels import kernel
from model.subtrees import CRITICISED, MENTIONS, PRAISED, Subtrees, spans
from model.topics import LiftedUsers, TopicModel

# A reason's utility is multiplied by its concept's information to a power of the specificity times these.
POWERS = (20, 100), (6.5, 2.9)  # by the number of the item's reviews
OFFSET = 1  # so that what most guests praise, as a hotel's location, is still worth saying
PRIOR_MENTIONS = 4.0  # of the item's usual tone, beside a concept's own
TASTE = 0.15  # the log of a subtree's lift, as the network shrinks it, from which it is a taste of the user's
BROAD_CONCEPTS = 2  # beneath a parent, that a user with a broad taste for it has named
OUTWEIGHED = 0.9  # what gives way gets this part of the other's utility
BROAD, NO_TASTE, NARROW = 1, 0, -1


class Utilities(NamedTuple):
    """Pair p has the entries `starts[p]` to `starts[p + 1]`."""

    starts: np.ndarray
    concept: np.ndarray
    utility: np.ndarray


def nodes_of(subtrees: Subtrees, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each node of some rows, after its row's place in `rows`."""
    lengths = subtrees.starts[rows + 1] - subtrees.starts[rows]
    return np.repeat(np.arange(len(rows)), lengths), spans(subtrees.starts[rows], lengths)


def support_by_mentions(items: Subtrees) -> np.ndarray:
    """One for each node, where the reviews behind the mentions are not at hand."""
    return support(items.beneath[:, PRAISED], items.beneath[:, CRITICISED])


def tastes(model: TopicModel, users: LiftedUsers) -> np.ndarray:
    """[concepts, users]. A taste for a parent is broad where its attention is mostly on itself.

    One for seafood is enough to explain many mentions of food, so only the lowest parent counts.
    """
    found = (users.pooled > TASTE) & model.user.is_inner
    lowest = found & (model.subtrees @ found.astype(np.float32) == 1)
    named = (users.counts.own > 0).astype(np.float32)
    is_spread = model.subtrees @ named - named >= BROAD_CONCEPTS
    return (lowest * np.where(users.to_self > 0.5, BROAD * is_spread, NARROW)).astype(np.int8)


def powers(specificity: float, reviews: np.ndarray) -> np.ndarray:
    """For each item. With few reviews its chances lean on the crowd's, which favour what any item has."""
    return specificity * np.interp(reviews, *POWERS)


def utilities(
    chances: np.ndarray,
    taste: np.ndarray,
    items: Subtrees,
    item_rows: np.ndarray,
    weights: np.ndarray,
    information: np.ndarray,
    tree: ConceptTree,
    power: np.ndarray,
) -> Utilities:
    """`chances` and `taste` are [concepts, pairs]. A node whose weight is 0 gets none."""
    pair, node = nodes_of(items, item_rows)
    tone = (items.totals[item_rows, PRAISED] + 1) / (items.totals[item_rows, MENTIONS] + 2)
    praise = np.repeat(tone[:, None], len(chances), 1)
    praise[pair, items.concept[node]] = (items.own[node, PRAISED] + PRIOR_MENTIONS * tone[pair]) / (
        items.own[node, MENTIONS] + PRIOR_MENTIONS
    )
    vaguest_first = np.lexsort((-tree.level[:-1], information[:-1]))
    credit = _credits(praise * chances.T, vaguest_first, tree.parent, information)

    pair, node = pair[weights[node] > 0], node[weights[node] > 0]
    starts, concept = row_starts(pair, len(item_rows)), items.concept[node]
    # The root, since the chance of praise already falls where praise is scant or disputed.
    utility = credit[pair, concept] * np.sqrt(weights[node]) * (information[concept] + OFFSET) ** power[pair]
    level = np.where(
        taste[concept, pair] == NO_TASTE, NARROW * _rest_on_one_child(items)[node], taste[concept, pair]
    )
    return Utilities(starts, concept, _at_readers_level(starts, concept, utility, level, tree.first))


def _rest_on_one_child(items: Subtrees) -> np.ndarray:
    """For each node. Praise for the patio alone is told as that, and not as praise for the ambience."""
    praised, found = items.beneath[:, PRAISED], np.zeros(len(items.parent), bool)
    found[items.parent[(items.parent >= 0) & (praised == praised[items.parent])]] = True
    return found


@kernel
def _credits(
    praised: np.ndarray, vaguest_first: np.ndarray, parent: np.ndarray, information: np.ndarray
) -> np.ndarray:
    """[pairs, concepts]: what each can expect to earn, from the chances that a review praises its own terms.

    Praise of something beneath earns the share of its information that the concept keeps: "food" says little
    of praise for "shrimp". Only the vaguest that is praised counts.
    """
    credit, root = np.zeros(praised.shape), len(vaguest_first)
    for pair in range(len(praised)):
        none_yet = np.ones(root)
        for concept in vaguest_first:
            above, chance = concept, praised[pair, concept]
            while above != root:
                credit[pair, above] += none_yet[above] * chance * information[above] / information[concept]
                none_yet[above] *= 1 - chance
                above = parent[above]
    return credit


@kernel
def _at_readers_level(
    starts: np.ndarray,
    concept: np.ndarray,
    utility: np.ndarray,
    taste: np.ndarray,
    first: np.ndarray,
) -> np.ndarray:
    """A taste is named once: as the parent if it is broad, and else beneath it.

    Left alone, the DP would fill spare places with a broad taste's children, whose sum beats their parent.
    """
    for pair in range(len(starts) - 1):
        for entry in range(starts[pair], starts[pair + 1]):
            if taste[entry] == NO_TASTE:
                continue
            lowest, best, together = entry, 0.0, 0.0
            while lowest > starts[pair] and concept[lowest - 1] >= first[concept[entry]]:
                lowest -= 1
                best, together = max(best, utility[lowest]), together + utility[lowest]
            if best and taste[entry] == NARROW:
                utility[entry] = min(utility[entry], OUTWEIGHED * best)
            elif best:
                utility[entry] = max(utility[entry], best)
                for below in range(lowest, entry):
                    utility[below] *= min(OUTWEIGHED * utility[entry] / together, 1.0)
    return utility
