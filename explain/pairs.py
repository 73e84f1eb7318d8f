"""Users and items from the graph, as the arrays that a model reads."""

import json
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from concepts.records import ItemRecords, Tallies, UserRecords
from concepts.tree import ConceptTree
from concepts.unrated import item_ratings, review_rating
from evidence.cache import Shop
from evidence.table import MentionTable
from explain.active_model import ActiveModel
from explain.interests import checked_interests, emphasis_of, inherited, wished
from explain.scorer import EncodedItems
from explain.wording import Wording
from graph.queries.answers.mentions import StoredItem
from graph.queries.answers.records import CurrentRecords, StoredUser

Pair = tuple[str | None, str]

NOBODY = StoredUser(None, [], [])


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
    wanted, notes = wished(model.tree, wishes) if wishes else ({}, [])
    for_now = wanted | checked_interests(model.tree, stated or {})
    interests = [inherited(model, json.loads(user.interests or "{}")) | for_now for user in stored]
    return Users(ids, known, stored, interests, emphasis_of(model.tree, interests), records, notes)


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
