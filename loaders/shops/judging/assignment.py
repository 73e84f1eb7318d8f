"""Which column holds which field, while that is being worked out."""

import re
from collections.abc import Iterable

from loaders.shops.judging.kinds import Column, Kind
from loaders.tables.bad_rows import shown
from loaders.tables.columns import ColumnFinder, Sample, column_key

_COLUMNS_JUDGED = 300
_VALUE = re.compile(r"[\d.,/-]+|.* .* .*[.!]")


class Assignment:
    """It starts from the usual names, and never changes what the user has said."""

    def __init__(self, finder: ColumnFinder, sample: Sample, one_item: bool) -> None:
        self._finder = finder
        rows = dict.fromkeys(zip(*sample.values(), strict=True))  # a copied row shows nothing new
        columns = dict(zip(sample, map(Column, sample, zip(*rows, strict=True)), strict=False))
        has_header = not any(map(_VALUE.fullmatch, sample))
        self.columns = [each for each in columns.values() if each.words and has_header][:_COLUMNS_JUDGED]
        self.usual = {
            field: [columns[name] for name in names if name in columns and columns[name].values]
            for field, names in finder.candidates(list(sample)).items()
        }
        self.held = {field: found[0] for field, found in self.usual.items() if found}
        if one_item:
            self.held["item"] = Column("", ["item"] * len(rows))
        self.changed: dict[str, str] = {}
        self.notes: list[str] = []

    @property
    def item(self) -> Column | None:
        return self.held.get("item") or self.held.get("parent") or self.held.get("item_name")

    def is_open(self, field: str) -> bool:
        return field in self._finder.layout.names and field not in self._finder.given

    def lacks(self, field: str) -> bool:
        return self.is_open(field) and field not in self.held

    def says(self, words: set[str]) -> bool:
        return any(each.words & words for each in self.columns)

    def spare(self, *kinds: Kind, without: Iterable[str] = ()) -> list[Column]:
        unused = (each for each in self.columns if each not in self.held.values())
        return [each for each in unused if each.words.isdisjoint(without) and each.kind in kinds]

    def called(self, *keys: str) -> list[Column]:
        given = set(map(column_key, self._finder.given.values()))
        return [each for key in keys for each in self.columns if column_key(each.name) == key not in given]

    def is_the_items(self, column: Column, repeats: int = 2) -> bool | None:
        """Whether it is the same in all the rows of an item. None if too few rows share an item to tell."""
        return column.follows(self.item, repeats) if self.item else None

    def take(self, field: str, columns: Iterable[Column]) -> None:
        """The first of these, if there is one."""
        if self.is_open(field) and (column := next(iter(columns), None)):
            self._release(column)
            self.held[field], self.changed[field] = column, column.name

    def disown(self, column: Column) -> None:
        """It tells of the item, whatever its name suggests."""
        self.notes += [
            f"{shown(column.name)} is taken to be the item's, not the review's. If it is the {field}, give "
            f"--columns {field}={column.name}."
            for field in self._release(column)
        ]
        self.columns = [each for each in self.columns if each is not column]

    def _release(self, column: Column) -> list[str]:
        """The fields that had it go on to their next usual column."""
        fields = [field for field, held in self.held.items() if held is column and self.is_open(field)]
        for field in fields:
            del self.held[field]
            self.changed[field] = ""
            self.usual[field] = [each for each in self.usual.get(field, ()) if each is not column]
            self.take(field, (each for each in self.usual[field] if each not in self.held.values()))
        return fields
