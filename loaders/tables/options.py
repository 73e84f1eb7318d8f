"""What a user can say about how their files are to be read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from basics.errors import InputError

DATE_ORDERS = ("dmy", "mdy", "ymd")


@dataclass(frozen=True)
class ReviewOptions:
    columns: Mapping[str, str] = field(default_factory=dict)
    """Field -> column name or position; "" reads no column. `items.name` is a field of the items file."""
    scale: tuple[float, float] | None = None
    where: Mapping[str, str] = field(default_factory=dict)
    """Column -> the value that a review must have there. `a|b` allows either; `column!` negates."""
    encoding: str = "utf-8"
    skip_bad_rows: bool = False
    date_order: str | None = None
    sheet: str | None = None
    item: str | None = None
    """The item of every review, for a file that names none."""
    literal: bool = False
    """A program gave the values, and means them: the habits of files are not undone."""

    def __post_init__(self) -> None:
        if self.date_order not in (None, *DATE_ORDERS):
            raise InputError(f"--date-order is one of {', '.join(DATE_ORDERS)}, not {self.date_order!r}.")
        if self.scale is not None and not -1e6 <= self.scale[0] < self.scale[1] <= 1e6:
            raise InputError("--scale runs from the lowest rating to the highest, as in --scale 1-10.")


def parse_scale(text: str) -> tuple[float, float]:
    """Reads "1-10", "0.5-5" or "-2-2"."""
    if match := re.fullmatch(r"(-?\d+(?:\.\d+)?) ?(?:-|\.\.|to) ?(-?\d+(?:\.\d+)?)", text.strip()):
        return float(match[1]), float(match[2])
    raise InputError(f"--scale {text!r} is not a range. Write it as in --scale 1-10.")
