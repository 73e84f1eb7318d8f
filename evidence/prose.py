"""Names as they stand in a sentence."""

from collections.abc import Sequence


def listing(names: Sequence[str]) -> str:
    if len(names) < 2:
        return "".join(names)
    # "food and drink, and service" must not read as three things.
    last = ", and " if any(" and " in name for name in names) else " and "
    return ", ".join(names[:-1]) + last + names[-1]
