"""From the terms of a body of reviews, and perhaps a taxonomy, to a concept tree."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from concepts.hierarchy.encoder import Encoder, load_encoder
from concepts.hierarchy.outline import Outline
from concepts.hierarchy.placement import Placement, place_terms
from concepts.hierarchy.shopper_concepts import name_key, shopper_concepts
from concepts.hierarchy.taxonomy import KnownConcepts
from concepts.hierarchy.term_use import TermUse, shorter_phrases
from concepts.tree import ConceptTree
from loaders.errors import UnavailableError

FEW_MATCHED = 0.25
SMALLEST_TREE_TO_BALANCE = 20


@dataclass(frozen=True)
class Built:
    tree: ConceptTree
    notes: list[str]
    provisional: bool = False  # made without the embedding model, so worth building again


def build_tree(uses: Iterable[TermUse], taxonomy: Mapping[str, str] | None = None) -> Built:
    """Every term gets a concept. `taxonomy` maps child to parent, and is followed as far as it goes."""
    by_term = {use.term: use for use in sorted(uses, key=lambda use: use.term)}
    known = KnownConcepts(taxonomy or {})
    outline, given = known.outline, set(known.outline.names)
    _match_taxonomy(known, by_term)
    notes = _taxonomy_notes(known, len(by_term)) if taxonomy else []
    encoder: Encoder | None = None
    rest = [use for term, use in by_term.items() if term not in outline.concept_of_term]
    if rest:
        try:
            encoder = load_encoder()
        except UnavailableError as error:
            notes.append(f"{error} The tree was built from WordNet alone; the next load tries again.")
        _graft(known, rest, place_terms(list(by_term.values()), encoder))
        _nest_compounds(outline, [use.term for use in rest])
    outline.prune()
    _remove_only_children(outline, given)
    _balance(outline, given)
    return Built(outline.tree(), notes, provisional=bool(rest) and encoder is None)


def _match_taxonomy(known: KnownConcepts, by_term: dict[str, TermUse]) -> None:
    listing = known.listing(list(by_term))
    for term, use in by_term.items():
        if id := known.named(term):
            known.outline.concept_of_term[term] = id
        elif term in listing:
            _add_leaf(known.outline, use, listing[term])


def _taxonomy_notes(known: KnownConcepts, terms: int) -> list[str]:
    notes, matched = [], len(known.outline.concept_of_term)
    if len(known.roots) > 1:
        notes.append(f"The taxonomy's {len(known.roots):,} roots were joined under {known.outline.root!r}.")
    if matched < terms:
        share = f"{matched:,} of the {terms:,} terms; the rest were placed automatically."
        if matched < FEW_MATCHED * terms:
            notes.append(f"Warning: the taxonomy matches only {share} Check that it suits these reviews.")
        else:
            notes.append(f"The taxonomy matches {share}")
    return notes


def _add_leaf(outline: Outline, use: TermUse, parent: str) -> None:
    outline.add(use.term, use.name, parent)
    outline.concept_of_term[use.term] = use.term


def _graft(known: KnownConcepts, rest: list[TermUse], placements: dict[str, Placement]) -> None:
    """Hang each term in the taxonomy if something there is near it, or else under a shopper's concept."""
    outline, shoppers = known.outline, shopper_concepts()
    neighbourhoods = _neighbourhoods(outline, placements)
    parents = {
        use.term: _taxonomy_parent(known, use.term, placements[use.term], neighbourhoods) for use in rest
    }
    if len(known.roots) == 1 and name_key(outline.root) in shoppers:
        known.put_under_new_root()  # A taxonomy of food is no place for "service".

    def concept_for(id: str | None) -> str:
        if id is None:
            return outline.root
        if found := known.named(id):
            return found
        outline.add(id, shoppers[id].name, concept_for(shoppers[id].parent))
        return id

    homes = {term: parent or concept_for(placements[term].concept) for term, parent in parents.items()}
    for use in rest:
        if use.term in outline.names:
            outline.concept_of_term[use.term] = use.term
        else:
            _add_leaf(outline, use, homes[use.term])


def _taxonomy_parent(
    known: KnownConcepts, term: str, placement: Placement, neighbourhoods: dict[str, str]
) -> str | None:
    for words in [*shorter_phrases(term), *placement.kinds, placement.concept]:
        if words and (id := known.named(words)):
            return id
    return neighbourhoods.get(placement.concept or "")


def _neighbourhoods(outline: Outline, placements: dict[str, Placement]) -> dict[str, str]:
    """The taxonomy's word for a shopper's concept: the parent that it gives most of that concept's terms."""
    pairs = [
        (placements[term].concept, outline.parents[id])
        for term, id in outline.concept_of_term.items()
        if id in outline.parents
    ]
    family_size = Counter(parent for _, parent in pairs)
    found: dict[str, str] = {}
    for (concept, parent), count in Counter(pairs).most_common():
        if concept and count > 1 and 2 * count > family_size[parent]:
            found.setdefault(concept, parent)
    return found


def _nest_compounds(outline: Outline, terms: list[str]) -> None:
    """Put "electric guitar" and "acoustic guitar" under their sibling "guitar"."""
    kinds_of = defaultdict(list)
    for term in terms:
        siblings = (
            head for head in shorter_phrases(term) if outline.parents.get(head) == outline.parents[term]
        )
        if term not in shopper_concepts() and (head := next(siblings, None)):
            kinds_of[head].append(term)
    for head, kinds in kinds_of.items():
        if len(kinds) > 1:
            outline.parents.update(dict.fromkeys(kinds, head))


def _remove_only_children(outline: Outline, given: set[str]) -> None:
    """A built concept with one child stays only if reviews name it too, and the child is no such parent."""
    named = set(outline.concept_of_term.values())
    while True:
        only_child = {id: children[0] for id, children in outline.children().items() if len(children) == 1}
        if not (idle := only_child.keys() - named - given - {outline.root}):
            break
        outline.remove(idle)
    for id, child in only_child.items():
        if child in only_child and id != outline.root and not {id, child} & given:
            outline.parents[only_child[child]] = id


def _balance(outline: Outline, given: set[str]) -> None:
    """A built concept above most of the tree gives its largest branches to the root."""
    size = Counter(above for id in outline.names for above in outline.lineage(id))
    children = outline.children()
    crowded = [id for id in children[outline.root] if id not in given]
    while crowded and len(outline.names) >= SMALLEST_TREE_TO_BALANCE:
        id = crowded.pop()
        branches = sorted((child for child in children[id] if size[child] > 1), key=size.__getitem__)
        while branches and 2 * size[id] > len(outline.names) and len(children[id]) > 2:
            branch = branches.pop()
            children[id].remove(branch)
            outline.parents[branch] = outline.root
            size[id] -= size[branch]
            crowded.append(branch)
