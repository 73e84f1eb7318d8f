"""What a route can ask FastAPI for."""

from typing import Annotated

from fastapi import Depends, Query, Request

from loaders import limits
from workflows.workspace import Workspace


async def _workspace(request: Request) -> Workspace:
    return request.app.state.workspace


CurrentWorkspace = Annotated[Workspace, Depends(_workspace)]
QueryId = Annotated[str, Query(min_length=1, max_length=limits.ID_LENGTH)]
OptionalQueryId = Annotated[str | None, Query(max_length=limits.ID_LENGTH)]
