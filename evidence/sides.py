"""The side that each review takes on each concept. Every count of praise or criticism is a count of these."""

from typing import NamedTuple

import numpy as np

from concepts.tree import ConceptTree


class Votes(NamedTuple):
    """A vote is a review's side on a concept's subtree. They are in order of (review, concept)."""

    review: np.ndarray
    concept: np.ndarray
    side: np.ndarray  # 1 praises, -1 criticises
    # Each mention that agrees with a vote, once for each such vote.
    backer: np.ndarray
    backed: np.ndarray


def votes_of(tree: ConceptTree, mentions: np.ndarray, polarity: np.ndarray, person: np.ndarray) -> Votes:
    """`person` is the same for one author's reviews of one item, which come oldest first.

    A review is on the side that its mentions in the subtree add up to, and on neither if they cancel. But
    what it says of a concept by name overrules the contrary of its parts, there and above: "lovely staff, bad
    service" criticises the service. Of one person's reviews, the latest that takes a side is the vote.
    """
    sided = np.flatnonzero((polarity != 0) & (mentions["concept"] >= 0))
    above = tree.lineages[mentions["concept"][sided]]
    row, step = np.nonzero(above >= 0)
    mention = sided[row]
    keys = mentions["review"][mention].astype(np.int64) * len(tree) + above[row, step]
    pairs, vote = np.unique(keys, return_inverse=True)
    said, by_name = polarity[mention], (step == 0) & ~mentions["implied"][mention]

    contradicted = np.zeros(above.shape, bool)
    contradicted[row, step] = ~by_name & (np.bincount(vote, said * by_name, len(pairs))[vote] * said < 0)
    said = said * ~np.logical_or.accumulate(contradicted, axis=1)[row, step]
    side = np.sign(np.bincount(vote, said, len(pairs))).astype(np.int8)

    review, concept = np.divmod(pairs, len(tree))
    _, person, reviews = np.unique(person, return_inverse=True, return_counts=True)
    if len(repeated := np.flatnonzero((side != 0) & (reviews[person[review]] > 1))[::-1]):
        _, latest = np.unique(person[review[repeated]] * len(tree) + concept[repeated], return_index=True)
        side[np.delete(repeated, latest)] = 0
    taken, agrees, place = np.flatnonzero(side), side[vote] * said > 0, np.cumsum(side != 0) - 1
    return Votes(review[taken], concept[taken], side[taken], mention[agrees], place[vote[agrees]])
