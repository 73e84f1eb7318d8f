"""Giving a tree a shape that reads well."""

from collections import Counter
from collections.abc import Set

from concepts.hierarchy.outline import Outline
from concepts.hierarchy.skeleton import Skeleton
from concepts.tree import ConceptTree

MOST_BRANCHES, MOST_LEVELS = 25, 5


def used_branches(outline: Outline) -> Counter[str]:
    """The number of terms in each branch that has any."""
    return Counter(outline.top(id) for id in outline.concept_of_term.values() if id != outline.root)


def fit_branches(skeleton: Skeleton, most: int = MOST_BRANCHES) -> None:
    """Where a shop has too many branches, those of its lesser trades go under their trade's name."""
    outline = skeleton.outline
    for trade in reversed([*skeleton.trades.leading, *skeleton.trades.borrowed]):
        if len(used := used_branches(outline)) <= most:
            return
        own = [id for id in outline.children()[outline.root] if skeleton.trade_of.get(id) is trade]
        if len(used.keys() & own) > 1:
            name = trade.title[:1].lower() + trade.title[1:] if trade.title[1:2].islower() else trade.title
            heading = skeleton.add(name or "own features", outline.root)
            outline.parents.update(dict.fromkeys(own, heading))


def fit_levels(outline: Outline, settled: Set[str]) -> None:
    for id in sorted(outline.parents.keys() - settled, key=outline.depth):
        if len(above := list(outline.lineage(id))) > MOST_LEVELS + 1:
            outline.parents[id] = above[-MOST_LEVELS]


def folded(tree: ConceptTree, headings: Set[str]) -> ConceptTree:
    """Without those of `headings` that no term names and that have only one child."""
    outline = Outline.of(tree)
    only = {id for id, children in outline.children().items() if len(children) == 1}
    outline.remove((only & headings) - set(outline.concept_of_term.values()))
    return outline.tree()


def lasting_ids(tree: ConceptTree, earlier: ConceptTree) -> dict[str, str]:
    """For each new id of `tree`, the id that is gone from `earlier` and stood for mostly the same terms."""
    lasting: dict[str, str] = {}
    for id, number in tree.number.items():
        if id in earlier.number or number == tree.root:
            continue
        own = tree.concepts[number].terms
        terms = set(own or tree.terms_beneath(number))
        homes = [earlier.concept_of_term[term] for term in sorted(terms) if term in earlier.concept_of_term]
        shared = Counter(homes if own else [above for home in homes for above in earlier.path(home)])
        for old, count in shared.most_common():
            its = earlier.concepts[old].terms if own else earlier.terms_beneath(old)
            is_free = earlier.ids[old] not in tree.number and earlier.ids[old] not in lasting.values()
            if is_free and 2 * count > max(len(homes), len(its)):
                lasting[id] = earlier.ids[old]
                break
    return lasting
