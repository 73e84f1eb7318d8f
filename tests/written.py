"""Reviews whose mentions are written out, and so depend on no reader."""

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
    quote: str = "So it is"
    implied: bool = False


def evidence_of(tree, *reviews, has_text=True, supplied=False, blocked=(), authors=None):
    """A review is a mention, or a list of them. They are dated in their order."""
    stored = []
    for number, review in enumerate(reviews):
        text, mentions = "", []
        for said in review if isinstance(review, list) else [review]:
            places = len(text), 0, len(text), len(text) + len(said.quote)
            found = said.confidence, said.strength, False, said.implied, said.opinion
            mentions.append(StoredMention(said.term, said.polarity, *places, *found))
            text += f"{said.quote}. "
        author, text = authors[number] if authors else str(number), f"{text}{number}" * has_text
        stored.append(
            StoredReview(f"{number:04}", str(number), author, number + 1, 4, text, supplied, mentions)
        )
    return ItemEvidence(columns_of(tree, stored), blocked=tuple(blocked))
