"""The probes, and `/metrics`."""

import os

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, CollectorRegistry, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from pydantic import BaseModel, Field

from api.dependencies import CurrentWorkspace
from api.errors import ErrorBody

router = APIRouter()


class Health(BaseModel):
    status: str
    model: str | None = None
    warnings: list[str] = Field([], description="Loads that did not finish. Answers lack the rest of them.")


@router.get("/health/live")
async def live() -> Health:
    """The process runs."""
    return Health(status="live")


@router.get("/health/ready", responses={503: {"model": ErrorBody}})
def ready(workspace: CurrentWorkspace) -> Health:
    """Neo4j answers, and the active model is open."""
    return Health(status="ready", model=workspace.model().name, warnings=workspace.warnings)


@router.get("/metrics", response_class=Response)
def metrics() -> Response:
    """Prometheus figures, summed over the workers."""
    registry = REGISTRY
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry := CollectorRegistry())
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)
