"""The sentences of an explanation. They say no more than the counts behind them."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

PLACEHOLDER = re.compile(r"\{(\w*)\}")


def _checked_template(template: str) -> str:
    used = set(PLACEHOLDER.findall(template))
    if "features" not in used or used - {"features", "item"}:
        raise ValueError(
            "a sentence must hold {features}, may hold {item}, and can hold no other placeholder"
        )
    return template


Template = Annotated[str, StringConstraints(max_length=500), AfterValidator(_checked_template)]
Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


class Wording(BaseModel):
    """How a shop words its explanations."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    personal: Template = "You might be interested in {features}, on which this item performs well."
    general: Template = Field(
        "Reviewers praise this item for {features}.", description="When it is not personal."
    )
    no_reasons: str = Field("The reviews of this item give no reasons to show.", max_length=500)
    blocked_words: list[Word] = Field(
        [], max_length=2000, description="A quote with one of them is not shown."
    )

    def sentence(
        self, item: str, supported: Sequence[str], unsupported: Sequence[str], personal: bool
    ) -> str:
        """`unsupported` are the reasons without net praise, which only the paper's variants give."""
        values = {"item": item, "features": listing(supported)}
        template = self.personal if personal else self.general
        parts = [PLACEHOLDER.sub(lambda match: values[match[1]], template)] if supported else []
        if unsupported:
            parts.append(f"The model suggests {listing(unsupported)}, which the reviews do not back.")
        return " ".join(parts) or self.no_reasons


def listing(names: Sequence[str]) -> str:
    if len(names) < 2:
        return "".join(names)
    # "food and drink, and service" must not read as three things.
    last = ", and " if any(" and " in name for name in names) else " and "
    return ", ".join(names[:-1]) + last + names[-1]


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")


def evidence_line(praised: int, criticised: int, raised: int, reviews: int) -> str:
    if praised:
        here = f"praised {times(praised)} here" + (f", criticised {times(criticised)}" if criticised else "")
    else:
        here = "never praised here" + (f", criticised {times(criticised)}" if criticised else "")
    if not raised:
        return here
    where = "your one review" if reviews == 1 else f"{raised:,} of your {reviews:,} reviews"
    return f"you raised it in {where}; {here}"


def caveat_line(name: str, praised: int, criticised: int, raised: int) -> str:
    yours = f", which you raised {times(raised)}," if raised else ""
    praise = f"praised {times(praised)}" if praised else "never praised"
    return f"{name}{yours} {verb_for(name)} criticised {times(criticised)} and {praise}."


def verb_for(name: str) -> str:
    is_plural = " and " in name or (name.endswith("s") and not name.endswith(("ss", "us", "is")))
    return "are" if is_plural else "is"
