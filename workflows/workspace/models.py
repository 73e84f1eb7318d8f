"""The workspace's trained models, and which of them answers."""

from typing import Any

from pydantic import BaseModel, Field

from basics.errors import NotFoundError, NotReadyError
from explain.active_model import ActiveModel
from graph import state
from model.model_folder import model_names, model_path, read_header
from workflows.workspace.workspace import Workspace


class ModelSummary(BaseModel):
    name: str
    active: bool
    variant: str | None = None
    seed: int | None = None
    trained: str | None = None
    reviews: int | None = None
    rated: bool = Field(True, description="False if too few reviews have a rating to predict any.")
    rmse: float | None = Field(None, description="On held-out ratings; null if there were too few to spare.")
    rmse_biases: float | None = Field(None, description="Of plain user and item biases, on the same ratings.")
    epochs: int | None = None
    device: str | None = None
    worse: str | None = Field(None, description="Why the training that made it left another model active.")
    problem: str | None = Field(None, description="Why the file cannot be used.")


def list_models(workspace: Workspace) -> list[ModelSummary]:
    active, summaries = state.active_model(workspace.graph), []
    for name in model_names(workspace.models_folder):
        try:
            summaries.append(
                summary_of(name, name == active, read_header(model_path(workspace.models_folder, name)))
            )
        except NotReadyError as error:
            summaries.append(ModelSummary(name=name, active=name == active, problem=str(error)))
    return summaries


def use_model(workspace: Workspace, name: str) -> ModelSummary:
    """`name` may be the model's number alone. Opening the file first proves it whole."""
    for known in model_names(workspace.models_folder):
        if name == known or name.lstrip("0") == known.partition("-")[0].lstrip("0"):
            return activate(workspace, ActiveModel.open(workspace.models_folder, known))
    raise NotFoundError(f"There is no model {name!r}. `whytree models` lists them.")


def activate(workspace: Workspace, model: ActiveModel) -> ModelSummary:
    state.activate_model(workspace.writable_graph(), model.name)
    return summary_of(model.name, True, model.header)


def summary_of(name: str, active: bool, header: dict[str, Any]) -> ModelSummary:
    return ModelSummary.model_validate(header | header["scores"] | {"name": name, "active": active})
