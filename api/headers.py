"""The headers that tell a caller how the graph stands.

Bookmarks let it read its own write from another worker, where Neo4j's readers lag behind its writer.
"""

import json

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graph.connection import awaited_bookmarks
from workflows.workspace.workspace import Workspace

BOOKMARKS_HEADER, WARNINGS_HEADER = "Whytree-Bookmarks", "Whytree-Warnings"


class GraphHeaders:
    def __init__(self, app: ASGIApp, workspace: Workspace) -> None:
        self._app, self._workspace = app, workspace

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "right" not in scope["state"]:  # the probes and pages need no key
            await self._app(scope, receive, send)
            return

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if scope["method"] != "GET" and (bookmarks := self._workspace.bookmarks()):
                    headers[BOOKMARKS_HEADER] = ",".join(bookmarks)
                if warnings := self._workspace.warnings:
                    headers[WARNINGS_HEADER] = json.dumps(
                        json.loads(headers.get(WARNINGS_HEADER, "[]")) + warnings
                    )
            await send(message)

        given = Headers(scope=scope).get(BOOKMARKS_HEADER, "").encode("ascii", "replace").decode()
        token = awaited_bookmarks.set(given.replace(",", " ").split())
        try:
            await self._app(scope, receive, sending)
        finally:
            awaited_bookmarks.reset(token)
            if scope["method"] != "GET":
                scope["app"].state.written.set()
