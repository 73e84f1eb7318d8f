"""The calls that read. Answers are plain dictionaries, as the routes give them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import parse_qsl, urlsplit

from whytree_client import answers
from whytree_client.changes import BATCH, Changes
from whytree_client.graphs import Graph
from whytree_client.options import ExplainOptions, FindOptions, ListOptions, ReviewFilters
from whytree_client.tables import Rows, records, text_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

REVIEWS_A_PAGE = 100


class Client(Changes):
    """`Client(url, key)`. Every call raises `WhytreeError` if it fails; `request` reaches any other route."""

    def explain(
        self,
        user: str | None,
        item: str,
        **options: Unpack[ExplainOptions],
    ) -> answers.Explanation:
        """Why an item suits a user. Without a user, what it is praised for."""
        return self.explain_pairs([(user, item)], skip_unknown=False, **options)[0]

    def explain_pairs(
        self,
        pairs: Rows | Iterable[tuple[object, object]],
        skip_unknown: bool = False,
        **options: Unpack[ExplainOptions],
    ) -> list[answers.Explanation]:
        """An answer for each (user, item), or each row with those two columns, in order.

        An unknown item is an error, or with `skip_unknown` has no answer.
        """
        rows: Iterable[Any] = records(pairs) if hasattr(pairs, "to_dict") else pairs
        ids = ((row.get("user"), row["item"]) if isinstance(row, Mapping) else row for row in rows)
        asked = [{"user": text_of(user), "item": text_of(item)} for user, item in ids]
        body = {"skip_unknown": skip_unknown, **options}
        return [
            answer
            for start in range(0, len(asked), BATCH)
            for answer in self.request(
                "POST", "/v1/explanations", json={"pairs": asked[start : start + BATCH], **body}
            )
        ]

    def recommend(self, user: str | None = None, **options: Unpack[ListOptions]) -> answers.Recommendations:
        return self.request("POST", "/v1/recommendations", json={"user": text_of(user), **options})

    def similar_items(self, items: Sequence[str], top: int = 10) -> answers.Recommendations:
        return self._get("similar-items", item=_listed(items), top=top)

    def why_not(self, user: str | None, item: str, preset: str | None = None) -> dict[str, Any]:
        return self._get("why-not", user=user, item=item, preset=preset)

    def topics(self, user: str | None, item: str, top: int = 10, new: bool = False) -> answers.Topics:
        """What the user would most likely name in a review of the item, good or bad."""
        return self._get("topics", user=user, item=item, top=top, new=new)

    def reviews(self, **filters: Unpack[ReviewFilters]) -> Iterator[answers.ListedReview]:
        """The reviews behind a count, newest first. Pages are fetched as they are needed."""
        page = self._get("reviews", top=REVIEWS_A_PAGE, **filters)
        yield from page["reviews"]
        while page["next"]:
            page = self._get("reviews", **dict(parse_qsl(urlsplit(page["next"]).query)))
            yield from page["reviews"]

    def review(self, id: str, item: str | None = None, user: str | None = None) -> dict[str, Any]:
        """By its id. If several have that, name its item too, or its user."""
        return self._get("review", id=id, item=item, user=user)

    def trend(
        self,
        concept: str | None = None,
        item: str | None = None,
        category: str | None = None,
        by: Literal["month", "quarter"] = "month",
        since: date | str | None = None,
        until: date | str | None = None,
    ) -> answers.Trend:
        return self._get(
            "trends", concept=concept, item=item, category=category, by=by, since=since, until=until
        )

    def alerts(self, item: str | None = None, category: str | None = None, top: int = 20) -> answers.Alerts:
        return self._get("alerts", item=item, category=category, top=top)

    def fixes(self, item: str, top: int = 5) -> answers.Fixes:
        """An item's complaints, by the stars that each costs it."""
        return self._get("fixes", item=item, top=top)

    def rivals(self, item: str, rivals: Sequence[str] = (), top: int = 10) -> answers.Rivals:
        return self._get("rivals", item=item, rival=_listed(rivals), top=top)

    def find(self, text: str = "", **options: Unpack[FindOptions]) -> answers.Found:
        """Items that are praised for what the text asks, such as "quiet room, good breakfast"."""
        return self._get("find", text=text, **options)

    def compare(self, user: str | None, item: str, other: str) -> dict[str, Any]:
        return self._get("comparisons", user=user, item=[item, other])

    def profile(self, user: str) -> dict[str, Any]:
        return self._get("profiles", user=user)

    def item_report(self, item: str) -> dict[str, Any]:
        return self._get("reports/item", item=item)

    def concept_report(self, concept: str, top: int = 10) -> dict[str, Any]:
        return self._get("reports/concept", concept=concept, top=top)

    def similar_pages(self, pages: Sequence[str], top: int = 10, preset: str = "default") -> dict[str, Any]:
        return self._get("similar", page=_listed(pages), top=top, preset=preset)

    def search(self, name: str, top: int = 10) -> list[dict[str, Any]]:
        return self._get("search", q=name, top=top)

    def overview(self) -> dict[str, Any]:
        return self._get("overview")

    def tree(self) -> list[answers.TreeConcept]:
        return self._get("tree")

    def doubts(self, top: int = 20) -> list[dict[str, Any]]:
        """The tree's most doubtful and most used placements, for `change_concept` to accept or move."""
        return self._get("tree/doubts", top=top)

    def corrections(self, item: str | None = None) -> list[answers.Correction]:
        found: list[answers.Correction] = []
        while page := self._get("corrections", item=item, offset=len(found))["corrections"]:
            found += page
        return found

    def graph(self) -> Graph:
        """The whole graph, for NetworkX or PyTorch Geometric. It needs a write key, pandas and pyarrow."""
        return Graph.read(self.request("GET", "/v1/export"))

    def _get(self, route: str, **query: Any) -> Any:
        return self.request("GET", f"/v1/{route}", query)


def _listed(ids: Sequence[str]) -> list[str]:
    """A lone id is a sequence too, of its letters."""
    return [ids] if isinstance(ids, str) else list(ids)
