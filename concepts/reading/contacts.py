"""Links, e-mail addresses and phone numbers, whole or disguised."""

import re
from collections.abc import Iterator

# Endings that are also words count only before a path, since "good.It" is two sentences.
_ENDINGS = (
    "com|net|org|edu|gov|info|biz|io|co|app|dev|xyz|shop|store|online|site|link|club|blog|ly|tv|gg"
    "|uk|de|fr|nl|eu|ch|pl|es|ca|au|nz|ru|cn|jp|br|mx|za"
)
_DOT, _AT = r"(?:\ ?[\[({]dot[\])}]\ ?|\ dot\ |\ ?[\[(]\.[\])]\ ?)", r"(?:\ ?[\[({]at[\])}]\ ?|&\#0?64;)"
_ADDRESS = re.compile(
    rf"""(?<![\w.+-]) (?: (?:h[tx]{{2}}ps?|ftp)(?::|\b)\S* | www\b\S*
        | [\w.+-]{{0,64}}+ (?:[@＠]|{_AT}) [a-z_][\w.-]+ (?:{_DOT}\w+)*
        | [\w.+-]{{1,64}}+ \ (?:@|at)
          \ (?:gmail|yahoo|hotmail|outlook|icloud|aol|proton\w*|[\w-]+(?:\.|{_DOT})(?:{_ENDINGS})\b)\S*
        | [\w.-]{{1,80}}? \w (?: \.(?-i:{_ENDINGS}|COM|Com|NET|ORG) | {_DOT}(?:{_ENDINGS})
          | (?:\ \.\ ?|\.\ )(?:com|org) )\b (?:[./]\S+)?
        | [\w.-]{{0,80}}? [a-z]\.(?-i:[a-z]{{2,12}})/\S+ | \d{{1,3}}(?:\.\d{{1,3}}){{3}}[:/]\S+ )""",
    re.IGNORECASE | re.VERBOSE,
)
# Most texts have none of these signs, and that is quick to see.
_SIGNS = "@ ＠ 64; ttp txp xxp ftp www dot at] at) at} [.] (.) gmail yahoo hotmail outlook icloud".split()  # noqa: SIM905
_DOT_IN_A_NAME = re.compile(r"\.(?:[a-z]| ?(?:com|org)\b)")
_DIGIT = "zero|oh|one|two|three|four|five|six|seven|eight|nine"
_DIGITS, _SEVEN_DIGITS = _DIGIT.split("|"), re.compile(r"[0-9](?:\D{0,3}[0-9]){6}")
_NUMBER = re.compile(r"(?<![\w$€£.,])[+(]{0,2}\d(?:[ ()./\u2010-\u2015-]{0,3}\d){6,}")
_IN_WORDS = re.compile(rf"\b(?:(?:{_DIGIT})[ ,-]+){{6,}}(?:{_DIGIT})", re.IGNORECASE)
_IN_LETTERS = re.compile(r"8\d\d-[A-Z\d-]{0,4}[A-Z][A-Z\d-]{4,}")  # 1-800-FLOWERS
# Dates, then sizes and gauges, then a range of round numbers.
_NO_PHONE = re.compile(
    r"""(?: \d{4}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/.]\d\d?[-/.](?:\d\d){1,2} | (?:19|20)\d\d[-/](?:19|20)\d\d )
        (?:[ /()-]+[\d/.-]{1,10})?
    | \d{1,3}\.\d\d?(?:[ /()-]+\d{1,3}(?:\.\d\d?)?)+ | 0?\d\d(?:[-/]0?\d\d){5} | [1-9]\d?(?:[ /-]+\d\d?)+
    | \d{1,4}0\ ?[-/]\ ?\d{1,4}00""",
    re.VERBOSE,
)
_CALLING = re.compile(
    r"\b(?:call|phone|tel|text|ring|dial|whatsapp|cell|mobile|contact|reach|(?:his|her|my|their) number)",
    re.IGNORECASE,
)
_OF_A_PRODUCT = re.compile(
    r"\b(?:model|part|item|sku|isbn|upc|ean|asin|version|firmware)(?: n[ou]\w*)?\W{0,3}(?:is )?\Z",
    re.IGNORECASE,
)
_LOCAL_NUMBER, _FULL_NUMBER_DIGITS = re.compile(r"\d{3,4}[ .-]\d{4}"), 9


def contacts_in(text: str) -> Iterator[tuple[int, int]]:
    lower = text.lower()
    if _DOT_IN_A_NAME.search(lower) or any(map(lower.__contains__, _SIGNS)):
        yield from (found.span() for found in _ADDRESS.finditer(text))
    if sum(map(lower.count, _DIGITS)) > 6:
        yield from (found.span() for found in _IN_WORDS.finditer(text))
    yield from (found.span() for found in _IN_LETTERS.finditer(text))
    for number in _NUMBER.finditer(text) if _SEVEN_DIGITS.search(text) else ():
        before = text[max(number.start() - 30, 0) : number.start()]
        is_long = sum(map(str.isdigit, number[0])) >= _FULL_NUMBER_DIGITS or _LOCAL_NUMBER.fullmatch(
            number[0]
        )
        if not _OF_A_PRODUCT.search(before) and (
            _CALLING.search(before) or (is_long and not _NO_PHONE.fullmatch(number[0]))
        ):
            yield number.span()
