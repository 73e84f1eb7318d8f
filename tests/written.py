"""Reviews whose mentions are written out, and so depend on no reader."""

import re
from typing import NamedTuple

from evidence.columns import columns_of
from evidence.item import ItemEvidence
from graph.queries.answers.mentions import StoredMention, StoredReview


class Said(NamedTuple):
    term: str
    polarity: int
    opinion: str = ""
    confidence: float = 0.94
    strength: float = 0.8
    quote: str = ""
    implied: bool = False  # without a quote, it shares that of the mention before


def evidence_of(tree, *reviews, has_text=True, supplied=False, blocked=(), authors=None):
    """A review is a mention, or a list of them. They are dated in their order."""
    stored = []
    for number, review in enumerate(reviews):
        text, mentions = "", []
        for said in review if isinstance(review, list) else [review]:
            if said.quote or not said.implied or not mentions:
                first, quote = (
                    len(text),
                    said.quote or ("It works well" if said.polarity > 0 else "It does not work"),
                )
                text += f"{quote}. "
            named = re.search(rf"{said.opinion if said.implied else said.term}\w*", quote, re.IGNORECASE)
            spans = named.span() if named else (0, -first)
            places = [first + each for each in (*spans, 0, len(quote))]
            found = said.confidence, said.strength, False, said.implied, said.opinion
            mentions.append(StoredMention(said.term, said.polarity, *places, *found))
        author, text = authors[number] if authors else str(number), f"{text}{number}" * has_text
        stored.append(
            StoredReview(f"{number:04}", str(number), author, number + 1, 4, text, supplied, mentions)
        )
    return ItemEvidence(columns_of(tree, stored), blocked=tuple(blocked))
