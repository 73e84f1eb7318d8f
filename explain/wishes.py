"""Free text, such as "quiet room, no fees", as concepts of a tree and as things for reviews to say.

A wish is read as the review that its author hopes to write. The words listed here are only its grammar.
"""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from concepts.hierarchy.trades import atlas
from concepts.languages.en.dictionary import can_be, is_word
from concepts.languages.en.function_words import FUNCTION_WORDS
from concepts.languages.en.phrases import LONGEST_TERM
from concepts.languages.en.spelling import word_key
from concepts.languages.language import ENGLISH
from concepts.languages.wishes import in_english
from concepts.reading.networks.heads import ALSO_IMPLIED
from concepts.tree import ConceptTree
from evidence.empty_terms import is_empty_word, is_venue
from evidence.sayings import NEGATION, SAYS, Saying
from explain.wish_senses import Lexicon, Sense, is_thrifty, lexicon_of, sense_of, wordings

# The likeness from which words mean a concept, and from which it stands in if no review says them.
MEANS, NEAR = 0.75, 0.55
SURE_PRAISE = 2.0  # log odds: "fresh oysters" only praises them, but "spicy chicken" is a kind of chicken
MISSPELT = 0.87  # difflib's ratio from which a word is taken for a term: one wrong letter in eight

BREAKS = ENGLISH.words("wish_breaks")
ARTICLES = ENGLISH.words("articles")
MUSTS = ENGLISH.words("musts")
REFUSALS = ENGLISH.words("refusals")
ASKING = MUSTS | ENGLISH.words("asking")
PRAISE = ENGLISH.words("wish_praise")
FILLER = FUNCTION_WORDS | ASKING | PRAISE | ENGLISH.words("wish_words")
_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)?|[,;.!?+&/]")


NO_CONCEPT = -1


class ReadWish(NamedTuple):
    concept: int
    words: str
    exact: bool = True
    must: bool = False
    saying: Saying | None = None
    is_said: bool = False  # the saying decides it, and the concept only stands in where that cannot be had
    beyond: str = ""  # the words that the concept does not stand for


class Wishes(NamedTuple):
    found: list[ReadWish]
    unknown: list[str]  # the words that nothing stands for
    unknown_must: bool  # whether a must-have gave no wish at all

    @property
    def notes(self) -> list[str]:
        if not self.found and not self.unknown:
            return ["The text names nothing that an item can be good at."]
        return [f'No concept stands for "{words}".' for words in self.unknown]


class _Word(NamedTuple):
    text: str  # or the several words of a term
    concept: int | None = None
    exact: bool = True

    @property
    def negates(self) -> bool:
        return self.concept is None and bool(NEGATION.fullmatch(self.text) or self.text in REFUSALS)

    @property
    def describes(self) -> bool:
        return self.concept is None and not self.negates and not _is_filler(self.text)


def read_wishes(tree: ConceptTree, text: str, must: bool = False) -> list[ReadWish]:
    """Words that cannot be read give a wish with neither a concept nor a saying."""
    if text in tree.number:
        return [ReadWish(tree.number[text], text, must=must)]
    text = text.removeprefix(SAYS)
    text = _in_english(tree, text) or text
    return [
        wish._replace(must=must or any(word.text in MUSTS for word in clause))
        for clause in _clauses(lexicon_of(tree), text)
        for wish in _read_clause(lexicon_of(tree), _as_stated(clause))
    ]


def _in_english(tree: ConceptTree, text: str) -> str | None:
    """Only if another language knows more of its words than English does."""
    lexicon, tokens = (
        lexicon_of(tree),
        [token for token in _TOKEN.findall(text.lower()) if token[0].isalpha()],
    )
    unknown = sum(not (is_word(x) or x in FILLER or word_key(x) in atlas().listing) for x in tokens)
    if not unknown or (text.isascii() and lexicon.concept(text.lower()) is not None):
        return None
    terms = {term: tree.ids[concept] for term, concept in tree.concept_of_term.items()}
    return in_english(text, terms | dict(zip(tree.ids, tree.ids, strict=True)), unknown)


def settled(read: Sequence[ReadWish], said: Sequence[Saying] = ()) -> Wishes:
    """Each wish once. A saying counts if it is among those that are `said`."""
    found: dict[object, ReadWish] = {}
    unknown: list[ReadWish] = []
    for wish in read:
        if wish.saying not in said:
            unknown += [wish] * bool(wish.beyond)
            wish = wish._replace(saying=None, is_said=False)
        key = wish.saying if wish.is_said else wish.concept
        if key != NO_CONCEPT and (wish.must or key not in found):
            found[key] = wish
    unknown_must = any(wish.must and wish.concept == NO_CONCEPT for wish in unknown)
    return Wishes(list(found.values()), list(dict.fromkeys(wish.beyond for wish in unknown)), unknown_must)


def saying_named(tree: ConceptTree, id: str) -> Saying:
    """The one that `find` gave this id. Any other words are searched for as they stand."""
    sayings = (wish.saying for wish in read_wishes(tree, id) if wish.saying and wish.saying.id == id)
    return next(sayings, None) or Saying(text := id.removeprefix(SAYS), ((text.lower().strip() or SAYS,),))


def _clauses(lexicon: Lexicon, text: str) -> Iterator[tuple[_Word, ...]]:
    """A term may hold a break: "fish and chips". A negation reaches over "or": "no hum or hiss"."""
    tokens, clause = _TOKEN.findall(text.lower().replace("’", "'").replace("\n", ",")), list[_Word]()
    while tokens:
        word = _first_word(lexicon, tokens[:LONGEST_TERM])
        if clause and clause[-1].negates and word.concept not in lexicon.listed and can_be(word.text, "VERB"):
            word = _Word(word.text)  # "does not break" is no wish for a stray concept of that name
        del tokens[: word.text.count(" ") + 1]
        if word.text in BREAKS or word.text in REFUSALS:
            yield tuple(clause)
            clause = [each for each in clause if each.negates and word.text in ("or", "nor")]
        clause += [word] * (word.text not in BREAKS)
    yield tuple(clause)


def _first_word(lexicon: Lexicon, tokens: list[str]) -> _Word:
    for length in range(len(tokens), 1, -1):
        words = " ".join(tokens[:length])
        if tokens[0] not in BREAKS and (concept := lexicon.concept(words)) is not None:
            return _Word(words, concept)
    word = tokens[0]
    # An adjective has a direction, which its concept lacks.
    if _is_filler(word) or (can_be(word, "ADJ") and not can_be(word, "NOUN")):
        return _Word(word)
    known = lexicon.by_key
    if (key := word_key(word)) in known or is_word(word):
        return _Word(word, known.get(key))
    return _Word(
        word, next((known[each] for each in get_close_matches(key, known, 1, MISSPELT)), None), False
    )


def _is_filler(word: str) -> bool:
    return word in FILLER or is_empty_word(word) or is_venue(word)


def _as_stated(clause: tuple[_Word, ...]) -> tuple[_Word, ...]:
    """Without the asking: "I don't want any noise" is "no noise"."""
    telling = [place for place, word in enumerate(clause) if word.concept is not None or word.describes]
    if not telling:
        return ()
    lead, body = clause[: telling[0]], clause[telling[0] : telling[-1] + 1]
    if all(word.text in ARTICLES for word in lead) or any(word.text in ASKING | REFUSALS for word in lead):
        lead = (_Word("no"),) * any(word.negates for word in lead)
    return lead + body + tuple(word for word in clause[telling[-1] + 1 :][:1] if is_venue(word.text))


@lru_cache(maxsize=256)
def _read_clause(lexicon: Lexicon, clause: tuple[_Word, ...]) -> list[ReadWish]:
    text, is_negated = _written(clause), any(word.negates for word in clause)
    things = [ReadWish(word.concept, word.text, word.exact) for word in clause if word.concept is not None]
    # The last thing that a clause names answers for all of its words.
    others, head = things[:-1], [thing._replace(words=text) for thing in things[-1:]]
    if not (described := _written([word for word in clause if word.describes])) and not is_negated:
        return things if others else head
    sense = sense_of(text)
    if not described:
        # Reviews can show that an item is free of a fault, but not that it is without seafood.
        return (
            others + head
            if sense.praises > max(sense.complains, 0)
            else [ReadWish(NO_CONCEPT, text, beyond=text)]
        )

    rest = _written([word for word in clause if word.concept is None and not is_venue(word.text)])
    meant, score = _meant(lexicon, rest, sense, things)
    is_meant, is_price = score >= MEANS, meant == lexicon.implied.get("price")
    saying = _saying(lexicon.tree, clause)
    if sense.complains > max(sense.praises, 0) and not is_negated and not (is_price and is_thrifty(rest)):
        # "Small hotel" is not borne out by a small room.
        parts = saying.parts + ((*lexicon.item_words, "place"),) * is_venue(clause[-1].text)
        saying = saying._replace(parts=parts, is_fault=True, contrary=meant if is_meant else None)
        return [ReadWish(NO_CONCEPT, text, saying=saying, is_said=True, beyond=text)]
    if is_meant and any(meant in lexicon.tree.paths[thing.concept] for thing in things):
        return others + head
    if is_meant and (" " in described or meant in lexicon.implied.values() or score >= 1):
        return [
            ReadWish(meant, rest if things else text, meant in lexicon.implied.values() or score >= 1),
            *things,
        ]
    if not things:
        near = meant if score >= NEAR else NO_CONCEPT
        return [ReadWish(near, text, False, saying=saying, is_said=True, beyond=text * (near == NO_CONCEPT))]
    is_said = sense.praises < SURE_PRAISE
    return [*others, head[0]._replace(saying=saying, is_said=is_said, beyond=rest * is_said)]


def _meant(lexicon: Lexicon, words: str, sense: Sense, things: list[ReadWish]) -> tuple[int, float]:
    """The concept under which reviews that use these words are counted, and its likeness to them."""
    scores, implied = lexicon.likeness(words, sense), lexicon.implied
    if (own := lexicon.concept(words)) is not None:
        scores[own] = 1
    # "Fast wifi" speaks of the wifi alone, "quiet room" of noise too, and "comfortable strap" of the item.
    if things and word_key(things[-1].words) not in lexicon.item_keys:
        implied = {term: implied[term] for term in ALSO_IMPLIED if term in implied}
    best = max(implied.values(), key=scores.__getitem__, default=lexicon.tree.root)
    best = best if things or scores[best] >= MEANS else int(scores.argmax())
    return best, scores[best]


def _saying(tree: ConceptTree, clause: Sequence[_Word]) -> Saying:
    parts = [wordings(word.text) for word in clause if word.describes]
    things = [(word.text, *tree.terms_beneath(word.concept)) for word in clause if word.concept is not None]
    return Saying(_written(clause), (*parts, *things[-1:]), any(word.negates for word in clause))


def _written(words: Sequence[_Word]) -> str:
    return " ".join(word.text for word in words)
