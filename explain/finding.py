"""Finding items by what they are good at."""

import numpy as np

from basics import limits
from basics.errors import LimitError
from concepts.tree import ConceptTree
from evidence.cache import Shop
from evidence.prose import listing
from evidence.questions.requests import FindRequest
from evidence.questions.shapes import Found, FoundItem, Proof, Wish
from evidence.table import MentionTable
from evidence.verdicts import least_share, support, verdict
from explain.wishes import ReadWish, Wishes, read_wishes

PRIOR_REVIEWS = 10  # an item's shares and its rating start as if from this many reviews
RENOWN_POWER = 0.25  # of the share of an item's reviews that praise a thing: a speciality counts, gently
RATING_WEIGHT = 0.2


def find(shop: Shop, scale: tuple[float, float], request: FindRequest) -> Found:
    tree, table, read = shop.tree, shop.table, _wishes(shop.tree, request)
    wishes, unknown, unknown_must = read
    praised, criticised = (each[:, [wish.concept for wish in wishes]].toarray().T for each in table.counts)
    met = support(praised, criticised) > 0
    is_offered = np.array([item.available for item in shop.items], bool) & _within_price(shop, request)
    has_musts = met[[wish.must for wish in wishes]].all(axis=0) if wishes and not unknown_must else False
    rows = np.flatnonzero(is_offered & has_musts & met.any(axis=0))
    score = met.sum(axis=0) + _merit(table, scale, praised, criticised, met) if len(rows) else np.zeros(0)
    best = rows[np.argsort(-score[rows], kind="stable")][: request.top].tolist()

    evidence = dict(zip(best, shop.evidence(best), strict=True))

    def found_item(row: int) -> FoundItem:
        item = shop.items[row]
        counts = zip(wishes, praised[:, row].tolist(), criticised[:, row].tolist(), strict=True)
        proofs = [
            Proof(
                id=tree.ids[wish.concept],
                name=tree.names[wish.concept],
                praised=good,
                criticised=bad,
                met=bool(met[place, row]),
                verdict=verdict(good, bad),
                quotes=evidence[row].quotes(wish.concept, 1 if met[place, row] else -1, request.quotes),
            )
            for place, (wish, good, bad) in enumerate(counts)
        ]
        return FoundItem(
            id=item.id,
            name=item.name,
            reviews=int(table.sizes[row]),
            mean_rating=table.mean_rating(table.rows_of(row)),
            price=item.price,
            score=float(score[row]),
            concepts=proofs,
            unmet=[proof.id for proof in proofs if not proof.met],
        )

    unmet = [wish.concept for place, wish in enumerate(wishes) if not met[place, best].any()]
    notes = read.notes
    if not is_offered.any():
        priced = "" if any(item.price is not None for item in shop.items) else " None has a price."
        notes.append(f"No item on offer passes the filters.{priced}")
    elif not best and (unknown_must or any(wish.must for wish in wishes)):
        notes.append("No item is praised for every must-have.")
    elif unmet:
        notes.append(f"No item here is praised for {listing([tree.names[each] for each in unmet])}.")
    elif best and not met[:, best[0]].all():
        notes.append("No one item meets every wish.")
    return Found(
        concepts=[
            Wish(
                id=tree.ids[concept],
                name=tree.names[concept],
                path=tree.id_paths[concept],
                words=words,
                exact=exact,
                must=must,
            )
            for concept, words, exact, must in wishes
        ],
        unknown=unknown,
        unmet=[tree.ids[concept] for concept in unmet],
        notes=notes,
        total=len(rows),
        items=list(map(found_item, best)),
    )


def _wishes(tree: ConceptTree, request: FindRequest) -> Wishes:
    """Each concept once."""
    read = [read_wishes(tree, request.text), *(read_wishes(tree, text, must=True) for text in request.must)]
    by_concept: dict[int, ReadWish] = {}
    for wish in (wish for each in read for wish in each.found):
        if wish.must or wish.concept not in by_concept:
            by_concept[wish.concept] = wish
    if len(by_concept) > limits.WISHES:
        raise LimitError(f"The text holds {len(by_concept)} wishes. Keep to {limits.WISHES}.")
    unknown = dict.fromkeys(words for each in read for words in each.unknown)
    return Wishes(list(by_concept.values()), list(unknown), any(each.unknown_must for each in read))


def _within_price(shop: Shop, request: FindRequest) -> np.ndarray:
    price = np.array([item.price for item in shop.items], float)
    within = np.ones(len(price), bool)
    if request.min_price is not None:
        within &= price >= request.min_price
    if request.max_price is not None:
        within &= price <= request.max_price
    return within


def _merit(
    table: MentionTable,
    scale: tuple[float, float],
    praised: np.ndarray,
    criticised: np.ndarray,
    met: np.ndarray,
) -> np.ndarray:
    """From 0 to under 1, so that it orders only items that meet as many wishes."""
    renown = praised / (table.sizes + PRIOR_REVIEWS)
    renown = (renown / renown.max(axis=1, keepdims=True).clip(1e-9)) ** RENOWN_POWER
    each = np.where(met, least_share(praised, criticised) * renown, -least_share(criticised, praised))
    merit = (each.mean(axis=0) + 1) / 2
    if not (rated := ~np.isnan(table.rating)).any():
        return merit
    total = np.bincount(table.item[rated], table.rating[rated], len(table.sizes))
    rating = (total + PRIOR_REVIEWS * table.rating[rated].mean()) / (table.count(rated) + PRIOR_REVIEWS)
    low, high = scale
    return (1 - RATING_WEIGHT) * merit + RATING_WEIGHT * (rating - low) / ((high - low) or 1)
