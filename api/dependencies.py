"""What a route can ask FastAPI for."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import Depends, Query, Request

from basics import limits
from workflows.answers.profiles import check_user
from workflows.workspace.workspace import Workspace

READS = "reads"
"""The tag of a POST route that changes nothing, and so needs no write key."""
WRITERS_ONLY = "jobs"
"""The tag of routes that need the write key even to read, since they show a file's raw rows."""
UPLOADS_PATH = "/v1/uploads"
WIDGET_FOLDER = "/widget/"


async def _workspace(request: Request) -> Workspace:
    return request.app.state.workspace


CurrentWorkspace = Annotated[Workspace, Depends(_workspace)]
QueryId = Annotated[str, Query(min_length=1, max_length=limits.ID_LENGTH)]
OptionalQueryId = Annotated[str | None, Query(max_length=limits.ID_LENGTH)]
StatedInterests = Annotated[
    list[str] | None,
    Query(
        max_length=limits.STATED_INTERESTS,
        description="For this request only: `CONCEPT=up`, `down`, `off`, or a number where 1 is as learned.",
    ),
]
StatedWishes = Annotated[
    str,
    Query(max_length=limits.ID_LENGTH, description='Free text for interests: "quiet room, good breakfast".'),
]


async def _user_check(
    request: Request,
    new_user: Annotated[bool, Query(description="Make the user if there is none with this id.")] = False,
) -> Callable[[str], None]:
    return partial(check_user, request.app.state.workspace, new_user=new_user)


UserCheck = Annotated[Callable[[str], None], Depends(_user_check)]
