"""Which rows of one file are versions of the same review."""

import numpy as np
import pandas as pd

from loaders.user_ids import GUEST_PREFIX

_EDITS_IN_A_HUNDRED = 1  # that change both author and text. More mean that the ids are used again


def latest_versions(reviews: pd.DataFrame, one_of_a_pair: bool) -> np.ndarray:
    """Whether each row is its review's latest. Of equal times, the later row is.

    Rows are one review's if they share an item and an id. Without ids they must share the author, and unless
    `one_of_a_pair` the text too.
    """
    has_id = reviews["id"] != ""
    repeats = reviews.duplicated(["user", "item"], keep=False) | (
        has_id & reviews["id"].duplicated(keep=False)
    )
    rows = reviews[repeats].sort_values("time", kind="stable")
    plain, numbered = rows[rows["id"] == ""], rows[rows["id"] != ""]
    plain = plain.drop_duplicates(["user", "item"] + ["text"] * (not one_of_a_pair), keep="last")
    # A guest's id follows from the review's, and so tells nothing.
    is_guest = numbered["user"].str.startswith(GUEST_PREFIX)
    numbered = numbered[is_guest | ~numbered.duplicated(["item", "id", "user"], keep="last")]
    words = numbered["text"].where(numbered["text"] != "", numbered["user"] + numbered["time"].astype(str))
    numbered = numbered[~numbered.assign(text=words).duplicated(["item", "id", "text"], keep="last")]
    strangers = numbered["id"].duplicated() & ~numbered.duplicated(["id", "user", "text"])
    if strangers.sum() <= 1 + has_id.sum() * _EDITS_IN_A_HUNDRED // 100:
        numbered = numbered.drop_duplicates(["item", "id"], keep="last")
    return ~repeats.to_numpy() | reviews.index.isin(plain.index) | reviews.index.isin(numbered.index)
