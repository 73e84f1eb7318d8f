"""Where a text names a person: a given name that is used as one, or any name beside a word for a person."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Literal

from concepts.languages.en.dictionary import is_word
from concepts.languages.en.function_words import FUNCTION_WORDS
from concepts.languages.language import ENGLISH

# What it takes for a word to be a name: nothing, a capital in mid-sentence, a word for a person, or "Mrs".
_Needs = Literal["nothing", "capital", "cue", "title"]
_ALSO_WORDS = ENGLISH.words("names_that_are_words")
_ROLE = """(?:wait(?:er|ress|person)|server|host(?:ess)?|manager|owner|bar(?:tender|man|maid|ista)|chef
    |gm|sommelier|bellhop|pilot|steward(?:ess)?|pharmacist|tutor|professor|realtor|lawyer
    |concierge|receptionist|clerk|(?:door|bell|sales|delivery\\ ?)(?:man|woman|boy|person)|porter|valet|butler
    |housekeeper|maid|cleaner|landl(?:ord|ady)|driver|courier|guide|captain|instructor|teacher|trainer|coach
    |doctor|dentist|nurse|vet|therapist|stylist|barber|mechanic|technician|plumber|installer|agent|rep
    |representative|advis[eo]r|assistant|associate|attendant|cashier|employee|supervisor|member|colleague
    |lady|gentleman|guy|girl|man|woman|wife|husband|partner|friend|son|daughter|sister|brother|author)s?"""
_TITLE = re.compile(r"\b(?:[Mm]rs?|Ms|[Dd]r|Miss|Mister|Madame?|Prof|Se[nñ]ora?|Signora?)(?:\. ?| )\Z")
_CUE_BEFORE = re.compile(
    rf"""\b(?: {_ROLE} (?:\ (?:was|is|called))? | named | name(?:\ is|\ was|['’]s|\ of)
        | (?:thanks?(?:\ you)?|kudos|shout[ -]?out)(?:\ to)? | ask\ for | (?:spoke|talked)\ (?:to|with)
        | (?:served|helped|greeted|assisted|welcomed|hosted)\ by ) [ ,:("“-]{{1,3}} \Z""",
    re.IGNORECASE | re.VERBOSE,
)
_CUE_AFTER = re.compile(
    rf"""(?-i:\ [A-Z][\w'’-]*\.?){{0,2}} (?-i:\ (?:and|&)\ [A-Z]\w+)? (?:
          (?:,\ ?|\ ?\(|\ -\ |\ (?:was|is|were|are)\ |\ (?=our|my))(?:our|my|the|an?|such\ an?)
          \ (?:\w+\ ){{0,2}}{_ROLE}
        | \ (?:at|from|in|on|behind)\ (?:the\ )?(?:front\ desk|reception|desk|bar|customer\ service|support)
        | \ (?:was|is|were|are)\ (?:(?:very|so|really|super|always|most|\w+ly)\ ){{0,2}}
          (?:(?:un)?(?:friendly|helpful|professional|kind(?!\ of))|rude|polite|attentive|knowledgeable
            |courteous|patient|gracious|welcoming|hospitable|personable|responsive|drunk|arrogant|condescending)
        | \ (?:\w{{3,}}ed|told|met|made|gave|brought|looked\ after|took\ (?:\w+\ )?care\ of)\ (?:us|me|our)
        | \ (?:and\ (?:his|her)|went\ (?:above|out\ of)) )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_THING_BEFORE = re.compile(
    r"\b(?:the|an?|this|these|san|santa|s[aã]o|ste?\.?|saint|los|las|fort|lake|mount|port|king|queen|prince|hotel"
    r"|casa|villa|chez|rue|via|piazza|plaza|hurricane) \Z",
    re.IGNORECASE,
)
_THING_AFTER = re.compile(
    r"(?: [A-Z]\w+)? (?i:street|st|road|rd|avenue|ave|boulevard|blvd|square|station|airport|park|bridge|beach"
    r"|bay|island|river|hills?|cent(?:er|re)|museum|market|tower|hotel|inn|resort|suites|salad|sauce|cake"
    r"|sandwich|burger|brand|model)\b"
)
_NEXT = re.compile(r"[ -]([^\W\d_]+)")
_SURNAMES = re.compile(r"(?:[ -](?:(?:de|van|von|al|bin) )?(?!I\b)[A-ZÀ-Þ][\w'’]*){0,2}")
_MID_SENTENCE = re.compile(r"\b[a-z]+,? \(?\Z")
_SURNAME_AND_DEED = re.compile(r" ([A-Z][a-z]+) (?:\w+ly )?(?:\w{3,}ed|made|gave|took|brought|came|said)\b")
_WORD = re.compile(r"[^\W\d_]{2,}+(?!['’]t\b|\d)")
_REACH = 25
# Of a word's uses in a corpus, those with a capital and those that are plainly of a person.
_CAPITAL_SHARE, _PERSON_SHARE, _LEAST_USES = 0.9, 0.15, 2


def people_in(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The offsets of the names, with their surnames, that overlap `text[start:end]`."""
    first = text.rfind(" ", 0, max(start - _REACH, 0)) + 1
    for word in _WORD.finditer(text, first, end + _REACH):
        if word.start() < end and (needs := _needs(word[0])) and _is_a_person(text, word, needs):
            surnames = _SURNAMES.match(text, word.end()) or word
            if surnames.end() > start:
                yield word.start(), surnames.end()


def names_a_person(text: str, start: int, end: int) -> bool:
    return any(people_in(text, start, end))


def regulars(spans: Iterable[tuple[str, int, int]]) -> frozenset[str]:
    """The words that so often name a person that they always do: "Zola thought of everything"."""
    uses, capitals, people = Counter[str](), Counter[str](), Counter[str]()
    for text, start, end in spans:
        uses[word := text[start:end].lower()] += 1
        if text[start].isupper() and word.isalpha():
            capitals[word] += 1
            people[word] += names_a_person(text, start, end)
    return frozenset(
        word
        for word, count in people.items()
        if count >= max(_LEAST_USES, _PERSON_SHARE * uses[word])
        and capitals[word] >= _CAPITAL_SHARE * uses[word]
    )


def is_given_name(word: str) -> bool:
    """Whether it is a name wherever it stands, whatever its case."""
    return _needs(word.lower()) == "nothing"


@lru_cache(maxsize=2**16)
def _needs(word: str) -> _Needs | None:
    names, things = _lists()
    plain, has_capital = _plain(word), word[:1].isupper()
    if plain in FUNCTION_WORDS and plain not in _ALSO_WORDS:
        return None
    if plain in _ALSO_WORDS:
        return "capital" if word.istitle() else "cue" if has_capital else None
    if plain in names and plain not in things:
        return "nothing"
    is_name = plain in names or plain.title() in names
    if not has_capital:
        return "cue" if is_name and not is_word(plain) else None
    if is_word(plain):
        return "cue" if is_name else "title"
    if is_name and word.istitle() and plain not in things:
        return "nothing" if len(word) > 3 else "capital"
    return "cue" if is_name or word.istitle() else None


def _is_a_person(text: str, word: re.Match[str], needs: _Needs) -> bool:
    start, end = word.span()
    before = text[max(start - _REACH, 0) : start]
    if _TITLE.search(before[-9:]):
        return not _is_a_listed_thing(before, word[0], "")
    if needs == "title":
        return False
    following = found[1] if (found := _NEXT.match(text, end)) else ""
    if _is_a_listed_thing(before, word[0], following):
        return False
    if _CUE_BEFORE.search(before):
        return True
    if _THING_BEFORE.search(before[-11:]):
        return False
    deed = _SURNAME_AND_DEED.match(text, end)
    if _CUE_AFTER.match(text, end) or (deed and not is_word(deed[1].lower())):
        return True
    if needs == "cue" or _THING_AFTER.match(text, end):
        return False
    has_surname = following.istitle() and following.lower() not in FUNCTION_WORDS
    return (
        needs == "nothing"
        or has_surname
        or following in ("was", "is", "and")
        or bool(_MID_SENTENCE.search(before))
    )


def _is_a_listed_thing(before: str, word: str, following: str) -> bool:
    previous = before.rstrip(" .-").rpartition(" ")[2]
    pairs = (_plain(f"{previous} {word}"), _plain(f"{word} {following}"))
    return any(pair in _lists()[1] or pair.removesuffix("s") in _lists()[1] for pair in pairs)


def _plain(word: str) -> str:
    return unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode().lower()


@cache
def _lists() -> tuple[frozenset[str], frozenset[str]]:
    names, things = (
        frozenset(entry.strip() for line in ENGLISH.lines(name) for entry in line.split(","))
        for name in ("given_names", "named_things")
    )
    return names, things - {""}
