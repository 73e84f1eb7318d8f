"""The markup that reviews come with: HTML, a forum's tags, Markdown and tick boxes."""

import re
from collections.abc import Iterator

# A cross is an empty box before one word. Before more it marks a complaint.
EMPTY_BOX = r"(?:[☐□▢◻◽⬜❏❑🔲🔳⚪○◯⭕]|\[ ?\]|\( \)|[❌✖](?=\W{0,3}\w{1,30}+ {0,3}(?:[❌✖✅✔\n]|$)))"
TICKED_BOX = r"(?:[☑☒✓✔✅❌✗✘■▣◼◾⬛⚫●◉🔘🗹🗸]|\[ ?[xX+*] ?\]|\([xX]\))"
LINE_BREAK = re.compile(r"[\n\r•\u2028\u2029]|</?(?:br|p|li|div|h\d)\b[^<>\n]{0,200}>", re.IGNORECASE)
BLOCK_TAG = re.compile(r"\[/?(?:h\d|o?list|\*|hr|table|tr|td|th|p|br|center)(?:=[^\]\n]{0,200})?\]", re.I)
INLINE_TAG = re.compile(r"\[/?(?:[biu]|url|color|size|font|code|noparse|em)(?:=[^\]\n]{0,300})?\]", re.I)
# Spoilers, what is struck out, and another's words. A tag that is never closed hides the rest of the text.
HIDDEN = re.compile(
    r"""  \[(spoilers?|strike|s(?=\]\w.{0,300}?\[/s\])|quote|img)(?:=[^\]\n]{0,200})?\] .*? (?:\[/\1\]|\Z)
        | <(spoiler|strike|s|del|blockquote|details)(?:\ [^<>]{0,200})?> .*? (?:</\2>|\Z)
        | <(\w{1,9})\ [^<>]{0,100}spoiler[^<>]{0,100}> .*? (?:</\3>|\Z)
        | \(view\ spoiler\) .*? (?:\(hide\ spoiler\)\]?|\Z)
        | (?:>|&gt;)![^\n<>]{1,2000}?!(?:<|&lt;) | ~![^~]{1,2000}!~
        | \|\|[^\s|][^|]{0,2000}(?<!\s)\|\| | (?<!~)~~\w[^~\n]{0,2000}(?<!\s)~~(?!~)""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
# Any of the above, or a piece that would show as a mark.
_ANY_MARKUP = re.compile(
    rf"""</?[a-z][^<>\n]{{0,200}}> | &lt;/?[a-z]\w{{0,9}}\ ?/?&gt; | \[/\w{{1,9}}\]
        | \]\( | (?<!\S)\#{{1,6}}\ (?!\d)
        | \[(?:spoilers?|strike|quote|img)\b | \*\*\w | \w\*\* | __\w | \w__
        | ~~ | \|\| | >! | !<(?![/\w]) | `\w+`
        | [☐□▢◻⬜🔲🔳☑☒] | \[[ x]\] | {LINE_BREAK.pattern} | {BLOCK_TAG.pattern} | {INLINE_TAG.pattern}""",
    re.IGNORECASE | re.VERBOSE,
)
_OPTION = re.compile(r"(?:[☐□▢◻⬜🔲🔳]|\[ \])[^\n.!?<]*")
_END_OF_HIDDEN = re.compile(
    r"[\[<]/(?:spoilers?|strike|del|\w*quote)[\]>]|\(hide spoiler\)|!<(?![/\w])", re.I
)
_MARK = re.compile(r"[^\w ,.?'\"$%:;/!()-]|__")  # most texts have none, and that is quick to see


def shows_markup(text: str, start: int, end: int) -> bool:
    return bool(_MARK.search(text, start, end) and _ANY_MARKUP.search(text, start, end))


def markup_in(text: str) -> Iterator[tuple[int, int]]:
    """The offsets of tags and of what they hide. `text` may be cut short, and so lack a tag's mate."""
    if _MARK.search(text):
        for pattern in _ANY_MARKUP, HIDDEN, _OPTION:
            yield from (found.span() for found in pattern.finditer(text))
        if (closing := _END_OF_HIDDEN.search(text)) and not HIDDEN.search(text, 0, closing.end()):
            yield 0, closing.end()
