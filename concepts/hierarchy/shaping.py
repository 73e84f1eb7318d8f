"""Giving a built tree a shape that reads well. The concepts of the user's taxonomy, `given`, stay put."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from concepts.hierarchy.outline import Outline
from concepts.hierarchy.term_use import TermUse, shorter_phrases

SMALLEST_TREE_TO_BALANCE = 20
DEEPEST_NESTING = 5


def nest_kinds(outline: Outline, leaves: set[str], uses: Sequence[TermUse]) -> None:
    """Put "electric guitar" and "acoustic guitar" under their sibling "guitar".

    A compound that is commoner than its head is the usual word, and no kind of it: "battery life".
    """
    mentions = Counter[str]()
    for use in uses:
        mentions[outline.concept_of_term[use.term]] += use.mentions
    kinds_of = defaultdict(list)
    for id in sorted(leaves):
        heads = (outline.concept_of_term.get(words, "") for words in shorter_phrases(id))
        siblings = [head for head in heads if head in leaves and outline.parents[head] == outline.parents[id]]
        is_shallow = len(list(outline.lineage(id))) <= DEEPEST_NESTING
        if siblings and is_shallow and mentions[siblings[-1]] > mentions[id]:
            kinds_of[siblings[-1]].append(id)
    for head, kinds in kinds_of.items():
        if len(kinds) > 1 and outline.parents[head] not in kinds_of:
            outline.parents.update(dict.fromkeys(kinds, head))


def remove_only_children(outline: Outline, given: set[str]) -> None:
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


def balance(outline: Outline, given: set[str]) -> None:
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
