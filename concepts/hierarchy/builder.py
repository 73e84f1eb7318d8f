"""From the terms of a body of reviews, and perhaps a taxonomy, to a concept tree."""

from collections.abc import Iterable, Mapping, Sequence

from basics.errors import UnavailableError
from concepts.hierarchy import shaping
from concepts.hierarchy.branches import grow_branches, join_branches
from concepts.hierarchy.built import Built, Doubts
from concepts.hierarchy.clues import Clues, relation_of, wholes_of
from concepts.hierarchy.placer import place
from concepts.hierarchy.skeleton import Skeleton
from concepts.hierarchy.synonyms import synonyms
from concepts.hierarchy.taxonomy import ROOT, KnownConcepts
from concepts.hierarchy.term_use import TermUse, modifiers, shorter_phrases
from concepts.hierarchy.term_vectors import STUDIED_TERMS
from concepts.hierarchy.trades import Trades, atlas
from concepts.languages.en.phrases import can_name_a_feature
from concepts.languages.en.spelling import word_key
from concepts.tree import Relation

FEW_MATCHED = 0.25
FEW_TERMS = 50
FEW_BRANCHES = 12  # up to here a term that fits nowhere may be a branch by itself, which claims nothing


def build_tree(
    uses: Iterable[TermUse],
    taxonomy: Mapping[str, str] | None = None,
    own_atlas: str = "",
    earlier: Built | None = None,
) -> Built:
    """`taxonomy` maps child to parent, and is followed as far as it goes.

    An `earlier` tree only gains the terms that it has not seen, and loses those that are gone.
    """
    uses = sorted(uses, key=lambda use: (-use.mentions, use.term))
    terms = {use.term for use in uses}
    new = [use for use in uses if not (earlier and earlier.has_seen(use.term))]
    known = KnownConcepts(taxonomy or {})
    given = frozenset(known.outline.names)
    known.take(new)
    notes = _taxonomy_notes(known, len(uses)) if taxonomy and not earlier else []
    if earlier:
        known.go_on_from(earlier.whole, terms)
    outline, doubts = known.outline, dict(earlier.doubts if earlier else {})
    provisional, headings = False, set(earlier.headings if earlier else ())
    if rest := [use for use in new if use.term not in outline.concept_of_term]:
        trades = atlas().choose({use.term: use.mentions for use in uses}, own_atlas)
        if len(outline.names) > 1 and outline.root != ROOT and _is_one_branch(outline.root, trades):
            known.put_under_new_root()  # A taxonomy of food is no place for "service".
        settled, skeleton = set(outline.names), Skeleton(outline, trades)
        if unknown := take_listed(skeleton, rest):
            try:
                doubts |= _place_unknown(skeleton, uses, unknown, is_first=len(settled) == 1)
            except UnavailableError as error:
                provisional, terms = not earlier, terms - {use.term for use in unknown}
                notes.append(
                    f"{error} Terms that the atlas lacks have no place yet; the next load tries again."
                )
                for use in unknown if provisional else ():
                    outline.concept_of_term[use.term] = skeleton.find(use.term) or skeleton.add(
                        use.name, outline.root
                    )
        shaping.fit_branches(skeleton)
        shaping.fit_levels(outline, settled)
        headings |= outline.names.keys() - settled
    outline.prune()
    whole, left_out = outline.tree(), frozenset(terms - outline.concept_of_term.keys())
    return Built(whole, frozenset(headings), left_out, doubts, given, notes, provisional).with_only(
        whole, terms
    )


def _is_one_branch(name: str, trades: Trades) -> bool:
    """ "Food" is one of a restaurant's branches, but "dining" could be all of them."""
    return (entry := trades.entry(name)) is not None and word_key(entry.name) == word_key(name)


def take_listed(skeleton: Skeleton, uses: Sequence[TermUse]) -> list[TermUse]:
    """Give the terms that the skeleton has their concepts. Returns the others that could be features."""
    unknown = []
    for use in uses:
        if id := skeleton.find(use.term):
            skeleton.outline.concept_of_term[use.term] = id
        elif _could_be_a_feature(use, skeleton.trades):
            unknown.append(use)
    return unknown


def _could_be_a_feature(use: TermUse, trades: Trades) -> bool:
    """A term without passages is one of the user's aspects, which were sifted as they were read."""
    is_empty = trades.is_empty(use.term) or trades.atlas.is_mostly_empty(word_key(use.term))
    is_junk = is_empty or not (" " in use.term or can_name_a_feature(use.term))
    return not (use.passages and (is_junk or trades.is_item(use.term)))


def _place_unknown(
    skeleton: Skeleton, uses: Sequence[TermUse], unknown: Sequence[TermUse], is_first: bool
) -> Doubts:
    outline, same = skeleton.outline, synonyms([use.term for use in unknown], skeleton)
    clues, row_of = Clues(skeleton, uses), {use.term: row for row, use in enumerate(uses)}
    firsts = [use for use in unknown if use.term not in same]
    placements = place(clues, [row_of[use.term] for use in firsts]) if firsts else []
    doubts, strays, usage, added = {}, {}, clues.vectors.usage, {}
    for use, found in zip(firsts, placements, strict=True):
        if found.is_feature or not use.passages:
            id = added[use.term] = skeleton.add(
                use.name, found.parent, _relation(use.term, found.parent, skeleton), use.term
            )
            doubts[id] = found.doubt, found.others
            if found.is_stray and (not skeleton.trades.leading or len(uses) < FEW_TERMS):
                strays[id] = usage[row_of[use.term]]
    for use in unknown:
        if id := added.get(first := same.get(use.term, use.term)) or skeleton.find(first) or "":
            outline.concept_of_term[use.term] = id
    for id in _nest_compounds(skeleton, added):
        strays.pop(id, None)
    strays = dict(list(strays.items())[:STUDIED_TERMS])
    if is_first and not skeleton.trades.leading and len(uses) >= FEW_TERMS:
        grow_branches(skeleton, strays, len(strays))
        join_branches(skeleton, uses, usage)
        return doubts
    moved = grow_branches(skeleton, strays, shaping.MOST_BRANCHES - len(shaping.used_branches(outline)))
    room = max(FEW_BRANCHES - len(shaping.used_branches(outline)), 0)
    for id in [id for id in strays if id not in moved][:room]:
        outline.parents[id] = outline.root
    return doubts


def _nest_compounds(skeleton: Skeleton, added: Mapping[str, str]) -> list[str]:
    """Put "storm sail" and "sail shape" under "sail", where the atlas has none of them."""
    nested = []
    for term, id in added.items():
        words = next((words for words in wholes_of(term, skeleton) if skeleton.find(words)), "")
        if parent := added.get(words):
            skeleton.outline.add(id, skeleton.outline.names[id], parent, _relation(term, parent, skeleton))
            nested.append(id)
    return nested


def _relation(term: str, parent: str, skeleton: Skeleton) -> Relation:
    if parent in map(skeleton.find, shorter_phrases(term)):
        return "kind"
    relation = relation_of(term, skeleton)
    if parent in map(skeleton.find, modifiers(term)):
        return "quality" if relation == "quality" else "part"
    outline = skeleton.outline
    siblings = [outline.relations.get(id, "kind") for id, above in outline.parents.items() if above == parent]
    return relation or max(sorted(set(siblings)), key=siblings.count, default="kind")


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
