"""`/v1/profiles`, `/v1/interests` and `/v1/users`."""

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from api.dependencies import CurrentWorkspace, OptionalQueryId, QueryId, UserCheck
from basics import limits
from workflows.answers import profiles
from workflows.answers.profiles import Profile, StoredInterests
from workflows.jobs import deletion
from workflows.jobs.deletion import Deleted

router = APIRouter()


class InterestChanges(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    user: str = Field(min_length=1, max_length=limits.ID_LENGTH)
    interests: dict[str, float] = Field(
        max_length=limits.STATED_INTERESTS,
        description='By concept: 0 is "not interested", and 1 undoes a setting.',
    )


@router.get("/v1/profiles")
def profile(workspace: CurrentWorkspace, user: OptionalQueryId = None) -> Profile:
    """A user's interests over the tree."""
    return profiles.profile(workspace, user)


@router.post("/v1/interests")
def set_interests(
    workspace: CurrentWorkspace, check_user: UserCheck, changes: InterestChanges
) -> StoredInterests:
    """Store that a user cares more, less or not at all for some concepts. Their other settings stay."""
    check_user(changes.user)
    return profiles.set_interests(workspace, changes.user, changes.interests)


@router.delete("/v1/users")
def delete_user(workspace: CurrentWorkspace, user: QueryId) -> Deleted:
    """Delete a user, with their reviews, purchases, feedback and settings, and erase them from files."""
    return deletion.delete_user(workspace, user, limits.ERASURE_PATIENCE_SECONDS)
