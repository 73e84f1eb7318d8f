"""The calls that need the write key."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, cast

from whytree_client.answers import Correction, Job, LoadReport, ModelSummary, Quote, UploadPreview
from whytree_client.connection import Connection, WhytreeError
from whytree_client.options import Reading
from whytree_client.tables import Rows, json_lines, records, text_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

BATCH = 1000
POLL_SECONDS = 0.5
PATIENCE_SECONDS = 300  # with a server that is away while its job runs
Source: TypeAlias = "Rows | str | PathLike[str]"
Watcher = Callable[[Job], object]


class Changes(Connection):
    def preview(self, reviews: Source, **reading: Unpack[Reading]) -> UploadPreview:
        """How `load` would read a table or a file. It stores nothing."""
        with ExitStack() as uploads:
            id = self._upload("reviews", reviews, uploads)
            return self.request("POST", "/v1/previews", json={"upload": id, **reading})

    def load(
        self,
        reviews: Source | None = None,
        *,
        items: Source | None = None,
        events: Source | None = None,
        aspects: Source | None = None,
        taxonomy: str | PathLike[str] | None = None,
        hash_users: bool = False,
        remine: bool = False,
        prune: bool = False,
        reader: Literal["careful", "quick"] | None = None,
        progress: Watcher | None = None,
        **reading: Unpack[Reading],
    ) -> LoadReport:
        """Load tables or files, and wait for the end."""
        given = {
            "reviews": reviews,
            "items": items,
            "events": events,
            "aspects": aspects,
            "taxonomy": taxonomy,
        }
        with ExitStack() as uploads:
            order: dict[str, Any] = {"hash_users": hash_users, "remine": remine, "reader": reader, **reading}
            order["prune"] = prune
            for role, source in given.items():
                if source is not None:
                    order[role] = self._upload(role, source, uploads)
            return cast(LoadReport, self._run("load", order, progress, uploads)["load"])

    def train(
        self, variant: str | None = None, seed: int = 0, progress: Watcher | None = None
    ) -> ModelSummary:
        """Train, and wait until the new model answers."""
        job = self._run("train", {"variant": variant, "seed": seed}, progress, ExitStack())
        return cast(ModelSummary, job["model"])

    def post_reviews(self, reviews: Rows) -> dict[str, int]:
        """Each has a user, an item and a rating, and may have a text, a headline, a time and an id."""
        return self._post_all("/v1/reviews", reviews)

    def post_items(self, items: Rows) -> dict[str, int]:
        return self._post_all("/v1/items", items)

    def post_purchases(self, purchases: Rows) -> dict[str, int]:
        return self._post_all("/v1/purchases", purchases)

    def delete_review(self, user: str | None = None, item: str | None = None, id: str | None = None) -> None:
        self.request("DELETE", "/v1/reviews", {"user": user, "item": item, "id": id})

    def delete_reviews(self, reviews: Rows) -> dict[str, int]:
        """Each is named by an id, or by a user and an item."""
        names = [{key: row[key] for key in ("id", "user", "item") if key in row} for row in records(reviews)]
        return self._post_all("/v1/reviews/deletions", names)

    def delete_item(self, item: str) -> int:
        """The number of reviews that went with it."""
        return self.request("DELETE", "/v1/items", {"item": item})["reviews"]

    def delete_user(self, user: str) -> int:
        """The number of reviews that went with them."""
        return self.request("DELETE", "/v1/users", {"user": user})["reviews"]

    def set_interests(
        self, user: str, interests: Mapping[str, float], new_user: bool = False
    ) -> dict[str, Any]:
        """An unknown user is refused, unless `new_user` is set."""
        body = {"user": user, "interests": dict(interests)}
        return self.request("POST", "/v1/interests", {"new_user": new_user}, json=body)

    def give_feedback(
        self,
        user: str,
        up: Sequence[str] = (),
        down: Sequence[str] = (),
        shown: Sequence[str] = (),
        new_user: bool = False,
    ) -> dict[str, Any]:
        """An unknown user is refused, unless `new_user` is set."""
        verdicts = {"user": user, "up": list(up), "down": list(down), "shown": list(shown)}
        return self.request("POST", "/v1/feedback", {"new_user": new_user}, json=verdicts)

    def mark_misread(self, item: str, quote: Quote) -> Correction:
        """Take the mention that an answer quotes out of every count."""
        place = {
            "review": quote["review"],
            "user": quote["user"],
            "quote": quote["text"],
            "start": quote["start"],
        }
        return self.request(
            "POST", "/v1/corrections/mentions", json={"item": item, "term": quote["term"], **place}
        )

    def change_concept(
        self,
        concept: str,
        action: Literal["move", "merge", "rename", "hide", "accept"],
        to: str | None = None,
        branch: bool = False,
    ) -> Correction:
        change = {"concept": concept, "action": action, "to": to, "branch": branch}
        return self.request("POST", "/v1/corrections/concepts", json=change)

    def undo(self, correction: str) -> Correction:
        return self.request("DELETE", "/v1/corrections", {"id": correction})

    def _post_all(self, path: str, rows: Rows) -> dict[str, int]:
        """A batch at a time. After a failure it is safe to send them all again."""
        posted = [
            {
                name: text_of(cell) if name in ("user", "item", "id") else cell
                for name, cell in row.items()
                if cell is not None or name in ("user", "rating")  # a guest's, and one without stars
            }
            for row in records(rows)
        ]
        receipts: Counter[str] = Counter()
        for start in range(0, len(posted), BATCH):
            receipt = self.request("POST", path, json=posted[start : start + BATCH])
            receipts.update({name: count for name, count in receipt.items() if isinstance(count, int)})
        return dict(receipts)

    def _upload(self, role: str, source: Source, uploads: ExitStack) -> str:
        """Leaving `uploads` deletes it."""
        if isinstance(source, str | PathLike):
            name, content = Path(source).name, Path(source).read_bytes()
        else:
            name, content = f"{role}.jsonl", json_lines(source)
        id = self.request("POST", "/v1/uploads", {"name": name}, content=content)["id"]
        uploads.callback(self._discard, id)
        return id

    def _discard(self, upload: str) -> None:
        with suppress(WhytreeError):  # a load that succeeded has deleted it
            self.request("DELETE", f"/v1/uploads/{upload}")

    def _run(self, kind: str, order: dict[str, Any], progress: Watcher | None, uploads: ExitStack) -> Job:
        """`uploads` are left on the server for as long as a job may be reading them."""
        needed = uploads.pop_all()
        try:
            job: Job = self.request("POST", f"/v1/jobs/{kind}", json=order)
        except WhytreeError as error:
            if error.request_id:  # whytree itself refused, so there is no job
                needed.close()
            raise
        try:
            while job["state"] == "running":
                if progress:
                    progress(job)
                job = self._polled(job["id"])
        except KeyboardInterrupt:
            self.request("DELETE", f"/v1/jobs/{job['id']}")
            needed.close()
            raise
        needed.close()
        if job["state"] != "done":
            raise WhytreeError(job["error"] or "The job was stopped.", f"job_{job['state']}")
        return job

    def _polled(self, id: str) -> Job:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            time.sleep(POLL_SECONDS)
            try:
                return self.request("GET", f"/v1/jobs/{id}")
            except WhytreeError as error:
                if error.code not in ("unavailable", "over_limit"):
                    raise
                if time.monotonic() >= deadline:
                    message = f"{error} The job may still be running: ask /v1/jobs/{id}."
                    raise WhytreeError(message, error.code, error.request_id) from error
