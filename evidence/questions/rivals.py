"""An item beside its closest competitors, concept by concept."""

from heapq import nlargest
from typing import Literal

import numpy as np

from evidence.cache import Shop
from evidence.prose import listing
from evidence.questions.levels import spoken_concepts
from evidence.questions.requests import RivalRequest
from evidence.questions.shapes import Contest, Rival, Rivals
from evidence.table import MentionTable
from evidence.verdicts import gap

SHARED_REVIEWERS_WEIGHT = 2  # beside likeness of words, whose cosines spread about twice as far
NAMED_IN_SUMMARY = 3
COMPARED_CONCEPTS = 20  # the most judged, since among hundreds some always differ by chance


def rivals_of(shop: Shop, category: str | None, request: RivalRequest) -> Rivals:
    """The shop's first item beside the others."""
    table = shop.table
    shared = _shared_reviewers(table)
    items = [
        Rival(
            id=item.id,
            name=item.name,
            reviews=int(table.sizes[row]),
            mean_rating=table.mean_rating(table.rows_of(row)),
            price=item.price,
            shared_reviewers=int(shared[row]) if row else None,
        )
        for row, item in enumerate(shop.items)
    ]
    contests = _contests(shop, request) if len(items) > 1 else []
    return Rivals(summary=_summary(items, contests), category=category, items=items, concepts=contests)


def closest(shop: Shop) -> list[int]:
    """To the first item, by what their reviews speak of and by who wrote them: two cosines."""
    table, sizes = shop.table, shop.table.sizes
    words = table.by_item(table.naming([-1, 0, 1])).astype(np.float32).log1p()
    words = words.multiply(np.log((len(sizes) + 1) / ((words > 0).sum(axis=0) + 0.5))).tocsr()
    lengths = np.sqrt(words.power(2).sum(axis=1)).clip(1e-9)
    likeness = words @ words[[0]].toarray()[0] / (lengths * lengths[0])
    overlap = _shared_reviewers(table) / np.sqrt(sizes * sizes[0] + 1)
    order = np.argsort(-likeness - SHARED_REVIEWERS_WEIGHT * overlap, kind="stable").tolist()
    return [row for row in order if row and sizes[row] and shop.items[row].available]


def _shared_reviewers(table: MentionTable) -> np.ndarray:
    """Each item's reviews by those who reviewed the first."""
    author = table.reviews["author"]
    return table.count(np.isin(author, author[table.rows_of(0)]))


def _contests(shop: Shop, request: RivalRequest) -> list[Contest]:
    table, tree, evidence = shop.table, shop.tree, shop.evidence(range(len(shop.items)))
    praised, criticised = (each.toarray() for each in table.counts)
    found = gap(praised[0], criticised[0], praised[1:].sum(axis=0), criticised[1:].sum(axis=0))
    named = (table.naming([-1, 1]) > 0).sum(axis=0)
    spoken = spoken_concepts(evidence[0].balance, (praised + criticised).sum(axis=0), named)
    spoken = nlargest(max(COMPARED_CONCEPTS, request.top), spoken, key=lambda concept: found.weight[concept])
    spoken.sort(key=lambda concept: -abs(found.clear_by[concept]))

    def standing(concept: int) -> Literal["ahead", "behind", "level", "unknown"]:
        if not found.clear_by[concept]:
            return "level" if found.can_tell[concept] else "unknown"
        return "ahead" if found.clear_by[concept] > 0 else "behind"

    return [
        Contest(
            id=tree.ids[concept],
            name=tree.names[concept],
            path=tree.id_paths[concept],
            sides=[each.said(concept, request.quotes) for each in evidence],
            lead=float(found.lead[concept]) if found.weight[concept] else None,
            standing=standing(concept),
        )
        for concept in spoken[: request.top]
    ]


def _summary(items: list[Rival], contests: list[Contest]) -> str:
    if len(items) == 1:
        return f"{items[0].name} has no rival with reviews."
    parts = [
        f"{standing} on {listing(names[:NAMED_IN_SUMMARY])}"
        for standing in ("ahead", "behind")
        if (names := [each.name for each in contests if each.standing == standing])
    ]
    if not parts:
        return f"The reviews put {items[0].name} neither clearly ahead nor behind on anything."
    return f"{items[0].name} is {', but '.join(parts)}."
