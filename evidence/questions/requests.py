"""What can be asked, for the command line and HTTP alike."""

from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field, FiniteFloat

from basics import limits

Id = Annotated[str, Field(min_length=1, max_length=limits.ID_LENGTH)]
Text = Annotated[str, Field(max_length=limits.ID_LENGTH)]
Top = Annotated[int, Field(ge=1, le=limits.REPORT_ROWS)]
Quotes = Annotated[int, Field(ge=0, le=limits.QUOTES)]


class Scope(BaseModel):
    """With neither, the whole shop."""

    item: Text | None = None
    category: Text | None = Field(None, description="Its id or name. It includes those beneath it.")

    @property
    def categories(self) -> list[str]:
        return [self.category] if self.category else []


class ReviewRequest(Scope):
    without: Text | None = Field(None, description="An item to leave out, which leaves its peers.")
    id: Text | None = Field(None, description="The review's own.")
    user: Text | None = None
    also_reviewed: Text | None = Field(None, description="An item that the author has reviewed too.")
    concept: Text | None = Field(None, description="Its id, name or term. It includes its subtree.")
    phrase: Text | None = Field(None, description="The id of one of the item's key points.")
    polarity: int | None = Field(None, ge=-1, le=1, description="1 praises, -1 criticises, 0 does neither.")
    since: date | datetime | None = None
    until: date | datetime | None = Field(None, description="A day is included whole, in UTC.")
    undated: bool = Field(False, description="Only those without a date.")
    min_stars: FiniteFloat | None = None
    max_stars: FiniteFloat | None = None
    text: Text | None = Field(None, description="Words that stand in the review just so, in any case.")
    language: Text | None = Field(None, description="A BCP 47 tag, such as `de`.")
    top: Top = 20
    after: str | None = Field(None, pattern=r"^-?[0-9]{1,18}\.[0-9a-f]{20}$", description="Set by `next`.")


class TrendRequest(Scope):
    concept: Text | None = Field(None, description="Without one, all that a review says.")
    by: Literal["month", "quarter"] = "month"
    since: date | None = None
    until: date | None = None


class AlertRequest(Scope):
    until: date | None = Field(None, description="What the alerts were on this day.")
    top: Top = 20
    quotes: Quotes = 1


class FixRequest(BaseModel):
    item: Id
    top: Top = 5
    quotes: Quotes = 1


class RivalRequest(BaseModel):
    item: Id
    rival: list[Id] = Field([], max_length=limits.RIVALS, description="Without any, the closest are chosen.")
    count: int = Field(3, ge=1, le=limits.RIVALS, description="How many to choose.")
    top: Top = 10
    quotes: Quotes = 1


class FindRequest(BaseModel):
    text: Text = Field("", description='Such as "quiet room, good breakfast".')
    must: list[Text] = Field([], max_length=limits.WISHES, description="Wishes that an item has to meet.")
    category: list[Text] = Field([], max_length=limits.CATEGORIES)
    min_price: FiniteFloat | None = None
    max_price: FiniteFloat | None = Field(
        None, description="With either, items without a price are left out."
    )
    top: Top = 10
    quotes: Quotes = 1
