"""HTML entities, which exports leave in names, titles and reviews."""

import html
import re

_ENTITY = re.compile(r"&(?:amp;)?(#?\w{1,30};)")


def unescaped(text: str) -> str:
    """Decodes HTML entities, also those that a feed has escaped twice. Without its ";", "&notes" is text."""
    return _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)
