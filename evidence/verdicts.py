"""How far a number of reviews on one side, and a number on the other, settle a question."""

from typing import Any, Literal, NamedTuple

import numpy as np

from evidence.thresholds import (
    AGREED_SHARE,
    CLEAR_REVIEWS,
    DOUBT,
    LEADING_SHARE,
    LEAST_VERDICTS,
    MIXED_WEIGHT,
    Z_95,
)

Verdict = Literal["clear", "thin", "mixed", "none"]
# The shares of people's labels that the careful reader finds, on the domain that it was not trained on.
PRAISE_RECALL, COMPLAINT_RECALL = 0.89, 0.61


def weighed(praised: Any, criticised: Any, read_share: Any) -> tuple[Any, Any]:
    """The same number of reviews, parted as if complaints were found as readily as praise. Never shown.

    `read_share` is the share of the item's mentions that a reader found. Supplied ones have no known recall.
    """
    total = praised + criticised
    blame = criticised * (1 + read_share * (PRAISE_RECALL / COMPLAINT_RECALL - 1))
    blame = np.round(total * blame / (praised + blame + (total == 0)), 9)
    return total - blame, blame


def least_share(agreeing: Any, opposing: Any, doubt: float = DOUBT) -> Any:
    """Wilson's lower bound on the share that agrees, of numbers or arrays: 0.39 for 1 of 1, 0.93 for 20."""
    total = agreeing + opposing
    spread = doubt * (agreeing * opposing / (total + (total == 0)) + doubt**2 / 4) ** 0.5
    return (agreeing + doubt**2 / 2 - spread) / (total + doubt**2)


class Gap(NamedTuple):
    """Between one share of praise and another. Each field is a number or an array."""

    lead: Any
    weight: Any  # the number of reviews that the comparison is worth; 0 if either has no verdict
    can_tell: Any
    clear_by: Any  # standard errors, with the lead's sign; 0 unless the shares surely differ


def gap(praised: Any, criticised: Any, other_praised: Any, other_criticised: Any) -> Gap:
    """The one test of whether two shares differ: a z-test, on a pooled share that is never 0 or 1."""
    own, other = praised + criticised, other_praised + other_criticised
    lead = praised / np.maximum(own, 1) - other_praised / np.maximum(other, 1)
    pooled, weight = (
        (praised + other_praised + 1) / (own + other + 2),
        own * other / np.maximum(own + other, 1),
    )
    z, can_tell = lead * np.sqrt(weight / (pooled * (1 - pooled))), np.minimum(own, other) >= LEAST_VERDICTS
    return Gap(lead, weight, can_tell, z * (can_tell & (np.abs(z) >= Z_95)))


def verdict(agreeing: float, opposing: float) -> Verdict:
    """Of a claim. It is "none" if nobody makes it, or if the reviews agree on the opposite."""
    total = agreeing + opposing
    if opposing >= AGREED_SHARE * total:
        return "none"
    if agreeing < AGREED_SHARE * total:
        return "mixed"
    return "clear" if agreeing >= CLEAR_REVIEWS and least_share(agreeing, opposing) > 0.5 else "thin"


def support(praised: np.ndarray, criticised: np.ndarray) -> np.ndarray:
    """What a reason's utility is multiplied by. 0 without a real lead; few reviews need two to one."""
    bound, total = least_share(praised, criticised).clip(0), praised + criticised
    leads = (praised >= 2 * criticised) | ((praised >= LEADING_SHARE * total) & (bound > 0.5))
    # The root is taken since the chance of praise, which this multiplies, also grows with the counts.
    weight = np.sqrt(bound) * np.where(praised < AGREED_SHARE * total, MIXED_WEIGHT, 1)
    return np.where(leads & (praised > 0), weight, 0)


def net_sentiment(praised: Any, criticised: Any) -> Any:
    """From -1 to 1. It is near 0 while there are few verdicts, so one compliment ranks below twenty."""
    return (praised - criticised) / (praised + criticised + 5)
