"""The atlas: what reviewers talk about, trade by trade, and which trades a body of reviews is about."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path

from concepts.hierarchy.trade_files import Entry, Trade, read_trade
from concepts.languages.en.spelling import canonical, word_key
from concepts.tree import ConceptTree

FOLDER = Path(__file__).with_name("atlas")
GENERAL, OWN = "general", "own"
COMMONEST = 1200  # terms choose the trades, so that a long tail of odd words weighs no more in a large shop
# The share of the terms' weight that makes a trade the shop's. Less will do if reviews often name its item.
LEADING_SHARE, SHARE_WITH_ITEM, ITEM_SHARE, ITEM_WEIGHT = 0.17, 0.07, 0.02, 2
# A branch of another trade is borrowed for so many terms, if the reviews use such a share of its concepts.
LEAST_TERMS, LEAST_COVERAGE, BORROWED_SHARE = 3, 0.25, 0.004
# And only if they use the words that few other trades have far more than the usual trade's, or much.
LEAST_LIFT, ENOUGH_USED, FEW_TRADES = 3, 0.3, 2


class Atlas:
    def __init__(self, trades: Iterable[Trade]) -> None:
        self.index(trades)

    def index(self, trades: Iterable[Trade]) -> None:
        self.trades = {trade.id: trade for trade in trades}
        self.general = self.trades[GENERAL]
        self.listing: dict[str, list[Trade]] = {}  # the trades that have a word, as a concept or an item
        for trade in self.trades.values():
            for key in (*trade.entry_of, *trade.items):
                self.listing.setdefault(key, []).append(trade)
        self._telling = {key: trades for key, trades in self.listing.items() if len(trades) <= FEW_TRADES}
        self._unwanted = Counter(key for trade in self.trades.values() for key in trade.empty)
        entries = (entry for trade in self.trades.values() for entry in trade.entries)
        self.proper_nouns = {word.lower() for entry in entries for word in entry.words if not word.islower()}

    def entries_of(self, key: str) -> list[Entry]:
        return [trade.entry_of[key] for trade in self.listing.get(key, ()) if key in trade.entry_of]

    def is_mostly_empty(self, key: str) -> bool:
        """For a word that the shop's own trades are silent on."""
        return self._unwanted[key] > len(self.listing.get(key, ())) + 1

    def choose(self, mentions: Mapping[str, int], own: str = "") -> "Trades":
        """The trade that knows most of the terms, then the one that knows most of the rest, and so on.

        A word speaks for a trade the more, the fewer trades have it.
        """
        counts = Counter[str]()
        for term, count in mentions.items():
            counts[word_key(term)] += count
        counts = Counter(dict(sorted(counts.items(), key=lambda each: (-each[1], each[0]))[:COMMONEST]))
        chosen = self.named([], own)
        total = sum(self._unknown(counts, chosen.all[-1:]).values())
        while left := self._unknown(counts, chosen.all):
            shares = Counter[Trade]()
            for key, weight in left.items():
                for trade in (listing := self.listing.get(key, [])):
                    shares[trade] += (
                        weight
                        * (ITEM_WEIGHT if key in trade.items or key == trade.person else 1)
                        / len(listing) ** 0.5
                        / total
                    )
            # Of equals the larger goes first, which is the commoner trade.
            for trade, share in sorted(shares.items(), key=lambda each: (-each[1], -len(each[0].entries)))[
                :3
            ]:
                item = next(iter(trade.items), "")
                is_named = item in left and counts[item] >= ITEM_SHARE * counts.total()
                if share >= (SHARE_WITH_ITEM if is_named else LEADING_SHARE):
                    chosen.leading.append(trade)
                    break
            else:
                return replace(
                    chosen,
                    borrowed=self._borrow(
                        {
                            key: weight / len(self.listing[key]) ** 0.5 / total
                            for key, weight in left.items()
                            if key in self.listing
                        },
                        set(counts),
                    ),
                )
        return chosen

    def named(self, ids: Sequence[str], own: str = "") -> "Trades":
        return Trades(
            self, [own_trade(own)] * bool(own) + [self.trades[id] for id in ids if id in self.trades]
        )

    def _unknown(self, counts: Counter[str], trades: list[Trade]) -> dict[str, float]:
        known = {key for trade in trades for key in (*trade.entry_of, *trade.items, *trade.empty)}
        return {key: count**0.5 for key, count in sorted(counts.items()) if key not in known}

    def _borrow(self, left: dict[str, float], used: set[str]) -> list[Trade]:
        """The branches of other trades that the reviews speak of at length: the dishes, for a hotel.

        One word proves nothing, since toys have strings too.
        """
        branches: dict[Entry, _Branch] = {}
        usual = len(used & self._telling.keys()) / len(self._telling)
        telling, told = (
            Counter(t for ts in self._telling.values() for t in ts),
            Counter(t for key in sorted(used) for t in self._telling.get(key, ())),
        )
        for trade in (
            trade
            for trade, count in told.items()
            if count > max(min(LEAST_LIFT * usual, ENOUGH_USED) * telling[trade], 1)
        ):
            for key, entry in trade.entry_of.items():
                for above in entry.lineage():
                    branch = branches.setdefault(above, _Branch(trade))
                    branch.is_used[entry] = branch.is_used.get(entry, False) or key in used
                    if key in left:
                        branch.keys.append(key)
        taken: defaultdict[Trade, set[Entry]] = defaultdict(set)
        while branches := {top: branch for top, branch in branches.items() if branch.worth(left)}:
            top = max(branches, key=lambda top: branches[top].worth(left))
            taken[branches[top].trade].update(branches[top].is_used, top.lineage())
            left = {key: weight for key, weight in left.items() if key not in branches[top].keys}
        return [trade.only(entries) for trade, entries in taken.items()]


@dataclass
class _Branch:
    trade: Trade
    is_used: dict[Entry, bool] = field(default_factory=dict)  # for each of its concepts
    keys: list[str] = field(default_factory=list)  # its words among the terms that the shop's trades lack

    def worth(self, left: Mapping[str, float]) -> float:
        keys, coverage = (
            [key for key in self.keys if key in left],
            sum(self.is_used.values()) / len(self.is_used),
        )
        is_enough = (
            len({self.trade.entry_of[key] for key in keys}) >= LEAST_TERMS and coverage >= LEAST_COVERAGE
        )
        worth = coverage * sum(left[key] for key in keys)
        return worth if is_enough and worth >= BORROWED_SHARE else 0


@dataclass(frozen=True)
class Trades:
    """Those of one body of reviews."""

    atlas: Atlas
    leading: list[Trade]  # the shop's own file first
    borrowed: list[Trade] = field(default_factory=list)  # only some branches of each

    @property
    def all(self) -> list[Trade]:
        """The first that has a word decides what it means."""
        return [*self.leading, self.atlas.general, *self.borrowed]

    @property
    def person(self) -> str:
        """The term that praise of a named person counts for; none where names are brands or authors."""
        return canonical(
            next(filter(None, (trade.person for trade in self.leading)), "" if self.leading else "staff")
        )

    @cached_property
    def compounds(self) -> frozenset[str]:
        """Their terms of several words, in lower case, with spaces between and without a final s."""
        words = (word for trade in self.all for entry in trade.entries for word in entry.words)
        spaced = (word.lower().replace("-", " ").removesuffix("s") for word in words)
        return frozenset(word for word in spaced if " " in word)

    def entry(self, term: str) -> Entry | None:
        key = word_key(term)
        for trade in self.all:
            if key in trade.entry_of or key in trade.empty or key in trade.items:
                return trade.entry_of.get(key)
        return None

    def is_item(self, term: str) -> bool:
        """Whether it is a word for the reviewed thing as a whole: "hotel", "boutique hotel"."""
        keys = {word_key(term), word_key(term.rpartition(" ")[2])}
        return not self.entry(term) and any(keys & trade.items.keys() for trade in self.leading)

    def is_empty(self, term: str) -> bool:
        return not self.entry(term) and any(word_key(term) in trade.empty for trade in self.all)


@cache
def atlas() -> Atlas:
    return Atlas(read_trade(path.stem, path.read_text("utf-8")) for path in sorted(FOLDER.glob("*.txt")))


@lru_cache(maxsize=2)
def trades_of(tree: ConceptTree) -> Trades:
    """A concept whose terms are all in another language speaks by its English name."""
    listed, named = atlas().listing, zip(tree.concepts, english_names(tree), strict=True)
    twins = (
        name
        for each, name in named
        if each.terms and not any(word_key(term) in listed for term in each.terms)
    )
    return atlas().choose(
        dict.fromkeys([*tree.concept_of_term, *(x for x in twins if word_key(x) in listed)], 1)
    )


@lru_cache(maxsize=2)
def english_names(tree: ConceptTree) -> list[str]:
    """The atlas's ids are English, even where the names are in another language."""
    named = zip(tree.ids, tree.names, strict=True)
    return [
        id if word_key(id) != word_key(name) and word_key(id) in atlas().listing else name
        for id, name in named
    ]


@lru_cache(maxsize=2)
def own_trade(text: str) -> Trade:
    return read_trade(OWN, text)
