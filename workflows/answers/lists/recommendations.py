"""Lists of products, each entry with the parts of its score, its reasons and the items that led to it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from pydantic import BaseModel, Field

from basics.errors import InputError
from evidence.prose import listing
from explain.shapes import Explanation, Feature, Finding
from graph.connection import batches
from graph.queries.answers.availability import read_names
from graph.queries.answers.recommendations import save_recommendations
from ranking.ensemble import Normalisation, Ranking
from ranking.products.leads import Leads
from ranking.products.metrics import METRICS, STATED
from ranking.products.presets import FALLBACK
from ranking.products.ranker import Measured
from ranking.shapes import (
    Distribution,
    MetricDescription,
    RankedEntry,
    RankingChoices,
    distribution,
    metric_parts,
    ranking_choices,
)
from workflows.answers.explanations import ExplainOptions, explainer_of
from workflows.answers.lists.inventory import current_inventory
from workflows.answers.lists.product_lists import Audience, ProductLists, ProductOptions, Recipient
from workflows.workspace.workspace import Workspace

ENTRIES_AT_ONCE = 40_000
USERS_AT_ONCE = 4000


class OwnItem(BaseModel):
    id: str
    name: str
    contribution: float = Field(description="The part of the score that is owed to it")


class RecommendedItem(RankedEntry):
    name: str
    rating: float | None = Field(description="The predicted rating; null if the shop has no ratings")
    because: list[OwnItem] = Field(description="The user's own items, or those given, that led to it")
    sentence: str | None = Field(description="The reasons in words; null when none were asked for")
    reasons: list[Feature]
    caveats: list[Finding]
    unmet: list[str] = Field([], description="As in an explanation; empty when no reasons were asked for")


class Recommendations(BaseModel):
    user: str | None
    personal: bool = Field(description="Whether a history, a cart, interests or feedback shaped the list")
    fallback: str | None = Field(description="The preset that stood in for `default`, for want of a history")
    notes: list[str]
    corpus: list[str] = Field(description="The cart, or the items that the list is to be like")
    model: str
    preset: str
    normalisation: Normalisation
    weights: dict[str, float]
    diversity: float
    bottom: bool = Field(description="Whether the list starts from the lowest score")
    eligible: int = Field(description="How many items could have been shown")
    candidates: int = Field(description="How many of those the first pass chose to be ranked")
    items: list[RecommendedItem]
    distribution: Distribution | None = Field(description="For plots, if a sample was asked for")


@dataclass(frozen=True)
class _Chosen:
    """What is kept of one user's ranking until their batch is explained."""

    recipient: Recipient
    ranking: Ranking
    ids: list[str]
    candidates: int
    leads: Leads
    distribution: Distribution | None


def recommend(
    workspace: Workspace, users: Sequence[str | None], options: ProductOptions, save: bool = False
) -> Iterator[Recommendations]:
    """A list for each user, in order. None stands for a visitor."""
    if save and options.bottom:
        raise InputError("The bottom of a ranking is no recommendation. Leave out --bottom or --save.")
    lists = ProductLists(workspace, options)
    size = min(USERS_AT_ONCE, ENTRIES_AT_ONCE // (options.top + options.sample))
    return (answer for batch in batches(users, size) for answer in _answers(lists, batch, save))


def similar_items(
    workspace: Workspace, items: Sequence[str], options: ProductOptions, user: str | None = None
) -> Recommendations:
    """More like these. A user brings their weights and rejections, but not their history."""
    if not items:
        raise InputError("Name at least one item to find more like it.")
    lists = ProductLists(workspace, options.model_copy(update={"cart": list(items)}), alike=True)
    return next(_answers(lists, [user], save=False))


def product_choices(workspace: Workspace) -> RankingChoices:
    """The metrics for which the shop has data, and the active model's presets."""
    ranker = current_inventory(workspace)[0].ranker
    described = (
        MetricDescription(name=name, label=METRICS[name].label, description=METRICS[name].description)
        for name in [*ranker.metrics, STATED]
    )
    return ranking_choices(described, ranker.presets)


def _answers(lists: ProductLists, users: Sequence[str | None], save: bool) -> Iterator[Recommendations]:
    audience = lists.audience([user or "" for user in users])
    measurements = lists.measured(audience, lists.shortlists(audience))
    chosen = [_chosen(lists, *each) for each in zip(audience.recipients, measurements, strict=True)]
    ids = lists.inventory.items.ids
    own = np.unique(np.concatenate([each.leads.items for each in chosen])).tolist()
    names = read_names(lists.workspace.graph, [ids[number] for number in own])
    explanations = _explanations(lists, audience, chosen)
    answers: Iterable[Recommendations] = (
        _answer(lists, audience, user, each, _entries(lists, each, names, explanations))
        for user, each in zip(users, chosen, strict=True)
    )
    return _saved(lists.workspace, audience, answers) if save else iter(answers)


def _chosen(lists: ProductLists, recipient: Recipient, measured: Measured) -> _Chosen:
    ranking, candidates = _rounded(lists.ranked(recipient, measured)), measured.comparison.candidates

    def id_of(position: int) -> str:
        return lists.inventory.items.ids[candidates[position]]

    size = lists.options.sample
    sample = distribution(lists.whole(recipient, measured), size, id_of) if size else None
    ids = [id_of(position) for position in ranking.chosen.tolist()]
    return _Chosen(recipient, ranking, ids, len(candidates), Leads.of(measured.comparison, ranking), sample)


def _rounded(ranking: Ranking) -> Ranking:
    """Full floats would double the size of a batch. The parts still add up."""
    contribution = ranking.contribution.round(8)
    score = contribution.sum(axis=0) + (0 if ranking.repetition is None else ranking.repetition)
    raw, percentile = ranking.raw.round(4), ranking.percentile.round(4)
    return replace(ranking, raw=raw, percentile=percentile, contribution=contribution, score=score)


def _explanations(lists: ProductLists, audience: Audience, chosen: list[_Chosen]) -> Iterator[Explanation]:
    options = lists.options
    pairs = [(audience.users.ids[each.recipient.row], id) for each in chosen for id in each.ids]
    if not options.reasons or not pairs:
        return iter(())
    asked = ExplainOptions(
        options.reasons,
        options.quotes,
        options.interests,
        links=False,
        wishes=options.wishes,
        caveats=options.caveats,
    )
    return explainer_of(lists.workspace, pairs, asked).answers()


def _entries(
    lists: ProductLists,
    chosen: _Chosen,
    names: dict[str, str],
    explanations: Iterator[Explanation],
) -> list[RecommendedItem]:
    ranking, leads, ids = chosen.ranking, chosen.leads, lists.inventory.items.ids
    own_ids = [ids[number] for number in leads.items.tolist()]
    own_names = [names.get(id, id) for id in own_ids]
    evidence = {
        metric: [[own_names[own]] if own >= 0 else [] for own in row]
        for metric, row in leads.strongest.items()
    }
    concepts = lists.inventory.model.tree.names
    evidence[STATED] = [[concepts[concept] for concept in row] for row in leads.interests]
    parts = metric_parts(ranking, lambda metric, place: evidence[metric][place] if metric in evidence else [])
    ratings: list[float | None] = [None] * len(chosen.ids)
    if lists.inventory.model.rated:
        ratings = ranking.raw[ranking.metrics.index("predicted_rating")].tolist()
    entries = []
    for id, score, metrics, rating, owed in zip(
        chosen.ids, ranking.score.tolist(), parts, ratings, leads.owed, strict=True
    ):
        explanation = next(explanations, None)
        entries.append(
            RecommendedItem(
                id=id,
                name=lists.items[id].name,
                score=score,
                metrics=metrics,
                rating=rating,
                because=[
                    OwnItem(id=own_ids[own], name=own_names[own], contribution=part) for own, part in owed
                ],
                sentence=explanation.sentence if explanation else None,
                reasons=explanation.features if explanation else [],
                caveats=explanation.caveats if explanation else [],
                unmet=explanation.unmet if explanation else [],
            )
        )
    return entries


def _answer(
    lists: ProductLists, audience: Audience, user: str | None, chosen: _Chosen, entries: list[RecommendedItem]
) -> Recommendations:
    recipient, options = chosen.recipient, lists.options
    personal, eligible = lists.is_personal(recipient), lists.eligible(recipient)
    named = recipient.preferences.completed(options).preset
    fallback = FALLBACK if named is None and recipient.preset == FALLBACK else None

    notes = []
    if len(recipient.shopper.items) == 0:
        known = audience.users.known[recipient.row]
        why = "this user has no history" if known else "this user is unknown" if user else "no user was given"
        shown = " These are popular, well rated items." if fallback else ""
        notes.append(f"{'Not from a history' if personal else 'Not personal'}: {why}.{shown}")
    if eligible < options.top:
        notes.append(f"Items left to show: {eligible:,}. The others are the user's own, or are ruled out.")
    if options.bottom and chosen.candidates < eligible:
        others = eligible - chosen.candidates
        notes.append(f"The first pass left out {others:,} more items, which are in neither end of the list.")
    if lists.unknown_candidates:
        first, count = lists.unknown_candidates[0], len(lists.unknown_candidates)
        notes.append(f"Candidates that name no item: {count:,}, such as {first!r}.")
    if idle := [name for name, weight in options.weights.items() if weight and name not in recipient.weights]:
        notes.append(f"There is no data for {', '.join(idle)}, so that weight has no effect.")
    notes += audience.users.notes
    tree = lists.inventory.model.tree
    if entries and (unmet := [id for id in entries[0].unmet if all(id in each.unmet for each in entries)]):
        notes.append(f"No item here is praised for {listing([tree.names[tree.number[id]] for id in unmet])}.")
    return Recommendations(
        user=user or None,
        personal=personal,
        fallback=fallback,
        notes=notes,
        corpus=options.cart,
        model=lists.inventory.model.name,
        preset=recipient.preset,
        normalisation=recipient.normalisation,
        weights=recipient.weights,
        diversity=recipient.diversity,
        bottom=options.bottom,
        eligible=eligible,
        candidates=chosen.candidates,
        items=entries,
        distribution=chosen.distribution,
    )


def _saved(
    workspace: Workspace, audience: Audience, answers: Iterable[Recommendations]
) -> Iterator[Recommendations]:
    """An answer is passed on only once it is in the graph."""
    database = workspace.writable_graph()
    for batch in batches(zip(audience.users.ids, answers, strict=True), 500):
        links = {
            user: [
                (
                    entry.id,
                    {
                        "rank": rank,
                        "score": entry.score,
                        "reasons": [reason.id for reason in entry.reasons],
                        "model": answer.model,
                    },
                )
                for rank, entry in enumerate(answer.items, start=1)
            ]
            for user, answer in batch
        }
        save_recommendations(database, list(links.items()))
        yield from (answer for _, answer in batch)
