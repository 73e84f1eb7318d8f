"""The shapes of corrections, for the command line and HTTP alike."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from basics import limits

Id = Annotated[str, Field(min_length=1, max_length=limits.ID_LENGTH)]
ConceptAction = Literal["move", "merge", "rename", "hide", "accept"]


class Misreading(BaseModel):
    model_config = ConfigDict(extra="forbid")

    item: Id
    review: Id = Field(description="The review's id.")
    term: Id
    start: int | None = Field(
        None, ge=0, description="Of the mention, in code points. Without it, every mention of the term."
    )
    quote: str | None = Field(
        None, max_length=limits.TEXT_LENGTH, description="A quote's `text`, if `start` is that quote's."
    )
    user: Id | None = Field(None, description="Needed only if two reviews of the item share an id.")


class ConceptChange(BaseModel):
    model_config = ConfigDict(extra="forbid")

    concept: Id
    action: ConceptAction = Field(
        description="`accept` keeps it under its parent, whatever a later build says."
    )
    to: Id | None = Field(None, description="The new parent, the concept to merge into, or the new name.")
    branch: bool = Field(False, description="Hide all beneath it too. Otherwise its children move up.")


class Correction(BaseModel):
    id: str = Field(description="What undoes it.")
    action: ConceptAction | Literal["misread"]
    text: str = Field(description="What was done, in a sentence.")
    concept: str | None = None
    to: str | None = None
    item: str | None = None
    review: str | None = None
    term: str | None = None
    quote: str | None = None


class Corrections(BaseModel):
    total: int
    corrections: list[Correction] = Field(description="The tree's, then the marks, newest first.")
