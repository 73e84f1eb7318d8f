"""A tree and a vocabulary without the words that only a deleted user wrote."""

from collections.abc import Set
from dataclasses import replace

from concepts.hierarchy.edits import Edits
from concepts.languages.en.phrases import is_common
from concepts.languages.en.spelling import canonical
from concepts.tree import Concept, ConceptTree


def with_terms_only(tree: ConceptTree, live: Set[str], given: Set[str] = frozenset()) -> ConceptTree:
    """A concept goes with the last term beneath it, and loses a name that was only such a term's.

    The names that the shop has `given`, and a dictionary's, tell of nobody.
    """
    kept: list[Concept] = []
    filled, moved = set[str | None](), dict[str | None, str | None]()
    for number, concept in enumerate(tree.concepts[:-1]):
        terms = tuple(term for term in concept.terms if term in live)
        if not (terms or concept.id in filled) and (concept.terms or tree.first[number] < number):
            continue
        filled.add(concept.parent)
        gone = set(concept.terms).difference(terms)
        own = (
            gone & {concept.id, canonical(concept.name.lower())}
            if gone and concept.id not in given
            else set()
        )
        if all(map(is_common, own)):
            kept.append(replace(concept, terms=terms))
        elif free := [term for term in terms if term not in tree.number]:
            kept.append(replace(concept, id=free[0], name=free[0], terms=terms))
            moved[concept.id] = free[0]
        else:
            moved[concept.id] = concept.parent

    def now(id: str | None) -> str | None:
        return now(moved[id]) if id in moved else id

    root = replace(tree.concepts[-1], terms=tuple(term for term in tree.concepts[-1].terms if term in live))
    return ConceptTree([*(replace(each, parent=now(each.parent)) for each in kept), root])


def edits_without(edits: Edits, gone: Set[str]) -> Edits:
    """An analyst who has moved or merged others into one of the concepts has made it the shop's."""
    gone = gone - {id for edit in edits.by_concept.values() for id in (edit.parent, edit.merge_into)}
    if signed := edits.signed and replace(edits.signed):
        signed.remove(set(gone))
    return replace(
        edits, by_concept={id: e for id, e in edits.by_concept.items() if id not in gone}, signed=signed
    )
