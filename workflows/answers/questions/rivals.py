"""An item beside its closest competitors, concept by concept."""

from heapq import nlargest
from typing import Literal

import numpy as np

from basics.errors import InputError
from explain.wording import listing
from graph.queries.answers.reports import read_peers
from workflows.answers.questions.levels import spoken_concepts
from workflows.answers.questions.quoting import Claim, quotes_for
from workflows.answers.questions.requests import RivalRequest
from workflows.answers.questions.review_table import ReviewTable
from workflows.answers.questions.shapes import Contest, Rival, Rivals, Side
from workflows.answers.questions.trends import Z_95
from workflows.answers.records import checked_ids
from workflows.workspace.workspace import Workspace

SHARED_REVIEWERS_WEIGHT = 2  # beside likeness of words, whose cosines spread about twice as far
NAMED_IN_SUMMARY = 3
LEAST_VERDICTS = 5  # on each side; with fewer, the normal approximation finds differences everywhere
COMPARED_CONCEPTS = 20  # the most judged, since among hundreds some always differ by chance


def rivals(workspace: Workspace, request: RivalRequest) -> Rivals:
    if request.item in request.rival:
        raise InputError("An item cannot be its own rival. Name others, or none to have the closest.")
    category, others = None, list(dict.fromkeys(request.rival))
    if not others:
        category, peers = read_peers(workspace.graph, checked_ids([request.item])[0])
        others = _closest(ReviewTable(workspace, [request.item, *sorted(peers)]))[: request.count]
    table = ReviewTable(workspace, [request.item, *others])
    shared = table.count(table.by_authors_of(0))
    items = [
        Rival(
            id=item.id,
            name=item.name,
            reviews=int(table.reviews[row]),
            mean_rating=table.mean_rating(table.rows_of(row)),
            price=item.price,
            shared_reviewers=int(shared[row]) if row else None,
        )
        for row, item in enumerate(table.items)
    ]
    contests = _contests(workspace, table, request) if others else []
    return Rivals(summary=_summary(items, contests), category=category, items=items, concepts=contests)


def _closest(table: ReviewTable) -> list[str]:
    """To the first item, by what their reviews speak of and by who wrote them: two cosines."""
    words = table.mentions_by_item().log1p()
    words = words.multiply(np.log((len(table.items) + 1) / ((words > 0).sum(axis=0) + 0.5))).tocsr()
    lengths = np.sqrt(words.power(2).sum(axis=1)).clip(1e-9)
    likeness = words @ words[[0]].toarray()[0] / (lengths * lengths[0])
    overlap = table.count(table.by_authors_of(0))
    closeness = likeness + SHARED_REVIEWERS_WEIGHT * overlap / np.sqrt(table.reviews * table.reviews[0] + 1)
    order = np.argsort(-closeness, kind="stable").tolist()
    return [table.items[row].id for row in order if row and table.reviews[row] and table.items[row].available]


def _contests(workspace: Workspace, table: ReviewTable, request: RivalRequest) -> list[Contest]:
    praised, criticised = (table.by_item(side).toarray() for side in (table.net > 0, table.net < 0))
    judged = praised + criticised
    own, theirs = judged[0], judged[1:].sum(axis=0)
    lead = praised[0] / own.clip(1) - praised[1:].sum(axis=0) / theirs.clip(1)
    pooled = (praised.sum(axis=0) + 1) / (own + theirs + 2)
    comparable = own * theirs / (own + theirs).clip(1)
    z = lead * np.sqrt(comparable / (pooled * (1 - pooled)))
    can_tell = np.minimum(own, theirs) >= LEAST_VERDICTS
    is_clear = can_tell & (np.abs(z) >= Z_95)

    spoken = spoken_concepts(workspace, table, own + theirs, (table.own_net != 0).sum(axis=0))
    spoken = nlargest(max(COMPARED_CONCEPTS, request.top), spoken, key=lambda concept: comparable[concept])
    spoken.sort(key=lambda concept: -abs(z[concept]) * is_clear[concept])
    chosen, items = spoken[: request.top], range(len(table.items))
    claims = [Claim(item, concept, side) for concept in chosen for item in items for side in (1, -1)]
    quotes = quotes_for(workspace, table, claims, request.quotes)

    def standing(concept: int) -> Literal["ahead", "behind", "level", "unknown"]:
        if not is_clear[concept]:
            return "level" if can_tell[concept] else "unknown"
        return "ahead" if z[concept] > 0 else "behind"

    return [
        Contest(
            id=table.tree.ids[concept],
            name=table.tree.names[concept],
            path=table.model.id_paths[concept],
            sides=[
                Side(
                    praised=int(praised[item, concept]),
                    criticised=int(criticised[item, concept]),
                    praise=quotes[Claim(item, concept, 1)],
                    criticism=quotes[Claim(item, concept, -1)],
                )
                for item in items
            ],
            lead=float(lead[concept]) if comparable[concept] else None,
            standing=standing(concept),
        )
        for concept in chosen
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
