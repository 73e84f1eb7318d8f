"""Gives each of a taxonomy's concepts one parent, and says what that changed."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from basics import limits
from basics.errors import InputError, LimitError
from loaders.tables.bad_rows import EXAMPLES, BadRows, shown

_CYCLE_SHOWN = 20


@dataclass(frozen=True)
class Taxonomy:
    parents: dict[str, str]
    """Child -> parent, without cycles. There may be several roots."""
    notes: list[str] = field(default_factory=list)


def from_links(links: dict[tuple[str, str], int], bad: BadRows) -> Taxonomy:
    """From (child, parent) -> line. Of several parents the deepest, so most specific, is kept."""
    candidates: dict[str, list[str]] = defaultdict(list)
    for child, parent in links:
        candidates[child].append(parent)
    try:
        downward = list(TopologicalSorter(candidates).static_order())
    except CycleError as error:
        cycle = error.args[1]
        raise InputError(
            f"{bad.place(links[cycle[1], cycle[0]])}: the taxonomy has a cycle, "
            f"{' > '.join(cycle[:_CYCLE_SHOWN])}. Remove one of its links."
        ) from None
    depth: dict[str, int] = {}
    for name in downward:
        depth[name] = 1 + max((depth[parent] for parent in candidates.get(name, ())), default=0)
        if depth[name] > limits.TREE_DEPTH:
            raise LimitError(
                f"{bad.source}: {shown(name)} is more than {limits.TREE_DEPTH} levels deep. Move it up."
            )
    parents = {child: max(options, key=depth.__getitem__) for child, options in candidates.items()}
    resolved = [
        f"{child} under {parents[child]}" for child, options in candidates.items() if len(options) > 1
    ]
    return Taxonomy(parents, _note("Concepts with several parents, kept under the most specific", resolved))


def from_paths(paths: Iterable[tuple[str, ...]]) -> Taxonomy:
    """A name under several parents is several concepts: the highest keeps it, others add the parent's."""
    prefixes = dict.fromkeys(path[:length] for path in paths for length in range(1, len(path) + 1))
    names: dict[tuple[str, ...], str] = {}
    taken: set[str] = set()
    renamed = []
    for path in sorted(prefixes, key=len):
        name = path[-1]
        while name in taken:
            name = f"{name} ({names[path[:-1]]})"
        if name != path[-1]:
            renamed.append(name)
        names[path] = name
        taken.add(name)
    parents = {name: names[path[:-1]] for path, name in names.items() if len(path) > 1}
    return Taxonomy(parents, _note("Names under several parents, told apart by the parent", renamed))


def from_counted_links(links: Iterable[tuple[str, str, int]]) -> Taxonomy:
    """From (child, parent, count). Each child gets its most frequent parent that closes no cycle.

    Counts come from text, where "food such as fruit" is common and "fruit such as food" still occurs,
    so a cycle is no mistake for the user to correct: its rarest link gives way.
    """
    from scipy.cluster.hierarchy import DisjointSet  # slow to import, and few loads need it

    counts: Counter[tuple[str, str]] = Counter()
    for child, parent, count in links:
        if child and parent:
            counts[child, parent] += count
    parents: dict[str, str] = {}
    trees = DisjointSet(name for link in counts for name in link)
    several: dict[str, None] = {}
    circular = []
    for (child, parent), _ in counts.most_common():
        if child in parents:
            several[f"{child} under {parents[child]}"] = None
        elif not trees.merge(child, parent):
            circular.append(f"{child} under {parent}")
        else:
            parents[child] = parent
    notes = _note("Concepts with several parents, kept under the most frequent", list(several))
    notes += _note("Rare links left out, since each would close a cycle", circular)
    notes += _note(f"Links left out {limits.TREE_DEPTH} levels deep", _cut_long_chains(parents))
    return Taxonomy(parents, notes)


def _cut_long_chains(parents: dict[str, str]) -> list[str]:
    depth: dict[str, int] = {}
    cut = []
    for name in TopologicalSorter({child: [parent] for child, parent in parents.items()}).static_order():
        depth[name] = depth[parents[name]] + 1 if name in parents else 1
        if depth[name] > limits.TREE_DEPTH:
            cut.append(f"{name} under {parents.pop(name)}")
            depth[name] = 1
    return cut


def _note(what: str, cases: list[str]) -> list[str]:
    more = ", ..." if len(cases) > EXAMPLES else "."
    return [f"{what} ({len(cases):,}): {', '.join(cases[:EXAMPLES])}{more}"] if cases else []
