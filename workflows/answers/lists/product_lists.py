"""Ranking the inventory for some users, from the graph as it stands."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from basics import limits
from concepts.records import LIKED
from evidence.thresholds import CAVEATS
from explain.pairs import Users, items_of, users_of
from graph.queries.answers.mentions import StoredItem
from graph.queries.answers.records import read_current
from graph.queries.item_spellings import spelled
from ranking.ensemble import Normalisation, Ranking, rank
from ranking.products.history import Shopper, liking_of
from ranking.products.metrics import METRICS, STATED
from ranking.products.presets import ALIKE, FALLBACK
from ranking.products.ranker import Measured, Reviews, measure, metrics_for
from ranking.products.shortlist import SHORTLIST, shortlists
from ranking.shapes import choose_preset, reweigh
from workflows.answers.lists.inventory import current_inventory
from workflows.answers.lists.preferences import Preferences, preferences_of
from workflows.answers.records import category_members, checked_ids, shop_of
from workflows.workspace.conventions import stored_user_ids
from workflows.workspace.workspace import Workspace

Id = Annotated[str, StringConstraints(min_length=1, max_length=limits.ID_LENGTH)]


class ProductOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    top: int = Field(10, ge=1, le=limits.LIST_LENGTH)
    bottom: bool = Field(False, description="List the lowest of the ranked items, the very lowest first")
    preset: str | None = Field(None, description="`default`, or for a user with no history `popular`")
    weights: dict[str, float] = Field({}, description="Changes to the user's weights, for this request")
    normalisation: Normalisation | None = Field(None, description="In place of the preset's")
    diversity: float = Field(0, ge=0, le=1, description="How much to avoid alike entries")
    categories: list[Id] = Field(
        [], max_length=limits.CATEGORIES, description="Only items in or beneath one of these, by name or path"
    )
    candidates: list[Id] | None = Field(None, description="Only these items")
    exclude: list[Id] = Field([], description="Never these items")
    cart: list[Id] = Field([], max_length=limits.CART_ITEMS, description="Items that count as history")
    interests: dict[str, float] = Field(
        {}, max_length=limits.STATED_INTERESTS, description="By concept: 0 is off, 1 as learned, 4 up"
    )
    wishes: str = Field("", max_length=limits.ID_LENGTH, description="Free text that stands for interests")
    sample: int = Field(0, ge=0, le=limits.LIST_LENGTH, description="How many ranked items to give for plots")
    reasons: int = Field(3, ge=0, le=limits.REASONS, description="For each listed item")
    quotes: int = Field(1, ge=0, le=limits.QUOTES, description="For each reason")
    caveats: int = Field(CAVEATS, ge=0, le=limits.CAVEATS, description="For each item")


@dataclass(frozen=True)
class Recipient:
    """One user, as a list sees them."""

    row: int
    shopper: Shopper
    preferences: Preferences
    preset: str
    normalisation: Normalisation
    weights: dict[str, float]
    diversity: float


@dataclass(frozen=True)
class Audience:
    """The users of one batch."""

    users: Users
    recipients: list[Recipient]


class ProductLists:
    """One set of options, checked and ready for any number of users.

    With `alike`, the cart alone is the history: the user brings only their weights and rejections.
    """

    def __init__(self, workspace: Workspace, options: ProductOptions, alike: bool = False) -> None:
        self.workspace, self.options, self.alike = workspace, options, alike
        inventory, unavailable = current_inventory(workspace)
        self.inventory = inventory
        self.cart = np.unique(inventory.numbers(options.cart))
        if options.preset is not None:
            choose_preset(inventory.ranker.presets, options.preset)
        self.barred = {"unavailable": inventory.mask(unavailable) | ~inventory.present}
        self.barred["excluded"] = inventory.mask(options.exclude)
        if options.candidates is not None:
            self.barred["not_a_candidate"] = ~inventory.mask(options.candidates)
        if options.categories:
            members = (id for word in options.categories for id in category_members(workspace.graph, word))
            self.barred["other_category"] = ~inventory.mask(members)
        self.allowed = ~np.any(list(self.barred.values()), axis=0)
        named = {spelled(id, inventory.items.number) for id in options.candidates or ()}
        self.unknown_candidates = sorted(named - inventory.items.number.keys())
        self._size = max(SHORTLIST, options.top, min(len(options.candidates or ()), limits.LIST_LENGTH))
        self.items: dict[str, StoredItem] = {}
        """Those that have been measured."""

    def audience(self, user_ids: Sequence[str]) -> Audience:
        """An empty id stands for a visitor."""
        workspace = self.workspace
        ids = stored_user_ids(workspace, checked_ids(user_ids))
        readers = [""] * len(ids) if self.alike else ids
        current = read_current(workspace.graph, readers, [])
        users = users_of(current, self.inventory.model, readers, self.options.interests, self.options.wishes)
        preferences = preferences_of(workspace, ids, "products")
        return Audience(users, [self._recipient(users, *each) for each in enumerate(preferences)])

    def shortlists(self, audience: Audience) -> list[np.ndarray]:
        shoppers = [recipient.shopper for recipient in audience.recipients]
        return shortlists(self.inventory.index, self.inventory.model.tree, shoppers, self.allowed, self._size)

    def measured(self, audience: Audience, candidates: Sequence[np.ndarray]) -> Iterator[Measured]:
        """Every metric, for each recipient's candidates."""
        inventory, recipients = self.inventory, audience.recipients
        numbers = np.unique(np.concatenate(candidates))
        ids = [inventory.items.ids[number] for number in numbers.tolist()]
        current = read_current(self.workspace.graph, [], ids)
        self.items |= current.items
        shop = shop_of(self.workspace, inventory.model, current, ids)
        items = items_of(inventory.model, shop.items, shop.tables())
        reviews = Reviews(
            inventory.model.scorer, audience.users.records, items, numbers, audience.users.emphasis
        )
        shoppers = [recipient.shopper for recipient in recipients]
        return measure(
            inventory.index,
            inventory.ranker.metrics,
            reviews,
            np.arange(len(recipients)),
            shoppers,
            candidates,
        )

    def ranked(self, recipient: Recipient, measured: Measured) -> Ranking:
        return self.with_runners_up(recipient, measured).first(self.options.top)

    def with_runners_up(self, recipient: Recipient, measured: Measured) -> Ranking:
        """The list, and after it every other candidate."""
        options, candidates = self.options, measured.comparison.candidates
        return rank(
            measured.values,
            recipient.weights,
            recipient.normalisation,
            options.top,
            bottom=options.bottom,
            diversity=recipient.diversity,
            likeness=lambda pool: self.inventory.index.likeness(candidates[pool]),
            whole=True,
        )

    def whole(self, recipient: Recipient, measured: Measured) -> Ranking:
        """All candidates from the best down, with no diversity."""
        return rank(
            measured.values, recipient.weights, recipient.normalisation, len(measured.comparison.candidates)
        )

    def eligible(self, recipient: Recipient) -> int:
        return int(self.allowed.sum() - self.allowed[recipient.shopper.barred].sum())

    def is_personal(self, recipient: Recipient) -> bool:
        shopper, preferences = recipient.shopper, recipient.preferences
        has_history = len(shopper.items) > 0 and not self.alike
        settings = preferences.set_weights or preferences.kept
        return has_history or bool(shopper.interests or preferences.thumbs or settings)

    def _recipient(self, users: Users, row: int, preferences: Preferences) -> Recipient:
        options = self.options if self.alike else preferences.completed(self.options)
        tree = self.inventory.model.tree
        interests = {
            tree.number[id]: emphasis
            for id, emphasis in users.interests[row].items()
            if id in tree.number and emphasis != 1
        }
        shopper = self._shopper(users, row)
        barred = np.union1d(shopper.barred, self.inventory.known(preferences.rejected))
        shopper = replace(shopper, barred=barred, interests=interests)

        name = options.preset or (ALIKE if self.alike else "default" if len(shopper.items) else FALLBACK)
        preset = self.inventory.ranker.presets[name]
        weights = preferences.learned(preset)
        # Normalising would lose how far the interests were turned. A weight that was set is taken as it is.
        weights[STATED] = weights.get(STATED, 0) * max(shopper.leanings.values(), default=0)
        weights = reweigh(weights | preferences.set_weights, options.weights, METRICS)
        counted = {
            metric: weights.get(metric, 0.0) for metric in metrics_for(shopper, self.inventory.ranker.metrics)
        }
        normalisation = options.normalisation or preset.normalisation
        return Recipient(row, shopper, preferences, name, normalisation, counted, options.diversity)

    def _shopper(self, users: Users, row: int) -> Shopper:
        """A review says more of an item than its purchase, and the cart as much as all else together."""
        stored, inventory = users.stored[row], self.inventory
        ratings = users.records.rating[users.records.starts[row] : users.records.starts[row + 1]]
        likings = liking_of(ratings.astype(np.float64), inventory.model.scale).tolist()
        by_id = {id: (LIKED, when) for id, when in stored.bought}
        said = sorted(
            (each[2], liking, each[0]) for each, liking in zip(stored.reviews, likings, strict=True)
        )
        by_id |= {id: (liking, when) for when, liking, id in said}  # the latest of an item
        had = {inventory.items.number[id]: said for id, said in by_id.items() if id in inventory.items.number}
        if len(self.cart):
            share = max(1.0, sum(liking for liking, _ in had.values()) / len(self.cart))
            had |= dict.fromkeys(self.cart.tolist(), (share, 0 if self.alike else int(time.time())))
        liking, times = np.array(list(had.values())).reshape(-1, 2).T
        items = np.array(list(had), np.int32)
        return Shopper.with_history(items, liking, times.astype(np.int64), users.records.number[row])
