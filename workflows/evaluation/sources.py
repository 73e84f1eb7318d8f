"""The reviews to evaluate on: the workspace's, or a researcher's own three files."""

from pathlib import Path

import numpy as np
import pandas as pd

from basics.errors import InputError, NotReadyError
from basics.progress import Progress
from concepts.hierarchy.edits import Edits
from evaluation.source import Source, Split
from graph.loading.inputs import Inputs, LoadRequest, read_inputs
from graph.queries.catalogue import with_ancestors
from graph.queries.dataset import Dataset, read_dataset
from graph.state import ATLAS, read_state
from loaders.shops.reviews import read_reviews
from loaders.tables.options import ReviewOptions
from workflows.jobs.tree_state import TreeState, read_taxonomy_parents
from workflows.workspace.conventions import FIVE_STARS, stored_scale
from workflows.workspace.stored_miner import MinerSummary
from workflows.workspace.workspace import Workspace

FEWEST_REVIEWS = 20


def workspace_source(workspace: Workspace, split: Split, progress: Progress) -> Source:
    workspace.require_whole()
    database = workspace.graph
    dataset = read_dataset(database, progress, with_text=True).rated()
    if len(dataset.reviews) < FEWEST_REVIEWS:
        raise NotReadyError(
            f"Evaluation needs at least {FEWEST_REVIEWS} reviews with a rating, and the workspace has "
            f"{len(dataset.reviews)}. Run `whytree load REVIEWS`, or give --train, --valid and --test."
        )
    if split == "time" and (undated := int((dataset.reviews["time"] == 0).sum())):
        raise InputError(
            f"{undated:,} reviews have no time, so they cannot be split by it. Use --split random."
        )
    state, miner = TreeState.read(database), MinerSummary.read(database)
    return Source(
        _in_order(dataset)[0],
        stored_scale(database) or FIVE_STARS,
        split,
        taxonomy=read_taxonomy_parents(database),
        own_atlas=read_state(database, ATLAS) or "",
        edits=state.adopting(state.tree_in(database)).edits if state else Edits(),
        features=miner.features,
        reader=miner.reader,
        readings=workspace.readings_folder,
    )


def file_source(
    files: list[Path], options: ReviewOptions, aspects: Path | None, items: Path | None, taxonomy: Path | None
) -> Source:
    """`files` are the training, validation and test reviews. No database is used."""
    read = [read_reviews(path, options) for path in files]
    scales = [file.scale for file in read if file.scale]
    for path, file in zip(files, read, strict=True):
        if unrated := file.reviews["rating"].isna().sum():
            raise InputError(
                f"{unrated:,} reviews of {path} have no rating, which evaluation needs. Remove them."
            )
    reviews = pd.concat([file.reviews.assign(part=part) for part, file in enumerate(read)], ignore_index=True)
    reviews = reviews.sort_values("time", kind="stable").drop_duplicates(
        ["user", "item", "part"], keep="last"
    )
    reviews = reviews.sort_index(ignore_index=True)  # a user's latest review of an item, as in `read_dataset`
    if len(twice := reviews[reviews.duplicated(["user", "item"], keep=False)].sort_values(["user", "item"])):
        first, second = twice.head(2).itertuples()
        raise InputError(
            f"The review of {first.item!r} by {first.user!r} is in both {files[first.part]} and "
            f"{files[second.part]}, so a model would be tested on what it has seen. Keep it in one."
        )
    inputs = Inputs()
    if aspects or items or taxonomy:
        inputs = read_inputs(LoadRequest(aspects=aspects, items=items, taxonomy=taxonomy, options=options))
    dataset, order = _in_order(
        Dataset(
            _catalogue(reviews, inputs.items),
            reviews.assign(supplied=inputs.aspects is not None),
            _mentions(reviews, inputs.aspects),
            pd.DataFrame(columns=["user", "item", "time"]),
        )
    )
    return Source(
        dataset,
        (min(low for low, _ in scales), max(high for _, high in scales)),
        "files",
        reviews["part"].to_numpy()[order],
        inputs.taxonomy.parents if inputs.taxonomy else {},
    )


def _catalogue(reviews: pd.DataFrame, items: pd.DataFrame | None) -> pd.DataFrame:
    listed = {} if items is None else {row.id: row for row in items.itertuples()}
    return pd.DataFrame(
        [
            (id, listed[id].name, with_ancestors(listed[id].categories)) if id in listed else (id, "", [])
            for id in reviews["item"].unique()
        ],
        columns=["id", "name", "categories"],
    )


def _mentions(reviews: pd.DataFrame, aspects: pd.DataFrame | None) -> pd.DataFrame:
    if aspects is None:
        return pd.DataFrame({"review": np.zeros(0, int), "term": [], "polarity": np.zeros(0, np.int8)})
    aspects = aspects.astype(dict.fromkeys(aspects.select_dtypes("category"), "str"))
    rows, asked = (pd.MultiIndex.from_frame(each[["user", "item"]]) for each in (reviews, aspects))
    return aspects.assign(review=rows.get_indexer(asked)).query("review >= 0")[["review", "term", "polarity"]]


def _in_order(dataset: Dataset) -> tuple[Dataset, np.ndarray]:
    """So that a seed gives the same split whatever order the reviews were loaded in."""
    order = dataset.reviews.sort_values(["user", "item"]).index.to_numpy()
    mentions = dataset.mentions.assign(review=np.argsort(order)[dataset.mentions["review"].to_numpy()])
    reviews = dataset.reviews.iloc[order].reset_index(drop=True)
    return Dataset(dataset.items, reviews, mentions, dataset.purchases), order
