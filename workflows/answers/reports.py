"""Reports on an item and on a concept, from the reviews as they stand and the active model's tree."""

from collections.abc import Mapping
from heapq import nlargest
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from explain.verdicts import net_sentiment
from graph.queries.answers import reports
from workflows.answers import evidence
from workflows.answers.comparison import Said, said_of
from workflows.answers.explanations import Explainer, ExplainOptions
from workflows.answers.questions.quoting import Claim, quotes_for
from workflows.answers.questions.review_table import ReviewTable
from workflows.workspace.workspace import Workspace

QUOTED_ON_BOTH_SIDES = 60  # the most judged concepts; the rest are quoted on the side that leads
PRIOR_REVIEWS = 5  # so that raising a concept in one review of one is not the keenest
Row = tuple[int | None, int]  # an item, or None for all, and a concept


class Counted(BaseModel):
    id: str
    name: str
    praised: int
    criticised: int


class ReportedConcept(Said):
    id: str
    name: str
    parent: str | None = Field(description="Null directly under the root.")
    depth: int
    peers_praised: int
    peers_criticised: int
    lead: float | None = Field(
        description="Its share of praise less its peers'; null if they have no verdict."
    )


class ItemReport(BaseModel):
    item: str
    name: str
    reviews: int
    rated: int = Field(description="How many of the reviews have a rating.")
    mean_rating: float | None
    scale: tuple[float, float]
    category: str | None = Field(description="The one that its peers are in; null for all other items.")
    peers: int
    sentence: str
    concepts: list[ReportedConcept] = Field(
        description="Each before those beneath it, the most judged first."
    )


class ReportedItem(Said):
    id: str
    name: str


class ReportedChild(Said, Counted):
    pass


class KeenUser(BaseModel):
    id: str
    raised: int = Field(description="The number of their reviews that mention it.")
    reviews: int


class ConceptReport(Counted):
    path: list[str]
    terms: list[str]
    children: list[ReportedChild]
    items: int = Field(description="How many are praised or criticised on it.")
    best: list[ReportedItem] = Field(description="With net praise.")
    worst: list[ReportedItem] = Field(description="With net criticism.")
    users: int = Field(description="How many have raised it.")
    keenest: list[KeenUser]


def item_report(workspace: Workspace, item: str, quotes: int = 1) -> ItemReport:
    explainer = Explainer(workspace, [(None, item)], ExplainOptions(quotes=quotes, links=False))
    (answer,), model, own = explainer.answers(), explainer.model, explainer.balances[0]
    peers, tree = reports.read_peers(workspace.graph, item), model.tree
    table = ReviewTable(workspace, [item, *peers.ids])
    theirs = np.array([side[table.starts[1] :].sum(axis=0) for side in (table.net > 0, table.net < 0)])
    judged = {concept: sum(own.of(concept)) for concept in own.judged}
    quoted = nlargest(QUOTED_ON_BOTH_SIDES, sorted(judged), judged.__getitem__)
    explainer.evidence.fetch_quotes(
        evidence.Claim(0, concept, side) for concept in quoted for side in (1, -1)
    )
    said = {concept: said_of(explainer.evidence, 0, concept) for concept in judged}
    _quote_the_rest(workspace, table, {(0, concept): row for concept, row in said.items()}, quotes)

    def reported(concept: int) -> ReportedConcept:
        (praised, criticised), path = theirs[:, concept].tolist(), explainer.path(concept)
        share = own.of(concept)[0] / judged[concept]
        return ReportedConcept(
            **dict(said[concept]),
            id=tree.ids[concept],
            name=tree.names[concept],
            parent=path[-2] if len(path) > 1 else None,
            depth=len(path) - 1,
            peers_praised=praised,
            peers_criticised=criticised,
            lead=share - praised / (praised + criticised) if praised + criticised else None,
        )

    order = sorted(judged, key=lambda concept: [(-judged[above], above) for above in model.paths[concept]])
    ratings = [(rating, count) for rating, count in explainer.items.stored[0].ratings if rating is not None]
    rated = sum(count for _, count in ratings)
    return ItemReport(
        item=item,
        name=answer.name,
        reviews=answer.item_reviews,
        rated=rated,
        mean_rating=sum(rating * count for rating, count in ratings) / rated if rated else None,
        scale=model.scale,
        category=peers.category,
        peers=len(peers.ids),
        sentence=answer.sentence,
        concepts=list(map(reported, order)),
    )


def concept_report(workspace: Workspace, concept: str, top: int = 10, quotes: int = 1) -> ConceptReport:
    """`concept` is an id, a name or a term."""
    table = ReviewTable(workspace)
    tree, number = table.tree, table.concept_named(concept)
    terms, sides = tree.terms_beneath(number), table.sides(number)
    users, keenest = _users_raising(workspace, table, number, top)
    praised, criticised = table.count(sides > 0), table.count(sides < 0)
    score = np.array(list(map(net_sentiment, praised.tolist(), criticised.tolist())))
    unquoted: dict[str, Any] = {"praise": [], "criticism": []}

    def leaders(polarity: int) -> dict[Row, ReportedItem]:
        rows = np.argsort(-polarity * score, kind="stable")[: min(top, (polarity * score > 0).sum())].tolist()
        return {
            (row, number): ReportedItem(
                id=table.items[row].id,
                name=table.items[row].name,
                praised=int(praised[row]),
                criticised=int(criticised[row]),
                **unquoted,
            )
            for row in rows
        }

    def child(concept: int) -> ReportedChild:
        good, bad = (int(side[concept]) for side in overall)
        return ReportedChild(
            id=tree.ids[concept], name=tree.names[concept], praised=good, criticised=bad, **unquoted
        )

    overall = [side.sum(axis=0) for side in (table.net > 0, table.net < 0)]
    best, worst = leaders(1), leaders(-1)
    children: dict[Row, ReportedChild] = {
        (None, each): child(each) for each in np.flatnonzero(tree.parent == number).tolist()
    }
    _quote_the_rest(workspace, table, {**best, **worst, **children}, quotes)
    return ConceptReport(
        id=tree.ids[number],
        name=tree.names[number],
        praised=int(praised.sum()),
        criticised=int(criticised.sum()),
        path=table.model.id_paths[number],
        terms=sorted(terms),
        children=sorted(children.values(), key=lambda each: -each.praised - each.criticised),
        items=int((praised + criticised > 0).sum()),
        best=list(best.values()),
        worst=list(worst.values()),
        users=users,
        keenest=keenest,
    )


def tree_report(workspace: Workspace) -> list[Counted]:
    """Every concept below the root, with the whole shop's reviews on each side."""
    table = ReviewTable(workspace)
    praised, criticised = (side.sum(axis=0).tolist() for side in (table.net > 0, table.net < 0))
    rows = zip(table.tree.ids[:-1], table.tree.names, praised, criticised, strict=False)
    found = [Counted(id=id, name=name, praised=good, criticised=bad) for id, name, good, bad in rows]
    return sorted(found, key=lambda each: -each.praised - each.criticised)


def _users_raising(
    workspace: Workspace, table: ReviewTable, concept: int, top: int
) -> tuple[int, list[KeenUser]]:
    """How many do, and the keenest."""
    _, row, user, reviews = np.unique(table.user, return_index=True, return_inverse=True, return_counts=True)
    raised = np.bincount(user[table.mentioning(concept)], minlength=len(reviews))
    users = int(np.count_nonzero(raised))
    keenest = np.argsort(-raised / (reviews + PRIOR_REVIEWS), kind="stable")[: min(top, users)]
    keys = table.key[row[keenest]].astype(str).tolist()
    ids = reports.authors_of(workspace.graph, keys)
    found = [
        KeenUser(id=ids[key], raised=int(raised[each]), reviews=int(reviews[each]))
        for each, key in zip(keenest, keys, strict=True)
        if key in ids
    ]
    return users, sorted(found, key=lambda each: (-each.raised / (each.reviews + PRIOR_REVIEWS), each.id))


def _quote_the_rest(workspace: Workspace, table: ReviewTable, rows: Mapping[Row, Said], most: int) -> None:
    """Give each row that has no quote some for its leading side."""
    bare = {
        Claim(item, concept, 1 if row.praised > row.criticised else -1): row
        for (item, concept), row in rows.items()
        if not row.praise and not row.criticism
    }
    for claim, quotes in quotes_for(workspace, table, list(bare), most).items():
        setattr(bare[claim], "praise" if claim.polarity > 0 else "criticism", quotes)
