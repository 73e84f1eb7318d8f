"""Mine a file as its first load would, with no database."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field

from basics.progress import Progress, silent
from concepts.hierarchy.taxonomy import taxonomy_words
from concepts.languages.identify import UNKNOWN
from concepts.languages.language import ENGLISH
from concepts.reading.choice import MULTILINGUAL_IF, Languages, chosen_reader, unread_notes
from concepts.reading.miner import Features, Mined, mine_corpus
from concepts.reading.reader import ReaderName
from concepts.tree import Concept, ConceptTree
from evidence.frames import evidence_of
from loaders.shops.reviews import read_texts
from loaders.shops.taxonomies import read_taxonomy
from loaders.tables.options import ReviewOptions


class Opinion(BaseModel):
    term: str | None = Field(description="What it speaks of, if that can be told.")
    start: int = Field(description="Where it stands in the review's text, in code points.")
    end: int
    polarity: Literal[-1, 0, 1]
    confidence: float = Field(
        description="The chance that a person would read it so. 0 for a neutral mention."
    )
    quote: str | None = Field(description="A clause that shows the polarity, if there is one fit to quote.")


class Mention(Opinion):
    term: str = Field(description="The feature, in the spelling that its plurals and variants share.")
    opinion: str | None = Field(description="The words that judge it.")


class MinedReview(BaseModel):
    mentions: list[Mention]
    implied: list[Opinion] = Field(
        description="Opinions that name no feature, at the place of their own words."
    )
    language: str = Field(description="A BCP 47 tag; `und` for a text without letters.")
    english: bool
    text: str = Field(description="What the offsets count in: the headline, if any, above the body.")


class MinedFeature(BaseModel):
    term: str
    mentions: int
    praised: int = Field(description="Reviews, each on the side that its mentions add up to.")
    criticised: int
    quote: str | None


@dataclass(frozen=True)
class MinedFile:
    texts: list[str]
    mined: Mined
    notes: list[str]

    def reviews(self) -> Iterator[MinedReview]:
        """One for each row of the file, in its order."""
        opinions = self.mined.opinions
        rows, languages = opinions.itertuples(), self.mined.reading.languages
        counts = np.bincount(opinions["review"], minlength=len(self.texts)).tolist()
        for number, (text, count) in enumerate(zip(self.texts, counts, strict=True)):
            language = languages[number] or UNKNOWN
            english = language in (ENGLISH.code, UNKNOWN)
            review = MinedReview(mentions=[], implied=[], language=language, english=english, text=text)
            for row in islice(rows, count):
                said = row._asdict() | {"term": row.term or None, "opinion": row.opinion or None}
                said["quote"] = text[row.quote_start : row.quote_end] if row.strength else None
                if row.implied:
                    review.implied.append(Opinion(**said))
                else:
                    review.mentions.append(Mention(**said))
            yield review

    def features(self, top: int) -> list[MinedFeature]:
        """The most mentioned first, each with its best quote for the side that most take."""
        mentions = self.mined.mentions
        counts = mentions["term"].value_counts().sort_index().sort_values(ascending=False, kind="stable")
        tree = ConceptTree(
            [Concept("", "", None), *(Concept(term, term, "", (term,)) for term in counts.index[:top])]
        )
        rows = np.arange(len(self.texts))
        reviews = pd.DataFrame(
            {
                "user": "",
                "time": 0,
                "rating": None,
                "text": self.texts,
                "supplied": False,
                "language": self.mined.reading.languages,
            }
        )
        (evidence,) = evidence_of(tree, reviews, mentions, [("", rows)])

        def feature(term: str) -> MinedFeature:
            praised, criticised = evidence.balance.of(tree.number[term])
            quotes = evidence.quotes(tree.number[term], 1 if praised >= criticised else -1, 1)
            quote = quotes[0].text if quotes else None
            return MinedFeature(
                term=term, mentions=counts[term], praised=praised, criticised=criticised, quote=quote
            )

        return list(map(feature, counts.index[:top]))


def mine_file(
    path: Path,
    options: ReviewOptions,
    features: Features = "default",
    taxonomy: Path | None = None,
    progress: Progress = silent,
    reader: ReaderName | None = None,
    languages: Languages = "auto",
) -> MinedFile:
    """Every row is mined, also one that a load would merge with another. Only a text column is needed."""
    known_terms = taxonomy_words(read_taxonomy(taxonomy, options.encoding).parents) if taxonomy else ()
    rows = read_texts(path, options)
    texts, ratings = rows["text"].tolist(), rows["rating"].to_numpy()
    reader, problem = chosen_reader(reader)
    mined = mine_corpus(
        reader, texts, ratings, features, known_terms, progress, None, MULTILINGUAL_IF[languages]
    )
    unread = unread_notes(Counter(mined.reading.languages[mined.reading.unread]), mined.reading.problem)
    return MinedFile(texts, mined, ([problem] if problem else []) + unread)
