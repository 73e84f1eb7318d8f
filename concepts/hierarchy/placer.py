"""Where the terms that the shop's trades lack belong, and how sure that is."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
from scipy.special import softmax

from concepts.hierarchy.clues import NO_FEATURE, NO_PLACE, Clues, wholes_of
from concepts.hierarchy.term_vectors import STUDIED_TERMS

SURE = 0.5  # that a term lies beneath a concept. A wrong parent makes a false claim
ALIKE, GROUP_SAY = 0.35, 2.0  # terms count as one group from this cosine on, and the more the closer they are
OTHER_PARENTS = 3
TERMS_AT_ONCE = 256
WEIGHTS_FILE = Path(__file__).with_name("placer_weights.json")


@dataclass(frozen=True)
class Placement:
    parent: str
    doubt: float  # the chance that the term does not lie beneath that parent
    others: list[str]  # the likeliest parents besides
    is_feature: bool
    is_stray: bool  # whether it more likely belongs to no branch that there is


@cache
def weights() -> dict[str, float]:
    """In log odds. `python -m benchmarks.quality.tree_weights` fits them on the atlas."""
    return json.loads(WEIGHTS_FILE.read_text())


def place(clues: Clues, rows: Sequence[int]) -> list[Placement]:
    """A group is easier to place than a word, so terms that are used alike pool their chances."""
    parts = (clues.of(rows[first : first + TERMS_AT_ONCE]) for first in range(0, len(rows), TERMS_AT_ONCE))
    alone = np.concatenate(
        [
            softmax(np.sum([weights()[name] * clue for name, clue in part.items()], axis=0), axis=1)
            for part in parts
        ]
    )
    usage = clues.vectors.usage[rows]
    company = GROUP_SAY * (usage @ usage[:STUDIED_TERMS].T - ALIKE).clip(0)
    np.fill_diagonal(company, 0)
    chances = (alone + company @ alone[:STUDIED_TERMS]) / (1 + company.sum(axis=1, keepdims=True))
    terms = [clues.uses[row].term for row in rows]
    return list(map(partial(_decided, clues), terms, chances, alone[:, NO_FEATURE] < SURE))


def _decided(clues: Clues, term: str, chances: np.ndarray, is_feature: bool) -> Placement:
    own = chances[:NO_FEATURE]
    beneath = own @ clues.under
    (sure,) = np.nonzero(beneath > SURE * own.sum())
    parent = sure[-1] if len(sure) else beneath.argmax()  # the lowest, or else the likeliest branch
    doubt, is_stray = 1 - float(beneath[parent]), chances[NO_PLACE] > beneath[clues.top[parent]]
    # Within that subtree a compound's own words say more: "pumpkin soup" is a soup, "keyboard tray" no tray.
    named = (clues.column.get(clues.skeleton.find(words) or "") for words in wholes_of(term, clues.skeleton))
    if within := [each for each in named if each is not None and clues.under[each, parent]]:
        parent, is_stray = within[0], False
    others = [clues.ids[other] for other in np.argsort(-own)[: OTHER_PARENTS + 1] if other != parent]
    return Placement(clues.ids[parent], round(doubt, 2), others[:OTHER_PARENTS], bool(is_feature), is_stray)
