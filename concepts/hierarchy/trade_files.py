"""One file of the atlas. docs/tree.md describes the format. Words are compared by their `word_key`."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast, get_args

from basics import limits
from basics.errors import InputError, LimitError
from concepts.languages.en.spelling import word_key
from concepts.tree import Relation
from loaders.tables.files import open_text

_HEADER = re.compile(r"(trade|family|items|empty|vague|person):(.*)")
_CONCEPT = re.compile(rf"( *)(?:(?<= )({'|'.join(get_args(Relation))}) )?([^=|]+)(?:=([^=|]*))?(?:\|(.*))?")


@dataclass(frozen=True, eq=False)
class Entry:
    words: tuple[str, ...]  # the name first
    parent: "Entry | None"
    relation: Relation
    cues: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.words[0]

    def lineage(self) -> "list[Entry]":
        return [self, *self.parent.lineage()] if self.parent else [self]


@dataclass(eq=False)
class Trade:
    id: str
    title: str = ""
    family: str = ""
    person: str = ""  # the concept that praise of a named person counts for
    items: dict[str, str] = field(default_factory=dict)  # by key
    empty: dict[str, str] = field(default_factory=dict)
    vague: dict[str, str] = field(default_factory=dict)  # concepts of which "great" says nothing
    entries: list[Entry] = field(default_factory=list)  # each before those beneath it
    entry_of: dict[str, Entry] = field(default_factory=dict)

    def only(self, entries: set[Entry]) -> "Trade":
        words = {key: entry for key, entry in self.entry_of.items() if entry in entries}
        kept = [each for each in self.entries if each in entries]
        return Trade(self.id, self.title, self.family, entries=kept, entry_of=words)


def read_trade(id: str, text: str, source: str = "") -> Trade:
    trade, above, lines = Trade(id), list[Entry](), dict[str, int]()
    for number, line in enumerate(text.expandtabs(2).splitlines(), 1):
        place = f"{source or id}, line {number}"
        if not (line := line.rstrip()) or line.lstrip().startswith("#"):
            continue
        if header := _HEADER.fullmatch(line):
            kind, words = header[1], _split(header[2], ",")
            if kind in ("items", "empty", "vague"):
                getattr(trade, kind).update({word_key(word): word for word in words})
            else:
                setattr(trade, "title" if kind == "trade" else kind, header[2].strip())
            words = words if kind in ("items", "empty") else ()
        else:
            entry = _entry(line, above, place)
            trade.entries.append(entry)
            trade.entry_of.update(dict.fromkeys(map(word_key, words := entry.words), entry))
        for word in words:
            if (first := lines.setdefault(word_key(word), number)) != number:
                raise InputError(f"{place}: {word[:100]!r} stands on line {first} too. Keep one of them.")
    return trade


def read_own_file(path: Path, encoding: str) -> str:
    """The text of a shop's own file, once it has been found sound."""
    with open_text(path, encoding) as file:
        if path.stat().st_size > limits.ATLAS_BYTES or len(text := file.whole()) > limits.ATLAS_BYTES:
            raise LimitError(
                f"{path} is larger than {limits.ATLAS_BYTES:,} bytes. Give so many terms with --taxonomy."
            )
    read_trade("", text, str(path))
    return text


def _entry(line: str, above: list[Entry], place: str) -> Entry:
    """`above` holds the last entry of each level, and is kept up to date."""
    found = _CONCEPT.fullmatch(line)
    if not found or not found[3].strip() or "," in found[3] or len(found[3]) > limits.ID_LENGTH:
        raise InputError(f"{place}: write a concept as `RELATION name = synonym, synonym | cue; cue`.")
    level, odd = divmod(len(found[1]), 2)
    if odd or level > min(len(above), limits.TREE_DEPTH // 2):
        raise InputError(f"{place}: indent a concept by two spaces more than its parent.")
    if level and not found[2]:
        raise InputError(f"{place}: begin it with kind, part or quality, which it is of its parent.")
    words, relation = (found[3].strip(), *_split(found[4], ",")), cast(Relation, found[2] or "part")
    above[level:] = [Entry(words, above[level - 1] if level else None, relation, _split(found[5], ";"))]
    return above[-1]


def _split(text: str | None, mark: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, (text or "").split(mark))))
