"""A review's text, put together from its headline, its body and what the reviewer liked and disliked."""

import json
import re
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basics import limits
from loaders.tables.bad_rows import TOO_LONG
from loaders.tables.cells import NESTED, TEXT, converted, lengths, matches
from loaders.tables.fields import reject_nested
from loaders.tables.options import ReviewOptions
from loaders.tables.shelf import ENCLOSED_ROW
from loaders.tables.table import Table

TEXT_NAMES = {
    "text": """text review_text review_body body review_content content review comment comments
        comment_content review_comment message reviews.text""",
    "headline": "headline review_headline review_title summary review_summary title reviews.title",
    "pros": """pros liked positive_review review_positive review_pros review_text_liked liked_text
        positives positive advantages""",
    "cons": """cons disliked negative_review review_negative review_cons review_text_disliked disliked_text
        negatives negative disadvantages""",
}
# What a form or a person puts where there is nothing to say. A flag or a count says nothing either.
_NOTHING = re.compile(
    r"[\W\d_]*(n/?a|nan|nil|null|true|false|yes|no|nope|there are no comments available for this review"
    r"|no (negative|positive|con|pro|comment|complaint|issue|problem)s?"
    r"|(absolutely |there (was|is) )?(nothing|none)"
    r"( (really|at all|much|so far|yet|in particular|to (dislike|mention|report|say|complain about)))*"
    r")?[\W\d_]*",
    re.IGNORECASE,
)
_PLACEHOLDER_LENGTH = 80


def whole_texts(table: Table, options: ReviewOptions, bodies: pa.Array) -> pa.Array:
    """The headline on a line above the body, and lines of "Pros: ..." and "Cons: ..." below it."""
    if not table.columns.keys() & {"text", "pros", "cons"} and "headline" not in options.columns:
        table.columns.pop("headline", None)  # beside bare ratings, a "title" is the item's
    texts = bodies
    if "headline" in table.columns:
        reject_nested(table, "headline")
        texts = _below(table["headline"], texts)
    for field in ("pros", "cons"):
        if field in table.columns:
            section = converted(table[field], partial(_section, field.capitalize()))
            texts = pc.if_else(lengths(section) > 0, _below(pc.utf8_rtrim(texts, "\n"), section), texts)
    reject_nested(table, "text")
    table.reject(
        lengths(texts) > limits.TEXT_LENGTH,
        "text",
        TOO_LONG,
        f"the text in {{column}} is longer than {limits.TEXT_LENGTH:,} characters. Shorten it.",
    )
    if len(enclosing := np.flatnonzero(matches(bodies, ENCLOSED_ROW) & table.kept)):
        table.notes.append(
            f"{table.bad.place(table.lines[enclosing[0]])}: the text seems to hold the rows below it. If it "
            'does, a stray quotation mark encloses them: write it as "" inside a quoted value.'
        )
    return texts


def _below(upper: pa.Array, lower: pa.Array) -> pa.Array:
    separators = pc.if_else(lengths(upper) > 0, pa.scalar("\n", TEXT), pa.scalar("", TEXT))
    return pc.binary_join_element_wise(upper, lower, separators)


def _section(heading: str, cell: str) -> str:
    if cell.startswith(NESTED):
        cell = ", ".join(entry for entry in json.loads(cell[1:]) if isinstance(entry, str) and cell[1] == "[")
    says_nothing = len(cell) < _PLACEHOLDER_LENGTH and _NOTHING.fullmatch(cell)
    return "" if says_nothing else f"{heading}: {' '.join(cell.split())}"
