"""The counts, key points and quotes of one item. Each is worked out once, however many answers show it."""

from collections.abc import Container, Iterable
from functools import cached_property
from itertools import chain, islice, pairwise, product
from typing import Any

import numpy as np

from evidence import thresholds
from evidence.balance import Balance
from evidence.columns import Columns
from evidence.points import KeyPoint, KeyPoints
from evidence.quotes import Candidate, candidates_of, choose_quotes, ranked_mentions
from evidence.screen import Screen
from evidence.shapes import Phrase, Quote, Said

SPARE_QUOTES = 7  # some turn out to say the same
KEPT_CLAIMS = 32  # which bounds what an item in the cache can grow by


class ItemEvidence:
    """`blocked` are the shop's own words that no quote or key point may hold."""

    def __init__(self, columns: Columns, name: str = "", blocked: tuple[str, ...] = ()) -> None:
        self.columns, self.name, self.blocked = columns, name, blocked
        self.table = columns.table
        self.encoded: Any = None
        """The item as the model with this tree reads it, for `explain` to keep here."""
        self._quotes: dict[tuple[int, int, int, str], tuple[list[Candidate], list[Quote]]] = {}
        self._shown: dict[tuple[int, int], list[KeyPoint]] = {}
        self._phrases: dict[tuple[int, int, str], list[tuple[KeyPoint, Phrase]]] = {}

    @cached_property
    def screen(self) -> Screen:
        return Screen(self.columns, self.blocked)

    @cached_property
    def balance(self) -> Balance:
        return Balance(self.columns, self.name, self.screen)

    @cached_property
    def points(self) -> KeyPoints:
        return KeyPoints(self.columns, self.balance, self.screen, self.name)

    @cached_property
    def worth(self) -> dict[int, float]:
        """Of each concept that may be a reason: 1 if it makes a point, and less if there is less to say."""
        balance, tree, judged = self.balance, self.table.tree, list(self.balance.judged)
        backed = [each for each, weight in zip(judged, balance.support(judged), strict=True) if weight]
        if not self._has_choice:
            found = {each: thresholds.PLAIN_REASON * (not balance.roles.is_vague[each]) for each in backed}
        else:
            backed = [each for each in backed if not balance.is_aside(each)]
            will_do = (balance.is_own(each, 1) and not balance.roles.is_vague[each] for each in backed)
            found = {each: thresholds.POINTLESS_REASON * so for each, so in zip(backed, will_do, strict=True)}
        for concept in balance.spoken_of(1):
            # "Light" says nothing of the design. "Fresh shrimp" says something of the seafood.
            above = [
                parent
                for parent, child in pairwise(tree.paths[concept])
                if tree.concepts[child].relation != "quality" and not balance.roles.is_vague[parent]
            ]
            if not balance.is_empty(concept) and (reasons := found.keys() & {concept, *above}):
                for point, each in product(self.points.own(concept, 1), reasons):
                    if each == concept or self.points.speaks_for(point, each):
                        worth = thresholds.PLAIN_REASON if point.is_plain else 1
                        found[each] = max(
                            found[each], worth * (1 if each == concept else thresholds.BORROWED_POINT)
                        )
        for each, parent in ((each, int(tree.parent[each])) for each in backed if self._has_choice):
            # Two who praise the waiter say less than six who praise the staff.
            is_outvoted = balance.of(each)[0] < min(thresholds.CLEAR_REVIEWS, balance.of(parent)[0] / 2)
            if is_outvoted and found.get(parent) and tree.concepts[each].relation == "kind":
                found[each] = min(found[each], thresholds.POINTLESS_REASON)
        return {
            each: worth * (thresholds.STRAY_REASON if balance.roles.is_stray[each] else 1)
            for each, worth in found.items()
            if not self._is_echo(each, 1, found)
        }

    def caveats(self, concern: np.ndarray, most: int, barred: Iterable[int] = ()) -> list[int]:
        """Concepts with net criticism, those of most concern to the reader first."""
        net, paths = self._warnings.copy() if most else {}, self.table.tree.paths
        for concept in barred:
            net.pop(concept, None)
        # A broad concept is no better a warning than a part of it that holds all of its net criticism.
        broad = {above for each in net for above in paths[each][:-1] if net.get(above, 0) <= net[each]}
        order = sorted(
            net.keys() - broad, key=lambda each: (-net[each] * (float(concern[each]) + 0.25), each)
        )
        return self.table.tree.apart(order, most)

    def quotes(
        self,
        concept: int,
        polarity: int,
        most: int,
        taken: Container[str] = (),
        times: range | None = None,
        language: str = "",
    ) -> list[Quote]:
        """`taken` are texts that the same answer already shows. With `times`, only of reviews from then.

        Those in the `language` come first, or else those in the item's commonest.
        """
        if not most or not self.balance.of(concept)[polarity < 0]:
            return []
        language = language or self.points.language
        if times or (kept := self._quotes.get((concept, polarity, most, language))) is None:
            found = self._candidates(concept, polarity, most + SPARE_QUOTES, times, language)
            kept = found, choose_quotes(found, most)
            if not times and len(self._quotes) < KEPT_CLAIMS:
                self._quotes[concept, polarity, most, language] = kept
        found, usual = kept
        return choose_quotes(found, most, taken) if any(quote.text in taken for quote in usual) else usual

    def phrases(
        self, concept: int, polarity: int, beside: Iterable[int] = (), language: str = ""
    ) -> list[Phrase]:
        """The key points under a concept, less later ones that those `beside` it in an answer lead with.

        They are in the `language`, or if none is, in the item's commonest.
        """
        worded = self._worded(concept, polarity, language) or self._worded(
            concept, polarity, self.points.language
        )
        leading = [x for each in beside if each != concept for x in self._key_points(each, polarity)[:1]]
        return [
            phrase
            for place, (point, phrase) in enumerate(worded)
            if not (place and any(map(point.repeats, leading)))
        ]

    def headline(self, polarity: int, most: int) -> list[Phrase]:
        """The key points of the whole item."""
        return list(map(self.points.phrase, self.points.shown(polarity, None, most)))

    def said(self, concept: int, quotes: int) -> Said:
        praised, criticised = self.balance.of(concept)
        praise, criticism = (self.quotes(concept, polarity, quotes) for polarity in (1, -1))
        return Said(praised=praised, criticised=criticised, praise=praise, criticism=criticism)

    @cached_property
    def _warnings(self) -> dict[int, float]:
        """The net criticism of each concept that may be a caveat. It needs a key point, or to be named."""
        balance, (many, share) = self.balance, thresholds.POINTLESS_CAVEAT
        least = min(many, share * len(self.table))

        def counts_will_do(concept: int) -> bool:
            praised, criticised = balance.of(concept)
            return (
                criticised >= max(2 * praised, least)
                and not balance.roles.is_vague[concept]
                and balance.is_own(concept, -1)
            )

        found = balance.net_criticism()
        found = {
            each: net for each, net in found.items() if self._key_points(each, -1) or counts_will_do(each)
        }
        return {each: net for each, net in found.items() if not self._is_echo(each, -1, found)}

    def _is_echo(self, concept: int, polarity: int, others: Container[int]) -> bool:
        """Whether it only implies what one of the others says by name, as "size" does of huge portions."""
        mentions, (table, _, passages) = self.balance.mentions(concept, polarity), self.columns
        twins = (mentions + passages["twin"][mentions])[passages["twin"][mentions] != 0]
        if len(twins) < thresholds.ECHO_SHARE * len(mentions):
            return False
        named, counts = np.unique(table.mentions["concept"][twins], return_counts=True)
        other, paths = int(named[counts.argmax()]), table.tree.paths
        if counts.max() < thresholds.ECHO_SHARE * len(mentions) or other not in others:
            return False
        own, theirs = (self._key_points(each, polarity)[:1] for each in (concept, other))
        is_kin = concept in paths[other] or other in paths[concept]
        return not is_kin and (not own or any(map(own[0].repeats, theirs)))

    @property
    def _has_choice(self) -> bool:
        """With few reviews or no text there is little to make a point of, and counts have to do."""
        return self.balance.least_reviews > 1 and bool(self.screen.quotable.any())

    def _key_points(self, concept: int, polarity: int) -> list[KeyPoint]:
        if (found := self._shown.get((concept, polarity))) is None:
            found = self.points.shown(polarity, concept)
            if len(self._shown) < 2 * KEPT_CLAIMS:
                self._shown[concept, polarity] = found
        return found

    def _worded(self, concept: int, polarity: int, language: str) -> list[tuple[KeyPoint, Phrase]]:
        """Those that a review has put into this language."""
        if (found := self._phrases.get((concept, polarity, language))) is None:
            both = (
                (x, self.points.phrase(x, concept, language)) for x in self._key_points(concept, polarity)
            )
            found = [(point, phrase) for point, phrase in both if phrase.language == language]
            if len(self._phrases) < 2 * KEPT_CLAIMS:
                self._phrases[concept, polarity, language] = found
        return found

    def _candidates(
        self, concept: int, polarity: int, most: int, times: range | None, language: str
    ) -> list[Candidate]:
        mentions = self.balance.mentions(concept, polarity)
        if times:
            time = self.table.time[self.table.mentions["review"][mentions]]
            mentions = mentions[(time >= times.start) & (time < times.stop)]
        if not np.any(self.screen.quotable[mentions]):
            return []
        typical = list(map(self.points.mentions, self._key_points(concept, polarity)))
        is_first = self.columns.languages(mentions) == language
        parts = (part for part in (mentions[is_first], mentions[~is_first]) if len(part))
        rankings = (ranked_mentions(self.columns, self.screen, part, concept, typical) for part in parts)
        ranked = list(islice(chain.from_iterable(rankings), most))
        return candidates_of(self.columns, ranked) if ranked else []
