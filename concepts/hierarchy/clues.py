"""What speaks for each place of a term that the shop's trades lack."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse
from scipy.special import softmax

from concepts.hierarchy.skeleton import Skeleton
from concepts.hierarchy.term_use import TermUse, modifiers, shorter_phrases
from concepts.hierarchy.term_vectors import TermVectors, word_vectors
from concepts.languages.en.dictionary import is_word
from concepts.languages.en.spelling import word_key
from concepts.text_vectors import unit_length
from concepts.tree import Relation

NO_FEATURE, NO_PLACE = -2, -1  # the last two columns, after one for each concept
SOFTNESS = 0.07  # of a cosine, in the vote of a term's neighbours
LEAST_VOTE = 0.01


class Clues:
    """`uses` are all the shop's terms, of which those with a concept vote on the others."""

    def __init__(self, skeleton: Skeleton, uses: Sequence[TermUse]) -> None:
        self.skeleton, self.uses, outline = skeleton, uses, skeleton.outline
        self.placed = [
            row for row, use in enumerate(uses) if outline.concept_of_term.get(use.term) in outline.parents
        ]
        homes = [outline.concept_of_term[uses[row].term] for row in self.placed]
        # A general taxonomy has thousands of concepts, of which only those in use can take a term.
        open_ids = {above for id in (*homes, *skeleton.trade_of) for above in outline.lineage(id)}
        self.ids = sorted(open_ids - {outline.root}, key=lambda id: (outline.depth(id), id))
        self.column = column = {id: number for number, id in enumerate(self.ids)}
        self.homes = self._links([(n, column[id]) for n, id in enumerate(homes)], len(homes))
        self.under = self._links(
            [
                (column[id], column[above])
                for id in self.ids
                for above in outline.lineage(id)
                if above in column
            ]
        )
        self.parent = np.array([column.get(outline.parents[id], column[id]) for id in self.ids])
        self.top = np.array([column[outline.top(id)] for id in self.ids])
        described = [skeleton.words[id] or [outline.names[id]] for id in self.ids]
        self.starts = np.cumsum([0, *map(len, described[:-1])])
        words = [word.lower() for own in described for word in own]
        self.vectors = TermVectors.of(uses, words)
        self.words = unit_length(word_vectors(words) - self.vectors.mean)
        empty = [
            word for trade in skeleton.trades.all for word in trade.empty.values() if not skeleton.find(word)
        ]
        self.empty = unit_length(word_vectors(empty) - self.vectors.mean)

    def of(self, rows: Sequence[int]) -> dict[str, np.ndarray]:
        """Each clue as [terms, concepts + 2]."""
        terms, vectors = [self.uses[row].term for row in rows], self.vectors
        word = vectors.word[rows]
        nearest = np.maximum.reduceat(word @ self.words.T, self.starts, axis=1)
        of_children = np.zeros_like(nearest)
        (children,) = np.nonzero(self.parent != np.arange(len(self.ids)))
        np.maximum.at(of_children.T, self.parent[children], nearest.T[children])
        centres = unit_length(self.under.T @ np.add.reduceat(self.words, self.starts))
        in_use = self.homes.sum(axis=0) @ self.under
        heads, wholes = self._named(terms, shorter_phrases), self._named(terms, modifiers)
        is_quality = np.array([[relation_of(term, self.skeleton) == "quality"] for term in terms], bool)
        of_concepts = {
            "nearest_word": nearest,
            "nearest_child": of_children,
            "centre": word @ centres.T,
            **self._votes("words", softmax(nearest / SOFTNESS, axis=1)),
            **self._votes("passages", self._neighbours(vectors.context, rows)),
            **self._votes("opinions", self._neighbours(vectors.opinion, rows)),
            **self._votes("other_trades", self._other_trades(terms)),
            "head": heads * ~is_quality,
            "head_branch": (heads @ self.under)[:, self.top] * ~is_quality,
            "whole": wholes,
            "whole_of_a_quality": wholes * (is_quality | ~heads.any(axis=1, keepdims=True)),
            "whole_branch": (wholes @ self.under)[:, self.top],
            "children": np.log1p(np.bincount(self.parent[children], minlength=len(self.ids))),
            "in_use": np.log1p(in_use),
            "branch_in_use": np.log((in_use[self.top] + 1) / (len(self.placed) + 1)),
        }
        is_listed = [word_key(term) in self.skeleton.trades.atlas.listing for term in terms]
        of_the_rest = {
            "no_feature": (NO_FEATURE, 1),
            "nearest_empty_word": (NO_FEATURE, (word @ self.empty.T).max(axis=1)),
            "one_dictionary_word": (NO_FEATURE, list(map(is_word, terms))),
            "listed_elsewhere": (NO_FEATURE, is_listed),
            "no_place": (NO_PLACE, 1),
            "share_unknown": (NO_PLACE, self.share_unknown),
        }
        clues = {
            name: np.zeros((len(rows), len(self.ids) + 2), np.float32)
            for name in (*of_concepts, *of_the_rest)
        }
        for name, clue in of_concepts.items():
            clues[name][:, :NO_FEATURE] = clue
        for name, (column, values) in of_the_rest.items():
            clues[name][:, column] = values
        return clues

    @property
    def share_unknown(self) -> float:
        """Of the mentions. Where it is high, the atlas lacks the shop's trade."""
        known = sum(self.uses[row].mentions for row in self.placed)
        return 1 - known / max(sum(use.mentions for use in self.uses), 1)

    def _votes(self, name: str, votes: np.ndarray) -> dict[str, np.ndarray]:
        """For a concept, for its subtree and for its whole branch."""
        beneath = np.log1p(votes @ self.under / LEAST_VOTE)
        return {f"{name}_beneath": beneath, f"{name}_branch": beneath[:, self.top]}

    def _neighbours(self, vectors: np.ndarray, rows: Sequence[int]) -> np.ndarray:
        """Where the terms that are used most alike have gone."""
        likeness = np.expm1((vectors[rows] @ vectors[self.placed].T).clip(0) / SOFTNESS)
        return likeness / (likeness.sum(axis=1, keepdims=True) + 1) @ self.homes

    def _other_trades(self, terms: Sequence[str]) -> np.ndarray:
        """Each trade that has the term votes for the lowest concept above it there that this shop has too."""
        votes = np.zeros((len(terms), len(self.ids)), np.float32)
        for row, term in enumerate(terms):
            for entry in (entries := self.skeleton.trades.atlas.entries_of(word_key(term))):
                found = (self.skeleton.find(above.name) for above in entry.lineage())
                if id := next((id for id in found if id in self.column), None):
                    votes[row, self.column[id]] += 1 / len(entries)
        return votes

    def _named(self, terms: Sequence[str], parts: Callable[[str], list[str]]) -> np.ndarray:
        named = np.zeros((len(terms), len(self.ids)), np.float32)
        for row, term in enumerate(terms):
            if id := next((id for id in map(self.skeleton.find, parts(term)) if id in self.column), None):
                named[row, self.column[id]] = 1
        return named

    def _links(self, pairs: list[tuple[int, int]], rows: int | None = None) -> sparse.csr_array:
        shape = len(self.ids) if rows is None else rows, len(self.ids)
        return sparse.csr_array(
            (np.ones(len(pairs), np.float32), np.array(pairs, int).reshape(-1, 2).T), shape
        )


def wholes_of(term: str, skeleton: Skeleton) -> list[str]:
    """What a compound may belong under, the likeliest first. "Shower pressure" is no kind of pressure."""
    kinds, wholes = shorter_phrases(term), modifiers(term)
    return [*wholes, *kinds] if relation_of(term, skeleton) == "quality" else [*kinds, *wholes]


def relation_of(term: str, skeleton: Skeleton) -> Relation | None:
    """What the atlas mostly calls the term, or else its last word, or nothing if it has neither."""
    for words in (term, term.rpartition(" ")[2]):
        if relations := [
            entry.relation for entry in skeleton.trades.atlas.entries_of(word_key(words)) if entry.parent
        ]:
            return max(sorted(set(relations)), key=relations.count)
    return None
