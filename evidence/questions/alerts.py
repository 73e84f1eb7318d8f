"""Complaints that have risen by more than chance allows."""

from collections.abc import Container
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np
from scipy import sparse

from evidence.cache import Shop
from evidence.empty_terms import is_empty_word
from evidence.questions.requests import AlertRequest
from evidence.questions.rises import LEAST_COMPLAINTS, Tests, real_rises
from evidence.questions.shapes import Alert, Alerts
from evidence.table import DAY, MentionTable, day_of

# Days, and a handicap. The year is for items with few reviews, and must not crowd out what is news.
WINDOWS = {92: 1, 365: 3}
LEAST_EARLIER_REVIEWS = 5


class Rise(NamedTuple):
    item: int
    concept: int
    times: range
    reviews: int
    criticised: int
    earlier_reviews: int
    earlier_criticised: int
    p_value: float


def alerts_of(shop: Shop, shown: Container[str], request: AlertRequest) -> Alerts:
    """The whole shop is always tested, so an item has the same alerts wherever they are shown."""
    table = shop.table
    time = believable(np.where(table.between(None, request.until), table.time, 0))
    rises, watched = find_rises(table, table.sides < 0, time)
    rises = [rise for rise in rises if shop.items[rise.item].id in shown]
    return Alerts(
        as_of=day_of(time[time != 0].max()) if time.any() else None,
        watched=sum(shop.items[item].id in shown for item in watched),
        total=len(rises),
        alerts=[_alert(shop, rise, request.quotes) for rise in rises[: request.top]],
    )


def believable(time: np.ndarray) -> np.ndarray:
    """Alerts are as of the newest review, so a wrong date would silence them all. It is dropped.

    Those are the dates in the future, and the last few if each is alone in the longest window.
    """
    dates = np.sort(time[(time != 0) & (time < datetime.now(UTC).timestamp() + DAY)])
    in_company = dates[1:][np.diff(dates) <= max(WINDOWS) * DAY]
    newest = in_company if len(in_company) else dates
    return np.where(time <= newest[-1], time, 0) if len(newest) else np.zeros_like(time)


def find_rises(
    table: MentionTable, criticism: sparse.csr_array, time: np.ndarray
) -> tuple[list[Rise], list[int]]:
    """The surest first, none beneath another; and the items that have enough reviews to be tested."""
    dated = time != 0
    if not dated.any():
        return [], []
    end = int(time[dated].max() // DAY + 1) * DAY
    reviews = table.count(dated)
    complaints = table.by_item(criticism, dated).tocoo()
    telling = np.array([not is_empty_word(name.lower()) for name in table.tree.names[:-1]] + [False])
    enough = (complaints.data >= LEAST_COMPLAINTS) & telling[complaints.col]
    columns, watched = [], np.zeros(len(reviews), bool)
    for days, handicap in WINDOWS.items():
        is_recent = dated & (time >= end - days * DAY)
        recent = table.count(is_recent)
        can_tell = (recent >= LEAST_COMPLAINTS) & (reviews - recent >= LEAST_EARLIER_REVIEWS)
        watched |= can_tell
        if (tested := enough & can_tell[complaints.row]).any():
            item, concept = complaints.row[tested], complaints.col[tested]
            lately = table.by_item(criticism, is_recent)[item, concept]
            counts = reviews[item], complaints.data[tested], recent[item], lately
            columns.append(np.broadcast_arrays(concept, end - days * DAY, item, *counts, handicap))
    if not columns:
        return [], np.flatnonzero(watched).tolist()
    concept, since, *fields = np.hstack(columns)
    tests = Tests(*fields)
    passed, p_values = real_rises(tests, int(watched.sum()))

    rises: list[Rise] = []
    named: dict[int, list[int]] = {}
    for test in passed.tolist():
        item, total, criticised, recent_reviews, lately, _ = (int(field[test]) for field in tests)
        own, others = int(concept[test]), named.setdefault(item, [])
        if len(table.tree.apart([*others, own])) > len(others):
            others.append(own)
            times, earlier = range(since[test], end), (total - recent_reviews, criticised - lately)
            rises.append(Rise(item, own, times, recent_reviews, lately, *earlier, float(p_values[test])))
    return rises, np.flatnonzero(watched).tolist()


def _alert(shop: Shop, rise: Rise, quotes: int) -> Alert:
    item, name = shop.items[rise.item], shop.tree.names[rise.concept]
    (evidence,) = shop.evidence([rise.item])
    since, until = day_of(rise.times[0]), day_of(rise.times[-1])
    return Alert(
        **{field: getattr(rise, field) for field in Rise._fields[3:]},
        item=item.id,
        name=item.name,
        concept=shop.tree.ids[rise.concept],
        concept_name=name,
        since=since,
        until=until,
        text=f"Complaints about {name} are up: {rise.criticised:,} of {rise.reviews:,} reviews "
        f"since {since}, against {rise.earlier_criticised:,} of {rise.earlier_reviews:,} before.",
        quotes=evidence.quotes(rise.concept, -1, quotes, times=rise.times),
    )
