"""Names and key points as they stand in a sentence."""

from collections.abc import Sequence

from concepts.languages.language import ENGLISH
from concepts.languages.messages import messages_in
from evidence.shapes import Phrase


def listing(names: Sequence[str]) -> str:
    return messages_in(ENGLISH.code).listing(names)


def counted(phrases: Sequence[Phrase]) -> str:
    return ", ".join(f"{each.label} ({each.reviews:,})" for each in phrases)
