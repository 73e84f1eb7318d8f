"""What a user's feedback and settings make of a preset: their own weights, and what never to show."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from graph.queries.feedback import Kind, StoredPreferences, Thumb, read_preferences
from ranking.ensemble import Normalisation, Preset
from ranking.weights import learn_from_thumbs
from workflows.answers.records import checked_ids
from workflows.workspace.conventions import stored_user_ids
from workflows.workspace.workspace import Workspace

MOST_LESSONS = 300
"""Weights are learned from this many of a user's latest thumbs. A rejection holds however old it is."""


Options = TypeVar("Options", bound=BaseModel)


class ListSettings(BaseModel):
    """How a list is ranked. A user can keep these for the lists that name no preset."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    preset: str | None = None
    weights: dict[str, float] = Field({}, description="Changes to the preset's")
    normalisation: Normalisation | None = None
    diversity: float | None = Field(None, ge=0, le=1)


@dataclass(frozen=True)
class Preferences:
    set_weights: dict[str, float]
    thumbs: list[Thumb]
    kept: ListSettings | None = None

    @classmethod
    def of(cls, stored: StoredPreferences | None) -> Self:
        if stored is None:
            return cls({}, [])
        return cls(stored.weights, stored.thumbs, ListSettings(**stored.kept) if stored.kept else None)

    def completed(self, options: Options) -> Options:
        """`options`, with the kept settings for what they leave open. A named preset sets those aside."""
        asked = options.model_dump(
            include=set(ListSettings.model_fields), exclude_unset=True, exclude_none=True
        )
        if self.kept is None or "preset" in asked:
            return options
        weights = self.kept.weights | asked.get("weights", {})
        return options.model_copy(
            update=self.kept.model_dump(exclude_none=True) | asked | {"weights": weights}
        )

    @property
    def rejected(self) -> set[str]:
        return {thumb.target for thumb in self.thumbs if thumb.verdict < 0}

    @property
    def lessons(self) -> list[Thumb]:
        return [thumb for thumb in self.thumbs if thumb.values]

    def learned(self, preset: Preset) -> dict[str, float]:
        return learn_from_thumbs(preset, self.lessons)

    def weights(self, preset: Preset) -> dict[str, float]:
        return self.learned(preset) | self.set_weights


def preferences_of(workspace: Workspace, stored_ids: Sequence[str], kind: Kind) -> list[Preferences]:
    found = read_preferences(workspace.graph, [id for id in stored_ids if id], kind, MOST_LESSONS)
    return [Preferences.of(found.get(id)) for id in stored_ids]


def user_preferences(workspace: Workspace, user: str, kind: Kind) -> Preferences:
    return preferences_of(workspace, stored_user_ids(workspace, checked_ids([user])), kind)[0]
