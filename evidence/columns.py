"""One item's stored reviews turned into columns: its table, and the words that go with each row."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from concepts.languages.language import ENGLISH
from concepts.tree import ConceptTree
from evidence.table import MENTION, REVIEW, MentionTable, concepts_of
from graph.queries.answers.mentions import StoredReview

COPY_WORDS = 12  # a shorter text is never a copy, since two people may well write the same few words
# `wording` is a hash of the text, and 0 for a short one.
TEXT = np.dtype([("id", "O"), ("author", "O"), ("text", "O"), ("wording", "i8")])
_PLACES = [(name, "i4") for name in ("start", "end", "quote_start", "quote_end")]
PASSAGE = np.dtype(
    [
        *_PLACES,
        ("confidence", "f8"),
        ("strength", "f8"),
        ("itself", "?"),
        ("opinion", "O"),
        ("capitalised", "?"),
        ("twin", "i4"),  # how many rows on a mention names the subject of this implied one's opinion
        ("english", "O"),  # in another language, the term's English. "" in English
        ("gloss", "O"),  # likewise the opinion's, if that is known
    ]
)


class Columns(NamedTuple):
    table: MentionTable
    texts: np.ndarray  # one for each review
    passages: np.ndarray  # one for each mention

    def languages(self, mentions: np.ndarray | int) -> np.ndarray:
        """Their reviews' tags. What the English reader has read is English."""
        own = self.table.reviews["language"][self.table.mentions["review"][mentions]].astype(str)
        return np.where(self.passages["english"][mentions] == "", ENGLISH.code, own)


def columns_of(
    tree: ConceptTree,
    stored: Sequence[StoredReview],
    earlier: Columns | None = None,
    gone: Sequence[str] = (),
) -> Columns:
    """Of these reviews, and of the `earlier` ones whose keys are not `gone`."""
    terms = {term: number for number, term in enumerate(earlier.table.terms if earlier else ())}
    reviews, texts, mentions, passages = _arrays(stored, terms)
    kept = np.ones(len(reviews), bool)
    if earlier:
        old = earlier.table
        mentions["review"] += len(old)
        kept = np.append(~np.isin(old.reviews["key"], np.array(gone, REVIEW["key"])), kept)
        reviews, mentions = np.append(old.reviews, reviews), np.append(old.mentions, mentions)
        texts, passages = np.append(earlier.texts, texts), np.append(earlier.passages, passages)

    order = np.lexsort((reviews["key"], reviews["time"]))
    order = order[kept[order]]
    row = np.full(len(reviews), -1)
    row[order] = np.arange(len(order))
    mentions["review"] = row[mentions["review"]]
    mentions["concept"] = concepts_of(tree, list(terms))[mentions["term"]]
    if earlier and not kept.all():
        mentions, passages = (each[mentions["review"] >= 0] for each in (mentions, passages))
    reviews, texts = reviews[order], texts[order]
    reviews["is_copy"] = texts["wording"] != 0
    reviews["is_copy"][np.unique(texts["wording"], return_index=True)[1]] = False
    table = MentionTable(tree, reviews, mentions, np.array([0, len(reviews)]), list(terms))
    return Columns(table, texts, passages)


def _arrays(stored: Sequence[StoredReview], terms: dict[str, int]) -> list[np.ndarray]:
    reviews, texts, mentions, passages = [], [], [], []
    for row, (key, id, author, time, rating, text, supplied, said, language) in enumerate(stored):
        is_long = len(text.split(None, COPY_WORDS)) >= COPY_WORDS
        reviews.append(
            (key, hash(author or key), time, np.nan if rating is None else rating, False, supplied, language)
        )
        texts.append((id, author, text, hash(text.strip().lower()) if is_long else 0))
        said = [each for each in said if None not in each[:2]]  # the others were deleted during the read
        said.sort(key=lambda each: (each[2], each[0]))
        named = {(each[4], each[10]): place for place, each in enumerate(said) if not each[9]}
        for place, (term, polarity, start, end, *quote, implied, opinion, english, gloss) in enumerate(said):
            mentions.append((row, terms.setdefault(sys.intern(term), len(terms)), -1, polarity, implied))
            opinion = opinion or (text[start:end] if implied else "")
            capitalised = end > 0 and not implied and not english and text[start : start + 1].isupper()
            twin = named.get((quote[0], opinion), place) - place if implied else 0
            passages.append(
                (start, end, *quote, opinion, capitalised, twin, sys.intern(english), sys.intern(gloss))
            )
    return list(map(np.array, (reviews, texts, mentions, passages), (REVIEW, TEXT, MENTION, PASSAGE)))
