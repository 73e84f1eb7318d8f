"""The concept tree, numbered so that array code can walk it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from basics import limits
from basics.errors import InputError, LimitError

Relation = Literal["kind", "part", "quality"]


@dataclass(frozen=True)
class Concept:
    id: str
    name: str
    parent: str | None
    terms: tuple[str, ...] = ()
    relation: Relation = "kind"  # to the parent


class ConceptTree:
    """Concepts in post-order: children come before their parent, and the root is last.

    The subtree of concept `n` is therefore the numbers `first[n]` to `n`. Siblings are in the
    order of their ids, so equal trees get equal numbers. A leaf has level 1.
    """

    def __init__(self, concepts: Iterable[Concept]) -> None:
        self.concepts = _in_post_order(list(concepts))
        self.ids = [concept.id for concept in self.concepts]
        self.names = [concept.name for concept in self.concepts]
        self.number = {id: number for number, id in enumerate(self.ids)}
        self.root = len(self.ids) - 1
        self.parent = np.array(
            [-1 if c.parent is None else self.number[c.parent] for c in self.concepts], np.int32
        )
        self.level = np.ones(len(self), np.int32)
        self.first = np.arange(len(self), dtype=np.int32)
        for child, parent in enumerate(self.parent[:-1]):
            self.level[parent] = max(self.level[parent], self.level[child] + 1)
            self.first[parent] = min(self.first[parent], self.first[child])
        self.concept_of_term: dict[str, int] = {}
        for number, concept in enumerate(self.concepts):
            for term in concept.terms:
                if (other := self.concept_of_term.setdefault(term, number)) != number:
                    raise InputError(
                        f"The term {term!r} names both {self.ids[other]!r} and {concept.id!r}. Keep one."
                    )

    def __len__(self) -> int:
        return len(self.ids)

    def path(self, number: int) -> list[int]:
        """The concepts from below the root down to this one."""
        upward = []
        while number != self.root:
            upward.append(number)
            number = int(self.parent[number])
        return upward[::-1]

    @cached_property
    def paths(self) -> list[list[int]]:
        return [self.path(number) for number in range(len(self))]

    @cached_property
    def id_paths(self) -> list[list[str]]:
        return [[self.ids[number] for number in path] for path in self.paths]

    @cached_property
    def lineages(self) -> np.ndarray:
        """[concepts, depth]: each concept and those above it, padded with -1."""
        columns = [np.arange(len(self), dtype=np.int32)]
        # The root is last and its parent is -1, so the padding's parent is padding too.
        while (columns[-1] >= 0).any():
            columns.append(self.parent[columns[-1]])
        return np.column_stack(columns[:-1])

    def apart(self, concepts: Iterable[int], most: int | None = None) -> list[int]:
        """In their order, without any that lies above or beneath an earlier one."""
        kept: list[int] = []
        for concept in concepts:
            if len(kept) == most:
                break
            if not any(other in self.paths[concept] or concept in self.paths[other] for other in kept):
                kept.append(concept)
        return kept

    def terms_beneath(self, number: int) -> list[str]:
        return [term for concept in self.concepts[self.first[number] : number + 1] for term in concept.terms]

    def roll_up(self, counts: np.ndarray) -> np.ndarray:
        """Each subtree's sum of `counts`, whose last axis is the concepts."""
        running = np.cumsum(counts, axis=-1)
        return running - (running - counts)[..., self.first]

    def to_json(self) -> list[dict[str, Any]]:
        return [asdict(concept) for concept in self.concepts]

    @classmethod
    def from_json(cls, rows: Iterable[dict[str, Any]]) -> Self:
        return cls(Concept(**dict[str, Any](row, terms=tuple(row["terms"]))) for row in rows)


def _in_post_order(concepts: list[Concept]) -> list[Concept]:
    by_id: dict[str, Concept] = {}
    children: dict[str | None, list[Concept]] = defaultdict(list)
    for concept in sorted(concepts, key=lambda c: c.id):
        if concept.id in by_id:
            raise InputError(f"The concept {concept.id!r} is in the tree twice. Give it one parent.")
        by_id[concept.id] = concept
        children[concept.parent].append(concept)
    for parent, orphans in children.items():
        if parent is not None and parent not in by_id:
            raise InputError(f"The parent of {orphans[0].id!r}, {parent!r}, is not in the tree. Add it.")
    if len(children[None]) > 1 or not concepts:
        roots = ", ".join(repr(root.id) for root in children[None][:10]) or "none"
        raise InputError(f"A tree has exactly one concept without a parent; this one has {roots}.")

    ordered: list[Concept] = []

    def visit(concept: Concept, depth: int) -> None:
        if depth > limits.TREE_DEPTH:
            raise LimitError(f"{concept.id!r} is more than {limits.TREE_DEPTH} levels deep. Move it up.")
        for child in children[concept.id]:
            visit(child, depth + 1)
        ordered.append(concept)

    for root in children[None]:
        visit(root, 1)
    if unreached := by_id.keys() - {concept.id for concept in ordered}:
        raise InputError(f"The tree has a cycle: {_cycle(by_id, min(unreached))}. Remove one of its links.")
    return ordered


def _cycle(by_id: dict[str, Concept], start: str) -> str:
    seen: dict[str, int] = {}
    while start not in seen:
        seen[start] = len(seen)
        start = str(by_id[start].parent)
    return " > ".join([*list(seen)[seen[start] :], start])
