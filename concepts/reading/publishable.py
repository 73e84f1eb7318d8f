"""Whether some words of a review may be shown on a shop's page."""

from itertools import chain

from concepts.languages.en.people import names_a_person
from concepts.languages.language import ENGLISH, Language
from concepts.languages.screening import unfit_in
from concepts.reading.contacts import contacts_in
from concepts.reading.swearing import swears
from concepts.reading.tags import markup_in


def is_publishable(text: str, start: int, end: int, language: Language = ENGLISH) -> bool:
    """`text[start:end]` would be shown. `text` is its review, or up to 80 characters of it either side.

    It may hold no swearing, slur, name, link, address, phone number, tag or spoiler, nor a piece of one.
    """
    unfit = chain(contacts_in(text), markup_in(text), () if language is ENGLISH else unfit_in(text, language))
    # People swear in English in any language.
    if any(first < end and start < last for first, last in unfit) or swears(text, start, end):
        return False
    return language is not ENGLISH or not names_a_person(text, start, end)
