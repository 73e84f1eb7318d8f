"""What each mention says, in the words of its review: "room was large and quiet" says two things."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from concepts.languages.en.dictionary import can_be, is_word
from concepts.languages.en.function_words import FUNCTION_WORDS
from concepts.statements.network import SAME, is_bare, summed_meanings, words_of
from concepts.text_vectors import unit_length
from evidence.columns import Columns

LONGEST_STATEMENT, LONGEST_POINT = 90, 44  # characters
SAME_WITH_SUBJECT = 0.8  # two statements about different things must agree this far, subjects included
_JOINT = re.compile(r"\s*(?:[,;&/+]|\s-+\s|\b(?:and|but|yet)\b)\s*", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"^(?:(?:the|an?(?! (?:bit|little|tad|lot|few)\b)|our|my|is|are|was|were|it'?s?|they|and|also|both)\s+)+",
    re.I,
)
_PLAIN_WORDS = re.compile(r"[^\W_]+(?:[ '’-][^\W_]+)*")
_OF_THE_WRITER = re.compile(
    r"\b(?:i|me|my|we|us|our|you|your|(?:lov|lik|hat)ed|love|enjoy\w*)\b|(?:^|ly )like\b", re.I
)
_SECOND_SUBJECT = re.compile(r"\b(?:they|its|it's|it|this|these) ", re.I)
_PLACE_NAME = re.compile(r"\b(?:to|in|of|on|at|from|near|by) (?:the )?[A-Z][a-z]")
_ADVERB = re.compile(r"^\w+ly (?=\w)")
_DETAIL = re.compile(r"(?<=\w{4}) (?:on|in|at|for|with|during|when|so|because|that|which|from|as)\b.*")
_BREAK = re.compile(r"[.!?:()\"\n]")


class Statement(NamedTuple):
    text: str
    opinion: str
    subject: str  # the feature as it is written; empty if the review names none
    term: str
    concept: int
    borrowed: int  # "noise" may be implied of the bar or of the lift: that concept, or -1

    def wordings(self) -> Iterator[str]:
        """What a key point could be cut from it."""
        named = [part for part in _JOINT.split(self.text) if self.is_named_in(part)]
        cuts = (
            _LEAD_IN.sub("", each.strip(" .,;:!-"))
            for each in (self.text, self.opinion, *named, *_JOINT.split(self.opinion))
        )
        for text in dict.fromkeys(each for cut in cuts for each in (cut, _ADVERB.sub("", cut))):
            # "Free" is no point of the price, where it was said of the parking.
            is_lost = self.borrowed >= 0 and not self.is_named_in(text)
            if not is_lost and text.lower() != self.subject.lower() and _could_be_a_point(text):
                yield text

    def is_named_in(self, text: str) -> bool:
        return bool(self.subject) and self.subject.lower() in text.lower()

    def cut_to(self, text: str) -> "Statement":
        return self._replace(text=text, borrowed=self.borrowed if self.is_named_in(text) else -1)

    @property
    def parts(self) -> tuple[str, ...]:
        """Each thing that it says, without the subject."""
        return _parts(self.text, self.term, self.subject)


class Meanings(NamedTuple):
    """Of the parts of some statements. Statement n has the rows from `starts[n]`, and at least one."""

    alone: np.ndarray
    with_subject: np.ndarray
    concept: np.ndarray
    borrowed: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, statements: Sequence[Statement], with_gists: bool = False) -> "Meanings":
        """The gist of "loud on weekends" is "loud": whoever says the first has said the second too."""
        parts, rows = [each.parts for each in statements], dict[str, int]()
        if with_gists:
            parts = [tuple({*own, *(_DETAIL.sub("", part) for part in own)}) for own in parts]
        _, _, subjects, _, concepts, borrowed = zip(*statements, strict=True)
        part, subject = ([rows.setdefault(x, len(rows)) for x in each] for each in (chain(*parts), subjects))
        sums, sizes = summed_meanings(list(rows)), np.array(list(map(len, parts)))
        whole = unit_length(sums[part] + sums[subject].repeat(sizes, axis=0))
        owners = np.repeat(concepts, sizes), np.repeat(borrowed, sizes)
        return cls(unit_length(sums)[part], whole, *owners, sizes.cumsum() - sizes)

    def only(self, statement: int) -> "Meanings":
        rows = np.arange(*np.append(self.starts, len(self.alone))[statement : statement + 2])
        return Meanings(*(each[rows] for each in self[:-1]), starts=np.zeros(1, int))  # type: ignore[misc]

    def are_bare(self) -> np.ndarray:
        """Whether each says only good or bad."""
        return np.logical_and.reduceat(is_bare(self.alone), self.starts)

    def said_by(self, others: "Meanings", least: float = SAME) -> np.ndarray:
        """[these, others]: whether the other says every part of this one."""
        same = self.alone @ others.alone.T >= least
        if (is_apart := self.concept[:, None] != others.concept).any():
            whole = self.with_subject @ others.with_subject.T >= max(SAME_WITH_SUBJECT, least)
            same = np.where(is_apart, whole, same)
        same &= (self.borrowed[:, None] < 0) | (self.borrowed[:, None] == others.borrowed)
        return np.logical_and.reduceat(np.logical_or.reduceat(same, others.starts, 1), self.starts)


def own_words(columns: Columns, mention: int, with_subject: bool) -> str:
    """What a mention in another language says, as it could stand for a key point, or ""."""
    table, texts, passages = columns
    twin = mention + passages["twin"][mention]
    text, is_named = texts["text"][table.mentions["review"][mention]], not table.mentions["implied"][twin]
    start, end, first, last, opinion, gloss = passages[twin][
        ["start", "end", "quote_start", "quote_end", "opinion", "gloss"]
    ].item()
    if " and " in gloss or (place := _nearest(text, opinion, start, first, last)) < 0:
        return ""
    both = text[min(start, place) : max(end, place + len(opinion))]
    # An adjective before its noun, or right after it, is inflected for it and reads oddly alone.
    is_attached = place < start or len(both) <= end - start + len(opinion) + 1
    words = both if is_named and (with_subject or is_attached or twin != mention) else opinion
    return words if len(words) <= LONGEST_POINT and _PLAIN_WORDS.fullmatch(words) else ""


def statements_of(columns: Columns, mentions: np.ndarray, empty_terms: Container[str]) -> list[Statement]:
    """A subject that is one of the `empty_terms` stands for the item, and so for no thing apart."""
    table, texts, passages = columns
    said, twins = table.mentions[mentions], mentions + passages["twin"][mentions]
    rows = zip(
        texts["text"][said["review"]].tolist(),
        said[["term", "concept"]].tolist(),
        table.mentions[twins][["term", "concept", "implied"]].tolist(),
        passages[twins][["start", "end", "quote_start", "quote_end", "opinion", "english"]].tolist(),
        passages["gloss"][mentions].tolist(),
        strict=True,
    )
    found = []
    for text, (term, concept), (named, other, implied), (
        start,
        end,
        first,
        last,
        opinion,
        english,
    ), gloss in rows:
        whole, subject = opinion, "" if implied else text[start:end]
        if english:  # it is compared in English
            opinion, subject = gloss, "" if implied else english
            whole = f"{gloss} {subject}".strip() if gloss.isalpha() else gloss
        elif subject and not opinion:
            whole = text[first:last][:LONGEST_STATEMENT]
        elif subject and (place := _nearest(text, opinion, start, first, last)) >= 0:
            both = text[min(start, place) : max(end, place + len(opinion))]
            whole = both if len(both) <= LONGEST_STATEMENT and not _BREAK.search(both) else opinion
        borrowed = -1 if other == concept or table.terms[named] in empty_terms else other
        found.append(
            Statement(whole, opinion, subject, table.terms[named if subject else term], concept, borrowed)
        )
    return found


def as_shown(text: str) -> str:
    """Capitals are lowered, but for those of names and initials."""
    first, *rest = text.split()
    if text.isupper() or text.istitle():
        return " ".join([first, *rest]).lower()
    words = [first.lower() if first.istitle() else first, *rest]
    has_a_name = _PLACE_NAME.search(text)  # "close to Times Square"
    return " ".join(
        word.lower()
        if (word.isupper() or not has_a_name) and (is_word(word.lower()) or word.lower() in FUNCTION_WORDS)
        else word
        for word in words
    )


def _could_be_a_point(text: str) -> bool:
    """Plain words about the item: no title, no lone adverb, and nothing about the writer."""
    if len(text) > LONGEST_POINT or not _PLAIN_WORDS.fullmatch(text) or (" " in text and text.istitle()):
        return False
    is_adverb = text.endswith("ly") and can_be(text.lower(), "ADV") and not can_be(text.lower(), "ADJ")
    return not (is_adverb or _OF_THE_WRITER.search(text) or _SECOND_SUBJECT.search(text))


def _nearest(text: str, words: str, place: int, start: int, end: int) -> int:
    found = text.rfind(words, start, place + len(words)), text.find(words, place, end)
    return min(found, key=lambda each: (each < 0, abs(each - place)))


@lru_cache(maxsize=2**14)
def _parts(text: str, term: str, subject: str) -> tuple[str, ...]:
    names = {word + ending for word in words_of(f"{term} {subject}") for ending in ("", "s", "d", "ed")}
    parts = (" ".join(word for word in words_of(part) if word not in names) for part in _JOINT.split(text))
    # Where the subject is all that it says, as in "very clean", that is the opinion.
    return tuple(part for part in parts if _LEAD_IN.sub("", f"{part} ").strip()) or (text.lower(),)
