"""A tree while it is being built or edited."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

from concepts.tree import Concept, ConceptTree, Relation


@dataclass
class Outline:
    """Plain maps by concept id. Nothing is checked until `tree()`."""

    root: str
    names: dict[str, str]
    parents: dict[str, str] = field(default_factory=dict)  # of every concept but the root
    concept_of_term: dict[str, str] = field(default_factory=dict)
    relations: dict[str, Relation] = field(default_factory=dict)  # "kind" where there is none

    @classmethod
    def of(cls, tree: ConceptTree) -> Self:
        return cls(
            tree.ids[tree.root],
            dict(zip(tree.ids, tree.names, strict=True)),
            {concept.id: concept.parent for concept in tree.concepts if concept.parent is not None},
            {term: tree.ids[number] for term, number in tree.concept_of_term.items()},
            {concept.id: concept.relation for concept in tree.concepts},
        )

    def tree(self) -> ConceptTree:
        terms = defaultdict(list)
        for term, id in sorted(self.concept_of_term.items()):
            terms[id].append(term)
        return ConceptTree(
            Concept(id, name, self.parents.get(id), tuple(terms[id]), self.relations.get(id, "kind"))
            for id, name in self.names.items()
        )

    def add(self, id: str, name: str, parent: str, relation: Relation = "kind") -> None:
        self.names[id], self.parents[id], self.relations[id] = name, parent, relation

    def lineage(self, id: str) -> Iterator[str]:
        """The concept and those above it, nearest first. A cycle is walked once."""
        seen = set()
        while id not in seen:
            seen.add(id)
            yield id
            id = self.parents.get(id, id)

    def depth(self, id: str) -> int:
        return sum(1 for _ in self.lineage(id)) - 1

    def top(self, id: str) -> str:
        """The child of the root that the concept is, or lies under."""
        return [self.root, *self.lineage(id)][-2]

    def children(self) -> defaultdict[str, list[str]]:
        children = defaultdict(list)
        for id, parent in sorted(self.parents.items()):
            children[parent].append(id)
        return children

    def remove(self, ids: set[str]) -> None:
        """Take concepts out, with their own terms. Their children move up."""
        ids = ids - {self.root}
        self.parents = {
            id: next(above for above in self.lineage(parent) if above not in ids)
            for id, parent in self.parents.items()
            if id not in ids
        }
        self.names = {id: name for id, name in self.names.items() if id not in ids}
        self.relations = {id: relation for id, relation in self.relations.items() if id not in ids}
        self.concept_of_term = {term: id for term, id in self.concept_of_term.items() if id not in ids}

    def prune(self, keep: frozenset[str] = frozenset()) -> None:
        """Drop the branches that hold no term and none of `keep`."""
        used = {*self.concept_of_term.values(), *keep}
        self.remove(self.names.keys() - {above for id in used for above in self.lineage(id)})
