"""What a text's lines and headings say of the opinions that a reader found in it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import pandas as pd

from concepts.languages.en.phrases import can_name_a_feature
from concepts.languages.language import ENGLISH
from concepts.reading.tags import LINE_BREAK, shows_markup

HEADINGS = [
    ("Pros", "Cons"),
    ("Pro", "Con"),
    ("Liked", "Disliked"),
    ("Likes", "Dislikes"),
    ("Positives", "Negatives"),
    ("The good", "The bad"),
    ("Pluses", "Minuses"),
]
_SIDES = {heading.lower(): side for pair in HEADINGS for heading, side in zip(pair, (1, -1), strict=True)}
_HEADING = re.compile(
    rf"(?:(?<![a-z] )\b|(?=[A-Z]))((?i:{'|'.join(_SIDES)}))(?: *:|(?<=[sS]) *(?:[-–] |[\r\n]))[\s*+•–-]*"
)
_END_OF_A_LINE, _END_OF_A_LIST = re.compile(r"\n|\. |\Z"), re.compile(r"\n\s*\n|\Z")
_ENTRY = re.compile(r"\b(?!and |or )\w(?:(?! and | or | & | - )[\w '’-])*(?<! )")
# With one of these a list is prose, or says that there is nothing to list.
_PROSE = ENGLISH.words("prose")
_MOST_HEADINGS, _LONGEST_LIST, _MOST_WORDS_OF_AN_ENTRY = 20, 250, 4
_LISTED_CONFIDENCE, _LISTED_STRENGTH = 0.85, 0.4  # the first is what the readers give such entries
_FINISHED_LINE = re.compile(rf"[.!?]\s*(?:{LINE_BREAK.pattern})", re.IGNORECASE)

Row = dict[str, Any]


def laid_out(texts: Sequence[str], read: Sequence[str], opinions: pd.DataFrame) -> pd.DataFrame:
    """`read` is what the reader was given of `texts`. Only texts with a heading or markup are touched."""
    touched = [
        number
        for number, (text, given) in enumerate(zip(texts, read, strict=True))
        if text != given or shows_markup(text, 0, len(text)) or (":" in text and _HEADING.search(text))
    ]
    is_touched, rows = opinions["review"].isin(touched), {number: list[Row]() for number in touched}
    for row in opinions[is_touched].to_dict("records"):
        rows[row["review"]].append(row)
    for number, own in rows.items():
        for side, heading, start, end in _sections(read[number]):
            _without_the_heading(read[number], own, heading, start)
            for entry in _bare_entries(read[number], start, end):
                _as_listed(own, number, entry, side)
        for row in own:
            _within_its_line(texts[number], read[number], row)
    changed = pd.DataFrame([row for own in rows.values() for row in own], columns=opinions.columns)
    both = pd.concat([opinions[~is_touched], changed.astype(opinions.dtypes)])
    return both.sort_values(["review", "start"], kind="stable", ignore_index=True)


def _sections(text: str) -> Iterator[tuple[int, int, int, int]]:
    """The side, and the offsets of the heading, of what stands under it, and of the end of that."""
    headings = list(islice(_HEADING.finditer(text), _MOST_HEADINGS))
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        ending = _END_OF_A_LIST if "\n" in heading[0] else _END_OF_A_LINE
        end = ending.search(text, heading.end(), following.start() if following else len(text))
        yield _SIDES[heading[1].lower()], *heading.span(), end.start() if end else len(text)


def _without_the_heading(text: str, rows: list[Row], heading: int, start: int) -> None:
    """The readers take "Cons" for the opinion's words. It gives the side, but is no phrase and no quote."""
    before = len(text[:heading].rstrip(" .,;\n"))
    for row in rows:
        if heading <= row["opinion_start"] < start and row["opinion_end"]:
            row["opinion_start"] = start
        if heading <= row["start"] < start < row["quote_end"] and not row["named"]:
            row.update(start=start, end=row["quote_end"])
        if row["quote_start"] < start <= row["start"]:
            row["quote_start"] = start
        elif row["start"] < before < row["quote_end"]:
            row.update(end=min(row["end"], before), quote_end=before)
    rows[:] = [row for row in rows if not heading <= row["start"] < start]


def _bare_entries(text: str, start: int, end: int) -> list[re.Match[str]]:
    if end - start > _LONGEST_LIST or not _PROSE.isdisjoint(re.findall("[a-z]+", text[start:end].lower())):
        return []
    entries = ((entry, entry[0].lower().split()) for entry in _ENTRY.finditer(text, start, end))
    return [
        entry
        for entry, words in entries
        if len(words) <= _MOST_WORDS_OF_AN_ENTRY and can_name_a_feature(words[-1])
    ]


def _as_listed(rows: list[Row], review: int, entry: re.Match[str], side: int) -> None:
    """What an entry names takes its heading's side, unless other words of the entry judge it."""
    start, end = entry.span()
    here = [row for row in rows if start <= row["start"] < end]
    if " " in entry[0] and any(start <= row["opinion_start"] < row["opinion_end"] <= end for row in here):
        return
    rows[:] = [row for row in rows if row["named"] or row["polarity"] == side or row not in here]
    if not any(row["named"] or (row["polarity"] == side and row["implies"]) for row in here):
        here.append({"review": review, "named": True, "start": start, "end": end, "polarity": 0})
        here[-1].update(implies="", itself=False, capitalised=False)
        rows.append(here[-1])
    for row in here:
        if row["polarity"] != side:
            row.update(polarity=side, confidence=_LISTED_CONFIDENCE, opinion_start=0, opinion_end=0)
            row.update(quote_start=start, quote_end=max(end, row["end"]), strength=_LISTED_STRENGTH)


def _within_its_line(text: str, read: str, row: Row) -> None:
    """A quote ends at a line break and shows no markup. A finished line takes no verdict from another."""
    start, end = row["quote_start"], row["quote_end"]
    if LINE_BREAK.search(read, start, end):
        opinion = row["opinion_start"] if row["opinion_start"] < row["opinion_end"] else row["start"]
        if _FINISHED_LINE.search(read, *sorted((row["start"], opinion))):
            row.update(polarity=0, confidence=0.0, opinion_start=0, opinion_end=0)
        before = [start, *(found.end() for found in LINE_BREAK.finditer(read, start, row["start"]))]
        after = LINE_BREAK.search(read, row["end"], end)
        start, end = before[-1], after.start() if after else end
        end = max(start + len(read[start:end].rstrip(" .,;:!")), row["end"])
        start = min(end - len(read[start:end].lstrip(" *+–-")), row["start"])
        row.update(quote_start=start, quote_end=end, strength=row["strength"] * (start <= opinion < end))
    if text[start:end] != read[start:end] or shows_markup(text, start, end):
        row["strength"] = 0.0
