"""What some words of a wish mean: as a reader would take them in a review, and by their vectors."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from concepts.hierarchy.trades import english_names, trades_of
from concepts.languages.en.dictionary import has_degrees, inflections
from concepts.languages.en.spelling import word_key
from concepts.reading.choice import chosen_reader
from concepts.reading.networks.heads import HEADS, IMPLIED_TERMS, OUTSIDE
from concepts.reading.reader import Reader, reader_named
from concepts.statements.network import meanings, words_like
from concepts.tree import ConceptTree

UNLISTED_WEIGHT = 0.7  # of a name that the atlas lacks, which may be a stray word of the reviews
SYNONYM = 0.85  # the cosine from which one adjective is searched for with another


class Sense(NamedTuple):
    complains: float  # log odds
    praises: float
    implies: np.ndarray  # for each of IMPLIED_TERMS, the chance that it is an opinion of that


@lru_cache(maxsize=1024)
def sense_of(text: str) -> Sense:
    outputs = _reader().unsifted_outputs(f"{text.capitalize()}.")
    opinion = 1 - softmax(outputs[:, HEADS["opinion"]], axis=1)[:, OUTSIDE] + 1e-6
    implies = opinion @ softmax(outputs[:, HEADS["implies"]], axis=1) / opinion.sum()
    complains, praises = outputs[:, HEADS["sentence"]].mean(axis=0).tolist()
    return Sense(complains, praises, implies * expit(max(complains, praises)))


class Lexicon:
    """All the words for a tree's concepts: its own, and the atlas's synonyms and cues."""

    def __init__(self, tree: ConceptTree) -> None:
        self.tree, trades = tree, trades_of(tree)
        names = list(enumerate(english_names(tree)[: tree.root]))
        entries = {number: entry for number, name in names if (entry := trades.entry(name))}
        words = [(number, word) for number, entry in entries.items() for word in entry.words]
        own = [(number, term) for term, number in tree.concept_of_term.items() if number != tree.root]
        self.by_key = {
            word_key(word): number for number, word in [*words, *names, *enumerate(tree.names[:-1]), *own]
        }
        self.listed = set(entries)
        self.item_keys = {key for trade in trades.leading for key in trade.items}
        self.item_words = sorted({word.lower() for trade in trades.leading for word in trade.items.values()})
        self.implied = {term: self.by_key[word_key(term)] for term in IMPLIED_TERMS if self.has(term)}

        texts = names + words + [(number, cue) for number, entry in entries.items() for cue in entry.cues]
        self._concepts = np.array([number for number, _ in texts], int)
        weights = np.where(np.isin(self._concepts, list(entries)), 1, UNLISTED_WEIGHT)
        self._vectors = meanings([text for _, text in texts]) * weights[:, None]

    def has(self, words: str | None) -> bool:
        return words is not None and word_key(words) in self.by_key

    def concept(self, words: str) -> int | None:
        return self.by_key.get(word_key(words))

    def likeness(self, words: str, sense: Sense) -> np.ndarray:
        """From 0 to 1 for each concept. Its nearest wording and the reader are two witnesses."""
        scores = np.zeros(len(self.tree))
        np.maximum.at(scores, self._concepts, self._vectors @ meanings([words])[0])
        for term, concept in self.implied.items():
            scores[concept] += (1 - scores[concept]) * sense.implies[IMPLIED_TERMS.index(term)]
        return scores


lexicon_of = lru_cache(maxsize=2)(Lexicon)


def wordings(word: str) -> tuple[str, ...]:
    """With "loud" goes "noisy". Words without degrees stay alone, since vegetarian is not vegan."""
    alike = filter(has_degrees, words_like(word, SYNONYM)) if has_degrees(word) else ()
    return tuple(sorted({word, *inflections(word), *alike}))


def is_thrifty(words: str) -> bool:
    """Reviews that say "cheap" mostly complain, but nobody who asks for it does."""
    asked, low, high = meanings([words, "affordable", "expensive"])
    return bool(asked @ low > asked @ high)


@cache
def _reader() -> Reader:
    """Chosen once, so that a shop which cannot fetch the careful one waits only once."""
    return reader_named(chosen_reader(None)[0])
