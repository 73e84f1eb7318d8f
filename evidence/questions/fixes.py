"""An item's complaints, by the stars that each costs it."""

import numpy as np

from evidence.cache import Shop
from evidence.prose import counted, listing
from evidence.questions.levels import spoken_concepts
from evidence.questions.requests import FixRequest
from evidence.questions.shapes import Fix, Fixes
from evidence.shapes import Counted
from evidence.thresholds import Z_95

WEIGHED_CONCEPTS = 25
PARTS = 3
# As shares of the rating scale's span: on five stars, a complaint is taken to cost 0.4 give or take 0.4
# until the item's own reviews say otherwise, and ratings scatter by 0.9 for other reasons.
USUAL_COST, COST_SPREAD, RATING_SCATTER = 0.1, 0.1, 0.225


def fixes_of(shop: Shop, scale: tuple[float, float], request: FixRequest) -> Fixes:
    """Of the shop's one item."""
    tree, (item,), (evidence,), table = shop.tree, shop.items, shop.evidence([0]), shop.table
    praised, criticised = (each.toarray()[0] for each in table.counts)
    spoken = spoken_concepts(evidence.balance, criticised, (table.naming([-1]) > 0).sum(axis=0))
    weighed = spoken[: max(WEIGHED_CONCEPTS, request.top)]

    rated = ~np.isnan(table.rating)
    costs: list[dict[str, float]] = [{} for _ in weighed]
    if rated.any() and weighed:
        complains = (table.sides[:, weighed] < 0).toarray()[rated]
        low, high = scale
        each, doubt = stars_lost(complains, table.rating[rated], high - low)
        costs = [
            {
                "cost_per_review": max(lost, 0),
                "cost": max(lost, 0) * share,
                "cost_low": max(lost - Z_95 * error, 0) * share,
                "cost_high": max(lost + Z_95 * error, 0) * share,
            }
            for lost, error, share in zip(each, doubt, complains.mean(axis=0), strict=True)
        ]
    chosen = sorted(zip(weighed, costs, strict=True), key=lambda pair: -pair[1].get("cost", 0))[: request.top]

    def part(concept: int) -> Counted:
        id, name = tree.ids[concept], tree.names[concept]
        return Counted(id=id, name=name, praised=int(praised[concept]), criticised=int(criticised[concept]))

    def fix(concept: int, cost: dict[str, float]) -> Fix:
        children = np.flatnonzero((tree.parent == concept) & (criticised > 0))
        return Fix(
            **dict(part(concept)) | cost,
            path=tree.id_paths[concept],
            phrases=evidence.phrases(concept, -1),
            parts=[
                part(int(child)) for child in sorted(children, key=lambda child: -criticised[child])[:PARTS]
            ],
            quotes=evidence.quotes(concept, -1, request.quotes),
        )

    found = [fix(*pair) for pair in chosen]
    return Fixes(
        item=item.id,
        name=item.name,
        reviews=len(table),
        mean_rating=table.mean_rating(table.rows_of(0)),
        summary=_summary(found, scale == (0, 1)),
        fixes=found,
    )


def stars_lost(complains: np.ndarray, rating: np.ndarray, span: float) -> tuple[np.ndarray, np.ndarray]:
    """What each complaint takes off a review's rating, the others being equal, and its standard error.

    A Bayesian linear regression of `rating` [reviews] on `complains` [reviews, concepts].
    """
    centred, prior = complains - complains.mean(axis=0), (RATING_SCATTER / COST_SPREAD) ** 2
    inverse = np.linalg.inv(centred.T @ centred + prior * np.eye(complains.shape[1]))
    lost = inverse @ (prior * USUAL_COST * span - centred.T @ rating)
    return lost, RATING_SCATTER * span * np.sqrt(inverse.diagonal())


def _summary(found: list[Fix], thumbs: bool) -> str:
    if not found:
        return "Its reviews make no complaint that can be named."
    first, then = found[0], listing([each.name for each in found[1:3]])
    who = f"{first.criticised:,} {'review complains' if first.criticised == 1 else 'reviews complain'}"
    cost = ""
    if first.cost:
        cost = ", which costs about " + (
            f"{first.cost:.0%} of the thumbs" if thumbs else f"{first.cost:.2f} stars"
        )
    point = f" The commonest complaint: {counted(first.phrases[:1])}." if first.phrases else ""
    return f"Start with {first.name}: {who}{cost}.{point}" + (f" Then {then}." if then else "")
