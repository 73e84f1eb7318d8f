"""The say that users have in their interests: emphases by concept, stored or stated."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches

import numpy as np

from basics import limits
from basics.errors import InputError, LimitError, NotFoundError
from concepts.tree import ConceptTree
from explain.active_model import ActiveModel
from explain.wishes import NO_CONCEPT, read_wishes, settled

MOST_EMPHASIS = 100
WISH_EMPHASIS = 8.0  # as far as a list leans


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


def wished(tree: ConceptTree, text: str) -> tuple[dict[str, float], list[str]]:
    """Free text as interests, and notes on what it could not stand for."""
    if len(text) > limits.ID_LENGTH:
        raise LimitError(f"Keep wishes to {limits.ID_LENGTH} characters.")
    read = read_wishes(tree, text)
    wishes = settled(read)
    loose = [each for each in read if each.saying and each.concept != NO_CONCEPT and not each.beyond]
    notes = [f'"{wish.words}" is taken as {tree.names[wish.concept]}.' for wish in loose]
    return {tree.ids[wish.concept]: WISH_EMPHASIS for wish in wishes.found}, wishes.notes + notes


def emphasis_of(tree: ConceptTree, interests: list[dict[str, float]]) -> np.ndarray | None:
    """A setting covers a whole subtree, except where a concept beneath has its own."""
    if not any(interests):
        return None
    emphasis = np.ones((len(interests), len(tree)), np.float32)
    for row, settings in enumerate(interests):
        for number in sorted((tree.number[id] for id in settings if id in tree.number), reverse=True):
            emphasis[row, tree.first[number] : number + 1] = settings[tree.ids[number]]
    return emphasis


def heir_of(model: ActiveModel, id: str) -> str:
    """The concept that this one has been merged into, by an analyst or as a synonym; or else itself."""
    id, tree = model.heirs.get(id, id), model.tree
    return id if id in tree.number or id not in tree.concept_of_term else tree.ids[tree.concept_of_term[id]]


def inherited(model: ActiveModel, interests: Mapping[str, float]) -> dict[str, float]:
    """A merged concept's setting passes to its heir, unless that has its own."""
    heirs = {id: heir_of(model, id) for id in interests}
    return {heir: interests.get(heir, interests[id]) for id, heir in heirs.items()}
