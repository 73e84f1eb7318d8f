"""Where else a reader goes, who clicks their way through all the pages of a corpus.

A trail is a way in, the corpus pages in some order with the pages between them, and a way out. Each
order is weighed by how easily links lead from one of its pages to the next. So if two corpus pages
link to each other, little is left to find between them.
"""

from dataclasses import dataclass
from itertools import pairwise, permutations

import numpy as np
from scipy import sparse

from model.kernels import kernel
from ranking.pages.walks import rows_to_shares

# The odds of a click: how alike the pages' neighbourhoods are, times the target's prominence, times these.
MUTUAL_LINK = 2.3
SAME_TITLE = 6.0
LEAST_LIKENESS = 0.01

FURTHER_CLICKS = (0.3, 0.35)  # what a second and a third click away from a corpus page count for
DETOUR = 0.13  # what a way round between two corpus pages counts for, against a direct link
NO_WAY = 1e-9  # keeps an order possible where no links join its pages

# Readers come in through prominent pages, and go on to particular ones.
WAY_IN_POWER, WAY_IN = 1.8, 0.75
WAY_OUT_POWER, WAY_OUT = -1.0, 0.5
STARTS_HERE, ENDS_HERE = 2.4, 0.25

TRAIL_PAGES = 5
"""The orders of more pages are too many to weigh, so a larger corpus is split into several trails."""


@dataclass(frozen=True)
class Leg:
    """One stretch of the trails. `start` is None on the way in, and `end` on the way out."""

    start: int | None
    end: int | None
    visits: np.ndarray  # [pages]

    def described(self, titles: list[str]) -> str:
        ends = (("after", self.start), ("before", self.end))
        return " and ".join(f"{word} {titles[page]}" for word, page in ends if page is not None)


class Reader:
    def __init__(
        self,
        links: sparse.csr_array,
        neighbourhoods: sparse.csr_array,
        titles: sparse.csr_array,
        prominence: np.ndarray,
    ) -> None:
        sources, targets = links.nonzero()
        odds = (
            (_cosines(neighbourhoods, sources, targets) + LEAST_LIKENESS)
            * prominence[targets]
            * SAME_TITLE ** _cosines(titles, sources, targets)
            * np.where(np.isin(_keys(sources, targets), _keys(targets, sources)), MUTUAL_LINK, 1)
        )
        self._clicks = rows_to_shares(sparse.csr_array((odds, (sources, targets)), links.shape))
        self._clicks_back = sparse.csr_array(self._clicks.T)
        self._neighbourhoods = neighbourhoods
        self._way_in = prominence**WAY_IN_POWER
        self._way_out = prominence**WAY_OUT_POWER

    def split(self, corpus: np.ndarray) -> list[np.ndarray]:
        """Groups of similar pages, of about equal size, that each make one trail."""
        if len(corpus) <= TRAIL_PAGES:
            return [corpus]
        vectors = self._neighbourhoods[corpus]
        likeness = (vectors @ vectors.T).toarray()
        left, groups = np.arange(len(corpus)), []
        for trails in range(-(-len(corpus) // TRAIL_PAGES), 0, -1):
            nearest = left[np.argsort(-likeness[left[0], left], kind="stable")]
            size = len(left) // trails
            groups.append(corpus[nearest[:size]])
            left = nearest[size:]
        return groups

    def legs(self, stops: np.ndarray) -> list[Leg]:
        """How often each page is visited on each stretch of a trail through the stops."""
        after, direct = _reach(self._clicks, stops)
        before, _ = _reach(self._clicks_back, stops)
        way_in, way_out = before * self._way_in, after * self._way_out
        ease_in = way_in.sum(axis=1) + STARTS_HERE * self._way_in[stops]
        ease_out = way_out.sum(axis=1) + ENDS_HERE * self._way_out[stops]
        ease = direct + DETOUR * after @ before.T + NO_WAY

        orders = np.array(list(permutations(range(len(stops)))))
        chance = ease_in[orders[:, 0]] * ease_out[orders[:, -1]]
        chance *= ease[orders[:, :-1], orders[:, 1:]].prod(axis=1)
        chance /= chance.sum()
        first = WAY_IN * np.bincount(orders[:, 0], chance) / ease_in
        last = WAY_OUT * np.bincount(orders[:, -1], chance) / ease_out
        next_to = np.zeros_like(ease)
        for step in pairwise(orders.T):
            np.add.at(next_to, step, chance)
        detours = DETOUR * next_to / ease

        pages = stops.tolist()
        return [
            *(Leg(None, page, first[k] * way_in[k]) for k, page in enumerate(pages)),
            *(Leg(page, None, last[k] * way_out[k]) for k, page in enumerate(pages)),
            *(
                Leg(pages[a], pages[b], detours[a, b] * after[a] * before[b])
                for a, b in permutations(range(len(pages)), 2)
            ),
        ]


def _reach(clicks: sparse.csr_array, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """[stops, pages] within three clicks that pass no other stop, and [stops, stops] in one click."""
    walking = clicks[stops].toarray()
    direct = walking[:, stops]
    walking[:, stops] = 0
    reached = walking.copy()
    for share in FURTHER_CLICKS:
        walking = share * (walking @ clicks)
        walking[:, stops] = 0
        reached += walking
    return reached, direct


def _keys(sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    return sources.astype(np.int64) << 32 | targets


def _cosines(vectors: sparse.csr_array, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The product of each pair of rows, in time set by the shorter one, so that hubs cost little."""
    lengths = np.diff(vectors.indptr)
    longer = np.where(lengths[left] >= lengths[right], left, right).astype(np.int64)
    starts, columns = vectors.indptr.astype(np.int64), vectors.indices.astype(np.int64)
    order = np.argsort(longer, kind="stable")
    return _row_products(
        starts, columns, vectors.data, vectors.shape[1], longer, left + right - longer, order
    )


@kernel
def _row_products(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    width: int,
    longer: np.ndarray,
    shorter: np.ndarray,
    order: np.ndarray,
) -> np.ndarray:
    products = np.zeros(len(order))
    spread_out, owner = np.zeros(width), np.full(width, -1)
    current = -1
    for pair in order:
        if longer[pair] != current:
            current = longer[pair]
            for entry in range(starts[current], starts[current + 1]):
                spread_out[columns[entry]], owner[columns[entry]] = values[entry], current
        for entry in range(starts[shorter[pair]], starts[shorter[pair] + 1]):
            if owner[columns[entry]] == current:
                products[pair] += values[entry] * spread_out[columns[entry]]
    return products
