"""Fetching the users and items that an answer is about."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache

from basics import limits
from basics.errors import InputError, NotFoundError
from concepts.tree import ConceptTree
from evidence.cache import Shop
from explain.active_model import ActiveModel
from explain.interests import concept_number
from explain.pairs import Pair, Pairs, Users, users_of
from explain.wording import Wording
from graph.connection import Database
from graph.queries.answers.availability import category_names, items_in_category
from graph.queries.answers.mentions import read_items
from graph.queries.answers.records import CurrentRecords, read_current
from graph.queries.catalogue import items_named
from graph.queries.item_spellings import spellings
from workflows.workspace.conventions import stored_user_ids
from workflows.workspace.workspace import Workspace

UNKNOWN_NAMED = 5
PAIRS_AT_ONCE = 50_000


def read_pairs(
    workspace: Workspace, asked: Sequence[Pair], stated: Mapping[str, float] | None = None, wishes: str = ""
) -> Pairs:
    user_rows, item_rows = dict[str, int](), dict[str, int]()
    u = [user_rows.setdefault(user or "", len(user_rows)) for user, _ in asked]
    i = [item_rows.setdefault(item, len(item_rows)) for _, item in asked]
    user_ids, item_ids = stored_user_ids(workspace, checked_ids(user_rows)), checked_ids(item_rows)
    current = read_current(workspace.graph, user_ids, item_ids)
    model = workspace.model_named(current.model)
    shop, users = (
        shop_of(workspace, model, current, item_ids),
        users_of(current, model, user_ids, stated, wishes),
    )
    return Pairs(asked, model, wording_from(current.wording), users, shop, u, i)


@lru_cache(maxsize=1)
def wording_from(stored: str | None) -> Wording:
    return Wording.model_validate_json(stored) if stored else Wording()


def open_shop(workspace: Workspace, items: Sequence[str] | None = None) -> tuple[ActiveModel, Shop]:
    """The answering model, and these items in this order, or all."""
    current = read_current(workspace.graph, [], checked_ids(items or ()))
    model = workspace.model_named(current.model)
    if items is None:
        current.items.update((item.id, item) for item in read_items(workspace.graph, None))
    return model, shop_of(workspace, model, current, list(current.items) if items is None else items)


def shop_of(workspace: Workspace, model: ActiveModel, current: CurrentRecords, ids: Sequence[str]) -> Shop:
    if unknown := [id for id in ids if id not in current.items]:
        more = f" (and {len(unknown) - 1:,} more)" if len(unknown) > 1 else ""
        raise NotFoundError(f"There is no item {unknown[0]!r}{more}. `whytree search` finds ids by name.")
    blocked = tuple(wording_from(current.wording).blocked_words)
    return Shop(workspace.evidence, workspace.graph, model.tree, [current.items[id] for id in ids], blocked)


def items_in_scope(workspace: Workspace, item: str | None, categories: Sequence[str]) -> list[str] | None:
    """The item, or those in any of the categories, or None for the whole shop."""
    within = {id for category in categories for id in category_members(workspace.graph, category)}
    if item:
        return [item] if within.intersection(spellings(item)) or not categories else []
    return sorted(within) if categories else None


def category_members(database: Database, word: str) -> list[str]:
    if (ids := items_in_category(database, checked_ids([word])[0])) is not None:
        return ids
    if not (names := {name.lower(): name for name in category_names(database)}):
        raise NotFoundError("No item has a category. Give them some with `whytree load --items`.")
    near = " or ".join(repr(names[each]) for each in get_close_matches(word.lower()[:100], names))
    hint = f"Did you mean {near}?" if near else "Give its name, or its path as in 'Toys > Games'."
    raise NotFoundError(f"There is no category {word[:100]!r}. {hint}")


def read_users(
    workspace: Workspace, model: ActiveModel, ids: Sequence[str], stated: Mapping[str, float] | None = None
) -> Users:
    """`stated` gives emphases by concept for this request alone; they override the stored ones."""
    ids = stored_user_ids(workspace, checked_ids(ids))
    return users_of(read_current(workspace.graph, ids, []), model, ids, stated)


def checked_ids(ids: Iterable[str]) -> list[str]:
    """Refuse what no load can have stored, before the driver raises on it."""
    ids = list(ids)
    for id in ids:
        if len(id) > limits.ID_LENGTH or id.encode(errors="replace").decode() != id:
            raise InputError(
                f"The id {id[:40]!a} is not valid text of at most {limits.ID_LENGTH} characters."
            )
    return ids


def without_unknown_items(
    workspace: Workspace, pairs: Sequence[tuple[str | None, str]]
) -> tuple[list[tuple[str | None, str]], list[str]]:
    """The (user, item) pairs whose item exists, and a warning if there were others."""
    ids = list(dict.fromkeys(checked_ids([item for _, item in pairs])))
    owners = items_named(workspace.graph, ids)
    unknown = [id for id in ids if owners.get(id) not in spellings(id)]
    named = ", ".join(repr(id[:40]) for id in unknown[:UNKNOWN_NAMED])
    more = f" and {len(unknown) - UNKNOWN_NAMED:,} more" if len(unknown) > UNKNOWN_NAMED else ""
    if unknown and unknown == ids:
        raise NotFoundError(f"None of the items is known: {named}{more}. `whytree search` finds ids by name.")
    warnings = [f"Left out the pairs with an unknown item: {named}{more}."] if unknown else []
    return [(user, item) for user, item in pairs if owners.get(item) in spellings(item)], warnings


def concept_named(tree: ConceptTree, word: str | None) -> int:
    """The root stands for all that a review says."""
    return concept_number(tree, checked_ids([word])[0]) if word else tree.root
