"""What a model holds of some users, concept by concept: for their profiles, and for the graph."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from concepts.records import UserRecords
from explain.scorer import Scorer
from explain.sources import subtree_shares
from explain.utility import NO_TASTE, tastes


class Attended(NamedTuple):
    """Each is [users, concepts]. The root has mentions, and nothing else."""

    mentions: np.ndarray  # in the subtree
    interest: np.ndarray  # from 1 to the top of the scale, and 0 where the subtree is unmentioned
    attention: np.ndarray  # the share that its parent gives it; 0 under the root, which passes nothing on
    own_attention: np.ndarray  # the share that it keeps
    taste: np.ndarray  # BROAD, NARROW or NO_TASTE


def attended(scorer: Scorer, records: UserRecords) -> Attended:
    tree, said, rows = scorer.tree, records.tallies, np.arange(len(records.number))
    own = sparse.csr_array((said.mentions, said.concept, said.starts), (len(rows), len(tree)))
    mentions = tree.roll_up(own.toarray())
    if scorer.config.reads_counts:
        lifted = scorer.topic_model.users(records, rows)
        length = (lifted.counts.total + 1) / (lifted.counts.reviews + 1)
        chance = -np.expm1(-length * subtree_shares(scorer.topic_model, lifted))
        tables = 1 + (scorer.top_rating - 1) * chance, lifted.from_parent, lifted.to_self
        interest, *rest = (
            np.pad(each.T, ((0, 0), (0, 1))) for each in (*tables, tastes(scorer.topic_model, lifted))
        )
        return Attended(mentions, interest * (mentions > 0), *rest)
    users = scorer.encode_users(records)
    attention = np.array([scorer.user_encoder.attention_of(users.tree, row) for row in rows.tolist()])
    given = np.zeros_like(attention)
    np.add.at(given.T, tree.parent[:-1], attention.T[:-1])
    return Attended(
        mentions, scorer.interest(users, rows), attention, 1 - given, np.full(mentions.shape, NO_TASTE)
    )
