"""Thumbs up and down, and each user's weights."""

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict

from api.dependencies import CurrentWorkspace, QueryId, UserCheck
from graph.queries.feedback import Kind
from workflows.answers.lists import feedback as workflow
from workflows.answers.lists.feedback import Feedback, GivenFeedback, UserWeights
from workflows.answers.lists.preferences import ListSettings
from workflows.answers.lists.product_lists import Id

router = APIRouter()


class WeightChanges(BaseModel):
    model_config = ConfigDict(extra="forbid")

    user: Id
    kind: Kind = "products"
    weights: dict[str, float]


@router.post("/v1/feedback")
def give_feedback(
    workspace: CurrentWorkspace, check_user: UserCheck, feedback: Feedback, preset: str = "default"
) -> UserWeights:
    """Store verdicts with the list that was shown, and return the weights that follow from the preset."""
    check_user(feedback.user)
    return workflow.give_feedback(workspace, feedback, preset)


@router.get("/v1/feedback")
def given_feedback(
    workspace: CurrentWorkspace, user: QueryId, kind: Kind = "products"
) -> list[GivenFeedback]:
    """A user's verdicts, the latest first."""
    return workflow.given_feedback(workspace, user, kind)


@router.get("/v1/weights")
def weights(
    workspace: CurrentWorkspace, user: QueryId, kind: Kind = "products", preset: str = "default"
) -> UserWeights:
    """The preset's weights, and what the user's thumbs and settings make of them."""
    return workflow.user_weights(workspace, user, kind, preset)


@router.post("/v1/weights")
def set_weights(
    workspace: CurrentWorkspace, check_user: UserCheck, changes: WeightChanges, preset: str = "default"
) -> UserWeights:
    """Fix some of a user's weights, under every preset, until they are reset."""
    check_user(changes.user)
    return workflow.set_weights(workspace, changes.user, changes.kind, changes.weights, preset)


@router.put("/v1/weights/kept")
def keep_settings(
    workspace: CurrentWorkspace,
    check_user: UserCheck,
    settings: ListSettings,
    user: QueryId,
    kind: Kind = "products",
) -> UserWeights:
    """Rank the user's lists that name no preset by these settings. With no preset, they add to those kept."""
    check_user(user)
    return workflow.keep_settings(workspace, user, kind, settings)


@router.delete("/v1/weights")
def reset_weights(
    workspace: CurrentWorkspace, user: QueryId, kind: Kind = "products", preset: str = "default"
) -> UserWeights:
    """Forget what was set, kept and learned. What the user rejected stays hidden."""
    return workflow.reset_weights(workspace, user, kind, preset)
