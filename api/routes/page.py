"""The web page. Its files hold no data, so they need no key."""

from pathlib import Path

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

FILES = Path(__file__).parents[1] / "web"
POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'"
# Or else a browser would keep some of the last release's scripts, and mix them with this one's.
ALWAYS_CHECKED = {"Cache-Control": "no-cache"}


class PageFiles(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(ALWAYS_CHECKED)
        return response


def add_page(app: FastAPI) -> None:
    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(
            FILES / "index.html", headers={"Content-Security-Policy": POLICY} | ALWAYS_CHECKED
        )

    app.mount("/web", PageFiles(directory=FILES))
