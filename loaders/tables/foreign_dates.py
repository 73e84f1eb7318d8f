"""Dates in the words of other languages: "4. Mai 2021", "4 de mayo de 2021", "2021年5月4日"."""

import calendar
import re
from functools import cache

_LANGUAGES = ("de", "es", "fr", "pt", "it", "nl", "ru", "tr")
_CLOCK = r"(?:\D{1,12}?(\d\d?)[:h時时](\d\d)(?:[:分](\d\d))?)?"
_WORDED = re.compile(
    rf"(?:(?<!\d)(\d\d?)(?:\.|er|º|°)? ?(?:de )?)?([^\W\d_]{{3,12}})\.?,? (?:del? )?(\d{{4}}){_CLOCK}"
)
_IDEOGRAPHIC = re.compile(rf"(\d{{4}}) ?[年년] ?(\d\d?) ?[月월] ?(?:(\d\d?) ?[日号일])?{_CLOCK}")
_ENGLISH = {name.lower() for name in (*calendar.month_name, *calendar.month_abbr, "sept")}
_LONGEST = 120


def in_numbers(written: str) -> str:
    """As ISO 8601 has it, or else as it was."""
    lower = written[:_LONGEST].replace("İ", "i").lower()
    if found := _IDEOGRAPHIC.search(lower):
        year, month, day, *clock = found.groups()
    elif (found := _WORDED.search(lower)) and (
        found[2] not in _ENGLISH or re.search(r"\d\. | de ", found[0])
    ):
        day, name, year, *clock = found.groups()
        month = _months().get(name)
    else:
        return written
    if not month:
        return written
    hour, minute, second = (int(part or 0) for part in clock)
    hour += 12 * (hour < 12 and bool(re.search(r"午後|下午|晚上|오후|\bp\.? ?m\b", lower)))
    return f"{year}-{int(month):02}-{int(day or 1):02} {hour:02}:{minute:02}:{second:02}"


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        name.lower().rstrip("."): number
        for language in (*_LANGUAGES, "de_AT")
        for width in ("abbreviated", "wide")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, language).items()
    }
