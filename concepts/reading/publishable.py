"""Whether some words of a review may be shown on a shop's page."""

from itertools import chain

from concepts.reading.contacts import contacts_in
from concepts.reading.people import names_a_person
from concepts.reading.swearing import swears
from concepts.reading.tags import markup_in


def is_publishable(text: str, start: int, end: int) -> bool:
    """`text[start:end]` would be shown. `text` is its review, or up to 80 characters of it either side.

    It may hold no swearing, slur, name, link, address, phone number, tag or spoiler, nor a piece of one.
    """
    if any(first < end and start < last for first, last in chain(contacts_in(text), markup_in(text))):
        return False
    return not swears(text, start, end) and not names_a_person(text, start, end)
