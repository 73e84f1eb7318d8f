"""Words of a review that an analyst has marked as misread.

Their mentions leave MENTIONS, so no query that reads needs to know. The review keeps the marks, and those
mentions for an undo, in its own properties: they are backed up with it, and deleted with it.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from graph.connection import Database

Mention = tuple[str, str, dict[str, Any]]
"""Its term, its form as written, and its properties."""


@dataclass(frozen=True)
class Mark:
    id: str
    term: str
    spans: list[list[int]]  # none for a supplied aspect that has no place in the text
    quote: str
    time: float

    def covers(self, mention: Mention) -> bool:
        """By place, since another reading may give the same words another term or other bounds."""
        term, _, said = mention
        if self.spans and "start" in said:
            return any(said["start"] < end and start < said["end"] for start, end in self.spans)
        return term == self.term


@dataclass
class Misread:
    marks: list[Mark] = field(default_factory=list)
    held: list[Mention] = field(default_factory=list)

    @classmethod
    def from_json(cls, text: str | None) -> Self:
        stored = json.loads(text) if text else {"marks": [], "held": []}
        return cls([Mark(**mark) for mark in stored["marks"]], list(map(tuple, stored["held"])))

    def properties(self) -> dict[str, Any]:
        if not self.marks:
            return dict.fromkeys(("misread", "misread_terms", "corrected"))
        return {
            "misread": json.dumps(asdict(self), sort_keys=True),
            "misread_terms": sorted({term for term, _, _ in self.held}),
            "corrected": int(self.marks[-1].time),
        }

    def hold_back(self, mentions: Sequence[Mention]) -> list[Mention]:
        """Keep those that are marked in place of what was held, and return the rest."""
        self.held = [each for each in mentions if any(mark.covers(each) for mark in self.marks)]
        return [each for each in mentions if each not in self.held]


def all_marks(database: Database, item: str | None) -> list[tuple[str, str, Mark]]:
    """Each with its item's and its review's id, newest first."""
    rows = database.read(
        """MATCH (review:Review) WHERE review.corrected IS NOT NULL
           MATCH (review)-[:ABOUT]->(item:Item) WHERE $item IS NULL OR item.id = $item
           RETURN item.id, review.id, review.misread""",
        item=item,
    )
    marks = [(item, review, mark) for item, review, text in rows for mark in Misread.from_json(text).marks]
    return sorted(marks, key=lambda each: -each[2].time)
