"""A person's changes to the tree, kept apart from it so that they outlive a rebuild.

The built tree with the moves, renames and additions is the *draft*, which is what a person edits.
Merging and hiding turn the draft into the tree in use, and so can be taken back.
"""

import json
from collections.abc import Iterable, Set
from dataclasses import asdict, dataclass, field, replace
from typing import Self

from basics.errors import InputError
from concepts.hierarchy.outline import Outline
from concepts.hierarchy.taxonomy import name_key
from concepts.tree import ConceptTree
from loaders.shops.tree_file import Hiding


@dataclass(frozen=True)
class Edit:
    """What was said of one concept. An empty field leaves it to the builder."""

    name: str = ""
    parent: str = ""
    merge_into: str = ""
    hide: Hiding = ""
    added: bool = False
    accepted: str = ""  # the parent that it had when a person found it well placed
    earlier_names: tuple[str, ...] = ()  # what each undo goes back to, the latest last
    earlier_parents: tuple[str, ...] = ()

    @property
    def place(self) -> str:
        return self.parent or self.accepted


@dataclass(frozen=True)
class Edits:
    by_concept: dict[str, Edit] = field(default_factory=dict)
    # The draft as last edited. It supplies the concepts that an edit needs and a later build lacks.
    signed: Outline | None = None

    def to_json(self) -> str:
        return json.dumps(asdict(self), sort_keys=True)

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text)
        by_concept = {
            id: Edit(**{key: tuple(each) if isinstance(each, list) else each for key, each in edit.items()})  # type: ignore[arg-type]
            for id, edit in stored["by_concept"].items()
        }
        return cls(by_concept, stored["signed"] and Outline(**stored["signed"]))

    def aligned_with(self, built: ConceptTree, given: Set[str] = frozenset()) -> "Edits":
        """The same edits under the ids of a new build, whose taxonomy may spell "oyster" "oysters".

        A renamed or moved parent that the build lacks keeps its children, except those `given` by a taxonomy.
        """
        if (signed := self.signed) is None:
            return self
        arrivals = {name_key(id): id for id in built.ids if id not in signed.names}
        renamed = {}
        for id in sorted((signed.names.keys() | self.by_concept.keys()) - built.number.keys()):
            renamed[id] = arrivals.pop(name_key(id), id)
        if signed.root not in built.number:
            renamed[signed.root] = built.ids[built.root]

        def now(id: str) -> str:
            return renamed.get(id, id)

        by_concept = {
            now(id): replace(
                edit,
                parent=now(edit.parent),
                merge_into=now(edit.merge_into),
                accepted=now(edit.accepted),
                earlier_parents=tuple(map(now, edit.earlier_parents)),
            )
            for id, edit in self.by_concept.items()
        }
        lost = {id for id, edit in by_concept.items() if id not in built.number and (edit.name or edit.place)}
        for id, parent in ((now(id), now(parent)) for id, parent in signed.parents.items()):
            if parent in lost and id in built.number and id not in given:
                by_concept[id] = replace(by_concept.get(id, Edit()), parent=parent)
        return Edits(
            by_concept,
            Outline(
                now(signed.root),
                {now(id): name for id, name in signed.names.items()},
                {now(id): now(parent) for id, parent in signed.parents.items()},
            ),
        )

    def draft(self, built: ConceptTree) -> Outline:
        draft = Outline.of(built)
        if (signed := self.signed) is None:
            return draft
        self._keep_apart(draft, signed)
        for id, edit in self.by_concept.items():
            for needed in filter(None, [edit.place, edit.merge_into, id if edit.added else ""]):
                while needed not in draft.names:
                    draft.add(needed, signed.names[needed], signed.parents[needed])
                    needed = signed.parents[needed]
        present = {id: edit for id, edit in sorted(self.by_concept.items()) if id in draft.names}
        draft.names.update({id: edit.name for id, edit in present.items() if edit.name})
        moves = {id: edit.place for id, edit in present.items() if edit.place and id != draft.root}
        draft.parents.update(moves)
        for id, parent in moves.items():
            if draft.root not in draft.lineage(id):
                # The new build has the parent beneath its child. The person's word holds.
                above = [a for a in signed.lineage(parent) if a in draft.parents]
                draft.parents.update(zip(above, [*above[1:], draft.root], strict=True))
        return draft

    def applied_to(self, built: ConceptTree) -> ConceptTree:
        outline = self.draft(built)
        present = {id: edit for id, edit in sorted(self.by_concept.items()) if id in outline.parents}
        _merge(outline, {id: heir for id, heir in self.heirs().items() if id in present})
        branches = {id for id, edit in present.items() if edit.hide == "branch"}
        hidden = {id for id in outline.names if not branches.isdisjoint(outline.lineage(id))}
        outline.remove(hidden | {id for id, edit in present.items() if edit.hide == "alone"})
        outline.prune(keep=frozenset(id for id, edit in present.items() if edit.added))
        return outline.tree()

    def heirs(self) -> dict[str, str]:
        return {id: self._heir(id) for id, edit in sorted(self.by_concept.items()) if edit.merge_into}

    def updated(self, built: ConceptTree, wishes: dict[str, Edit]) -> "Edits":
        """Record where the wishes differ from the draft. Raises InputError unless a tree results."""
        draft, by_concept = self.draft(built), dict(self.by_concept)
        known = draft.names.keys() | wishes.keys()
        for id, wish in wishes.items():
            _check_wish(id, wish, known, draft.root)
            edit = by_concept.get(id, Edit(added=id not in draft.names))
            if wish.name and wish.name != draft.names.get(id):
                edit = replace(edit, name=wish.name, earlier_names=_then(edit.earlier_names, edit.name))
            if wish.parent and wish.parent != draft.parents.get(id):
                edit = replace(
                    edit, parent=wish.parent, earlier_parents=_then(edit.earlier_parents, edit.parent)
                )
                draft.parents[id] = wish.parent
            if id != draft.root and id not in draft.parents:
                raise InputError(f"The new concept {id!r} has no parent. Give it one.")
            draft.names[id] = wish.name or draft.names.get(id, id)
            accepted = wish.accepted or edit.accepted
            by_concept[id] = replace(edit, merge_into=wish.merge_into, hide=wish.hide, accepted=accepted)
        draft.tree()
        _pin_removed_branches(draft, by_concept)
        edits = Edits(
            {id: edit for id, edit in by_concept.items() if edit != Edit()},
            replace(draft, concept_of_term={}, relations={}),
        )
        edits.applied_to(built)
        return edits

    def undone(self, built: ConceptTree, id: str, what: str) -> "Edits":
        """Without the latest change to one field of a concept's edit."""
        draft, by_concept = self.draft(built), dict(self.by_concept)
        edit, as_built = by_concept[id], Outline.of(built).parents
        if what == "name":
            *names, name = edit.earlier_names or [""]
            if name.casefold() in {own.casefold() for other, own in draft.names.items() if other != id}:
                raise InputError(f"Another concept is now called {name!r}. Rename that one first.")
            by_concept[id] = replace(edit, name=name, earlier_names=tuple(names))
        elif what == "parent":
            *parents, parent = [each for each in edit.earlier_parents if each in draft.names] or [""]
            by_concept[id] = replace(edit, parent=parent, earlier_parents=tuple(parents))
            back = by_concept[id].place or as_built.get(id, draft.root)
            if id in draft.lineage(back):
                raise InputError(f"{back!r} now lies beneath {id!r}. Undo that move first.")
        else:
            by_concept[id] = replace(edit, **{what: ""})  # type: ignore[arg-type]
        if what in ("merge_into", "hide"):
            for below, own in by_concept.items():
                is_pinned = own.parent == as_built.get(below) and not own.earlier_parents
                if is_pinned and id in draft.lineage(own.parent):
                    by_concept[below] = replace(own, parent="")
        return Edits(by_concept, self.signed).updated(built, {})

    def _keep_apart(self, draft: Outline, signed: Outline) -> None:
        """A term that an edit names is a concept of its own, though the build took it for a synonym.

        So is one that the person left in view, and that the build joined to a hidden concept.
        """
        named = {each for id, edit in self.by_concept.items() for each in (id, edit.place, edit.merge_into)}
        for term, id in list(draft.concept_of_term.items()):
            vanishes = term in signed.names and self.by_concept.get(id, Edit()).hide == "alone"
            if term not in draft.names and (term in named or vanishes):
                draft.add(term, signed.names.get(term, term), id)
                draft.concept_of_term[term] = term

    def _heir(self, id: str) -> str:
        """Where a chain of merges ends."""
        chain = {id: None}
        while id := self.by_concept.get(id, Edit()).merge_into:
            if id in chain:
                circle = " > ".join([*chain, id])
                raise InputError(f"These concepts are merged in a circle: {circle}. Keep one of them.")
            chain[id] = None
        return next(reversed(chain))


def _then(earlier: tuple[str, ...], latest: str) -> tuple[str, ...]:
    return (*earlier, latest) if latest else earlier


def _check_wish(id: str, wish: Edit, known: Iterable[str], root: str) -> None:
    if id == root and (wish.place or wish.merge_into or wish.hide):
        raise InputError(f"{id!r} is the root, which can only be renamed. Leave the rest of it empty.")
    if wish.merge_into and wish.hide:
        raise InputError(f"{id!r} is both merged and hidden. Choose one.")
    for role, other in [("its parent", wish.parent), ("what it is merged into", wish.merge_into)]:
        if other and other not in known:
            raise InputError(f"{id!r} names {other!r} as {role}, but no concept has that id. Correct it.")


def _pin_removed_branches(draft: Outline, by_concept: dict[str, Edit]) -> None:
    """A later build must neither move a term out of a hidden branch nor hide new ones under a hidden word."""
    inner = set(draft.parents.values())
    for id, edit in by_concept.items():
        if edit.hide == "branch" and id not in inner:
            by_concept[id] = replace(edit, hide="alone")
    branches = {id for id, edit in by_concept.items() if edit.hide == "branch"}
    for id, parent in draft.parents.items():
        if by_concept.get(parent, Edit()).merge_into or not branches.isdisjoint(draft.lineage(parent)):
            by_concept[id] = replace(by_concept.get(id, Edit()), parent=parent)


def _merge(outline: Outline, heirs: dict[str, str]) -> None:
    children = outline.children()
    for id, heir in heirs.items():
        if id in outline.lineage(heir):
            outline.parents[heir] = outline.parents[id]
            children[outline.parents[id]].append(heir)
        for child in children[id]:
            if outline.parents[child] == id:
                outline.parents[child] = heir
                children[heir].append(child)
    outline.concept_of_term = {term: heirs.get(id, id) for term, id in outline.concept_of_term.items()}
    outline.remove(set(heirs))


def wishes_between(written: ConceptTree, seen: ConceptTree) -> dict[str, Edit]:
    """What an analyst did to the tree in the graph, given the tree that was written there."""
    before, after = Outline.of(written), Outline.of(seen)
    moved = [id for id, parent in after.parents.items() if parent != before.parents.get(id)]
    # The ancestors are named too, since in the draft they may hang from a merged concept.
    wishes = {above: Edit(parent=after.parents.get(above, "")) for id in moved for above in after.lineage(id)}
    for id, name in after.names.items():
        if name != before.names.get(id):
            wishes[id] = replace(wishes.get(id, Edit()), name=name)
    for concept in written.concepts[:-1]:
        homes = {after.concept_of_term[term] for term in concept.terms if term in after.concept_of_term}
        if homes and concept.id not in homes:
            wishes[concept.id] = replace(wishes.get(concept.id, Edit()), merge_into=min(homes))
        elif concept.id not in after.names:
            wishes[concept.id] = Edit(hide="alone")
    return wishes
