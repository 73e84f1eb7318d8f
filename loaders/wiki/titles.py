"""Page titles, written as MediaWiki writes them."""

import re
import unicodedata
from urllib.parse import parse_qs, unquote

from loaders.entities import unescaped

DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")
ADDRESS = re.compile(r"(?:https?://[^/]+|[\w.-]+\.[a-z]{2,}(?=/wiki/|/w/))(/[^?#]*)(?:\?([^#]*))?", re.I)


def clean_title(text: str) -> str:
    """Decode escapes, drop a `#section`, and turn underscores and runs of spaces into one space."""
    text = unescaped(unquote(text))
    if not text.isascii():
        text = unicodedata.normalize("NFC", DIRECTION_MARKS.sub("", text))
    return " ".join(text.partition("#")[0].replace("_", " ").split())


def capitalised(title: str) -> str:
    """Most wikis ignore the case of the first letter, and of no other."""
    first = title[:1].upper()
    return first + title[1:] if len(first) == 1 else title  # ß has no capital of one letter


def typed_title(text: str) -> str:
    """The title in what a person typed or pasted, which may be the page's address."""
    if address := ADDRESS.match(text.strip()):
        path, query = address.groups("")
        if named := parse_qs(query).get("title"):
            text = named[0]
        else:
            text = re.sub(r"^.*?/(?:wiki|index\.php)/|^/", "", path, count=1)
    return clean_title(text).removeprefix(":").strip()


def did_you_mean(suggestions: list[str]) -> str:
    if not suggestions:
        return "Check its spelling: only the case of the first letter is ignored."
    return f"Did you mean {' or '.join(repr(title) for title in suggestions)}?"
