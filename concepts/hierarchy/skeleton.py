"""All the concepts that a shop's terms could go to: those it has already, and those of its trades."""

from collections import Counter, defaultdict

from concepts.hierarchy.outline import Outline
from concepts.hierarchy.taxonomy import name_key
from concepts.hierarchy.trade_files import Trade
from concepts.hierarchy.trades import OWN, Trades
from concepts.languages.en.spelling import word_key
from concepts.tree import Relation

LEAST_SHARED_WORDS, LEAST_SHARED_SHARE = 3, 0.2  # for one trade's branch to hang in another's


class Skeleton:
    """It adds the trades' concepts to `outline`, and moves nothing that was there."""

    def __init__(self, outline: Outline, trades: Trades) -> None:
        self.outline, self.trades = outline, trades
        self.concept_of_word: dict[str, str] = {}  # by key
        self.words: defaultdict[str, list[str]] = defaultdict(list)
        self.trade_of: dict[str, Trade] = {}  # of each concept that was added
        for term, id in outline.concept_of_term.items():
            self.learn(term, id)
        for id in sorted(outline.parents, key=outline.depth):
            self.learn(outline.names[id], id)
            self.concept_of_word.setdefault(word_key(id), id)
        for trade in trades.all:
            self._absorb(trade)

    def learn(self, word: str, id: str) -> None:
        if word_key(word) not in self.concept_of_word:
            self.concept_of_word[word_key(word)] = id
            self.words[id].append(word)

    def find(self, word: str) -> str | None:
        return self.concept_of_word.get(word_key(word))

    def add(self, name: str, parent: str, relation: Relation = "kind", term: str = "") -> str:
        id = term or name_key(name)
        while id in self.outline.names:
            id += " too"
        self.outline.add(id, name, parent, relation)
        self.learn(term or name, id)
        return id

    def _absorb(self, trade: Trade) -> None:
        outline, siblings = self.outline, self.outline.children()
        beneath = defaultdict(list)  # for each entry, the concepts that its descendants are already
        for entry in trade.entries:
            for above in entry.lineage()[1:]:
                beneath[above.name].append((entry.parent is above, self.find(entry.name)))
        ids: dict[str, str] = {}
        for entry in trade.entries:
            known = beneath[entry.name]
            parent = ids[entry.parent.name] if entry.parent else self._host([id for _, id in known], trade)
            id = self.find(entry.name) or self._heir(
                [id for is_child, id in known if is_child and id], siblings
            )
            if id is None and not self.trades.entry(entry.name):
                id = parent  # a leading trade calls it the item, or empty
            elif id is None:
                id = self.add(entry.name, parent, entry.relation)
                self.trade_of[id] = trade
            elif self._is_reference(id) and id not in outline.lineage(parent):
                outline.add(id, outline.names[id], parent, entry.relation)
                self.trade_of[id] = trade
            ids[entry.name] = id
            for word in entry.words:
                if id != outline.root and self.trades.entry(word) is entry:
                    self.learn(word, id)

    def _heir(self, children: list[str], siblings: dict[str, list[str]]) -> str | None:
        """The parent that most of an entry's children have already, if they are most of its own."""
        for parent, count in Counter(map(self.outline.parents.get, children)).most_common(1):
            is_most = count > 1 and 2 * count > max(len(children), len(siblings.get(parent or "", ())))
            if is_most and parent != self.outline.root and parent not in self.trade_of:
                return parent
        return None

    def _host(self, descendants: list[str | None], trade: Trade) -> str:
        """A top line hangs in the branch that holds much of what lies beneath it, or else from the root."""
        tops = Counter(self.outline.top(id) for id in descendants if id)
        least = max(LEAST_SHARED_WORDS, LEAST_SHARED_SHARE * len(descendants))
        hosts = [
            top for top, count in tops.most_common(1) if count >= least and trade in self.trades.borrowed
        ]
        return hosts[0] if hosts else self.outline.root

    def _is_reference(self, id: str) -> bool:
        """A top line of the shop's own file that a trade has too only says where its children go."""
        is_own = id in self.trade_of and self.trade_of[id].id == OWN
        return is_own and self.outline.parents[id] == self.outline.root
