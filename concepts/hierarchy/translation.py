"""A tree is built of English terms. This gives other languages' terms their places in it, and their names."""

from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from concepts.languages.en.spelling import word_key
from concepts.languages.glossary import glossary_of
from concepts.languages.language import ENGLISH, LANGUAGES
from concepts.tree import Concept, ConceptTree

ENGLISH_SHARE = 0.2  # of the mentions, from which a shop's tree is named in English
LEAST_FOR_A_KIND = 3  # mentions. A rarer term counts for the concept that it would be a kind of
LEAST_FOR_A_NAME = 2  # people whose word goes before the glossary's
Uses = Mapping[str, Mapping[str, int]]
"""For each language, how many people name each term in it."""


@dataclass(frozen=True)
class Translation:
    twins: dict[str, str] = field(default_factory=dict)  # each term's English, whose concept it joins
    kinds: dict[str, str] = field(default_factory=dict)  # or beneath whose concept it gets its own
    unused: list[str] = field(default_factory=list)  # the English terms that no review has
    uses: dict[str, dict[str, int]] = field(default_factory=dict)

    @property
    def english(self) -> dict[str, str]:
        return self.twins | self.kinds

    def applied_to(self, tree: ConceptTree) -> ConceptTree:
        if not self.twins and not self.kinds:
            return tree
        unused, added = set(self.unused), []
        terms = [[term for term in concept.terms if term not in unused] for concept in tree.concepts]
        for term, english in sorted(self.english.items()):
            if (number := tree.concept_of_term.get(english)) is not None and term not in tree.concept_of_term:
                if term in self.kinds and term not in tree.number:
                    added.append(Concept(term, _shown(term, self.uses), tree.ids[number], (term,)))
                else:
                    terms[number].append(term)
        placed = (
            replace(each, terms=tuple(sorted(own))) for each, own in zip(tree.concepts, terms, strict=True)
        )
        whole = ConceptTree([*placed, *added])
        if (language := language_of_shop(self.uses)) == ENGLISH.code:
            return whole
        names = names_in(whole, language, self.uses)
        return ConceptTree(replace(each, name=name) for each, name in zip(whole.concepts, names, strict=True))

    def with_only(self, terms: Set[str]) -> Self:
        twins, kinds = (
            {term: own[term] for term in own if term in terms} for own in (self.twins, self.kinds)
        )
        unused = sorted({*twins.values(), *kinds.values()} - terms)
        return type(self)(twins, kinds, unused, uses_of(self.uses, terms))

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def uses_of(uses: Uses, terms: Set[str]) -> dict[str, dict[str, int]]:
    return {code: {term: own[term] for term in own if term in terms} for code, own in uses.items()}


def language_of_shop(uses: Uses) -> str:
    totals = Counter({code: sum(own.values()) for code, own in sorted(uses.items()) if code in LANGUAGES})
    return (
        ENGLISH.code
        if totals[ENGLISH.code] >= ENGLISH_SHARE * totals.total()
        else totals.most_common(1)[0][0]
    )


def names_in(tree: ConceptTree, code: str, uses: Uses) -> list[str]:
    """Each concept's commonest term in that language, or else the glossary's name, or else its own."""
    if code == ENGLISH.code:
        return tree.ids
    glossary, used = glossary_of(LANGUAGES[code]), uses.get(code, {})
    listed = {word_key(english): name for english, name in glossary.names.items()}

    def name(concept: Concept) -> str:
        commonest = max(concept.terms, key=lambda term: used.get(term, 0), default="")
        alike = filter(None, map(listed.get, map(word_key, (concept.id, *concept.terms))))
        known = glossary.names.get(concept.id) or next(alike, "")
        is_usual = used.get(commonest, 0) >= (LEAST_FOR_A_NAME if known else 1)
        return glossary.shown(commonest) if is_usual else known or concept.name

    return list(map(name, tree.concepts))


def _shown(term: str, uses: Uses) -> str:
    code = max(sorted(uses), key=lambda code: uses[code].get(term, 0), default=ENGLISH.code)
    return glossary_of(LANGUAGES[code]).shown(term) if code != ENGLISH.code and code in LANGUAGES else term
