"""Which stored review a row is, and what storing the row would do to it. No query is here."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from graph.queries.misreadings import Mention

Outcome = Literal["new", "replaced", "unchanged", "older", "undated", "deleted"]


@dataclass(slots=True)
class ReviewRow:
    id: str
    user: str
    item: str
    rating: float | None
    time: int
    text: str
    mentions_from: str | None = None
    """The miner's or the aspects' fingerprint, by which a later load knows whether to redo the mentions."""
    mentions: Sequence[Mention] = ()

    @property
    def key(self) -> str:
        return review_key(self.user, self.item)

    @property
    def digest(self) -> str:
        return fingerprint(self.id, self.rating, self.text)

    def with_mentions(self, source: str | None, mentions: Sequence[Any]) -> "ReviewRow":
        return ReviewRow(self.id, self.user, self.item, self.rating, self.time, self.text, source, mentions)


class Version(NamedTuple):
    digest: str
    time: int
    edited_from: list[str]
    """The digests of the versions that posts have replaced."""
    text: str
    misread: str | None


def fingerprint(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=10).hexdigest()


def review_key(user: str, item: str) -> str:
    """A user has one review of an item, so the pair is the review's identity."""
    return fingerprint(user, item)


def outcome_of(row: ReviewRow, stored: Version | None, posted: bool) -> Outcome:
    """The latest wins. Where times cannot tell, a file never undoes a post; else the last to arrive wins."""
    if stored is None:
        return "new"
    digest = row.digest
    if digest == stored.digest and row.time <= stored.time:
        return "unchanged"
    if 0 < row.time < stored.time:
        return "older"
    if not posted and row.time <= stored.time and digest in stored.edited_from:
        return "older"
    return "undated" if not posted and not row.time and stored.time else "replaced"
