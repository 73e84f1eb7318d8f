"""Which of many rises in complaints are more than chance.

Each is judged by Fisher's exact test. Most tests rest on so few complaints that they could never give a
small p-value, so correcting for their number would hide real rises. Instead, as in Heyse (2011), the
number of false alarms to expect at a threshold is summed from what each test can give under shuffled dates.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

LEAST_COMPLAINTS = 2
LEAST_RISE = 1.5  # times the earlier share
FALSE_DISCOVERY_RATE = 0.2  # a bound: a concept and its parent often rise together, and are counted apart
FALSE_ALARMS_AN_ITEM = 0.008


class Tests(NamedTuple):
    """One entry for each item, concept and window."""

    item: np.ndarray
    reviews: np.ndarray  # recent and earlier
    complaints: np.ndarray
    recent_reviews: np.ndarray
    recent_complaints: np.ndarray
    handicap: np.ndarray  # multiplies the p-value when tests are compared


def real_rises(tests: Tests, items: int) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of the tests that pass, the surest first, and every test's p-value."""
    margins = np.column_stack([tests.reviews, tests.complaints, tests.recent_reviews, tests.handicap])
    kinds, kind, alike = np.unique(margins.astype(np.int64), axis=0, return_inverse=True, return_counts=True)

    # An outcome is a number of recent complaints that a kind of test could have.
    widths = np.minimum(kinds[:, 1], kinds[:, 2]) + 1
    ends, of_kind = widths.cumsum(), np.arange(len(kinds)).repeat(widths)
    reviews, complaints, recent, handicap = kinds[of_kind].T
    count = np.arange(len(of_kind)) - (ends - widths)[of_kind]
    ways = _log_choose(complaints, count) + _log_choose(reviews - complaints, recent - count)
    chance = np.exp(ways - _log_choose(reviews, recent))
    running = chance.cumsum()
    p_value = (chance + (running[ends - 1][of_kind] - running)).clip(max=1)
    has_risen = count * (reviews - recent) >= LEAST_RISE * (complaints - count) * recent
    doubt = np.where(has_risen & (count >= LEAST_COMPLAINTS), p_value * handicap, np.inf)

    seen = (ends - widths)[kind] + tests.recent_complaints
    order = np.argsort(doubt[seen], kind="stable")[: np.isfinite(doubt[seen]).sum()]
    by_doubt = np.argsort(doubt)
    expected = (chance * alike[of_kind])[by_doubt].cumsum()
    false_alarms = expected[np.searchsorted(doubt[by_doubt], doubt[seen][order], side="right") - 1]
    is_new_item = np.zeros(len(order), bool)
    is_new_item[np.unique(tests.item[order], return_index=True)[1]] = True
    allowed = np.minimum(FALSE_DISCOVERY_RATE * is_new_item.cumsum(), FALSE_ALARMS_AN_ITEM * items)
    return order[: np.flatnonzero(false_alarms <= allowed).max(initial=-1) + 1], p_value[seen]


def _log_choose(among: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Minus infinity where more are chosen than there are."""
    return gammaln(among + 1) - gammaln(chosen + 1) - gammaln(among - chosen + 1)
