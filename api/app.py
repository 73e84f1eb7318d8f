"""The HTTP application."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from importlib import import_module
from importlib.metadata import version
from typing import Any

from fastapi import Depends, FastAPI
from fastapi.concurrency import run_in_threadpool
from fastapi.middleware.cors import CORSMiddleware
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline

from api.access import Access
from api.errors import HANDLERS, ErrorBody
from api.gate import Gate, check_right
from api.headers import BOOKMARKS_HEADER, WARNINGS_HEADER, GraphHeaders
from api.observation import Observer
from api.parameters import refuse_unknown
from api.routes import health
from api.routes.page import add_page
from api.widget import routes as widget
from workflows.answers.readiness import explaining_ahead, warm_up
from workflows.jobs.following import following
from workflows.workspace.settings import Settings
from workflows.workspace.workspace import Workspace

TOPICS = [
    "explanations",
    "topics",
    "recommendations",
    "feedback",
    "users",
    "live",
    "jobs",
    "tree",
    "corrections",
    "similar",
    "analysis",
    "export",
    "questions",
]
ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": ErrorBody, "description": "The request is wrong, too large or not allowed."},
    503: {"model": ErrorBody, "description": "Neo4j is away, or there is no model yet."},
}


def create_app(workspace: Workspace | None = None, access: Access | None = None) -> FastAPI:
    """Each of uvicorn's workers calls this with no arguments, and so follows the environment."""
    workspace, access = (
        workspace or Workspace(Settings.from_environment(), serving=True),
        access or Access.from_environment(),
    )
    app = FastAPIOffline(
        title="whytree",
        version=version("whytree"),
        summary="Why an item suits a person, at the right level of a concept tree.",
        description="A query parameter that a route does not take is refused.",
        dependencies=[Depends(refuse_unknown)],
        lifespan=_lifespan,
        exception_handlers=HANDLERS,
        redoc_url=None,
        static_url="/docs/files",
        swagger_ui_parameters={"validatorUrl": None},
        redirect_slashes=False,
    )
    app.state.written = threading.Event()
    app.state.workspace, app.state.widget_secrets = workspace, access.widget_secrets
    # The gate checks the key; HTTPBearer is here so that /docs asks for one.
    guards = [Depends(check_right), *([Depends(HTTPBearer(auto_error=False))] if access.has_keys else [])]
    for topic in TOPICS:
        app.include_router(import_module(f"api.routes.{topic}").router, dependencies=guards, responses=ERRORS)
    app.include_router(health.router)
    app.include_router(widget.router)
    add_page(app)
    app.add_middleware(GraphHeaders, workspace=workspace)
    app.add_middleware(Gate, access=access)
    if access.origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=access.origins,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=[BOOKMARKS_HEADER, WARNINGS_HEADER],
        )
    app.add_middleware(Observer)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    with closing(app.state.workspace) as workspace:
        await run_in_threadpool(warm_up, workspace)
        with explaining_ahead(workspace), following(workspace, app.state.written):
            yield
