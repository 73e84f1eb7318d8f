"""Reports on an item, on a concept and on the whole tree."""

from collections.abc import Callable
from typing import Any

import numpy as np

from evidence.cache import Shop
from evidence.questions.shapes import (
    ConceptReport,
    ItemReport,
    KeenUser,
    ReportedChild,
    ReportedConcept,
    ReportedItem,
)
from evidence.shapes import Counted, Quote
from evidence.verdicts import gap, net_sentiment

PRIOR_REVIEWS = 5  # so that raising a concept in one review of one is not the keenest
HEADLINE_POINTS = 6
QUOTED_ITEMS = 3  # a claim about the whole shop is quoted from those that make it most


def item_report(shop: Shop, quotes: int, **facts: Any) -> ItemReport:
    """On the shop's first item, whose peers are the others. `facts` are the remaining fields."""
    tree, table, (evidence,) = shop.tree, shop.table, shop.evidence([0])
    theirs = np.array([each[1:].sum(axis=0) for each in table.counts])
    judged = {concept: sum(evidence.balance.of(concept)) for concept in evidence.balance.judged}

    def reported(concept: int) -> ReportedConcept:
        (praised, criticised), path = theirs[:, concept].tolist(), tree.id_paths[concept]
        return ReportedConcept(
            **dict(evidence.said(concept, quotes)),
            id=tree.ids[concept],
            name=tree.names[concept],
            parent=path[-2] if len(path) > 1 else None,
            depth=len(path) - 1,
            peers_praised=praised,
            peers_criticised=criticised,
            lead=gap(*evidence.balance.of(concept), praised, criticised).lead
            if praised + criticised
            else None,
        )

    order = sorted(
        judged, key=lambda concept: [(-judged.get(above, 0), above) for above in tree.paths[concept]]
    )
    return ItemReport(
        **facts,
        item=shop.items[0].id,
        name=shop.items[0].name,
        reviews=int(table.sizes[0]),
        rated=int(table.count(~np.isnan(table.rating))[0]),
        mean_rating=table.mean_rating(table.rows_of(0)),
        peers=len(shop.items) - 1,
        praise_points=evidence.headline(1, HEADLINE_POINTS),
        criticism_points=evidence.headline(-1, HEADLINE_POINTS),
        concepts=list(map(reported, order)),
    )


def concept_report(
    shop: Shop, concept: int, top: int, quotes: int, authors_of: Callable[[list[str]], dict[str, str]]
) -> ConceptReport:
    """`authors_of` gives the user's id for each review's key."""
    tree, counts = shop.tree, shop.table.counts
    praised, criticised = (each[:, [concept]].toarray()[:, 0] for each in counts)
    score = net_sentiment(praised, criticised)

    def leaders(polarity: int) -> list[ReportedItem]:
        rows = np.argsort(-polarity * score, kind="stable")[: min(top, (polarity * score > 0).sum())].tolist()
        return [
            ReportedItem(**dict(evidence.said(concept, quotes)), id=shop.items[row].id, name=evidence.name)
            for row, evidence in zip(rows, shop.evidence(rows), strict=True)
        ]

    def quoted(child: int, polarity: int, by_item: np.ndarray) -> list[Quote]:
        rows = np.argsort(-by_item, kind="stable")[: min(QUOTED_ITEMS, np.count_nonzero(by_item))].tolist()
        found: list[Quote] = []
        while rows and len(found) < quotes:
            found += shop.evidence([rows.pop(0)])[0].quotes(child, polarity, quotes - len(found))
        return found

    def reported(child: int) -> ReportedChild:
        good, bad = (each[:, [child]].toarray()[:, 0] for each in counts)
        return ReportedChild(
            id=tree.ids[child],
            name=tree.names[child],
            praised=int(good.sum()),
            criticised=int(bad.sum()),
            praise=quoted(child, 1, good),
            criticism=quoted(child, -1, bad),
        )

    children = map(reported, np.flatnonzero(tree.parent == concept).tolist())
    users, keenest = _users_raising(shop, concept, top, authors_of)
    return ConceptReport(
        id=tree.ids[concept],
        name=tree.names[concept],
        praised=int(praised.sum()),
        criticised=int(criticised.sum()),
        path=tree.id_paths[concept],
        terms=sorted(tree.terms_beneath(concept)),
        children=sorted(children, key=lambda each: -each.praised - each.criticised),
        items=int((praised + criticised > 0).sum()),
        best=leaders(1),
        worst=leaders(-1),
        users=users,
        keenest=keenest,
    )


def tree_report(shop: Shop) -> list[Counted]:
    """Every concept below the root, with the whole shop's reviews on each side."""
    praised, criticised = (each.sum(axis=0).tolist() for each in shop.table.counts)
    rows = zip(shop.tree.ids[:-1], shop.tree.names, praised, criticised, strict=False)
    found = [Counted(id=id, name=name, praised=good, criticised=bad) for id, name, good, bad in rows]
    return sorted(found, key=lambda each: -each.praised - each.criticised)


def _users_raising(
    shop: Shop, concept: int, top: int, authors_of: Callable[[list[str]], dict[str, str]]
) -> tuple[int, list[KeenUser]]:
    """How many do, and the keenest. Ties go by a review's key, since authors' hashes differ between runs."""
    table = shop.table
    _, row, user, reviews = np.unique(table.reviews["author"], True, True, True)
    raised, key = (
        np.bincount(user[table.mentioning(concept)], minlength=len(reviews)),
        table.reviews["key"][row],
    )
    users = int(np.count_nonzero(raised))
    keenest = np.lexsort((key, -raised / (reviews + PRIOR_REVIEWS)))[: min(top, users)]
    ids = authors_of(keys := key[keenest].astype(str).tolist())
    found = [
        KeenUser(id=ids[key], raised=int(raised[each]), reviews=int(reviews[each]))
        for each, key in zip(keenest, keys, strict=True)
        if key in ids
    ]
    return users, sorted(found, key=lambda each: (-each.raised / (each.reviews + PRIOR_REVIEWS), each.id))
