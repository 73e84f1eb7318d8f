"""Whether some words of a review may be shown on a shop's page."""

import re

_CONTACT = re.compile(r"\w@\w|://|\bwww\.|\d(?:[ .()-]{0,2}\d){8}")


def is_publishable(text: str, start: int, end: int) -> bool:
    """`text[start:end]` would be shown. `text` is its review, or up to 80 characters of it either side."""
    return not any(found.start() < end and start < found.end() for found in _CONTACT.finditer(text))
