"""Every item that could be recommended: the model's own, and those that have come since it was trained."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from basics.errors import NotFoundError
from concepts.records import Catalogue
from explain.active_model import ActiveModel, Vocabulary
from graph.connection import Database
from graph.queries.answers import availability as stored
from graph.queries.item_spellings import spelled
from ranking.products.index import ProductIndex
from ranking.products.newcomers import with_newcomers
from ranking.products.ranker import ProductRanker
from workflows.answers.records import checked_ids
from workflows.workspace.workspace import Workspace

CUSTOMERS_READ = 50  # of each new item
ITEMS_READ = 100  # of each of those customers


@dataclass(frozen=True)
class Inventory:
    model: ActiveModel
    ranker: ProductRanker
    index: ProductIndex  # the ranker's, with the newcomers
    items: Vocabulary  # the model's items keep their numbers
    present: np.ndarray  # whether each item is still in the graph
    newcomers: list[stored.Listing]
    baskets: dict[str, list[list[str]]]  # what each newcomer's customers have
    edition: str | None = None  # of the catalogue, when `present` was read

    def has_items_of(self, model: ActiveModel, availability: stored.Availability) -> bool:
        return (
            self.model is model
            and self.edition == availability.edition
            and self.present.sum() == availability.item_count
            and len(self.newcomers) == len(availability.watched)
        )

    def numbers(self, ids: Sequence[str]) -> np.ndarray:
        numbers = self.items.numbers(spelled(id, self.items.number) for id in checked_ids(ids))
        for id, number in zip(ids, numbers, strict=True):
            if number < 0 or not self.present[number]:
                raise NotFoundError(f"There is no item {id!r}. `whytree search` finds ids by name.")
        return numbers

    def known(self, ids: Iterable[str]) -> np.ndarray:
        numbers = self.items.numbers(spelled(id, self.items.number) for id in ids)
        return numbers[numbers >= 0]

    def mask(self, ids: Iterable[str]) -> np.ndarray:
        mask = np.zeros(len(self.items), bool)
        mask[self.known(ids)] = True
        return mask


_inventories: WeakKeyDictionary[Workspace, Inventory] = WeakKeyDictionary()
_locks: WeakKeyDictionary[Workspace, threading.Lock] = WeakKeyDictionary()


def current_inventory(workspace: Workspace) -> tuple[Inventory, list[str]]:
    """The inventory as the graph has it at this moment, and the ids of the unavailable items."""
    database, inventory = workspace.graph, _inventories.get(workspace)
    availability = _availability(database, inventory)
    model = workspace.model_named(availability.model)
    if inventory is None or not inventory.has_items_of(model, availability):
        with _locks.setdefault(workspace, threading.Lock()):
            # The request that held the lock has most likely done the work.
            availability = _availability(database, inventory := _inventories.get(workspace))
            model = workspace.model_named(availability.model)
            if inventory is None or not inventory.has_items_of(model, availability):
                inventory = replace(_refreshed(database, model, inventory), edition=availability.edition)
                _inventories[workspace] = inventory
                return inventory, availability.unavailable
    if inventory.newcomers != availability.watched:
        # A sale needs neither the catalogue nor the lock. If an older state is kept, the next list mends it.
        old, inventory = inventory, _with_newcomers(database, inventory, availability.watched)
        if _inventories[workspace] is old:
            _inventories[workspace] = inventory
    return inventory, availability.unavailable


def _availability(database: Database, inventory: Inventory | None) -> stored.Availability:
    return stored.read_availability(database, [each.id for each in inventory.newcomers] if inventory else [])


def _refreshed(database: Database, model: ActiveModel, old: Inventory | None) -> Inventory:
    if old is None or old.model is not model:
        ranker = ProductRanker(*model.section("ranking"))
        old = Inventory(model, ranker, ranker.index, model.items, np.ones(len(model.items), bool), [], {})
    ids = stored.read_item_ids(database)
    newcomers = stored.read_availability(database, sorted(set(ids) - model.items.number.keys())).watched
    inventory = old if newcomers == old.newcomers else _with_newcomers(database, old, newcomers)
    return replace(inventory, present=inventory.mask(ids))


def _with_newcomers(database: Database, old: Inventory, newcomers: list[stored.Listing]) -> Inventory:
    before = {each.id: each.customers for each in old.newcomers}
    changed = [each.id for each in newcomers if each.customers != before.get(each.id, 0)]
    baskets = old.baskets | stored.read_baskets(database, changed, CUSTOMERS_READ, ITEMS_READ)
    ids = [each.id for each in newcomers]
    items = old.items if ids == list(before) else Vocabulary([*old.model.items.ids, *ids])
    inventory = replace(old, items=items, newcomers=newcomers, baskets=baskets)
    index = with_newcomers(
        old.ranker.index,
        Catalogue([each.name for each in newcomers], [each.categories for each in newcomers]),
        np.array([each.customers for each in newcomers]),
        [[inventory.known(basket) for basket in baskets.get(each.id, [])] for each in newcomers],
    )
    if [each._replace(customers=0) for each in old.newcomers] == [
        each._replace(customers=0) for each in newcomers
    ]:
        index = replace(index, names=old.index.names, categories=old.index.categories)  # with their caches
    return replace(inventory, index=index)
