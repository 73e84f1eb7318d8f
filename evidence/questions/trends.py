"""Praise and criticism of a concept, period by period."""

from datetime import date, timedelta

import numpy as np

from basics import limits
from basics.errors import LimitError
from evidence.questions.requests import TrendRequest
from evidence.questions.shapes import Period, Share, Trend
from evidence.table import MentionTable
from evidence.thresholds import Z_95
from evidence.verdicts import least_share

MONTHS = {"month": 1, "quarter": 3}


def trend(table: MentionTable, concept: int, request: TrendRequest) -> Trend:
    months, sides = MONTHS[request.by], table.sides_on(concept)
    rows = np.flatnonzero(table.between(request.since, request.until) & (table.time != 0))
    rows = rows[np.argsort(table.time[rows])]
    period = table.time[rows].astype("datetime64[s]").astype("datetime64[M]").astype(np.int64) // months
    numbers = range(period[0], period[-1] + 1) if len(rows) else range(0)
    if len(numbers) > limits.PERIODS:
        raise LimitError(f"The reviews span more than {limits.PERIODS:,} periods. Give `since` and `until`.")

    def counted(number: int) -> Period:
        own = rows[slice(*np.searchsorted(period, [number, number + 1]))]
        praised, criticised = int((sides[own] > 0).sum()), int((sides[own] < 0).sum())
        start, following = (np.datetime64(each * months, "M").item() for each in (number, number + 1))
        return Period(
            start=max(start, request.since or date.min),
            end=min(following - timedelta(1), request.until or date.max),
            reviews=len(own),
            praised=praised,
            criticised=criticised,
            praise=share_of(praised, len(own)),
            criticism=share_of(criticised, len(own)),
            mean_rating=table.mean_rating(own),
        )

    return Trend(
        item=request.item,
        category=request.category,
        concept=table.tree.ids[concept],
        name=table.tree.names[concept],
        by=request.by,
        undated=int((table.time == 0).sum()),
        periods=list(map(counted, numbers)),
    )


def share_of(count: int, total: int) -> Share | None:
    if not total:
        return None
    share, others = count / total, total - count
    low, high = least_share(count, others, Z_95), 1 - least_share(others, count, Z_95)
    return Share(share=share, low=min(max(low, 0), share), high=max(min(high, 1), share))
