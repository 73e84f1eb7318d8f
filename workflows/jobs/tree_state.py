"""What the workspace remembers of its tree, so that a rebuild loses nobody's work."""

import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from basics.errors import InputError
from concepts.hierarchy.built import Built
from concepts.hierarchy.edits import Edits, wishes_between
from concepts.hierarchy.taxonomy import ROOT
from concepts.hierarchy.translation import Translation
from concepts.tree import Concept, ConceptTree
from graph.connection import Database
from graph.queries import concept_tree
from graph.queries.reviews import fingerprint
from graph.state import TREE_EDITION, read_state

STATE_KEY = "tree"
TAXONOMY_KEY = "taxonomy"


@dataclass(frozen=True)
class TreeState:
    grown: Built
    edits: Edits
    built_from: str = ""  # a digest of the taxonomy and the shop's atlas; empty if it has to be built again
    translation: Translation = field(default_factory=Translation)

    @cached_property
    def built(self) -> ConceptTree:
        """Before any edit."""
        return self.translation.applied_to(self.grown.tree)

    def has_seen(self, term: str) -> bool:
        return self.grown.has_seen(term) or term in self.translation.english

    @classmethod
    def read(cls, database: Database) -> Self | None:
        if (text := read_state(database, STATE_KEY)) is None:
            return None
        stored = json.loads(text)
        return cls(
            Built.from_json(stored),
            Edits.from_json(stored["edits"]),
            stored["built_from"],
            Translation(**stored["translation"]),
        )

    def write(
        self, database: Database, standing: ConceptTree | None = None, at_once: bool = False
    ) -> ConceptTree:
        """Store this state with the tree that it gives, as far as that differs from the `standing` one.

        Answers follow it `at_once` if asked to, or if it has ever been edited.
        """
        stored = self.grown.to_json() | {"edits": self.edits.to_json(), "built_from": self.built_from}
        stored["translation"] = self.translation.to_json()
        tree = self.tree()
        state = {STATE_KEY: json.dumps(stored)}
        if at_once or self.edits.by_concept or read_state(database, TREE_EDITION):
            state[TREE_EDITION] = edition_of(tree)
        concept_tree.write_tree(database, tree, state, standing)
        return tree

    def tree(self) -> ConceptTree:
        return self.edits.applied_to(self.built)

    def tree_in(self, database: Database) -> ConceptTree:
        """The graph's tree, with what analysts have done to it since it was written."""
        try:
            return concept_tree.read_tree(database, self.built.ids[self.built.root])
        except InputError as error:
            raise InputError(
                f"The concept tree was edited in Neo4j and is no longer a tree. {error} "
                "Or run `whytree tree reset --browser` to undo those edits."
            ) from error

    def adopting(self, seen: ConceptTree) -> Self:
        """With the analysts' changes recorded as edits."""
        wishes = wishes_between(self.tree(), seen)
        return replace(self, edits=self.edits.updated(self.built, wishes)) if wishes else self


def edition_of(tree: ConceptTree) -> str:
    return fingerprint(tree.to_json())


def lone_root() -> ConceptTree:
    return ConceptTree([Concept(ROOT, ROOT, None)])


def read_taxonomy_parents(database: Database) -> dict[str, str]:
    return json.loads(read_state(database, TAXONOMY_KEY) or "{}")
