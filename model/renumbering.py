"""A trained model carried over to an edited tree, so that a correction needs no training.

A concept keeps what was learned of it, wherever it now hangs. Counts follow their terms.
"""

from copy import copy
from fnmatch import fnmatch

import numpy as np
from scipy import sparse

from concepts.tree import ConceptTree
from model.model_folder import ModelFile

LEARNED = (
    "scorer/*.as_child",
    "scorer/*.as_self",
    "scorer/*.empty_mass",
    "scorer/*.projection",
    "scorer/topics.*.gates",
    "scorer/topics.*_themes",
    "scorer/topics.bias",
    "scorer/topics.mixer.from_concept",
)
"""The arrays with a row for each concept, or each but the root."""
COUNTED = tuple(f"scorer/background.{name}" for name in ("alike", "said", "user_repeats", "item_repeats"))
"""The sparse tables with a column for each concept but the root, which count its own terms."""
_SPARSE_PARTS = ("data", "indices", "indptr")


class TreeMap:
    def __init__(self, trained: ConceptTree, edited: ConceptTree) -> None:
        self.trained, self.edited = trained, edited
        self.source = _counterparts(edited, trained, by_id_first=True)
        heir = _counterparts(trained, edited, by_id_first=False)
        (kept,) = np.nonzero(heir >= 0)
        shape = len(trained), len(edited)
        self.heirs = sparse.csr_array((np.ones(len(kept), np.float32), (kept, heir[kept])), shape)

    def learned(self, table: np.ndarray) -> np.ndarray:
        """A concept that is new to the model is an average one."""
        rows = np.concatenate([table, table[: self.trained.root].mean(0, keepdims=True)])
        return rows[self.source[: len(self.edited) - (len(self.trained) - len(table))]]

    def unchanged(self) -> np.ndarray:
        """For each concept the trained one with the same terms in its subtree, or -1."""
        before, after = (
            [frozenset(tree.terms_beneath(each)) for each in range(len(tree))]
            for tree in (self.trained, self.edited)
        )
        number = {terms: each for each, terms in reversed(list(enumerate(before)))}
        return np.array([number.get(terms, -1) for terms in after])

    def subtree_rates(self, rate: np.ndarray) -> np.ndarray:
        """Each changes by the part of its subtree that came or went. A parent's own part is a guess."""
        own = np.maximum(rate - np.bincount(self.trained.parent[:-1], rate[:-1], len(rate)), rate / 10)
        before, after = self.trained.roll_up(own), self.edited.roll_up(own @ self.heirs)
        overlap = np.append(rate / before, 1)[self.source]
        return (after * overlap).clip(rate.min(), rate.max()).astype(rate.dtype)


def renumbered(file: ModelFile, edited: ConceptTree) -> ModelFile:
    tree_map, arrays = TreeMap(ConceptTree.from_json(file.header["tree"]), edited), dict(file.arrays)
    for name, table in file.arrays.items():
        if any(fnmatch(name, pattern) for pattern in LEARNED):
            arrays[name] = tree_map.learned(table)
    arrays["scorer/praise_rate"] = tree_map.subtree_rates(arrays["scorer/praise_rate"])
    if (columns := arrays.get("rivalry/columns")) is not None:
        arrays["rivalry/columns"] = np.append(columns, -1)[tree_map.unchanged()]
    _sum_empty_children(arrays, edited)
    _move_counts(arrays, tree_map)
    return ModelFile(file.header | {"tree": edited.to_json()}, arrays)


def with_levels(tree: ConceptTree, views: int) -> ConceptTree:
    """For a model with a view of each level, which has learned no more or fewer than it was trained with."""
    levelled = copy(tree)
    levelled.level = np.append(tree.level[:-1].clip(max=views), views + 1).astype(np.int32)
    return levelled


def _counterparts(tree: ConceptTree, other: ConceptTree, by_id_first: bool) -> np.ndarray:
    """For each concept the other tree's with its id or one of its terms (if none, its name), or -1."""
    found, named = [], {name: number for number, name in enumerate(other.names)}
    for concept in tree.concepts[:-1]:
        by_id = [other.number.get(concept.id)]
        by_term = [other.concept_of_term.get(term) for term in concept.terms] or [named.get(concept.name)]
        numbers = by_id + by_term if by_id_first else by_term + by_id
        found.append(next((number for number in numbers if number not in (None, other.root)), -1))
    return np.array([*found, other.root])


def _sum_empty_children(arrays: dict[str, np.ndarray], tree: ConceptTree) -> None:
    for kind in ("user", "item"):
        if (mass := arrays.get(f"scorer/{kind}.empty_mass")) is not None:
            arrays[f"scorer/{kind}.all_empty"] = np.bincount(tree.parent[:-1], mass[: tree.root], len(tree))


def _move_counts(arrays: dict[str, np.ndarray], tree_map: TreeMap) -> None:
    def table(name: str, columns: int) -> sparse.csr_array:
        parts = tuple(arrays[f"{name}.{part}"] for part in _SPARSE_PARTS)
        return sparse.csr_array(parts, (len(parts[2]) - 1, columns))

    def store(name: str, moved: sparse.sparray) -> None:
        (rows := moved.tocsr()).sort_indices()
        for part in _SPARSE_PARTS:
            arrays[f"{name}.{part}"] = getattr(rows, part).astype(arrays[f"{name}.{part}"].dtype)

    items = int(arrays["ranking/praise.shape"][1])
    store("ranking/praise", tree_map.heirs.T @ table("ranking/praise", items))
    arrays["ranking/praise.shape"] = np.array([len(tree_map.edited), items])
    if (usual := arrays.get("scorer/background.usual")) is not None:
        below_root = tree_map.heirs[:-1, :-1]
        shares = (usual @ below_root).clip(usual.min())
        arrays["scorer/background.usual"] = shares / shares.sum()
        for name in COUNTED:
            store(name, table(name, len(usual)) @ below_root)
