"""Swearing and slurs, however they are masked: "sh1t", "f***", "a$$", "f u c k"."""

import re
import unicodedata
from functools import cache, lru_cache

from concepts.languages.language import ENGLISH

_LOOKALIKES = str.maketrans("0134579@$!|€аеіорсухкѕυ", "oieastgasiieaeiopcyxksu")
_TOKEN = re.compile(r"[^\s,;:()\[\]\"“”/]+")
_SPELLED_OUT = re.compile(r"(?<![\w'’])(?:\w[ .*_-]){2,12}\w(?!\w)")
_PART = re.compile(r"[a-z]+")
# Letters struck out of a word, or a run of symbols in its place.
_MASKED = re.compile(
    r"""\b[a-z]{1,2}\*+[a-z] | f\*+[cuk] | [a-z]\*+[a-z]{1,2}\b | [a-z]\*\*+[a-z]
    | (?<![\w*])(?:[a-z]{1,4}[*#]{2} | f\* | (?:sh|fu|shi|fuc)[*#])
    | \*\*(?:ing?|ed|holes?|ck|it)\b | ^\*(?:uck|hit)
    | (?!\$\$|\*\*|\#\#|%\*)[@#$%&*][@#$%&*!]{2}(?![\d!]*\d)(?<!!!) | [a-z][@#%&][@#$%&*!] | [a-z]\*[@#$%&]
    | \b(?:f|sh|b|d|c)[@#%?](?:ck|t\b|tch|mn|nt)
    | \b(?:f|fu|s|sh|b|bi|d|c|n|a)(?:[-_.]{2,5}|xx+|_)(?:c?k|t|t?ch|h|m?n|nt|g*er|hole)
      (?:s|ed|ing?|ty|ers?)?\b
    | \b(?:f[-.]ck|sh[-.]t\b|b[-.]tch|a-hole|n-word) | \bf(?:[-_.'’]+(?:ing?|n|ed|word|bomb)\b | [-_]{3})""",
    re.VERBOSE,
)
_ENTITY = re.compile(r"&#?\w{1,8};")
_DRAWN_OUT = re.compile(r"(.)\1\1+")


def swears(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]` holds such a word, or a piece of one."""
    text = _ENTITY.sub(lambda found: " " * len(found[0]), text)
    first, last = text.rfind(" ", 0, start + 1) + 1, (text + " ").find(" ", end - 1)
    if any(map(_is_foul, _TOKEN.findall(text, first, last))):
        for token in _TOKEN.finditer(text, first, last):
            is_shown = token.start() < end and start < token.end()
            if is_shown and _is_foul(token[0]) and not _is_innocent(text, token):
                return True
    spelled = [re.sub(r"[\W_]", "", found) for found in _SPELLED_OUT.findall(text, first, last)]
    return any(_is_foul(word) or _is_foul(word[1:]) for word in spelled)


@lru_cache(maxsize=2**16)
def _is_foul(token: str) -> bool:
    letters = unicodedata.normalize("NFKD", token.casefold())
    written = "".join(each for each in letters if unicodedata.category(each) not in ("Mn", "Cf"))
    if _MASKED.search(written):
        return True
    # A model number has more digits than a masked word: "A55", "4S5".
    is_a_number = 2 * sum(map(str.isdigit, written)) > len(written) or len(written) < 3
    unmasked = "" if is_a_number else written.rstrip("!.?").translate(_LOOKALIKES)
    words = _PART.findall(re.sub(r"\w*\d\w*", "", written)) + _PART.findall(unmasked)
    spellings = {_DRAWN_OUT.sub(run, word) for word in words for run in (r"\1", r"\1\1")}
    return any(map(_patterns()[0].fullmatch, spellings))


def _is_innocent(text: str, token: re.Match[str]) -> bool:
    near = _patterns()[1].finditer(text, max(token.start() - 30, 0), token.end() + 40)
    return any(found.start() < token.end() and token.start() < found.end() for found in near)


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    foul = "|".join(" ".join(ENGLISH.lines("swearing")).split())
    return re.compile(foul), re.compile("|".join(ENGLISH.lines("innocent")), re.IGNORECASE)
