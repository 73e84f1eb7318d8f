"""Addresses that open Neo4j Browser with a query in its editor."""

import re
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import quote

REVIEWS_DRAWN = 4  # for each concept
EVIDENCE = f"""MATCH (item:Item {{id: $item}})
OPTIONAL MATCH (user:User {{id: $user}})
OPTIONAL MATCH (concept:Concept) WHERE concept.id IN $concepts
RETURN user, item, [place = (concept)-[:IS_A*]->() | place] AS places, COLLECT {{
  MATCH (concept)-[:IS_A*0..1]->(parent) WHERE (parent)-[:IS_A]->()
  MATCH attention = (user)-[:CARES_ABOUT]->()-[:IS_A*0..1]->(parent) RETURN attention
}} AS attention, COLLECT {{
  MATCH said = (item)<-[:ABOUT]-()-[mention:MENTIONS]->()-[:NAMES]->()-[:IS_A*0..]->(concept)
  WHERE mention.polarity = CASE WHEN concept.id IN $caveats THEN -1 ELSE 1 END
  RETURN said ORDER BY coalesce(mention.strength, 0) DESC LIMIT {REVIEWS_DRAWN}
}} AS evidence"""

# Text and parameter names in turn. The text is encoded once, since a batch makes a link for every answer.
_PARTS = [part if odd % 2 else quote(part) for odd, part in enumerate(re.split(r"\$(\w+)", EVIDENCE))]
_COMMA = quote(", ")
_UNSAFE = re.compile(r"\\u|[^\w .\-\U00010000-\U0010ffff]")
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\\u": '\\\\" + "u'}


def evidence_link(browser: str, user: str, item: str, reasons: Sequence[str], caveats: Sequence[str]) -> str:
    """Draws the concepts in the tree, the user's attention to their kin, and the item's reviews of them."""
    values = {
        "item": _encoded(item),
        "user": _encoded(user),
        "concepts": f"%5B{_COMMA.join(map(_encoded, [*reasons, *caveats]))}%5D",
        "caveats": f"%5B{_COMMA.join(map(_encoded, caveats))}%5D",
    }
    query = "".join(values[part] if odd % 2 else part for odd, part in enumerate(_PARTS))
    return f"{browser}{'&' if '?' in browser else '?'}cmd=edit&arg={query}"


@lru_cache(maxsize=2**14)
def _encoded(text: str) -> str:
    return quote(_literal(text), safe="")


def _literal(text: str) -> str:
    """A Cypher string. Browser cuts a link at `&` and `#` even when they are encoded, so they are escaped.

    Cypher reads `\\u` escapes before anything else, so a quote cannot be written that way, and no `u` may
    follow a backslash.
    """
    return f'"{_UNSAFE.sub(_escape, text)}"'


def _escape(found: re.Match[str]) -> str:
    return _ESCAPES.get(found[0]) or f"\\u{ord(found[0]):04x}"
