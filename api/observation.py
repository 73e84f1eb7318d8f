"""A request id, a log line and Prometheus figures for every request."""

import json
import logging
import re
import secrets
import time
import traceback
from datetime import UTC, datetime

from prometheus_client import Histogram
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.errors import error_response

log = logging.getLogger("whytree.requests")

REQUEST_SECONDS = Histogram(
    "whytree_request_seconds",
    "The time taken to answer a request.",
    ["method", "route", "status"],
    buckets=(0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30),
)
CALLERS_ID = re.compile(r"[\w.:-]{1,128}", re.ASCII)
METHODS = {"GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS"}
SAFE_HEADERS = [(b"x-content-type-options", b"nosniff"), (b"x-frame-options", b"DENY")]


class Observer:
    """Logs the route, never the query or the body: ids may be e-mail addresses."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status = time.perf_counter(), 0
        offered = Headers(scope=scope).get("x-request-id", "")
        request_id = offered if CALLERS_ID.fullmatch(offered) else secrets.token_hex(8)
        scope.setdefault("state", {})["request_id"] = request_id

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [
                    *message["headers"],
                    (b"x-request-id", request_id.encode()),
                    *SAFE_HEADERS,
                ]
            await send(message)

        try:
            await self._app(scope, receive, sending)
        except Exception:
            log.exception("fault", extra={"fields": {"request_id": request_id}})
            if not status:
                message = "whytree failed. Its log has the cause under this request id."
                await error_response(scope, 500, "internal", message)(scope, receive, sending)
        seconds = time.perf_counter() - started
        method = scope["method"] if scope["method"] in METHODS else "other"
        route = getattr(scope.get("route"), "path", "other")
        REQUEST_SECONDS.labels(method, route, status).observe(seconds)
        fields = {"request_id": request_id, "method": method, "route": route, "status": status}
        log.info("request", extra={"fields": fields | {"milliseconds": round(seconds * 1000, 1)}})


class JsonLines(logging.Formatter):
    """An exception's message may repeat a review, so only its type and its frames are logged."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[0]:
            line |= {
                "exception": record.exc_info[0].__name__,
                "frames": traceback.format_tb(record.exc_info[2]),
            }
        return json.dumps(line)
