"""New branches, for terms that belong together and to nothing that the atlas has."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from concepts.hierarchy.skeleton import Skeleton
from concepts.hierarchy.term_use import TermUse
from concepts.languages.en.phrases import is_common
from concepts.languages.en.spelling import word_key
from concepts.text_vectors import unit_length

ALIKE = (0.08, 0.25)  # the least mean cosine within a branch, and within a group beneath it
SMALLEST_GROUP, FEWEST_BRANCHES = 3, 8
# Two branches are joined the sooner the larger the smaller is, since an odd word is like anything by chance.
SIZE_POWER, LIKENESS_FLOOR = 0.3, 0.1
NAMING_SHARE = 0.4  # of a group's terms, those that other trades must have beneath a name for it to be used


def grow_branches(skeleton: Skeleton, strays: Mapping[str, np.ndarray], room: int) -> set[str]:
    """`strays` are concepts with their vectors, the most mentioned first. Returns those that were moved."""
    moved = set()
    for branch in _groups(strays, ALIKE[0])[: max(room, 0)]:
        heading = _gather(skeleton, branch, skeleton.outline.root)
        if heading == skeleton.outline.root:
            continue
        for group in _groups({id: strays[id] for id in branch if id != heading}, ALIKE[1]):
            if len(group) < len(branch) - 1:
                _gather(skeleton, group, heading)
        moved.update(branch)
    return moved


def join_branches(skeleton: Skeleton, uses: Sequence[TermUse], usage: np.ndarray) -> None:
    """Where no trade says what belongs together, branches whose terms are used alike get a common heading."""
    outline, sums, sizes = (
        skeleton.outline,
        defaultdict[str, np.ndarray](lambda: np.zeros(usage.shape[1])),
        defaultdict[str, float](float),
    )
    for use, vector in zip(uses, usage, strict=True):
        if (id := outline.concept_of_term.get(use.term)) in outline.parents:
            sums[top := outline.top(id)] += use.mentions**0.5 * vector
            sizes[top] += use.mentions**0.5
    groups = [[top] for top in sizes]
    while len(groups) > FEWEST_BRANCHES:
        centres = unit_length(np.array([np.sum([sums[top] for top in group], axis=0) for group in groups]))
        size = np.array([sum(sizes[top] for top in group) for group in groups])
        pull = (centres @ centres.T + LIKENESS_FLOOR) * np.minimum(size[:, None], size) ** SIZE_POWER
        first, second = np.unravel_index(np.triu(pull, 1).argmax(), pull.shape)
        if first == second:
            break
        groups[first] += groups.pop(second)
    for group in (group for group in groups if len(group) > 1):
        names = [
            outline.names[top].partition(" and ")[0] for top in sorted(group, key=lambda top: -sizes[top])
        ][:3]
        heading = skeleton.add(f"{', '.join(names[:-1])} and {names[-1]}", outline.root, "part")
        outline.parents.update(dict.fromkeys(group, heading))


def _groups(vectors: Mapping[str, np.ndarray], alike: float) -> list[list[str]]:
    """The largest first, each in the order of `vectors`."""
    if len(vectors) < SMALLEST_GROUP:
        return []
    from scipy.cluster.hierarchy import fcluster, linkage

    links, groups = linkage(np.array(list(vectors.values())), "average", "cosine"), defaultdict(list)
    for id, number in zip(vectors, fcluster(links, 1 - alike, "distance"), strict=True):
        groups[number].append(id)
    return sorted((group for group in groups.values() if len(group) >= SMALLEST_GROUP), key=len, reverse=True)


def _gather(skeleton: Skeleton, group: list[str], parent: str) -> str:
    """Under the name that other trades have for most of them, or else that of their two commonest."""
    outline, listed = skeleton.outline, Counter[str]()
    for id in group:
        entries = skeleton.trades.atlas.entries_of(word_key(id))
        listed.update(sorted({above.name for entry in entries for above in entry.lineage()}))
    least = max(SMALLEST_GROUP, NAMING_SHARE * len(group))
    free = (
        name
        for name, count in listed.most_common()
        if count >= least and skeleton.find(name) in (None, *group)
    )
    # A heading outlives its terms, so it takes no word that might be one reviewer's own.
    common = [
        outline.names[id] for id in group if is_common(id) and outline.names[id] not in outline.names[parent]
    ]
    name = next(free, None) or " and ".join(common[:2])
    if not name:
        return parent
    heading = id if (id := skeleton.find(name) or "") in group else skeleton.add(name, parent, "part")
    outline.parents.update(dict.fromkeys(group, heading) | {heading: parent})
    return heading
