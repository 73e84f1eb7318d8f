"""Everything that one load is given, read and checked before anything is written."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import pandas as pd
import pyarrow as pa

from basics.errors import InputError
from basics.limits import release_memory
from concepts.hierarchy.trade_files import read_own_file
from concepts.reading.choice import Languages
from concepts.reading.miner import Features
from concepts.reading.reader import ReaderName
from concepts.reading.terms.supplied import clean_aspects
from loaders.shops.aspects import read_aspects
from loaders.shops.events import read_events
from loaders.shops.item_ids import FileIds, StoredItems, joined_ids
from loaders.shops.items import read_items
from loaders.shops.review_files import read_review_files
from loaders.shops.reviews import ReviewFile
from loaders.shops.taxonomies import Taxonomy, read_taxonomy
from loaders.tables.options import ReviewOptions
from loaders.tables.shelf import Shelf

_Read = TypeVar("_Read")


@dataclass(frozen=True)
class LoadRequest:
    reviews: Path | None = None
    query: str | None = None
    aspects: Path | None = None
    items: Path | None = None
    events: Path | None = None
    taxonomy: Path | None = None
    options: ReviewOptions = field(default_factory=ReviewOptions)
    hash_users: bool = False
    keep_all_aspects: bool = False
    features: Features | None = None  # None keeps the workspace's choice
    remine: bool = False
    reader: ReaderName | None = None  # None keeps the workspace's choice
    prune: bool = False
    atlas: Path | None = None
    languages: Languages = "auto"
    more_reviews: Sequence[Path] = ()
    ray: str | None = None  # the address of a cluster that reads

    def __post_init__(self) -> None:
        if self.reviews and self.query:
            raise InputError("Give a reviews file or --from-cypher, not both.")
        if self.prune and not (self.reviews or self.query):
            raise InputError("--prune needs the reviews that are to stay. Give a reviews file.")
        sources = (self.reviews, self.query, self.aspects, self.items, self.events, self.taxonomy, self.atlas)
        if not (any(sources) or self.remine or self.features or self.reader or self.languages != "auto"):
            raise InputError("There is nothing to load. Give a reviews file: `whytree load reviews.csv`.")


@dataclass
class Inputs:
    reviews: ReviewFile | None = None
    aspects: pd.DataFrame | None = None
    items: pd.DataFrame | None = None
    events: pd.DataFrame | None = None
    taxonomy: Taxonomy | None = None
    atlas: str | None = None
    dropped_aspects: dict[str, int] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    """Another id of an item (a variant's, a handle, a SKU) -> the item. The tables hold none of these."""
    notes: list[str] = field(default_factory=list)
    shelf: Shelf = field(default_factory=Shelf)
    """It holds the reviews' long texts."""

    def users(self) -> Iterator[str]:
        tables = (self.reviews.reviews if self.reviews else None, self.aspects, self.events)
        return (user for table in tables if table is not None for user in table["user"].unique())


def read_inputs(
    request: LoadRequest,
    stored_items: StoredItems | None = None,
    run: Callable[[str, ReviewOptions], ReviewFile] | None = None,
) -> Inputs:
    """Reads every file even after a fault in one, so that one error tells of them all. `run` runs a query."""
    options, inputs = request.options, Inputs()
    warn, files, faults = inputs.notes.append, list[FileIds](), list[InputError]()

    def read(source: object, reader: Callable[..., _Read], *arguments: object) -> _Read | None:
        try:
            return reader(source, *arguments) if source else None
        except InputError as fault:
            faults.append(fault)
            return None
        finally:
            pa.default_memory_pool().release_unused()  # a check's copies of the columns
            release_memory()

    paths = request.reviews and [request.reviews, *request.more_reviews]
    inputs.reviews = read(paths, read_review_files, options, inputs.shelf) or (
        run and read(request.query, run, options)
    )
    if inputs.reviews:
        inputs.notes += inputs.reviews.notes
        files.append(inputs.reviews.item_ids)
    inputs.aspects = read(request.aspects, read_aspects, options, warn)
    inputs.items = read(request.items, read_items, options, warn, files)
    inputs.events = read(request.events, read_events, options, warn, files)
    inputs.taxonomy = read(request.taxonomy, read_taxonomy, options.encoding)
    inputs.atlas = read(request.atlas, read_own_file, options.encoding)
    if faults:
        raise type(faults[0])("\n".join(map(str, faults)))
    if request.prune and inputs.reviews and inputs.reviews.bad_rows:
        examples = "\n".join(inputs.reviews.examples)
        raise InputError(
            f"{examples}\n--prune would remove the reviews of bad rows. Mend them, or leave it out."
        )
    inputs.notes += inputs.taxonomy.notes if inputs.taxonomy else []
    if inputs.aspects is not None:
        files.append(FileIds(inputs.aspects["item"].unique().tolist()))
    _join_items(inputs, joined_ids(files, stored_items, warn))
    if inputs.aspects is not None:
        inputs.aspects, inputs.dropped_aspects = clean_aspects(inputs.aspects, request.keep_all_aspects)
    return inputs


def _join_items(inputs: Inputs, aliases: dict[str, str]) -> None:
    def joined(table: pd.DataFrame, column: str) -> pd.DataFrame:
        return (
            table.assign(**{column: table[column].map(aliases).fillna(table[column])}) if aliases else table
        )

    inputs.aliases = aliases
    if inputs.reviews:
        inputs.reviews = inputs.reviews.with_items(aliases)
    if inputs.aspects is not None:
        inputs.aspects = joined(inputs.aspects.astype({"item": "str"}) if aliases else inputs.aspects, "item")
    if inputs.items is not None:
        # A product's own row goes before those of its sizes and colours.
        items = inputs.items.iloc[inputs.items["id"].isin(list(aliases)).argsort(kind="stable")]
        inputs.items = joined(items, "id").drop_duplicates("id")
    if inputs.events is not None:
        events = joined(inputs.events, "item").sort_values("time", kind="stable")
        inputs.events = events.drop_duplicates(["user", "item"], keep="last").sort_index()
