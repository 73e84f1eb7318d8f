"""Reading every review back, for training and evaluation."""

import sys
from array import array
from dataclasses import dataclass

import numpy as np
import pandas as pd

from basics.progress import Progress, silent
from graph.connection import Database
from graph.queries.catalogue import PATH_SEPARATOR, with_ancestors
from graph.queries.reviews import SUPPLIED

MOST_TEXTS, TEXT_START = 100_000, 3000  # reviews and characters, by which lists compare items' words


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


def read_dataset(database: Database, progress: Progress = silent, with_text: bool = False) -> Dataset:
    """Each user's latest review of an item, so that nobody counts twice or is tested on their other one.

    A record for each item, since one for each mention takes twice as long. Unless `with_text`, the ids
    are categories, and only a sample of the reviews has the start of its text.
    """
    ((total, count),) = database.read("RETURN COUNT { (:Item) }, COUNT { (:Review) }")
    # Keys are hashes in hexadecimal.
    sampled = "g" if with_text or count <= MOST_TEXTS else f"{16**6 * MOST_TEXTS // count:06x}"
    items: list[tuple[str, str, list[str]]] = []
    purchases: list[tuple[str, str, int]] = []
    users, terms, texts = dict[str, int](), dict[str, int](), list[str]()
    user, item, said, term = (array("i") for _ in range(4))
    rating, time, supplied, polarity = array("d"), array("q"), array("b"), array("b")
    for id, name, categories, written, bought in database.stream(
        """MATCH (item:Item)
           RETURN item.id, item.name, [(item)-[:IN_CATEGORY]->(category) | category.id],
             [(item)<-[:ABOUT]-(review)<-[:WROTE]-(user) |
                [user.id, review.rating, coalesce(review.time, 0), review.digest,
                 coalesce(review.mentions_from STARTS WITH $supplied, false),
                 [(review)-[mention:MENTIONS]->(term) | [term.id, sign(mention.polarity)]],
                 CASE WHEN review.key < $sampled THEN left(review.text, $characters) END]],
             [(item)<-[bought:BOUGHT]-(user) | [user.id, bought.time]]""",
        supplied=SUPPLIED,
        sampled=sampled,
        characters=2**31 - 1 if with_text else TEXT_START,
    ):
        paths = with_ancestors(each.split(PATH_SEPARATOR) for each in categories)
        items.append((id, "" if name in (id, None) else name, list(map(sys.intern, paths))))
        purchases.extend((buyer, id, when or 0) for buyer, when in bought if buyer is not None)
        written.sort(key=lambda each: (each[2], bool(each[5]), each[3] or ""))
        for author, stars, when, digest, is_supplied, mentions, text in {x[0]: x for x in written}.values():
            if author is None or (stars is None and digest is None):  # it was deleted while this read it
                continue
            user.append(users.setdefault(author, len(users)))
            item.append(len(items) - 1)
            rating.append(np.nan if stars is None else stars)
            time.append(when)
            supplied.append(is_supplied)
            said.append(len(mentions))
            texts.append(text or "")
            for own, side in mentions:
                term.append(terms.setdefault(own or "", len(terms)))
                polarity.append(side or 0)
        if len(items) % 500 == 0:
            progress("Reading the reviews of items", len(items), total)
    catalogue = pd.DataFrame(items, columns=["id", "name", "categories"])
    reviews = pd.DataFrame(
        {
            "user": pd.Categorical.from_codes(np.asarray(user), list(users)),
            "item": pd.Categorical.from_codes(np.asarray(item), catalogue["id"]),
            "rating": np.asarray(rating),
            "time": np.asarray(time),
            "text": pd.array(texts, "str"),
            "supplied": np.asarray(supplied, bool),
        }
    )
    return Dataset(
        catalogue,
        reviews.astype({"user": "str", "item": "str"}) if with_text else reviews,
        pd.DataFrame(
            {
                "review": np.arange(len(reviews), dtype=np.int32).repeat(said),
                "term": pd.Categorical.from_codes(np.asarray(term), list(terms)),
                "polarity": np.asarray(polarity),
            }
        ),
        pd.DataFrame(purchases, columns=["user", "item", "time"]),
    )
