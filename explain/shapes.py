"""The shape of an explanation, for the command line and HTTP alike."""

from pydantic import BaseModel, Field

from evidence.shapes import Phrase, Quote
from evidence.verdicts import Verdict


class Finding(BaseModel):
    """What an item's reviews say of a concept and all beneath it."""

    id: str
    name: str
    level: int
    path: list[str] = Field(description="Concept ids from below the root down to this one.")
    praised: int = Field(description="The reviews whose mentions of it add up to praise. Copies count once.")
    criticised: int
    verdict: Verdict = Field(
        description="How far the counts bear it out. `none` is for what they do not: a reason of the paper's "
        "variants, or a failure that nobody has criticised."
    )
    raised: int = Field(description="The number of the user's own reviews that mention it.")
    text: str = Field(description="The counts, in words.")
    phrases: list[Phrase] = Field(description="Its key points, the best first.")
    quotes: list[Quote]


class Source(BaseModel):
    id: str
    name: str
    share: float = Field(description="Its part of all that the user's concepts sent to the reason.")


class Apart(BaseModel):
    """The item's share of praise beside that of the items most like it, as of the last training."""

    text: str
    times: float | None = Field(
        description="Its share over theirs; null if none of their reviews praises it."
    )
    reviews: int = Field(description="The item's own that name any feature.")
    rivals: list[str]
    rivals_praised: int
    rivals_reviews: int


class Feature(Finding):
    score: float
    supported: bool = Field(description="Whether it has net praise. Only the paper's variants can lack it.")
    because: list[Source] = Field(
        description="It and its kin in the tree, where the user has raised them more than once and they led "
        "here, the largest share first. Empty if a stranger would care about as much."
    )
    because_text: str = Field(
        description="Those in words; empty if they are none, or only the reason itself."
    )
    apart: Apart | None = Field(None, description="Null unless it is surely praised more than its rivals.")


class WeighedConcept(BaseModel):
    id: str
    name: str
    parent: str | None = Field(description="Null directly under the root.")
    level: int
    utility: float = Field(description="The score that the reasons were chosen by; 0 if it could not be one.")
    user_attention: float = Field(description="The weight that its parent gives it for this user.")
    item_attention: float | None = Field(
        description="The same for the item. Only the paper's variants have it."
    )
    praised: int
    criticised: int
    raised: int
    chosen: bool


class ExplanationDetail(BaseModel):
    view_weights: list[float] | None = Field(
        description="One for each level, leaves first. Only the paper's variants have them."
    )
    concepts: list[WeighedConcept]


class Explanation(BaseModel):
    user: str | None
    item: str
    name: str
    rating: float | None = Field(description="The predicted rating; null if the shop has no ratings.")
    scale: tuple[float, float] | None = Field(
        description="The lowest and highest rating. 0 and 1 are thumbs."
    )
    personal: bool
    sentence: str
    language: str = Field("en", description="Of the sentences and the concepts' names. Notes are in English.")
    features: list[Feature]
    caveats: list[Finding]
    notes: list[str] = Field(description="Why the answer is not personal, or has no reasons.")
    unmet: list[str] = Field(
        [], description="The wishes and raised interests on which its praise does not lead."
    )
    user_reviews: int
    item_reviews: int
    model: str
    browser_url: str | None = Field(
        None, description="Opens Neo4j Browser with a query that draws the evidence."
    )
    detail: ExplanationDetail | None = None
