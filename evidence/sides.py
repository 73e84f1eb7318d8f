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


def votes_of(
    tree: ConceptTree, review: np.ndarray, concept: np.ndarray, polarity: np.ndarray, person: np.ndarray
) -> Votes:
    """From mentions. `person` is the same for one author's reviews of one item, which come oldest first.

    A review is on the side that its mentions in the subtree add up to, and on neither if they cancel.
    """
    sided = np.flatnonzero((polarity != 0) & (concept >= 0))
    above = tree.lineages[concept[sided]]
    row, step = np.nonzero(above >= 0)
    mention = sided[row]
    pairs, vote = np.unique(
        review[mention].astype(np.int64) * len(tree) + above[row, step], return_inverse=True
    )
    said = polarity[mention]
    side = np.sign(np.bincount(vote, said, len(pairs))).astype(np.int8)

    voter, about = np.divmod(pairs, len(tree))
    taken, agrees = np.flatnonzero(side), side[vote] == said
    place = np.cumsum(side != 0) - 1
    return Votes(voter[taken], about[taken], side[taken], mention[agrees], place[vote[agrees]])
