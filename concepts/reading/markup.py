"""What of a text is not the reviewer's own plain words. It is blanked, so that offsets stay as they are."""

import re

from concepts.reading.notices import Notices, notices_in
from concepts.reading.tags import BLOCK_TAG, EMPTY_BOX, HIDDEN, INLINE_TAG, TICKED_BOX

_BOX = f"(?:{EMPTY_BOX}|{TICKED_BOX})"
_OPTIONS = re.compile(rf"(?:{_BOX}(?:(?!{_BOX})[^\n.!?<])*+(?:[.!?\s]|<br ?/?>)*+)++")
_QUESTION = re.compile(r"[^\n.!>]*(?:\s|<br ?/?>)*\Z")  # what a tick list answers
_LONGEST_QUESTION = 100
_HAS_EMPTY_BOX, _HAS_TICK = re.compile(EMPTY_BOX), re.compile(TICKED_BOX)
_MAY_HAVE_MARKUP = re.compile(r"[\[<~|(]")


def readable(text: str, notices: Notices) -> str:
    """Without notices, tick lists, spoilers, words that are struck out or cited, and a forum's tags."""
    for start, end in list(notices_in(text, notices)):
        text = _blanked(text, start, end)
    if "☐" in text or (_HAS_TICK.search(text) and _HAS_EMPTY_BOX.search(text)):
        for options in list(_OPTIONS.finditer(text)):
            question = _QUESTION.search(text, max(options.start() - _LONGEST_QUESTION, 0), options.start())
            text = _blanked(text, (question or options).start(), options.end())
    if _MAY_HAVE_MARKUP.search(text):
        text = HIDDEN.sub(lambda found: " " * len(found[0]), text)
        text = BLOCK_TAG.sub(lambda found: "\n".ljust(len(found[0])), text)
        text = INLINE_TAG.sub(lambda found: " " * len(found[0]), text)
    return text


def _blanked(text: str, start: int, end: int) -> str:
    return text[:start] + "\n".ljust(end - start) + text[end:]
