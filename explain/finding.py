"""Finding items by what they are good at."""

from typing import NamedTuple

import numpy as np

from basics import limits
from basics.errors import LimitError
from concepts.tree import ConceptTree
from evidence.cache import Shop
from evidence.item import ItemEvidence
from evidence.prose import listing
from evidence.questions.requests import FindRequest
from evidence.questions.shapes import Found, FoundItem, Proof, Wish
from evidence.sayings import REMARK, Saying, quotes_of, sides_on
from evidence.shapes import Counted
from evidence.table import MentionTable
from evidence.verdicts import least_share, support, verdict, weighed
from explain.wishes import NO_CONCEPT, ReadWish, read_wishes, settled

PRIOR_REVIEWS = 10  # an item's shares and its rating start as if from this many reviews
RENOWN_POWER = 0.25  # of the share of an item's reviews that praise a thing: a speciality counts, gently
RATING_WEIGHT = 0.2
UNSAID_WEIGHT = 0.01  # of praise for a mattress, beside a review that calls it firm


class _Tally(NamedTuple):
    """Of a concept or a saying: each item's reviews for it and against it."""

    id: str
    name: str
    praised: np.ndarray
    criticised: np.ndarray
    remarks: np.ndarray = np.zeros(0, REMARK)  # of a saying, those that count

    def counted(self, row: int) -> Counted:
        return Counted(id=self.id, name=self.name, praised=self.praised[row], criticised=self.criticised[row])


def find(shop: Shop, scale: tuple[float, float], request: FindRequest) -> Found:
    tree, table, read = shop.tree, shop.table, _read(shop.tree, request)
    sayings = {wish.saying for wish in read}
    said: dict[Saying | None, _Tally] = {each: _tally_of(shop, each) for each in sayings if each}
    wishes = settled(read, [saying for saying, tally in said.items() if saying and tally.praised.any()])
    found, musts = wishes.found, [wish.must for wish in wishes.found]
    tallies = [_tally_of(shop, wish.concept) if not wish.is_said else said[wish.saying] for wish in found]
    counts = np.array([tally[2:4] for tally in tallies]).reshape(len(found), 2, len(shop.items))
    praised, criticised = weighed(counts[:, 0], counts[:, 1], table.read_share)
    met = support(praised, criticised) > 0
    is_offered = np.array([item.available for item in shop.items], bool) & _within_price(shop, request)
    has_musts = met[musts].all(axis=0) if found and not wishes.unknown_must else False
    rows = np.flatnonzero(is_offered & has_musts & met.any(axis=0))
    # The reviews that use a wish's very words order the items, even where its concept decides it.
    telling = np.array(
        [said.get(wish.saying, tally).praised for wish, tally in zip(found, tallies, strict=True)]
    )
    score = met.sum(axis=0) + _merit(table, scale, praised, criticised, met, telling) if len(rows) else rows
    best = rows[np.argsort(-score[rows], kind="stable")][: request.top].tolist()

    def proof(place: int, row: int, evidence: ItemEvidence) -> Proof:
        wish, side, own = found[place], 1 if met[place, row] else -1, said.get(found[place].saying)
        quotes = quotes_of(evidence, own.remarks[own.remarks["side"] == side], request.quotes) if own else []
        concept = None if wish.is_said else wish.concept
        return Proof(
            **tallies[place].counted(row).model_dump(),
            met=side > 0,
            verdict=verdict(praised[place, row], criticised[place, row]),
            saying=own.counted(row) if own and concept is not None else None,
            phrases=[] if concept is None else evidence.phrases(concept, side),
            quotes=quotes or ([] if concept is None else evidence.quotes(concept, side, request.quotes)),
        )

    def found_item(row: int, evidence: ItemEvidence) -> FoundItem:
        item, proofs = shop.items[row], [proof(place, row, evidence) for place in range(len(found))]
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

    unmet = [tally for place, tally in enumerate(tallies) if not met[place, best].any()]
    notes = wishes.notes
    if not is_offered.any():
        priced = "" if any(item.price is not None for item in shop.items) else " None has a price."
        notes.append(f"No item on offer passes the filters.{priced}")
    elif not best and (wishes.unknown_must or any(musts)):
        notes.append("No item is praised for every must-have.")
    elif unmet:
        notes.append(f"No item here is praised for {listing([tally.name for tally in unmet])}.")
    elif best and not met[:, best[0]].all():
        notes.append("No one item meets every wish.")
    return Found(
        concepts=[
            Wish(
                id=tally.id,
                name=tally.name,
                path=[] if wish.is_said else tree.id_paths[wish.concept],
                words=wish.words,
                exact=wish.exact or wish.is_said,
                must=wish.must,
            )
            for wish, tally in zip(found, tallies, strict=True)
        ],
        unknown=wishes.unknown,
        unmet=[tally.id for tally in unmet],
        notes=notes,
        total=len(rows),
        items=list(map(found_item, best, shop.evidence(best))),
    )


def _read(tree: ConceptTree, request: FindRequest) -> list[ReadWish]:
    read = read_wishes(tree, request.text) + [
        x for text in request.must for x in read_wishes(tree, text, True)
    ]
    if (count := len({wish.saying or wish.concept for wish in read} - {NO_CONCEPT})) > limits.WISHES:
        raise LimitError(f"The text holds {count} wishes. Keep to {limits.WISHES}.")
    return read


def _tally_of(shop: Shop, subject: int | Saying) -> _Tally:
    table = shop.table
    if not isinstance(subject, Saying):
        praised, criticised = (each[:, [subject]].toarray()[:, 0] for each in table.counts)
        return _Tally(shop.tree.ids[subject], shop.tree.names[subject], praised, criticised)
    remarks = shop.remarks(subject)
    sides = sides_on(table, subject, remarks)
    counted = remarks[np.isin(remarks["key"], table.reviews["key"][sides != 0])]
    return _Tally(subject.id, f'"{subject.text}"', table.count(sides > 0), table.count(sides < 0), counted)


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
    telling: np.ndarray,
) -> np.ndarray:
    """From 0 to under 1, so that it orders only items that meet as many wishes."""
    renown = (telling + UNSAID_WEIGHT * praised) / (table.sizes + PRIOR_REVIEWS)
    renown = (renown / renown.max(axis=1, keepdims=True).clip(1e-9)) ** RENOWN_POWER
    each = np.where(met, least_share(praised, criticised) * renown, -least_share(criticised, praised))
    merit = (each.mean(axis=0) + 1) / 2
    if not (rated := ~np.isnan(table.rating)).any():
        return merit
    total = np.bincount(table.item[rated], table.rating[rated], len(table.sizes))
    rating = (total + PRIOR_REVIEWS * table.rating[rated].mean()) / (table.count(rated) + PRIOR_REVIEWS)
    low, high = scale
    return (1 - RATING_WEIGHT) * merit + RATING_WEIGHT * (rating - low) / ((high - low) or 1)
