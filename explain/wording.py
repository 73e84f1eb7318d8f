"""The sentences of an explanation. They say no more than the counts behind them."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from concepts.languages.en.spelling import is_plural
from concepts.languages.language import ENGLISH
from concepts.languages.messages import Messages, messages_in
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
_ENGLISH = messages_in(ENGLISH.code)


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
        self,
        item: str,
        reasons: Sequence[tuple[str, Verdict]],
        personal: bool,
        is_paper: bool = False,
        words: Messages = _ENGLISH,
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
            _filled(words.template(template), item=item, features=words.listing(names))
            for template in dict.fromkeys(templates.values())
            if (names := [name for name, found in reasons if templates[found] == template])
        ]
        return " ".join(parts) or (self.no_reasons and words.template(self.no_reasons))


def _filled(template: str, **values: str) -> str:
    return PLACEHOLDER.sub(lambda match: values[match[1]], template)


def evidence_line(
    name: str,
    praised: int,
    criticised: int,
    found: Verdict,
    raised: int,
    reviews: int,
    words: Messages = _ENGLISH,
) -> str:
    it = "them" if is_plural(name) else "it"  # the other languages' sentences need no pronoun
    here = words.count("{count} reviewer praises {it}", "{count} reviewers praise {it}", praised, it=it)
    here = here if praised else words.say("no reviewer praises {it}", it=it)
    if criticised:
        both = "{praise}, {count} criticises {it}", "{praise}, {count} criticise {it}"
        here = words.count(*both, criticised, praise=here, it=it)
    if hedged := {"thin": "so far {counts}", "mixed": "opinion is mixed: {counts}"}.get(found):
        here = words.say(hedged, counts=here)
    own = "{counts}; you mentioned {it} in {raised} of your {count} reviews"
    return words.count(own, own, reviews, counts=here, it=it, raised=raised) if raised > 1 else here


def because_line(name: str, sources: Sequence[str], words: Messages = _ENGLISH) -> str:
    """Without the concept itself, of which the evidence line speaks."""
    others = words.listing([each for each in sources if each != name])
    return words.say("for you because you have mentioned {features}", features=others) if others else ""


def apart_line(times: float | None, rivals: int, words: Messages = _ENGLISH) -> str:
    """Rounded down, so that it claims no more than is so."""
    if times is None:
        none = "none of {count} similar items is praised for this"
        return words.count(none, none, rivals)
    if times < 2:
        more = int(10 * times - 10) * 10
        return words.say("praised {share}% more often here than for similar items", share=more)
    if times < 3:
        return words.say("praised twice as often here as for similar items")
    if times >= 11:
        return words.say("praised over 10 times as often here as for similar items")
    often = "praised {count} times as often here as for similar items"
    return words.count(often, often, int(times))


def caveat_line(
    name: str, praised: int, criticised: int, found: Verdict, raised: int, words: Messages = _ENGLISH
) -> str:
    subject, be = name, "are" if is_plural(name) else "is"
    if raised == 2:
        subject = words.say("{name}, which you have mentioned twice,", name=name)
    elif raised > 2:
        often = "{name}, which you have mentioned {count} times,"
        subject = words.count(often, often, raised, name=name)
    if not praised and not criticised:
        return words.say("{subject} {be} never praised here.", subject=subject, be=be)
    blame = "{subject} {be} criticised by {count} reviewer", "{subject} {be} criticised by {count} reviewers"
    here = words.count(*blame, criticised, subject=subject, be=be)
    praise = "{criticism} and praised by {count}"
    here = (
        words.count(praise, praise, praised, criticism=here)
        if praised
        else words.say("{criticism} and praised by none", criticism=here)
    )
    ending = {"thin": "{counts} so far.", "mixed": "{counts}, so opinion is mixed."}.get(found, "{counts}.")
    return words.say(ending, counts=here)


def unmet_line(names: Sequence[str], words: Messages = _ENGLISH) -> str:
    return words.say("Not met: praise does not lead for {features}.", features=words.listing(names))
