"""What is good or bad about a thing, in the reviewers' own commonest words."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from concepts.reading.terms.function_words import FUNCTION_WORDS, word_set
from evidence.columns import Columns
from evidence.thresholds import LONE_PHRASE_AMONG, LONE_PHRASE_CONFIDENCE

MOST_PHRASES = 3
LONGEST_PHRASE = 7  # words
# Words that leave a statement's meaning as it is.
FILLER = word_set(
    """a an the this these that it its it's they i we my our is are was were be been has have had and so very
    really quite pretty super extremely absolutely truly just also too always again here thought found
    located situated"""
)
# They give the side and nothing more. After a thing's name the adjectives still read well; the rest do not.
BARE_ADJECTIVES = word_set(
    """good great nice fine excellent amazing awesome wonderful fantastic perfect superb outstanding terrific
    fabulous incredible lovely brilliant exceptional decent ok okay cool bad poor terrible awful horrible
    dreadful disappointing lousy mediocre"""
)
BARE_WORDS = BARE_ADJECTIVES | word_set(
    """love loves loved like likes liked enjoy enjoys enjoyed recommend recommended highly happy pleased
    satisfied impressed favorite best better well right top enough worth worst worse wrong hate hated dislike
    disappointed problem problems issue issues complaint complaints not no don't didn't do did much with"""
)
BARE = "bare"
_SAYING_LITTLE = BARE_WORDS | FUNCTION_WORDS | {"new"}
_LEFT_HANGING = word_set("a an the my our your their and but or of to for from than as that is was")
_WORD = re.compile(r"\w+(?:'\w+)?")


class PhraseUse(NamedTuple):
    text: str  # as it is most often written
    words: str  # without filler, which is what makes two phrases one
    concept: int  # the one that it was said of
    reviews: int
    confidence: float  # the highest
    mention: int  # one that writes it so


def content_words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text.lower().replace("’", "'")) if word not in FILLER]


@lru_cache(maxsize=2**16)
def gist(opinion: str) -> str:
    """The same for "Very bright" and "bright", and `BARE` for all that only take a side."""
    words = content_words(opinion)
    return BARE if opinion and BARE_WORDS.issuperset(words) else " ".join(words)


@lru_cache(maxsize=2**16)
def _beyond(term: str, opinion: str) -> str:
    """Its words but the term's: of a view, "great views" says only "great"."""
    named = {form for word in term.split() for form in (word, f"{word}s")}
    return " ".join(word for word in content_words(opinion) if word not in named)


def choose_phrases(
    columns: Columns, mentions: np.ndarray, concept: int, may_show: Callable[[int], bool]
) -> list[PhraseUse]:
    """From the mentions behind a count: the specific ones; failing those, one such as "great"."""
    uses = _uses(columns, mentions)
    uses.sort(key=lambda use: (-use.reviews, use.concept != concept, -use.confidence, use[1:3]))
    is_crowd = sum(use.reviews for use in uses) > LONE_PHRASE_AMONG and uses[0].reviews > 1
    sure = [
        use for use in uses if use.reviews > 1 or (use.confidence >= LONE_PHRASE_CONFIDENCE and not is_crowd)
    ]
    chosen: list[PhraseUse] = []
    for use in (use for use in sure if gist(use.words) != BARE):
        if not any(_overlap(use.words, other.words) for other in chosen) and may_show(use.mention):
            chosen.append(use)
        if len(chosen) == MOST_PHRASES:
            break
    return chosen or list(islice((use for use in sure if may_show(use.mention)), 1))


def _uses(columns: Columns, mentions: np.ndarray) -> list[PhraseUse]:
    table, texts, passages = columns
    own = table.mentions[mentions]
    # An aspects file leaves out the "not" of a complaint, whose opinion then reads as praise.
    mentions = mentions[(own["polarity"] > 0) | ~texts["supplied"][own["review"]]]
    said: dict[tuple[str, int], list[tuple[str, int, int, float]]] = defaultdict(list)
    for mention, (review, term, concept, *_), opinion, confidence in zip(
        mentions.tolist(),
        table.mentions[mentions].tolist(),
        passages["opinion"][mentions].tolist(),
        passages["confidence"][mentions].tolist(),
        strict=True,
    ):
        if (text := _as_shown(opinion)) and (words := _beyond(table.terms[term], text)):
            said[words, concept].append((text, mention, review, confidence))
    uses = []
    for key, alike in said.items():
        forms, numbers, reviews, confidences = zip(*alike, strict=True)
        usual = _usual(forms) if len(forms) > 1 else forms[0]
        uses.append(PhraseUse(usual, *key, len(set(reviews)), max(confidences), numbers[forms.index(usual)]))
    return uses


@lru_cache(maxsize=2**16)
def _as_shown(opinion: str) -> str:
    """Empty if it would not read as a phrase. Capitals that only open a sentence, or shout, are lowered."""
    words = opinion.strip(" .,;:!").split()
    said = set(content_words(opinion))
    is_unreadable = said <= _SAYING_LITTLE and BARE_ADJECTIVES.isdisjoint(said)
    if not words or len(words) > LONGEST_PHRASE or is_unreadable or words[-1].lower() in _LEFT_HANGING:
        return ""
    text = " ".join(words)
    return text.lower() if text.isupper() or (text[1:].islower() and words[0] != "I") else text


def _overlap(first: str, second: str) -> bool:
    own, other = set(first.split()), set(second.split())
    return own <= other or other <= own


def _usual(forms: tuple[str, ...]) -> str:
    counts = Counter(forms)
    return min(counts, key=lambda form: (-counts[form], len(form), form))
