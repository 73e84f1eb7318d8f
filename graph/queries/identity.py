"""Which stored review a row is, and what storing the row would do to it. No query is here.

A review's `key` is given once and never changes. A row finds its review by the shop's id within the item,
else by its author and words, else as an account's edit. Each stored review answers to one row at most.
"""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from graph.queries.misreadings import Mention
from loaders.user_ids import GUEST_PREFIX

Outcome = Literal["new", "replaced", "unchanged", "older", "undated", "deleted"]
WRITTEN: tuple[Outcome, ...] = ("new", "replaced")
DAY = 86_400
_COUNTED = re.compile(r"\D{0,12}(\d{1,6})")  # an id such as 17 or r17, which another source may have too
_TELLING_WORDS = 4  # two people seldom write the same so many of one item
_MOST_EDITED = 0.75  # reviews known by their id alone, for each that is recognised under it


@dataclass(slots=True)
class ReviewRow:
    id: str  # the shop's, or ""
    user: str
    item: str
    rating: float | None
    time: int
    text: str
    mentions_from: str | None = None
    """The miner's or the aspects' fingerprint, by which a later load knows whether to redo the mentions."""
    mentions: Sequence[Mention] = ()
    key: str = ""
    aliases: Sequence[str] = ()
    """Other ids of its author: an address before it was hashed, or the name that a guest shares."""
    has_account: bool = True
    """False for a guest, and for a display name."""
    is_withdrawn: bool = False
    language: str = ""

    def __post_init__(self) -> None:
        self.key = self.key or (
            fingerprint("id", self.item, self.id) if self.id else review_key(self.user, self.item)
        )

    @property
    def digest(self) -> str:
        return fingerprint(self.id, self.rating, self.text)

    @property
    def digests(self) -> set[str]:
        """An earlier version may have had no id."""
        return {self.digest, fingerprint("", self.rating, self.text)}

    def with_mentions(self, source: str | None, mentions: Sequence[Any]) -> "ReviewRow":
        return replace(self, mentions_from=source, mentions=mentions)


class Version(NamedTuple):
    """A review as it is stored."""

    key: str
    id: str  # the shop's, or ""
    user: str
    item: str
    rating: float | None
    time: int
    text: str
    digest: str
    edited_from: list[str]
    """The digests of the versions that posts have replaced."""
    misread: str | None


Review = ReviewRow | Version


def fingerprint(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=10).hexdigest()


def review_key(user: str, item: str) -> str:
    """Of a user's first review of an item, if the shop gave it no id."""
    return fingerprint(user, item)


def outcome_of(row: ReviewRow, stored: Version | None, posted: bool, is_deleted: bool) -> Outcome:
    """The latest wins. Where times cannot tell, a file never undoes a post; else the last to arrive wins."""
    if stored and (row.digest, row.user) == (stored.digest, stored.user) and row.time <= stored.time:
        return "unchanged"
    if is_deleted or stored is None:
        return "deleted" if is_deleted else "new"
    if 0 < row.time < stored.time:
        return "older"
    if not posted and row.time <= stored.time and not row.digests.isdisjoint(stored.edited_from):
        return "older"
    return "undated" if not posted and not row.time and stored.time else "replaced"


class Matching:
    """Pairs rows with stored reviews, the surest signs first. `found` has each row's review, or None."""

    def __init__(
        self, rows: Sequence[ReviewRow], stored: Sequence[Version], posted: bool, agreeing: int = 0
    ) -> None:
        """`agreeing` counts further rows of the file, which are known to be stored under their ids."""
        self._rows, self._posted = rows, posted
        self.found: list[Version | None] = [None] * len(rows)
        self.unclaimed = {each.key: each for each in stored}
        self._stored = sorted(stored, key=lambda each: (-each.time, each.key))
        self._pair(lambda each: [(each.item, _id(each), _words(each), each.user)] * bool(_id(each)))
        self._pair(lambda each: [(each.item, _id(each))] * bool(_id(each)), _is_recognised)
        self._agreeing = agreeing + len(rows) - self.found.count(None)
        self._pair(lambda each: [(*own, *_content(each)) for own in _authors(each)], _ids_allow)
        self._pair(lambda each: [(each.item, each.user, _words(each))], _is_redated)
        self._pair(_earlier_versions, _ids_allow)
        if not posted:
            self._pair(_telling_content, _is_a_guests)

    def complete(self, deleted: Collection[int]) -> None:
        """Pair the rest where they are edits, and give each row its key. `deleted` rows edit nothing."""
        if self._stored:
            self._pair_edits(deleted)
        keys, pairs = {each.key for each in self._stored}, {(each.item, each.user) for each in self._stored}
        for row, stored in zip(self._rows, self.found, strict=True):
            if stored:
                row.key, row.id = stored.key, stored.id if row.id in ("", stored.key) else row.id
                row.user = stored.user if _is_guest(row) and _is_guest(stored) else row.user
                continue
            while row.key in keys:
                row.key = fingerprint(row.key, row.user, row.text)
            keys.add(row.key)
            if _is_guest(row) and not row.has_account:
                if (row.item, row.user) in pairs:  # two sources' guests, under one review id
                    row.user = GUEST_PREFIX + row.key
                pairs.add((row.item, row.user))

    def _pair_edits(self, deleted: Collection[int]) -> None:
        rows, stored = self._rows, self._stored
        with_id = [Counter((each.item, _id(each)) for each in side) for side in (rows, stored)]
        of_pair = [Counter((each.item, each.user) for each in side) for side in (rows, stored)]
        is_renumbered = self._is_renumbered()

        def has_only_its_id(row: ReviewRow, old: Version) -> bool:
            is_alone = all(counts[row.item, row.id] == 1 for counts in with_id)
            is_a_guests_post = self._posted and _is_guest(row) and _is_guest(old)
            return is_alone and (is_a_guests_post or not (is_renumbered and _COUNTED.fullmatch(row.id)))

        def is_of_its_moment(row: ReviewRow, old: Version) -> bool:
            is_telling = row.time % DAY or row.has_account or not (row.text and old.text)
            return _may_edit(row, old) and bool(row.time and is_telling)

        def sole_pair(each: Review) -> list[tuple[str, str]]:
            """Where a file has seen a user come back, another text is another review."""
            pair = each.item, each.user
            return [pair] * (self._posted or all(counts[pair] == 1 for counts in of_pair))

        def is_an_edit(row: ReviewRow, old: Version) -> bool:
            is_plain = row.has_account and not (row.id or (row.is_withdrawn and row.text))
            return _may_edit(row, old) and (self._posted or is_plain)

        self._pair(lambda each: [(each.item, _id(each))] * bool(_id(each)), has_only_its_id, deleted)
        self._pair(lambda each: [(each.item, each.user, each.time)], is_of_its_moment, deleted)
        self._pair(sole_pair, is_an_edit, deleted)

    def _is_renumbered(self) -> bool:
        """Whether the rows' ids are another source's: more name other reviews than a few edits explain."""
        ids = Counter(row.id for row in self._rows if row.id)
        clashes = [each.id for each in self.unclaimed.values() if each.id in ids]
        if not {own.id for own in self.found if own and ids[own.id] == 1}.isdisjoint(clashes):
            return True  # one id is stored twice already
        numbers = (counted[1] for id in clashes if (counted := _COUNTED.fullmatch(id)))
        starts_anew = not (self._posted or self._agreeing) and any(int(number) <= 1 for number in numbers)
        return starts_anew or len(clashes) > max(1, self._agreeing * _MOST_EDITED)

    def _pair(
        self,
        signs: Callable[[Review], Iterable[Hashable]],
        rule: Callable[[ReviewRow, Version], bool] = lambda *_: True,
        passed_over: Collection[int] = (),
    ) -> None:
        """Each row that has none takes the latest unclaimed review that shares a sign and meets the rule."""
        if not self.unclaimed or None not in self.found:
            return
        by_sign: dict[Hashable, dict[str, Version]] = defaultdict(dict)
        for stored in self._stored:
            for sign in signs(stored) if stored.key in self.unclaimed else ():
                by_sign[sign][stored.key] = stored
        for number, row in enumerate(self._rows):
            if self.found[number] is None and number not in passed_over:
                options = (old for sign in signs(row) for old in by_sign.get(sign, {}).values())
                if chosen := next((old for old in options if rule(row, old)), None):
                    self.found[number] = self.unclaimed.pop(chosen.key)
                    for sign in signs(chosen):
                        by_sign[sign].pop(chosen.key, None)


def traces_left(review: Version, is_sole: bool) -> set[str]:
    """What is remembered of a deleted review. `is_sole` if its author has no other of the item."""
    left = {fingerprint(review.item, review.user, part) for part in (*review.edited_from, *[None] * is_sole)}
    return left | _traces(review, [review.user], bool(review.time) or _is_guest(review))


def traces_sought(row: ReviewRow) -> set[str]:
    """Those that show a row to be a deleted review. A `review_key` stands for all of a pair's."""
    users, parts = (row.user, *row.aliases), (*row.digests, *[None] * (row.has_account and not row.id))
    sought = {fingerprint(row.item, user, part) for user in users for part in parts}
    return sought | {review_key(user, row.item) for user in users} | _traces(row, users, True)


def _traces(review: Review, users: Sequence[str], by_words_alone: bool) -> set[str]:
    item, id, words = review.item, review.id, _words(review)
    parts: list[tuple[object, ...]] = [("words", user, words) for user in users]
    if by_words_alone and len(words.split()) >= _TELLING_WORDS:
        parts.append(("words", words, review.time))
    if id and _COUNTED.fullmatch(id):
        parts += [("id", id, sign) for sign in (*users, words) if sign]
    elif id:
        parts.append(("id", id))
    return {fingerprint(item, *each) for each in parts}


def _id(review: Review) -> str:
    """A stored review that came without one goes by its key."""
    return review.id or (review.key if isinstance(review, Version) else "")


def _is_guest(review: Review) -> bool:
    return review.user.startswith(GUEST_PREFIX)


def _words(review: Review) -> str:
    """The same however a file was saved."""
    return " ".join(unicodedata.normalize("NFC", review.text).split())


def _content(review: Review) -> tuple[str, float | None, int]:
    return _words(review), review.rating, review.time


def _authors(review: Review) -> list[tuple[str, str]]:
    return [(review.item, user) for user in (review.user, *getattr(review, "aliases", ()))]


def _ids_allow(row: ReviewRow, stored: Version) -> bool:
    return not (row.id and stored.id)


def _may_edit(row: ReviewRow, stored: Version) -> bool:
    return _ids_allow(row, stored) and (row.has_account or not _is_guest(row))


def _is_recognised(row: ReviewRow, stored: Version) -> bool:
    """Under one id: by its author, or else by what it says."""
    if row.user == stored.user and (not _is_guest(row) or (row.time == stored.time and row.time % DAY)):
        return True
    is_same = (
        _words(row) == _words(stored) if row.text else row.time > 0 and _content(row) == _content(stored)
    )
    return (
        is_same or row.digest in stored.edited_from or (row.is_withdrawn and _is_guest(row) and not row.text)
    )


def _is_redated(row: ReviewRow, stored: Version) -> bool:
    """With the same author and words. Where there are no words, an id tells of a second stay."""
    return _ids_allow(row, stored) and bool(row.text or not row.id)


def _earlier_versions(review: Review) -> list[tuple[str, str, str]]:
    """A row may be a version that a post has replaced."""
    digests = review.edited_from if isinstance(review, Version) else review.digests
    return [(*author, digest) for author in _authors(review) for digest in digests]


def _telling_content(review: Review) -> list[Hashable]:
    words = _words(review)
    if len(words.split()) >= _TELLING_WORDS:
        return [(review.item, words)]
    return [(review.item, *_content(review))] * bool(words or review.time)


def _is_a_guests(row: ReviewRow, stored: Version) -> bool:
    """With the same content, where only one of the files had the author, the id, the date or the rating."""
    ratings, times = {row.rating, stored.rating} - {None}, {row.time, stored.time} - {0}
    is_telling = row.time % DAY or len(row.text.split()) >= _TELLING_WORDS
    guests = _is_guest(row) + _is_guest(stored)
    is_same = len(ratings) < 2 and len(times) < 2 and (is_telling or (guests == 2 and (row.id or stored.id)))
    return _ids_allow(row, stored) and bool(guests and is_same)
