"""Why a reason is this user's: the concepts of theirs whose messages reached it."""

from functools import lru_cache

import numpy as np

from concepts.tree import ConceptTree
from model.kernels import kernel
from model.topics import LiftedUsers, TopicModel

MOST_SOURCES = 3
LEAST_SHARE = 0.01
LEAST_LIFT = 1  # a reason that the user is no likelier to name than a stranger has no sources


def leanings(model: TopicModel, users: LiftedUsers) -> np.ndarray:
    """[concepts, users]: how many times as likely as a stranger each is to name something in the subtree."""
    return subtree_shares(model, users) / subtree_shares(model, model.stranger)


def subtree_shares(model: TopicModel, users: LiftedUsers) -> np.ndarray:
    """[concepts, users]: each subtree's share of what they would name of an average item."""
    own = model.background.usual[:, None] * np.exp(users.log_lift)
    return model.subtrees @ (own / own.sum(0))


def sources(
    model: TopicModel,
    users: LiftedUsers,
    tree: ConceptTree,
    user: np.ndarray,
    reason: np.ndarray,
    leaning: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """For each reason: concepts [reasons, MOST_SOURCES] padded with -1, and their shares.

    `user` is its user's column, and `leaning` theirs to it.
    A reason hears of a concept that the user has raised in three ways: from beneath it or as itself, from an
    ancestor, and through the themes. Attention decides what part of a parent's value is each concept's.
    Only its kin are named: itself, what lies beneath it, and the other kinds of what it is a kind of.
    """
    half, counts, usual = model.user, users.counts, model.background.usual[:, None]
    themes = half.weights["to_themes"]
    listening = model.subtrees @ (usual * half.weights["from_themes"][:, : themes.shape[1]])
    own = np.log1p(counts.own / (half.gates.own_prior * np.exp(users.prior)))
    tables = [counts.own * counts.share, counts.beneath, counts.surprise, users.to_self, users.from_parent]
    tables += [users.up, users.gate, np.where(half.is_inner, users.up, own)]
    concept, share = _trace(
        user,
        reason,
        np.ascontiguousarray(np.transpose(tables, (0, 2, 1))),
        np.ravel(half.gates.carried),
        listening / (model.subtrees @ usual),
        themes,
        half.parent,
        tree.first,
        _is_a_kind(tree),
    )
    shown = (share >= LEAST_SHARE) & (leaning > LEAST_LIFT)[:, None]
    return np.where(shown, concept, -1), share * shown


@lru_cache(maxsize=2)
def _is_a_kind(tree: ConceptTree) -> np.ndarray:
    """Of less than a whole branch: sauces and desserts are both food, and have little in common."""
    return np.array(
        [
            len(path) > 2 and each.relation == "kind"
            for path, each in zip(tree.paths, tree.concepts, strict=True)
        ]
    )


@kernel
def _trace(
    users: np.ndarray,
    reasons: np.ndarray,
    tables: np.ndarray,
    carried: np.ndarray,
    listening: np.ndarray,
    themes: np.ndarray,
    parent: np.ndarray,
    first: np.ndarray,
    is_a_kind: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The tables are [users, concepts] here."""
    named, beneath, surprise, to_self = tables[0], tables[1], tables[2], tables[3]
    from_parent, up, gate, direct = tables[4], tables[5], tables[6], tables[7]
    found, shares = np.zeros((len(users), MOST_SOURCES), np.int64), np.zeros((len(users), MOST_SOURCES))
    for place in range(len(users)):
        user, reason = users[place], reasons[place]
        # What each node sends to the reason, then the part of that for each mention beneath the node.
        sent, each, part = np.zeros(len(parent)), np.zeros(len(parent)), np.zeros(len(parent))
        sent[reason], top, weight = max(direct[user, reason], 0.0), reason, 1.0
        while parent[top] != top:
            sent[parent[top]] = max(weight * gate[user, top] * up[user, parent[top]], 0.0)
            top, weight = parent[top], weight * carried[top]
        for node in range(top, first[top] - 1, -1):
            if beneath[user, node]:
                sent[node] += from_parent[user, node] * sent[parent[node]]
                each[node] = each[parent[node]] + to_self[user, node] * sent[node] / beneath[user, node]
        total = 1e-30
        for node in range(len(parent)):
            if named[user, node] and surprise[user, node] > 0:
                alike = 0.0
                for theme in range(themes.shape[1]):
                    alike += listening[reason, theme] * themes[node, theme]
                part[node] = max(named[user, node] * each[node] + alike * surprise[user, node], 0.0)
                total += part[node]
                is_near = node == parent[reason] or (is_a_kind[node] and parent[node] == parent[reason])
                if not (is_a_kind[reason] and is_near) and not first[reason] <= node <= reason:
                    part[node] = 0.0
        for rank in range(MOST_SOURCES):
            best = part.argmax()
            found[place, rank], shares[place, rank], part[best] = best, part[best] / total, 0.0
    return found, shares
