"""A shop's questions and its analysts' reports: finding the items that each is about."""

from functools import partial

from basics.errors import InputError
from evidence.questions import reports, requests, shapes, trends
from evidence.questions.alerts import alerts_of
from evidence.questions.fixes import fixes_of
from evidence.questions.rivals import closest, rivals_of
from evidence.shapes import Counted
from explain import finding
from graph.queries.answers.reports import authors_of, read_peers
from graph.queries.item_spellings import stored_item_ids
from workflows.answers.explanations import ExplainOptions, explain_pairs
from workflows.answers.records import checked_ids, concept_named, items_in_scope, open_shop
from workflows.workspace.workspace import Workspace


def trend(workspace: Workspace, request: requests.TrendRequest) -> shapes.Trend:
    model, shop = open_shop(workspace, items_in_scope(workspace, request.item, request.categories))
    return trends.trend(shop.table, concept_named(model.tree, request.concept), request)


def alerts(workspace: Workspace, request: requests.AlertRequest) -> shapes.Alerts:
    scope, shop = items_in_scope(workspace, request.item, request.categories), open_shop(workspace)[1]
    shown = shop if scope is None else open_shop(workspace, scope)[1]
    return alerts_of(shop, {item.id for item in shown.items}, request)


def fixes(workspace: Workspace, request: requests.FixRequest) -> shapes.Fixes:
    model, shop = open_shop(workspace, [request.item])
    return fixes_of(shop, model.scale, request)


def rivals(workspace: Workspace, request: requests.RivalRequest) -> shapes.Rivals:
    if request.item in request.rival:
        raise InputError("An item cannot be its own rival. Name others, or none to have the closest.")
    if request.rival:
        return rivals_of(
            open_shop(workspace, [request.item, *dict.fromkeys(request.rival)])[1], None, request
        )
    (item,) = stored_item_ids(workspace.graph, checked_ids([request.item]))
    category, peers = read_peers(workspace.graph, item)
    shop = open_shop(workspace, [request.item, *sorted(peers)])[1]
    return rivals_of(shop.only([0, *closest(shop)[: request.count]]), category, request)


def find(workspace: Workspace, request: requests.FindRequest) -> shapes.Found:
    if not any(text.strip() for text in checked_ids([request.text, *request.must])):
        raise InputError('Say what the item should be good at, such as "quiet room, good breakfast".')
    model, shop = open_shop(workspace, items_in_scope(workspace, None, request.category))
    return finding.find(shop, model.scale, request)


def item_report(workspace: Workspace, item: str, quotes: int = 1) -> shapes.ItemReport:
    (answer,) = explain_pairs(workspace, [(None, item)], ExplainOptions(quotes=0, links=False))
    category, peers = read_peers(workspace.graph, item)
    model, shop = open_shop(workspace, [item, *sorted(peers)])
    return reports.item_report(shop, quotes, scale=model.scale, category=category, sentence=answer.sentence)


def concept_report(
    workspace: Workspace, concept: str, top: int = 10, quotes: int = 1
) -> shapes.ConceptReport:
    """`concept` is an id, a name or a term."""
    model, shop = open_shop(workspace)
    number = concept_named(model.tree, concept)
    return reports.concept_report(shop, number, top, quotes, partial(authors_of, workspace.graph))


def tree_report(workspace: Workspace) -> list[Counted]:
    return reports.tree_report(open_shop(workspace)[1])
