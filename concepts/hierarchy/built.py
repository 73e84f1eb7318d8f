"""A tree as the builder leaves it, with what it needs to go on from there."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from concepts.hierarchy import shaping
from concepts.tree import ConceptTree

Doubts = dict[str, tuple[float, list[str]]]
"""For the concepts that the atlas lacks: the chance that the parent is wrong, and likely others."""


@dataclass(frozen=True)
class Built:
    whole: ConceptTree  # with the headings that have one child so far, under which later terms may go
    headings: frozenset[str] = frozenset()  # the concepts that may be left out while that is so
    left_out: frozenset[str] = frozenset()  # the terms that are no features
    doubts: Doubts = field(default_factory=dict)
    given: frozenset[str] = frozenset()  # the ids of the taxonomy's concepts
    notes: Sequence[str] = ()
    provisional: bool = False  # made without the base model, so worth building again

    @cached_property
    def tree(self) -> ConceptTree:
        return shaping.folded(self.whole, self.headings)

    def has_seen(self, term: str) -> bool:
        return term in self.whole.concept_of_term or term in self.left_out

    def with_only(self, whole: ConceptTree, terms: Set[str]) -> "Built":
        """With nothing of the concepts that `whole` lacks, nor of terms other than `terms`."""
        ids = whole.number.keys()
        doubts = {
            id: (doubt, [o for o in others if o in ids])
            for id, (doubt, others) in self.doubts.items()
            if id in ids
        }
        return replace(
            self,
            whole=whole,
            headings=frozenset(self.headings & ids),
            left_out=frozenset(self.left_out & terms),
            doubts=doubts,
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "built": self.whole.to_json(),
            "headings": sorted(self.headings),
            "left_out": sorted(self.left_out),
            "doubts": self.doubts,
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        headings, left_out = frozenset(stored["headings"]), frozenset(stored["left_out"])
        return cls(ConceptTree.from_json(stored["built"]), headings, left_out, stored["doubts"])

    def with_ids_of(self, earlier: ConceptTree) -> "Built":
        """A concept keeps its id, though a new build would have named it after another of its terms."""
        ids = {
            id: old for id, old in shaping.lasting_ids(self.whole, earlier).items() if id not in self.given
        }

        def now(id: str) -> str:
            return ids.get(id, id)

        concepts = (replace(c, id=now(c.id), parent=c.parent and now(c.parent)) for c in self.whole.concepts)
        doubts = {now(id): (doubt, list(map(now, others))) for id, (doubt, others) in self.doubts.items()}
        return replace(
            self, whole=ConceptTree(concepts), headings=frozenset(map(now, self.headings)), doubts=doubts
        )
