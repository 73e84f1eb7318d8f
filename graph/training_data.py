"""The graph's tables as the arrays that a model is fitted on."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from basics.errors import UnavailableError
from concepts.hierarchy.trades import english_names
from concepts.records import Catalogue, Corpus, Purchases
from concepts.text_vectors import text_vectors
from concepts.tree import ConceptTree
from concepts.unrated import LEAST_RATED_SHARE, tone
from graph.queries.dataset import Dataset


def concept_vectors(tree: ConceptTree) -> np.ndarray | None:
    """The meaning of each concept's name. None where the encoder cannot be had, which training bears."""
    try:
        return text_vectors(english_names(tree)) if tree.root else None
    except UnavailableError:
        return None


@dataclass(frozen=True)
class TrainingData:
    users: list[str]
    items: list[str]
    corpus: Corpus
    catalogue: Catalogue
    purchases: Purchases
    texts: list[str]  # one for each review of the corpus; "" for those that were not read
    rows: np.ndarray  # each review's row in the data set
    rated: bool = True  # if not, the corpus's ratings stand in for missing ones, and predict nothing
    has_rating: np.ndarray | None = None  # a mask over the corpus, if `rated`. The rest have stand-ins too

    @classmethod
    def of(cls, dataset: Dataset, tree: ConceptTree, scale: tuple[float, float]) -> Self:
        """Everything is put in the order of the ids, so the order of the rows leaves no trace."""
        has_rating, dataset = dataset.reviews["rating"].notna().to_numpy(), _with_tones(dataset, scale)
        rated = bool(has_rating.mean() >= LEAST_RATED_SHARE)
        reviews, bought, mentions = dataset.reviews, dataset.purchases, dataset.mentions
        users = pd.Index(sorted({*reviews["user"].unique(), *bought["user"].unique()}))
        listed = dataset.items.sort_values("id")
        items = pd.Index(listed["id"])

        def numbered(table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            user, item = _numbers(table["user"], users), _numbers(table["item"], items)
            order = np.lexsort((item, user))
            return order, user[order].astype(np.int32), item[order].astype(np.int32)

        rows, user, item = numbered(reviews)
        term, terms = pd.factorize(mentions["term"])
        concept = np.array([tree.concept_of_term.get(each, -1) for each in terms], np.int32)[term]
        review = np.argsort(rows).astype(np.int32)[mentions["review"].to_numpy()]
        polarity = mentions["polarity"].to_numpy(np.int8)
        said = np.lexsort((polarity, concept, review))
        said = said[concept[said] >= 0]
        corpus = Corpus(
            user_count=len(users),
            item_count=len(items),
            scale=scale,
            user=user,
            item=item,
            rating=reviews["rating"].to_numpy(np.float32)[rows],
            time=reviews["time"].to_numpy(np.int64)[rows],
            mention_review=review[said],
            mention_concept=concept[said],
            mention_polarity=polarity[said],
        )
        order, buyer, purchase = numbered(bought)
        return cls(
            users=users.tolist(),
            items=items.tolist(),
            corpus=corpus,
            catalogue=Catalogue(listed["name"].tolist(), listed["categories"].tolist()),
            purchases=(buyer, purchase, bought["time"].to_numpy(np.int64)[order]),
            texts=reviews["text"].iloc[rows].tolist(),
            rows=rows,
            rated=rated,
            has_rating=has_rating[rows] if rated else None,
        )


def _numbers(ids: pd.Series, known: pd.Index) -> np.ndarray:
    codes, distinct = pd.factorize(ids)
    return known.get_indexer(distinct).astype(np.int32)[codes]


def _with_tones(dataset: Dataset, scale: tuple[float, float]) -> Dataset:
    reviews, mentions = dataset.reviews, dataset.mentions
    praise, criticism = (
        np.bincount(mentions["review"][mentions["polarity"] == side], minlength=len(reviews))
        for side in (1, -1)
    )
    ratings = np.where(reviews["rating"].isna(), tone(praise, criticism, scale), reviews["rating"])
    return replace(dataset, reviews=reviews.assign(rating=ratings))
