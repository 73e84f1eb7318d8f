"""`/widget/whytree.js` and `/widget/answer`. They take no key: a signed token says whose answer it is."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field, ValidationError

from api.dependencies import WIDGET_FOLDER, CurrentWorkspace
from api.errors import STATUSES, error_response
from api.widget.tokens import TokenError, user_of
from basics import limits
from basics.errors import WhytreeError
from evidence.thresholds import CAVEATS
from workflows.answers.explanations import highlights

router = APIRouter(include_in_schema=False)

# Any site may ask, since the token is the only credential and no cookie is read.
OPEN = {"Access-Control-Allow-Origin": "*"}
PRIVATE = OPEN | {"Cache-Control": "no-store"}
# whytree's own messages name hosts and files, which are no business of a shopper's.
FOR_SHOPPERS = {
    "not_found": "There is no such item.",
    "bad_input": "The user's or the item's id is not valid.",
}


class Question(BaseModel):
    token: Annotated[str, Field(max_length=8 * limits.ID_LENGTH + 100)]
    item: Annotated[str, Field(min_length=1, max_length=limits.ID_LENGTH)]
    caveats: Annotated[int, Field(ge=0, le=limits.CAVEATS)] = CAVEATS
    language: Annotated[str, Field(max_length=100)] = ""


@router.get(WIDGET_FOLDER + "whytree.js")
async def script() -> Response:
    return FileResponse(
        Path(__file__).with_name("whytree.js"), headers=OPEN | {"Cache-Control": "max-age=3600"}
    )


@router.post(WIDGET_FOLDER + "answer")
async def answer(workspace: CurrentWorkspace, request: Request) -> Response:
    """JSON that is sent as plain text needs no preflight, and a body keeps the token out of proxies' logs."""
    try:
        question = Question.model_validate_json(await request.body())
        user = user_of(question.token, request.app.state.widget_secrets)
        found = await run_in_threadpool(
            highlights, workspace, user, question.item, question.caveats, question.language
        )
    except ValidationError:
        return error_response(request.scope, 422, "bad_input", "Send a token and an item.", PRIVATE)
    except TokenError as error:
        return error_response(request.scope, 401, error.code, str(error), PRIVATE)
    except WhytreeError as error:
        message = FOR_SHOPPERS.get(error.code, "There is no answer now. /health/ready says why.")
        return error_response(request.scope, STATUSES.get(error.code, 422), error.code, message, PRIVATE)
    return Response(found.model_dump_json(), headers=PRIVATE, media_type="application/json")
