"""Reading every review back, for training and evaluation."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from basics.progress import Progress, silent
from graph.connection import Database
from graph.queries.catalogue import PATH_SEPARATOR, with_ancestors
from graph.queries.reviews import SUPPLIED


@dataclass(frozen=True)
class Dataset:
    items: pd.DataFrame  # id, name ("" when it has none), categories (ids, with those above)
    reviews: pd.DataFrame  # user, item, rating (or NaN), time, text, supplied (mentions from an aspects file)
    mentions: pd.DataFrame  # review (a row of `reviews`), term, polarity
    purchases: pd.DataFrame  # user, item, time

    def rated(self) -> "Dataset":
        """An unrated review becomes a purchase: it still says that the user had the item."""
        if (keep := self.reviews["rating"].notna().to_numpy()).all():
            return self
        mentions = self.mentions[keep[self.mentions["review"].to_numpy()]]
        had = self.reviews.loc[~keep, ["user", "item", "time"]]
        return Dataset(
            self.items,
            self.reviews[keep].reset_index(drop=True),
            mentions.assign(review=(keep.cumsum() - 1)[mentions["review"].to_numpy()]),
            pd.concat([self.purchases, had], ignore_index=True) if len(self.purchases) else had,
        )


def read_dataset(database: Database, progress: Progress = silent) -> Dataset:
    """Each user's latest review of an item, so that nobody counts twice or is tested on their other one.

    A record for each item, since one for each mention takes twice as long.
    """
    total = database.read("MATCH (item:Item) RETURN count(item)")[0][0]
    items, reviews = [], []
    purchases: list[tuple[str, str, int]] = []
    mention_counts: list[int] = []
    term_numbers: dict[str, int] = {}
    terms: list[int] = []
    polarities: list[int] = []
    for id, name, categories, written, bought in database.stream(
        """MATCH (item:Item)
           RETURN item.id, item.name, [(item)-[:IN_CATEGORY]->(category) | category.id],
             [(item)<-[:ABOUT]-(review)<-[:WROTE]-(user) |
                [user.id, review.rating, review.time, review.text, review.mentions_from STARTS WITH $supplied,
                 [(review)-[mention:MENTIONS]->(term) | [term.id, mention.polarity]]]],
             [(item)<-[bought:BOUGHT]-(user) | [user.id, bought.time]]""",
        supplied=SUPPLIED,
    ):
        items.append(
            (
                id,
                "" if name in (id, None) else name,
                with_ancestors(each.split(PATH_SEPARATOR) for each in categories),
            )
        )
        purchases.extend((user, id, time or 0) for user, time in bought if user is not None)
        written.sort(key=lambda each: (each[2] or 0, bool(each[5]), each[3] or "", each[1] or 0))
        for user, rating, time, text, supplied, mentions in {each[0]: each for each in written}.values():
            # A review that is deleted while this reads comes back with nulls.
            if user is None or (rating is None and text is None):
                continue
            reviews.append(
                (user, id, np.nan if rating is None else rating, time or 0, text or "", bool(supplied))
            )
            mention_counts.append(len(mentions))
            for term, polarity in mentions:
                terms.append(term_numbers.setdefault(term or "", len(term_numbers)))
                polarities.append(polarity or 0)
        if len(items) % 500 == 0:
            progress("Reading the reviews of items", len(items), total)
    return Dataset(
        pd.DataFrame(items, columns=["id", "name", "categories"]),
        pd.DataFrame(reviews, columns=["user", "item", "rating", "time", "text", "supplied"]),
        pd.DataFrame(
            {
                "review": np.repeat(np.arange(len(reviews), dtype=np.int32), mention_counts),
                "term": pd.Categorical.from_codes(np.array(terms, np.int32), list(term_numbers)),
                "polarity": np.sign(polarities).astype(np.int8),
            }
        ),
        pd.DataFrame(purchases, columns=["user", "item", "time"]),
    )
