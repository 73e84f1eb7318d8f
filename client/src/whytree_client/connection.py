"""Requests and their errors."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

import httpx

BOOKMARKS = "Whytree-Bookmarks"
_Self = TypeVar("_Self", bound="Connection")


class WhytreeError(Exception):
    """The message gives cause and remedy. `code` is the server's, or `job_failed` or `job_stopped`."""

    def __init__(self, message: str, code: str = "error", request_id: str | None = None) -> None:
        super().__init__(message)
        self.code, self.request_id = code, request_id


class Connection:
    def __init__(
        self, url: str = "http://127.0.0.1:8000", key: str | None = None, timeout: float = 120, **options: Any
    ) -> None:
        """`options` go to `httpx.Client`, such as `verify` or `proxy`."""
        self._http = httpx.Client(base_url=url, timeout=timeout, **options)
        if key:
            self._http.headers["Authorization"] = f"Bearer {key}"

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def request(self, method: str, path: str, query: Mapping[str, Any] | None = None, **body: Any) -> Any:
        """Any route's JSON, or zip file. `body` is `json=` or `content=`. The query's Nones are left out."""
        given = {name: value for name, value in (query or {}).items() if value is not None}
        try:
            reply = self._http.request(method, path, params=given or None, **body)
        except httpx.TransportError as error:
            raise WhytreeError(
                f"whytree does not answer ({error!r}). Is it serving?", "unavailable"
            ) from error
        if BOOKMARKS in reply.headers:  # so that a cluster's readers wait for this client's own writes
            self._http.headers[BOOKMARKS] = reply.headers[BOOKMARKS]
        try:
            if reply.is_success:
                return (
                    reply.content if reply.headers.get("content-type") == "application/zip" else reply.json()
                )
            problem = reply.json()["error"]
            raise WhytreeError(problem["message"], problem["code"], problem["request_id"])
        except (ValueError, KeyError, TypeError):
            message = (
                f"The answer, with status {reply.status_code}, is not whytree's. Check the URL and any proxy."
            )
            if reply.status_code == 413:
                message = (
                    "A proxy before whytree refuses so large a request. Raise its limit on a body's size."
                )
            raise WhytreeError(message, "unavailable") from None
