"""Names and key points as they stand in a sentence."""

from collections.abc import Sequence

from evidence.shapes import Phrase


def listing(names: Sequence[str]) -> str:
    if len(names) < 2:
        return "".join(names)
    # "food and drink, and service" must not read as three things.
    last = ", and " if any(" and " in name for name in names) else " and "
    return ", ".join(names[:-1]) + last + names[-1]


def counted(phrases: Sequence[Phrase]) -> str:
    return ", ".join(f"{each.label} ({each.reviews:,})" for each in phrases)
