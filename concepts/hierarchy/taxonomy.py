"""A user's taxonomy as an outline, and the terms that it knows."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set

from concepts.hierarchy.outline import Outline
from concepts.hierarchy.term_use import TermUse
from concepts.languages.en.spelling import canonical
from concepts.tree import ConceptTree

ROOT = "everything"
CONJUNCTION = re.compile(r",? (?:&|and) |, ")


def name_key(name: str) -> str:
    """What a concept's name and a term have in common when they are the same words."""
    name = " ".join(name.lower().replace("_", " ").split())
    return name if " and " in name or " & " in name else canonical(name) or name


class KnownConcepts:
    """The taxonomy's concepts under one root, found by a term's words."""

    def __init__(self, parents: Mapping[str, str]) -> None:
        ids = _unique_ids(sorted({*parents, *parents.values()}))
        self.roots = sorted(ids[name] for name in ids.keys() - parents.keys())
        self.outline = Outline(
            self.roots[0] if len(self.roots) == 1 else ROOT,
            {id: name for name, id in ids.items()},
            {ids[child]: ids[parent] for child, parent in parents.items()},
        )
        if len(self.roots) != 1:
            self.put_under_new_root()
        self._named: dict[str, str] = {}
        self._listed: defaultdict[str, list[str]] = defaultdict(list)
        for name, id in sorted(ids.items(), key=lambda pair: self.outline.depth(pair[1])):
            self._named.setdefault(name_key(name), id)
            if len(parts := CONJUNCTION.split(name)) > 1:
                for part in parts:
                    self._listed[name_key(part)].append(id)

    def put_under_new_root(self) -> None:
        root = ROOT
        while root in self.outline.names:
            root += " else"
        self.outline.root = root
        self.outline.parents.update(
            dict.fromkeys(self.outline.names.keys() - self.outline.parents.keys(), root)
        )
        self.outline.names[root] = root

    def go_on_from(self, tree: ConceptTree, terms: Set[str]) -> None:
        """Everything stays as `tree` has it, with those of its terms that are still among `terms`."""
        outline, earlier = self.outline, Outline.of(tree)
        if outline.root not in earlier.names:
            del outline.names[outline.root]
            outline.parents = {
                id: earlier.root if up == outline.root else up for id, up in outline.parents.items()
            }
        outline.root = earlier.root
        outline.names |= earlier.names
        outline.parents |= earlier.parents
        outline.parents.pop(outline.root, None)
        outline.relations |= earlier.relations
        outline.concept_of_term |= {term: id for term, id in earlier.concept_of_term.items() if term in terms}

    def named(self, words: str) -> str | None:
        """The concept of that name, in any case or number; of several, the highest."""
        return words if words in self.outline.names else self._named.get(name_key(words))

    def take(self, uses: Sequence[TermUse]) -> None:
        """Give the terms that the taxonomy knows their concepts."""
        listing = self._listing([use.term for use in uses])
        for use in uses:
            if id := self.named(use.term):
                self.outline.concept_of_term[use.term] = id
            elif use.term in listing:
                self.outline.add(use.term, use.name, listing[use.term])
                self.outline.concept_of_term[use.term] = use.term

    def _listing(self, terms: Sequence[str]) -> dict[str, str]:
        """For each term, the concept whose name lists it, as "Cables & Adapters" does "cable".

        Of several, the one among whose relatives the most other terms are found.
        """
        crowd = Counter(
            above for term in terms if (id := self.named(term)) for above in self.outline.lineage(id)
        )

        def company(id: str) -> int:
            return sum(crowd[above] for above in self.outline.lineage(id))

        return {term: max(self._listed[term], key=company) for term in terms if term in self._listed}


def taxonomy_words(parents: Mapping[str, str]) -> list[str]:
    """The terms that would find a place in the taxonomy."""
    names = {*parents, *parents.values()}
    return sorted({name_key(part) for name in names for part in CONJUNCTION.split(name)} - {""})


def _unique_ids(names: list[str]) -> dict[str, str]:
    ids, uses = {}, Counter[str]()
    for name in names:
        uses[name.lower()] += 1
        ids[name] = name.lower() if uses[name.lower()] == 1 else f"{name.lower()} ({uses[name.lower()]})"
    return ids
