"""Thumbs up and down on products and pages, and each user's own weights."""

import json
import time
from collections.abc import Collection, Mapping
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from basics import limits
from basics.errors import InputError, LimitError
from graph.queries import feedback as stored
from graph.queries.answers.availability import read_names
from graph.queries.feedback import Kind, Thumb
from graph.queries.users import known_users
from ranking.ensemble import Preset, z_scores
from ranking.pages import metrics as page_metrics
from ranking.pages import presets as page_presets
from ranking.products import metrics as product_metrics
from ranking.shapes import choose_preset, reweigh
from workflows.answers.lists.inventory import current_inventory
from workflows.answers.lists.preferences import ListSettings, user_preferences
from workflows.answers.lists.product_lists import Id, ProductLists, ProductOptions
from workflows.answers.records import checked_ids
from workflows.pages.library import page_library
from workflows.pages.ranking import PageOptions
from workflows.pages.similar import page_ranker
from workflows.workspace.conventions import stored_user_ids, user_id_for_writing
from workflows.workspace.workspace import Workspace

Verdict = Literal["up", "down"]
Values = Mapping[str, Mapping[str, np.ndarray]]
"""By normalisation and metric, for each shown entry."""

# A page's pasted address is longer than its title.
Name = Annotated[str, StringConstraints(min_length=1, max_length=4 * limits.ID_LENGTH)]


class Feedback(BaseModel):
    """A user's verdicts on the entries of one list."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    user: Id
    kind: Kind = "products"
    up: list[Name] = Field([], max_length=limits.VERDICTS, description="Items or pages with a thumbs up")
    down: list[Name] = Field(
        [], max_length=limits.VERDICTS, description="These are not shown to the user again"
    )
    undo: list[Name] = Field([], max_length=limits.VERDICTS, description="Their verdicts are taken back")
    shown: list[Name] = Field(
        [], max_length=limits.LIST_LENGTH, description="The list from its top. By default, the user's top ten"
    )
    corpus: list[Name] = Field(
        [], max_length=limits.CORPUS_PAGES, description="The pages or items that the list was to be like"
    )
    cart: list[Id] = Field(
        [], max_length=limits.CART_ITEMS, description="The cart that the list was made with"
    )


class GivenFeedback(BaseModel):
    id: str
    name: str
    verdict: Verdict
    shown: list[str]
    corpus: list[str]
    time: int = Field(description="Unix seconds")


class UserWeights(BaseModel):
    user: str
    kind: Kind
    preset: str
    preset_weights: dict[str, float]
    learned: dict[str, float] = Field(description="The preset's, moved by the user's thumbs")
    set: dict[str, float] = Field(description="Those that the user has set; they override the learned ones")
    weights: dict[str, float] = Field(description="What the user's lists are ranked by")
    judgements: int = Field(description="How many thumbs they were learned from")
    rejected: list[str]
    kept: ListSettings | None = Field(description="For the user's lists that name no preset")
    known: bool = Field(description="Whether there is such a user. Storing anything makes one")


def give_feedback(workspace: Workspace, feedback: Feedback, preset: str = "default") -> UserWeights:
    """Store the verdicts, and return the weights that follow. Sending them again changes nothing."""
    if not (feedback.up or feedback.down or feedback.undo):
        raise InputError("There is no verdict. Name an entry under `up`, `down` or `undo`.")
    choose_preset(_choices(workspace, feedback.kind)[0], preset)
    judge = _judged_products if feedback.kind == "products" else _judged_pages
    feedback, values = judge(workspace, feedback, preset)
    up, down, undo = set(feedback.up), set(feedback.down), set(feedback.undo)
    if twice := up & down | undo & (up | down):
        raise InputError(f"{min(twice)!r} has two verdicts. Give it one of up, down and undo.")
    text = json.dumps(values, default=lambda array: array.round(5).tolist()) if values else None
    thumbs = [
        Thumb(target, verdict, feedback.shown, sorted(set(feedback.corpus)), int(time.time()), text)
        for verdict, targets in ((1, up), (-1, down))
        for target in sorted(targets)
    ]
    user = _writable_id(workspace, feedback.user)
    stored.store_thumbs(workspace.writable_graph(), user, feedback.kind, thumbs, sorted(undo))
    return user_weights(workspace, feedback.user, feedback.kind, preset)


def given_feedback(workspace: Workspace, user: str, kind: Kind) -> list[GivenFeedback]:
    """The latest first."""
    thumbs = user_preferences(workspace, user, kind).thumbs
    names = read_names(workspace.graph, [thumb.target for thumb in thumbs]) if kind == "products" else {}
    return [
        GivenFeedback(
            id=thumb.target,
            name=names.get(thumb.target, thumb.target),
            verdict="up" if thumb.verdict > 0 else "down",
            shown=thumb.shown,
            corpus=thumb.corpus,
            time=thumb.time,
        )
        for thumb in thumbs
    ]


def user_weights(workspace: Workspace, user: str, kind: Kind, preset: str = "default") -> UserWeights:
    start = choose_preset(_choices(workspace, kind)[0], preset)
    preferences = user_preferences(workspace, user, kind)
    learned = preferences.learned(start)
    return UserWeights(
        user=user,
        kind=kind,
        preset=preset,
        preset_weights=dict(start.weights),
        learned=learned,
        set=preferences.set_weights,
        weights=learned | preferences.set_weights,
        judgements=len(preferences.lessons),
        rejected=sorted(preferences.rejected),
        kept=preferences.kept,
        known=bool(known_users(workspace.graph, stored_user_ids(workspace, [user]))),
    )


def set_weights(
    workspace: Workspace, user: str, kind: Kind, changes: Mapping[str, float], preset: str = "default"
) -> UserWeights:
    """They hold under every preset, whatever is learned, until they are reset."""
    _check_weights(workspace, user, kind, changes, preset)
    stored.change_weights(workspace.writable_graph(), _writable_id(workspace, user), kind, changes)
    return user_weights(workspace, user, kind, preset)


def keep_settings(workspace: Workspace, user: str, kind: Kind, settings: ListSettings) -> UserWeights:
    """The user's lists that name no preset are from now on ranked as one asked for with `settings` is."""
    settings = user_preferences(workspace, user, kind).completed(settings)
    preset = settings.preset or "default"
    _check_weights(workspace, user, kind, settings.weights, preset)
    stored.keep_settings(
        workspace.writable_graph(), _writable_id(workspace, user), kind, settings.model_dump()
    )
    return user_weights(workspace, user, kind, preset)


def reset_weights(workspace: Workspace, user: str, kind: Kind, preset: str = "default") -> UserWeights:
    """Back to the preset. What the user rejected stays hidden."""
    choose_preset(_choices(workspace, kind)[0], preset)
    stored.forget_weights(workspace.writable_graph(), _writable_id(workspace, user), kind)
    return user_weights(workspace, user, kind, preset)


def _choices(workspace: Workspace, kind: Kind) -> tuple[Mapping[str, Preset], Collection[str]]:
    if kind == "pages":
        return page_presets.PRESETS, page_metrics.METRICS
    return current_inventory(workspace)[0].ranker.presets, product_metrics.METRICS


def _check_weights(
    workspace: Workspace, user: str, kind: Kind, changes: Mapping[str, float], preset: str
) -> None:
    current = user_weights(workspace, user, kind, preset).weights
    current.pop(product_metrics.STATED, None)  # it counts only while an interest is stated
    reweigh(current, changes, _choices(workspace, kind)[1])


def _writable_id(workspace: Workspace, user: str) -> str:
    if not user.strip() or not user.isprintable():
        raise InputError(f"The user id {user[:40]!a} is blank or has a control character. Give a real one.")
    return user_id_for_writing(workspace, checked_ids([user])[0])


def _with_judged(shown: list[str], feedback: Feedback) -> list[str]:
    return list(dict.fromkeys([*shown, *feedback.up, *feedback.down]))


def _judged_products(workspace: Workspace, feedback: Feedback, preset: str) -> tuple[Feedback, Values]:
    """The feedback with its whole list, and the metrics as the user saw them."""
    if feedback.corpus and feedback.cart:
        raise InputError("A list has a corpus (more like these) or a cart, but not both. Leave one out.")
    given = checked_ids(feedback.corpus or feedback.cart)
    if len(given) > limits.CART_ITEMS:
        raise LimitError(f"The corpus has more than {limits.CART_ITEMS} items. Name fewer.")
    options = ProductOptions(cart=given, preset=None if preset == "default" else preset)
    lists = ProductLists(workspace, options, alike=bool(feedback.corpus))
    lists.inventory.numbers(feedback.undo)
    audience = lists.audience([feedback.user])
    (shortlist,), shown = lists.shortlists(audience), feedback.shown
    if not shown:
        (measured,) = lists.measured(audience, [shortlist])
        shown = [
            lists.inventory.items.ids[each]
            for each in shortlist[lists.ranked(audience.recipients[0], measured).chosen]
        ]
    shown = _with_judged(shown, feedback)
    numbers = lists.inventory.numbers(shown)
    candidates = np.union1d(shortlist, numbers).astype(shortlist.dtype)
    (measured,) = lists.measured(audience, [candidates])
    places = np.searchsorted(candidates, numbers)
    values = {name: z_scores(raw.astype(float))[places] for name, raw in measured.values.items()}
    return feedback.model_copy(update={"shown": shown, "corpus": given}), {"z-score": values}


def _judged_pages(workspace: Workspace, feedback: Feedback, preset: str) -> tuple[Feedback, Values]:
    """With no corpus there is nothing to learn from, but a rejection holds."""
    if feedback.cart:
        raise InputError("A list of pages has no cart. Give its pages as the corpus.")
    library = page_library(workspace)
    titled = feedback.model_dump(include={"up", "down", "undo", "shown", "corpus"})
    feedback = feedback.model_copy(update={name: library.resolve(titles) for name, titles in titled.items()})
    shown, corpus = feedback.shown, feedback.corpus
    if corpus and not shown:
        options = PageOptions() if preset == "default" else PageOptions(preset=preset)
        ranker = page_ranker(library, options, user_preferences(workspace, feedback.user, "pages"))
        shown = [entry.id for entry in ranker.rank(library.corpus(corpus)).items]
    shown = _with_judged(shown, feedback)
    normalisations = sorted({each.normalisation for each in page_presets.PRESETS.values()})
    values: Values = {each: library.shown_values(corpus, shown, each) for each in normalisations if corpus}
    return feedback.model_copy(update={"shown": shown}), values
