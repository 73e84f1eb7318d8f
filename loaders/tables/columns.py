"""Which of a file's columns holds which field."""

import re
import shlex
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from basics.errors import InputError
from loaders.tables.bad_rows import shown

Sample = Mapping[str, Sequence[str]]
"""Column -> its cells in the first rows."""

# Names are compared by `column_key`. Within a field, an earlier name is preferred: an id to an
# e-mail address, and that to a display name, which several people may share.
USER_NAMES = """
    user user_id reviewer_id customer_id author_id buyer_id client_id member_id shopper_id visitor_id uid
    reviewer_email customer_email user_email author_email comment_author_email email email_address
    reviewer customer author buyer username reviewer_name customer_name author_name comment_author
    display_name profile_name nickname user_nickname reviewer_display_name consumer_name guest_name
    user.user_id user.username reviews.username billing_email
"""
ITEM_NAMES = """
    item item_id product_id asin business_id movie_id book_id restaurant_id listing_id hotel_id iid
    product_handle handle product_sku sku lineitem_sku stock_code variant_id product business restaurant
"""
PARENT_NAMES = (
    "parent_asin parent_product_id parent_product parent_sku parent_item item_group_id parent_id parent"
)
TIME_NAMES = """
    time unix_review_time timestamp unix_time review_date date created_at date_created created datetime
    review_creation_date review_time submitted_at submission_date published_at comment_date
    review_submission_date submission_time published_date
"""
OTHER_ID_NAMES = {
    "handle": "product_handle handle url_handle",
    "sku": "product_sku sku variant_sku lineitem_sku variant_id variation_id",
}
SIDE_FILES = ("items", "events", "aspects")
_NAMES_SHOWN = 30


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """The same for "Review Date (UTC)", "reviewDate" and "review_date"."""
    return re.sub(r"\(utc\)|[\W_]", "", name.casefold()) or name.strip()


@dataclass(frozen=True)
class Export:
    """A platform's own file, in which the usual names would miss a field or find the wrong one."""

    maker: str = ""
    marks: str = ""
    """The columns that give it away when all are there."""
    names: Mapping[str, str] = field(default_factory=dict)
    """These take the place of a field's usual names."""
    may_lack: tuple[str, ...] = ()


@dataclass(frozen=True)
class Judgement:
    """What a file's values add to the names of its columns."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """Field -> the column to read in place of the usual one, or "" for none."""
    proposed: Mapping[str, str] = field(default_factory=dict)
    """Field -> a column that is too doubtful to read unasked."""
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Layout:
    """The fields of one kind of file."""

    names: Mapping[str, str]
    """Field -> the usual names of its column, separated by spaces."""
    required: tuple[tuple[str, ...], ...]
    """Each group needs a column for one of its fields."""
    headerless: Callable[[list[str]], Sequence[str]] = lambda cells: ()
    """The fields in order, if a first row with these cells is data and not a header."""
    open_ended: bool = False
    """Whether the last column takes all further cells of its row, joined by commas."""
    prefix: str | None = ""
    """What stands before these fields in --columns; None where the command has no such option."""
    exports: tuple[Export, ...] = ()
    if_absent: Mapping[str, str] = field(default_factory=dict)
    """Required field -> what to do about a file that has no such column at all."""
    expected: Mapping[str, str] = field(default_factory=dict)
    """Field -> what it means to do without it. The user is told, in case its column has an unusual name."""
    judge: Callable[["ColumnFinder", Sample], Judgement] = lambda finder, sample: Judgement()
    unnested: Callable[[dict[str, Any]], list[Any] | None] = lambda record: None
    """The rows inside a JSON object, unless it is a row itself."""


@dataclass
class ColumnFinder:
    layout: Layout
    given: dict[str, str]
    """Field -> column, where the user has said."""
    filters: Collection[str] = ()
    judgement: Judgement = field(default_factory=Judgement)

    def __post_init__(self) -> None:
        exports = (Export(), *self.layout.exports)
        self._wanted = {key for export in exports for keys in self._keys(export).values() for key in keys}
        self._wanted.update(key for export in exports for key in _usual_keys(export.marks))
        self._wanted.update(map(column_key, self.filters))

    def _keys(self, export: Export) -> dict[str, list[str]]:
        settled = {**self.judgement.columns, **self.given}
        taken = set(map(column_key, settled.values()))
        return {
            name: [key for key in _usual_keys(usual) if key not in taken]
            for name, usual in {**self.layout.names, **export.names}.items()
        } | {name: [column_key(column)] if column else [] for name, column in settled.items()}

    def wanted(self, name: str) -> bool:
        return column_key(name) in self._wanted

    def export(self, names: Iterable[str]) -> Export:
        present = set(map(column_key, names))
        return next((one for one in self.layout.exports if present >= set(_usual_keys(one.marks))), Export())

    def candidates(self, names: Sequence[str]) -> dict[str, list[str]]:
        """Field -> the columns that could hold it, the best first."""
        named = defaultdict(list)
        for name in filter(self.wanted, names):
            named[column_key(name)].append(name)
        keys = self._keys(self.export(names)) if named else {}
        found = {each: [name for key in keys[each] for name in named.get(key, ())] for each in keys}
        return {each: columns for each, columns in found.items() if columns}

    def lacking(self, names: Sequence[str]) -> list[str]:
        found = {*self.candidates(names), *self.export(names).may_lack}
        return [group[0] for group in self.layout.required if not found.intersection(group)]

    def missed(self, names: Sequence[str]) -> list[str]:
        found = {*self.candidates(names), *self.given}
        return [name for name in self.layout.expected if name not in found]

    def notes_on_missed(self, names: Sequence[str]) -> dict[str, str]:
        return {
            name: f"There is no {name} column, so {self.layout.expected[name]}. If there is one, name it: "
            f"--columns {shlex.quote(name + '=' + self.judgement.proposed.get(name, 'COLUMN'))}"
            for name in self.missed(names)
        }

    def check(self, names: Sequence[str], place: str) -> None:
        """Raises unless every field that is required, or that the user named, has a column."""
        present = {column_key(name) for name in names}
        listed = ", ".join(shown(name, 40) for name in names[:_NAMES_SHOWN] if name.strip())
        for column in (*self.given.values(), *self.filters):
            if column and column_key(column) not in present:
                raise InputError(f"{place}: there is no column {shown(column)}. Name one of {listed}.")
        if lacking := self.lacking(names):
            remedy = self._remedy(lacking)
            raise InputError(f"{place}: no {' or '.join(lacking)} column among {listed or 'none'}. {remedy}")

    def _remedy(self, lacking: list[str]) -> str:
        if (prefix := self.layout.prefix) is None:
            return f"Start the file with the header {','.join(group[0] for group in self.layout.required)}."
        guessed = dict(self.judgement.proposed) if self.judgement.proposed.keys() & lacking else {}
        absent = [name for name in lacking if name not in guessed and name in self.layout.if_absent]
        fields = self.given | {name: "COLUMN" for name in lacking if name not in absent} | guessed
        option = shlex.quote(",".join(f"{prefix}{name}={column}" for name, column in fields.items()))
        remedy = f"Say which it is with --columns {option} (by position if there is no header)."
        if guessed:
            remedy = (
                f"Going by the values, this may be right: --columns {option} (--dry-run shows the result)."
            )
        hints = [self.layout.if_absent[name] for name in lacking if name in self.layout.if_absent]
        return " ".join([remedy, *hints] if fields else hints)

    def choose(self, names: Sequence[str], filled: Callable[[str], bool], place: str) -> dict[str, str]:
        """Field -> column. An export's empty column gives way to one that has values."""
        chosen = {}
        for field_name, candidates in self.candidates(names).items():
            best = chosen[field_name] = next(filter(filled, candidates), candidates[0])
            twins = [name for name in candidates if column_key(name) == column_key(best) and filled(name)]
            if len(twins) > 1:
                raise InputError(
                    f"{place}: both {shown(twins[0])} and {shown(twins[1])} could be the {field_name}. "
                    "Rename or remove one."
                )
        return chosen


def given_columns(columns: Mapping[str, str], layout: Layout) -> dict[str, str]:
    """The part of --columns that is about this kind of file."""
    given = {}
    for name, column in columns.items():
        file, dot, field_name = name.strip().lower().rpartition(".")
        if dot and file not in SIDE_FILES:
            raise InputError(f"--columns {shown(name)}: a prefix is one of {', '.join(SIDE_FILES)}.")
        if file + dot != layout.prefix:
            continue
        if field_name not in layout.names:
            raise InputError(
                f"--columns has no field {shown(name)}. Write FIELD=COLUMN, where the fields are "
                f"{', '.join(file + dot + known for known in layout.names)}."
            )
        given[field_name] = column.strip()
    return given


@lru_cache
def _usual_keys(names: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(column_key, names.split())))
