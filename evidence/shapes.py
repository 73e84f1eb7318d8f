"""What answers show of reviews, for the command line and HTTP alike. Every count is of reviews."""

from pydantic import BaseModel, Field


class Quote(BaseModel):
    text: str = Field(description="A substring of that user's review of the item.")
    user: str
    review: str = Field(description="The review's id.")
    term: str
    start: int = Field(description="Where the term, or an opinion that implies it, stands, in code points.")
    end: int
    path: list[str] = Field(description="Concept ids from below the root down to the term's own.")
    language: str = Field("en", description="A BCP 47 tag.")


class Phrase(BaseModel):
    """A key point."""

    id: str = Field(description="`GET /v1/reviews?item=&phrase=ID` lists its reviews.")
    text: str = Field(description="A short statement in a reviewer's own words.")
    about: str | None = Field(description="The name of the concept beneath that it was said of, if any.")
    reviews: int = Field(description="Those that say the same, in any words.")
    language: str = Field("en", description="Of the text. Its reviews may be in any.")

    @property
    def label(self) -> str:
        """With its concept before it, unless its own words begin that name."""
        is_clear = not self.about or self.about[:4].lower() in self.text.lower()
        return self.text if is_clear else f"{self.about}: {self.text}"


class Said(BaseModel):
    """What one item's reviews say of a concept and all beneath it."""

    praised: int = Field(description="A number of reviews, as in an explanation.")
    criticised: int
    praise: list[Quote]
    criticism: list[Quote]


class Counted(BaseModel):
    id: str
    name: str
    praised: int
    criticised: int
