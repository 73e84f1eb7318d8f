"""The readable inner concepts of a built tree, as shopper_concepts.txt describes them."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from concepts.mining.terms import canonical


@dataclass(frozen=True)
class ShopperConcept:
    id: str
    name: str
    parent: str | None
    branch: str  # the id of the top concept above it, or its own
    universal: bool  # whether it applies to any shop, not to one trade
    examples: tuple[str, ...]
    senses: tuple[str, ...]  # WordNet's, as lemma#number


def name_key(name: str) -> str:
    """What a concept's name and a term have in common when they are the same words."""
    name = " ".join(name.lower().replace("_", " ").split())
    return name if " and " in name or " & " in name else canonical(name) or name


@cache
def shopper_concepts() -> dict[str, ShopperConcept]:
    concepts = {}
    for line in files(__package__).joinpath("shopper_concepts.txt").read_text("utf-8").splitlines():
        if not line or line.startswith("#"):
            continue
        name, _, description = line.lstrip("* ").partition(": ")
        examples, _, senses = description.partition(" | ")
        id, is_top = name_key(name), not line.startswith(" ")
        if is_top:
            branch, universal = id, line.startswith("*")
        concepts[id] = ShopperConcept(
            id,
            name,
            None if is_top else branch,
            branch,
            universal,
            tuple(examples.split(", ")),
            tuple(senses.split()),
        )
    return concepts
