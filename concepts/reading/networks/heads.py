"""What both networks say of each word: the columns of their output."""

from itertools import accumulate

OUTSIDE, BEGINS, CONTINUES = range(3)
POLARITIES = (-1, 0, 1)
# The features that an opinion's own words can speak of. The first stands for none.
IMPLIED_TERMS = (
    None,
    "durability",
    "reliability",
    "price",
    "delivery",
    "cleanliness",
    "wait",
    "noise",
    "comfort",
    "ease of use",
    "fit",
    "size",
    "weight",
    "taste",
    "smell",
    "service",
    "location",
    "appearance",
    "sound",
)
# "The room was spotless" speaks of cleanliness too. "The soup was tasty" only says that the soup was good.
ALSO_IMPLIED = (
    "durability",
    "reliability",
    "price",
    "delivery",
    "cleanliness",
    "wait",
    "noise",
    "location",
    "service",
)
POINTER_WIDTH = 24

_WIDTHS = {
    "feature": 3,  # outside a feature, at its beginning, or further in
    "feature_polarity": len(POLARITIES),
    "opinion": 3,
    "opinion_polarity": len(POLARITIES),
    "unnamed": 2,  # whether the opinion names no feature
    "implies": len(IMPLIED_TERMS),
    "sentence": 2,  # averaged over a sentence, the log odds that it complains and that it praises
    "seeks": POINTER_WIDTH,  # a feature's opinion is the one whose `offers` agrees most with this
    "offers": POINTER_WIDTH,
}
HEADS = {
    name: slice(stop - width, stop)
    for (name, width), stop in zip(_WIDTHS.items(), accumulate(_WIDTHS.values()), strict=True)
}
OUTPUTS = sum(_WIDTHS.values())
