"""The sentences of an explanation. They say no more than the counts behind them."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from concepts.reading.terms.spelling import is_plural
from evidence.prose import listing
from evidence.verdicts import Verdict

PLACEHOLDER = re.compile(r"\{(\w*)\}")
# "For" suits every name: nobody is praised for "its noise".
PERSONAL = "It may suit you: reviewers rate it highly for {features}."
GENERAL = "Reviewers rate it highly for {features}."
THIN = "A few reviewers rate it well for {features}."
MIXED = "For {features}, reviews are mixed but mostly good."
PAPER = "You might be interested in {features}, on which this item performs well."
NAMED_IN_OUR_SENTENCE = 3  # so that it fits a product card
UNBACKED = "The model suggests {features}, which the reviews do not back."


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

    personal: Template = PERSONAL
    general: Template = Field(GENERAL, description="When it is not personal.")
    thin: Template | None = Field(
        None, description="For reasons that rest on few reviews. Unset, it is ours."
    )
    mixed: Template | None = Field(None, description="The same for reasons with a mixed verdict.")
    no_reasons: str = Field("The reviews of this item give no reasons to show.", max_length=500)
    blocked_words: list[Word] = Field(
        [], max_length=2000, description="A quote or a phrase with one of them is not shown."
    )

    def sentence(
        self, item: str, reasons: Sequence[tuple[str, Verdict]], personal: bool, is_paper: bool = False
    ) -> str:
        """`reasons` are names with their verdicts. Only the paper's variants give the verdict "none"."""
        main = self.personal if personal else self.general
        if main in (PERSONAL, GENERAL) and not is_paper:
            reasons = reasons[:NAMED_IN_OUR_SENTENCE]
        elif main == PERSONAL:
            main = PAPER
        # A shop's sentence that does not set weak reasons apart gives way to ours, which does.
        templates = {
            "clear": main,
            "thin": self.thin if self.thin and self.thin != main else THIN,
            "mixed": self.mixed if self.mixed and self.mixed != main else MIXED,
            "none": UNBACKED,
        }
        parts = [
            _filled(template, item=item, features=listing(names))
            for template in dict.fromkeys(templates.values())
            if (names := [name for name, found in reasons if templates[found] == template])
        ]
        return " ".join(parts) or self.no_reasons


def _filled(template: str, **values: str) -> str:
    return PLACEHOLDER.sub(lambda match: values[match[1]], template)


def evidence_line(name: str, praised: int, criticised: int, found: Verdict, raised: int, reviews: int) -> str:
    pronoun = "them" if is_plural(name) else "it"
    here = f"{_reviewers(praised)} {_agreeing('praise', praised)} {pronoun}"
    if criticised:
        here += f", {criticised:,} {_agreeing('criticise', criticised)} {pronoun}"
    here = {"thin": "so far ", "mixed": "opinion is mixed: "}.get(found, "") + here
    return (
        f"{here}; you mentioned {pronoun} in {raised:,} of your {reviews:,} reviews" if raised > 1 else here
    )


def because_line(name: str, sources: Sequence[str]) -> str:
    """Without the concept itself, of which the evidence line speaks."""
    others = [each for each in sources if each != name]
    return f"for you because you have mentioned {listing(others)}" if others else ""


def apart_line(times: float | None, rivals: int) -> str:
    """Rounded down, so that it claims no more than is so."""
    if times is None:
        return f"none of {rivals} similar items is praised for this"
    if times < 2:
        return f"praised {int(10 * times - 10) * 10}% more often here than for similar items"
    often = "twice" if times < 3 else f"{int(times)} times" if times < 11 else "over 10 times"
    return f"praised {often} as often here as for similar items"


def caveat_line(name: str, praised: int, criticised: int, found: Verdict, raised: int) -> str:
    often = "twice" if raised == 2 else f"{raised:,} times"
    subject = f"{name}, which you have mentioned {often}," if raised > 1 else name
    subject += " are" if is_plural(name) else " is"
    if not praised and not criticised:
        return f"{subject} never praised here."
    counts = f"criticised by {_reviewers(criticised)} and praised by {f'{praised:,}' if praised else 'none'}"
    return f"{subject} {counts}{ {'thin': ' so far', 'mixed': ', so opinion is mixed'}.get(found, '') }."


def unmet_line(names: Sequence[str]) -> str:
    return f"Not met: praise does not lead for {listing(names)}."


def _reviewers(count: int) -> str:
    return {0: "no reviewer", 1: "1 reviewer"}.get(count, f"{count:,} reviewers")


def _agreeing(verb: str, count: int) -> str:
    return verb if count > 1 else f"{verb}s"
