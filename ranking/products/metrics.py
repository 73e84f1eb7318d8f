"""The metrics that rank products. Each is one function from a comparison to a value for each candidate."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from model.kernels import kernel
from model.tf_idf import TfIdf
from ranking.products.history import Shopper
from ranking.products.index import ProductIndex


@dataclass
class Comparison:
    """One shopper and their candidates. The last four arrays come from the reviews as they stand now."""

    index: ProductIndex
    shopper: Shopper
    candidates: np.ndarray
    rating_counts: np.ndarray  # [candidates, five steps of the scale]
    predicted_rating: np.ndarray
    interest_match: np.ndarray
    stated_parts: np.ndarray  # [candidates, the shopper's leanings]
    leads: dict[str, np.ndarray] = field(default_factory=dict)
    """For the metrics that add up over the shopper's items, each one's part: [own items, candidates]."""

    @cached_property
    def links(self) -> np.ndarray:
        """[shared customers or together, own items, candidates]."""
        old, new = self.index.co_reviewed, self.index.new_links
        pairs = self.shopper.items.astype(np.int64), self.candidates
        found = _look_up(old.indptr, old.indices, old.data, self.index.together, *pairs)
        return found + _look_up(new.indptr, new.indices, new.data, new.data / 2, *pairs) if new.nnz else found

    @cached_property
    def candidate_words(self) -> np.ndarray:
        return self.index.item_words[self.candidates]

    def cosines(self, vectors: np.ndarray) -> np.ndarray:
        return np.maximum(vectors[self.shopper.items] @ vectors[self.candidates].T, 0)

    def overlaps(self, labels: TfIdf) -> np.ndarray:
        rows = labels.rows
        return _overlaps(
            rows.indptr, rows.indices, rows.data, self.shopper.items.astype(np.int64), self.candidates
        )

    def summed(self, name: str, likeness: np.ndarray) -> np.ndarray:
        """Add up [own items, candidates], the better liked items counting more, and keep the parts."""
        self.leads[name] = likeness * self.shopper.liking[:, None]
        return self.leads[name].sum(axis=0)

    def averaged(self, name: str, likeness: np.ndarray) -> np.ndarray:
        return self.summed(name, likeness) / (self.shopper.liking.sum() or 1)


@dataclass(frozen=True)
class ProductMetric:
    label: str
    description: str
    measure: Callable[[Comparison], np.ndarray]


METRICS: dict[str, ProductMetric] = {}
STATED = "stated_interests"


def metric(label: str, description: str) -> Callable[[Callable[[Comparison], np.ndarray]], None]:
    def register(measure: Callable[[Comparison], np.ndarray]) -> None:
        METRICS[measure.__name__] = ProductMetric(label, description, measure)

    return register


@metric("Co-reviewed", "People who reviewed or bought your items also had this one")
def co_reviewed(pair: Comparison) -> np.ndarray:
    return np.sqrt(pair.summed("co_reviewed", pair.links[0]))


@metric("Chosen together", "People had it at about the same time as one of your items")
def chosen_together(pair: Comparison) -> np.ndarray:
    return np.sqrt(pair.summed("chosen_together", pair.links[1]))


@metric("Same audience", "Its customers resemble those of one of your items")
def same_audience(pair: Comparison) -> np.ndarray:
    # The fourth power lets one close item outweigh many distant ones.
    return pair.summed("same_audience", np.square(np.square(pair.cosines(pair.index.audience)))) ** 0.25


@metric("Broad taste", "It belongs to the same part of the shop as your items, going by who has them")
def broad_taste(pair: Comparison) -> np.ndarray:
    return pair.averaged("broad_taste", pair.cosines(pair.index.broad_taste))


@metric("Similar name", "Its name shares rare words with those of your items")
def similar_name(pair: Comparison) -> np.ndarray:
    return np.sqrt(pair.summed("similar_name", np.square(pair.overlaps(pair.index.names))))


@metric("Shared categories", "It is in the categories of your items; narrow ones count most")
def shared_categories(pair: Comparison) -> np.ndarray:
    return pair.averaged("shared_categories", pair.overlaps(pair.index.categories))


@metric("Similar reviews", "Its reviews talk of the same things as the reviews of your items")
def similar_reviews(pair: Comparison) -> np.ndarray:
    return pair.averaged(
        "similar_reviews", pair.index.item_words[pair.shopper.items] @ pair.candidate_words.T
    )


@metric("Your words", "Its reviews talk of the things that you write about")
def your_words(pair: Comparison) -> np.ndarray:
    return pair.candidate_words @ pair.index.user_words[pair.shopper.number]


@metric("Interest match", "It is praised on the concepts that you raise, over the whole tree")
def interest_match(pair: Comparison) -> np.ndarray:
    return pair.interest_match


@metric("Stated interests", "It is praised on the interests that you turned up")
def stated_interests(pair: Comparison) -> np.ndarray:
    return pair.stated_parts.sum(axis=1)


@metric("Predicted rating", "The rating that the model expects from you")
def predicted_rating(pair: Comparison) -> np.ndarray:
    return pair.predicted_rating


@metric("Approval", "Its share of high ratings, or of praise if it has no ratings, discounted when few")
def approval(pair: Comparison) -> np.ndarray:
    return (pair.rating_counts[:, 3:].sum(axis=1) + 3.5) / (pair.rating_counts.sum(axis=1) + 5)


@metric("Popularity", "How many people reviewed or bought it, as a logarithm")
def popularity(pair: Comparison) -> np.ndarray:
    return np.log1p(np.maximum(pair.index.customers[pair.candidates], pair.rating_counts.sum(axis=1)))


@metric("Trending", "How many people reviewed or bought it lately, as a logarithm")
def trending(pair: Comparison) -> np.ndarray:
    return np.log1p(pair.index.recent_customers[pair.candidates])


@metric("Same period", "It was in demand at the times when you were shopping")
def same_period(pair: Comparison) -> np.ndarray:
    starts, times = pair.index.period_starts, pair.shopper.times[pair.shopper.times != 0]
    if len(starts) == 0 or len(times) == 0:
        return np.zeros(len(pair.candidates))
    period = np.searchsorted(starts[1:], times, side="right")
    return np.log(
        pair.index.season[pair.candidates] @ (np.bincount(period, minlength=len(starts)) / len(times))
    )


@kernel
def _look_up(
    starts: np.ndarray,
    neighbour: np.ndarray,
    shared: np.ndarray,
    together: np.ndarray,
    own: np.ndarray,
    candidates: np.ndarray,
) -> np.ndarray:
    """The neighbour table's entries from each own item to each candidate. `candidates` ascend."""
    found = np.zeros((2, len(own), len(candidates)), np.float32)
    for row, item in enumerate(own):
        if item < len(starts) - 1:
            for entry in range(starts[item], starts[item + 1]):
                place = np.searchsorted(candidates, neighbour[entry])
                if place < len(candidates) and candidates[place] == neighbour[entry]:
                    found[0, row, place], found[1, row, place] = shared[entry], together[entry]
    return found


@kernel
def _overlaps(
    starts: np.ndarray, label: np.ndarray, weight: np.ndarray, own: np.ndarray, candidates: np.ndarray
) -> np.ndarray:
    """Dot products of sparse rows whose labels ascend: [own, candidates]."""
    products = np.zeros((len(own), len(candidates)), np.float32)
    for row, item in enumerate(own):
        for place, candidate in enumerate(candidates):
            mine, theirs = starts[item], starts[candidate]
            while mine < starts[item + 1] and theirs < starts[candidate + 1]:
                left, right = label[mine], label[theirs]
                if left == right:
                    products[row, place] += weight[mine] * weight[theirs]
                mine += left <= right
                theirs += right <= left
    return products
