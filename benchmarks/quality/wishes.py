"""How many of the wishes in `wishes.txt` are read rightly, on the tree that the atlas gives for their trade.

python -m benchmarks.quality.wishes [--show]

It measures the reading alone: every saying is taken to occur in some review.
"""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.reporting import report
from concepts.hierarchy.trades import atlas
from concepts.languages.en.spelling import canonical, word_key
from concepts.tree import Concept, ConceptTree
from explain.wishes import read_wishes, settled

Reading = set[int | str]  # concepts, and the text of each saying or unknown part after its mark


def tree_of(trade: str) -> ConceptTree:
    trades, concepts = atlas().named([trade]), {"": Concept("", "everything", None)}
    for entry in (
        entry for each in trades.all for entry in each.entries if trades.entry(entry.name) is entry
    ):
        terms = {canonical(word) for word in entry.words if trades.entry(word) is entry}
        parent = next((above.name for above in entry.lineage()[1:] if above.name in concepts), "")
        concepts[entry.name] = Concept(entry.name, entry.name, parent, tuple(sorted(terms)), entry.relation)
    return ConceptTree(concepts.values())


def reading_of(tree: ConceptTree, text: str) -> Reading:
    read = read_wishes(tree, text)
    wishes = settled(read, [wish.saying for wish in read if wish.saying])
    found: Reading = {f"?{words}" for words in wishes.unknown}
    for wish in wishes.found:
        found.add(f'"{wish.saying.text}' if wish.saying and wish.is_said else wish.concept or 0)
    return found


def is_right(tree: ConceptTree, found: Reading, label: str) -> bool:
    by_key = {word_key(term): concept for term, concept in tree.concept_of_term.items()}

    def fitting(wanted: str) -> Reading:
        if wanted[0] not in '"?':
            return found & {by_key.get(word_key(wanted))}
        words = set(re.findall(r"\w+", wanted)) - {"no", "not"}
        return {x for x in found if isinstance(x, str) and x[0] == wanted[0] and words <= set(x[1:].split())}

    parts = {part: set().union(*map(fitting, part.strip("()").split("/"))) for part in label.split(", ")}
    return all(fits or part[0] == "(" for part, fits in parts.items()) and found <= set().union(
        *parts.values()
    )


def cases() -> Iterator[tuple[ConceptTree, str, str, str]]:
    _, *parts = re.split(r"(?m)^([a-z-]+)\n", Path(__file__).with_suffix(".txt").read_text("utf-8"))
    for trade, lines in zip(parts[::2], parts[1::2], strict=True):
        tree = tree_of(trade)
        for place, line in enumerate(lines.splitlines()):
            text, _, label = line.partition(" = ")
            yield tree, ("tuning", "held out")[place % 2], text, label


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true", help="Print the tuning half's wrong readings.")
    show, results = parser.parse_args().show, dict[str, list[bool]]()
    for tree, half, text, label in cases():
        found = reading_of(tree, text)
        results.setdefault(half, []).append(right := is_right(tree, found, label))
        if show and half == "tuning" and not right:
            report(text=text, wanted=label, found=[x if isinstance(x, str) else tree.names[x] for x in found])
    for half, own in results.items():
        report(half=half, wishes=len(own), right=sum(own))


if __name__ == "__main__":
    main()
