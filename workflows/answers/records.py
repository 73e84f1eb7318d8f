"""Users and items from the graph, as the arrays that a model reads."""

import json
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache

import numpy as np

from basics import limits
from basics.errors import InputError, LimitError, NotFoundError
from concepts.records import ItemRecords, Tallies, UserRecords
from concepts.tree import ConceptTree
from evidence.cache import Shop
from evidence.table import MentionTable
from explain.scorer import EncodedItems
from explain.wishes import read_wishes
from explain.wording import Wording
from graph.connection import Database
from graph.queries.answers.availability import category_names, items_in_category
from graph.queries.answers.mentions import StoredItem, read_items
from graph.queries.answers.records import CurrentRecords, StoredUser, read_current
from graph.queries.catalogue import items_named
from graph.queries.item_spellings import spellings
from workflows.workspace.active_model import ActiveModel
from workflows.workspace.conventions import stored_user_ids
from workflows.workspace.unrated import item_ratings, review_rating
from workflows.workspace.workspace import Workspace

UNKNOWN_NAMED = 5
PAIRS_AT_ONCE = 50_000
Pair = tuple[str | None, str]

NOBODY = StoredUser(None, [], [])
MOST_EMPHASIS = 100
WISH_EMPHASIS = 8.0  # as far as a list leans


@dataclass(frozen=True)
class Users:
    """A row for each id asked for. An unknown user is a row with nothing in it."""

    ids: Sequence[str]  # as the graph has them, which is hashed in a workspace that hashes
    known: list[bool]
    stored: list[StoredUser]
    interests: list[dict[str, float]]  # stored and stated, by concept id
    emphasis: np.ndarray | None  # [rows, concepts]; None when nobody has set any
    records: UserRecords
    notes: Sequence[str] = ()  # on the words of their wishes that no concept stands for

    @property
    def reviewed(self) -> list[list[str]]:
        return [[review[0] for review in user.reviews] for user in self.stored]

    def raising(self, row: int, tree: ConceptTree, but: Container[str] = ()) -> Counter[int]:
        """For each concept, in how many reviews the user names it or something beneath it."""
        raised: Counter[int] = Counter()
        for *_, said in self.stored[row].reviews:
            named = {tree.concept_of_term.get(term, tree.root) for term, _ in said if term not in but}
            raised.update({above for concept in named for above in tree.paths[concept]})
        return raised

    @property
    def bought(self) -> list[list[tuple[str, int]]]:
        """Each purchase's item and time."""
        return [user.bought for user in self.stored]


@dataclass(frozen=True)
class Pairs:
    """Each distinct user and item is there once. `u` and `i` are each pair's rows among those."""

    asked: Sequence[Pair]
    model: ActiveModel
    wording: Wording
    users: Users
    shop: Shop
    u: list[int]
    i: list[int]

    def encoded_items(self, tables: Sequence[MentionTable]) -> EncodedItems:
        return self.model.scorer.encode_items(items_of(self.model, self.shop.items, tables))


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


def users_of(
    current: CurrentRecords,
    model: ActiveModel,
    ids: Sequence[str],
    stated: Mapping[str, float] | None = None,
    wishes: str = "",
) -> Users:
    stored = [current.users.get(id, NOBODY) for id in ids]
    known = [id in current.users for id in ids]
    reviews = [review for user in stored for review in user.reviews]
    concept_of = model.tree.concept_of_term
    said = [
        (row, concept_of[term], polarity or 0)
        for row, user in enumerate(stored)
        for review in user.reviews
        for term, polarity in review[3]
        if term in concept_of
    ]
    records = UserRecords(
        # What the model holds of a user whose reviews were deleted must not be used.
        number=model.users.numbers(id if user.reviews else "" for id, user in zip(ids, stored, strict=True)),
        tallies=Tallies.count(len(ids), *np.array(said, np.int32).reshape(-1, 3).T),
        starts=np.cumsum([0, *(len(user.reviews) for user in stored)]),
        item=model.items.numbers(review[0] for review in reviews),
        rating=np.array(
            [review_rating(each[1], [sign for _, sign in each[3]], model.scale) for each in reviews],
            np.float32,
        ),
        time=np.array([review[2] for review in reviews], np.int64),
    )
    wished, notes = _wished(model.tree, wishes) if wishes else ({}, [])
    for_now = wished | checked_interests(model.tree, stated or {})
    interests = [inherited(model, json.loads(user.interests or "{}")) | for_now for user in stored]
    return Users(ids, known, stored, interests, _emphasis(model.tree, interests), records, notes)


def heir_of(model: ActiveModel, id: str) -> str:
    """The concept that this one has been merged into, by an analyst or as a synonym; or else itself."""
    id, tree = model.heirs.get(id, id), model.tree
    return id if id in tree.number or id not in tree.concept_of_term else tree.ids[tree.concept_of_term[id]]


def inherited(model: ActiveModel, interests: Mapping[str, float]) -> dict[str, float]:
    """A merged concept's setting passes to its heir, unless that has its own."""
    heirs = {id: heir_of(model, id) for id in interests}
    return {heir: interests.get(heir, interests[id]) for id, heir in heirs.items()}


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


def items_of(model: ActiveModel, items: Sequence[StoredItem], tables: Sequence[MentionTable]) -> ItemRecords:
    table = tables[0] if len(tables) == 1 else MentionTable.joined(model.tree, tables)
    said, rating = table.mentions[table.mentions["concept"] >= 0], table.rating.copy()
    for item in np.unique(table.item[np.isnan(rating)]).tolist():
        own = tables[item]
        rating[table.rows_of(item)] = item_ratings(own.rating, own.mentions["polarity"], model.scale)
    return ItemRecords.from_ratings(
        model.items.numbers(item.id if item.reviews else "" for item in items),
        Tallies.count(len(items), table.item[said["review"]], said["concept"], said["polarity"]),
        table.item,
        rating,
        model.scale,
    )


def concept_named(tree: ConceptTree, word: str | None) -> int:
    """The root stands for all that a review says."""
    return concept_number(tree, checked_ids([word])[0]) if word else tree.root


def concept_number(tree: ConceptTree, word: str) -> int:
    """The concept with this id, or else this name or term."""
    if word in tree.number:
        return tree.number[word]
    known = tree.concept_of_term | {name.lower(): number for number, name in enumerate(tree.names)}
    if (number := known.get(word.lower())) is None:
        near = get_close_matches(word.lower()[:100], known)
        hint = f"Did you mean {' or '.join(map(repr, near))}?" if near else "`whytree tree` shows them all."
        raise NotFoundError(f"The active model has no concept {word[:100]!r}. {hint}")
    return number


def checked_interests(tree: ConceptTree, interests: Mapping[str, float]) -> dict[str, float]:
    for word, emphasis in interests.items():
        if not 0 <= emphasis <= MOST_EMPHASIS:
            raise InputError(
                f"The interest in {word!r} must be from 0 (off) to {MOST_EMPHASIS}; 1 is as learned."
            )
    return {tree.ids[concept_number(tree, word)]: emphasis for word, emphasis in interests.items()}


def parse_interests(settings: Iterable[str]) -> dict[str, float]:
    """Read `seafood=up`, `parking=off` or `price=0.5`."""
    named = {"off": 0.0, "down": 0.25, "usual": 1.0, "up": 4.0}
    interests = {}
    for setting in settings:
        concept, equals, value = setting.rpartition("=")
        try:
            interests[concept if equals else value] = named[value.lower() if equals else "up"]
        except KeyError:
            try:
                interests[concept] = float(value)
            except ValueError:
                raise InputError(
                    f"Write {setting[:100]!r} as CONCEPT=up, down, off, usual or a number."
                ) from None
    return interests


def _wished(tree: ConceptTree, text: str) -> tuple[dict[str, float], list[str]]:
    """Free text as interests, and notes on what it could not stand for."""
    if len(text) > limits.ID_LENGTH:
        raise LimitError(f"Keep wishes to {limits.ID_LENGTH} characters.")
    read = read_wishes(tree, text)
    return {tree.ids[wish.concept]: WISH_EMPHASIS for wish in read.found}, read.notes


def _emphasis(tree: ConceptTree, interests: list[dict[str, float]]) -> np.ndarray | None:
    """A setting covers a whole subtree, except where a concept beneath has its own."""
    if not any(interests):
        return None
    emphasis = np.ones((len(interests), len(tree)), np.float32)
    for row, settings in enumerate(interests):
        for number in sorted((tree.number[id] for id in settings if id in tree.number), reverse=True):
            emphasis[row, tree.first[number] : number + 1] = settings[tree.ids[number]]
    return emphasis
