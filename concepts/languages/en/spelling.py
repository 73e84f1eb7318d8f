"""The one spelling under which a feature's plurals and variants fall together."""

import re
import unicodedata
from functools import lru_cache

from concepts.languages.en.dictionary import base_forms, can_be, is_word
from concepts.languages.language import ENGLISH

# Nouns whose singular is another thing, or is never said.
_KEPT_PLURALS = ENGLISH.words("kept_plurals")
_SINGULAR_ENDINGS = ("ss", "us", "is", "'s", "men")
_AMERICAN_SPELLINGS = [
    (re.compile(british), american)
    for british, american in [
        (r"(?<=\w{3})our(?=$|ing|ite|ation)", "or"),
        (r"(?<=\w[bt])re$", "er"),
        (r"(?<=\w{3})is(?=er$|ation$)", "iz"),
        (r"^tyre$", "tire"),
        (r"^grey$", "gray"),
        (r"^aluminium$", "aluminum"),
        (r"^jewellery$", "jewelry"),
        (r"^programme$", "program"),
        (r"^mould", "mold"),
        (r"^licence$", "license"),
        (r"^yoghurt$", "yogurt"),
        (r"^omelette$", "omelet"),
        (r"^ambiance$", "ambience"),
        (r"^adaptor$", "adapter"),
        (r"^guage$", "gauge"),
    ]
]
_SEPARATORS = re.compile(r"[\s_\x00-\x1f-]+")
_NO_LETTERS = re.compile(r"[/.']")
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")


@lru_cache(maxsize=2**16)
def canonical(term: str) -> str:
    """Lower case, American spelling, the last word singular: "Battery-Packs" gives "battery pack"."""
    words = [word for word in _SEPARATORS.split(plain(term)) if word]
    if not words:
        return term.strip()
    words = [_american(word) for word in (*words[:-1], singular(words[-1]))]
    return "".join(words) if len(words) == 2 and can_be("".join(words), "NOUN") else " ".join(words)


@lru_cache(maxsize=2**16)
def word_key(words: str) -> str:
    """What all ways to write a term have in common: "Wi-Fi" and "wifi", "paninis" and "panini"."""
    *first, last = canonical(words).split() or [""]
    if len(last) > 2 and not is_word(last):
        last = last.removesuffix("s")
    return _NO_LETTERS.sub("", "".join([*first, last])) or words


def plain(word: str) -> str:
    """Lower case, with straight apostrophes and without accents."""
    if word.isascii():
        return word.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", word.lower()))
    return unicodedata.normalize("NFC", bare).replace("’", "'")


def singular(word: str) -> str:
    if word in _KEPT_PLURALS or not word.endswith(("s", "teeth", "men")):
        return word
    if bases := base_forms(word, "NOUN"):
        # The dictionary has "bars" as a noun of its own, and makes "leave" of "leaves".
        return min(bases, key=lambda base: (not base.endswith("f"), base == word))
    if word.endswith("ies") and is_word(base := word[:-3] + "y"):
        return base
    return word if is_word(word) or len(word) < 4 or word.endswith(_SINGULAR_ENDINGS) else word[:-1]


def is_plural(name: str) -> bool:
    """Whether a concept's name takes "are". "Windows" and "ChromeOS" do not."""
    head = name.partition(" of ")[0].partition(" for ")[0].rpartition(" ")[2]
    return " and " in name or (head.islower() and (singular(head) != head or head in _KEPT_PLURALS))


@lru_cache(maxsize=2**16)
def _american(word: str) -> str:
    for british, american in _AMERICAN_SPELLINGS:
        respelt = british.sub(american, word)
        if respelt != word and can_be(respelt, "NOUN") and word != "timbre":
            return respelt
    return word
