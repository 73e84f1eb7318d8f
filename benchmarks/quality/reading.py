"""What whytree reads in a review, against what people said of the same text.

python -m benchmarks.quality.reading labels FILE...    opinions, against annotators' labels
python -m benchmarks.quality.reading quotes FILE...    the quotes that a visitor is shown, against the same
python -m benchmarks.quality.reading stars HOTELS      opinions, against each guest's own stars by aspect

A labelled file has JSON lines of {text, opinions: [{aspect, opinion, polarity}]}, with spans or nulls.
"""

import argparse
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from benchmarks.product import Product, scratch_product
from benchmarks.reporting import report

GUESTS, REVIEWS_AN_ITEM = 2000, 20
SLACK = 25  # characters by which a feature may be longer than its label
SIDES = {"praise": 1, "complaints": -1}
# The aspect that a term speaks of, by its last word.
ASPECT = {"room": "rooms"} | {
    word: words[0]
    for words in (
        ("location", "neighborhood", "neighbourhood"),
        ("service", "staff"),
        ("value", "price", "rate", "cost"),
        ("cleanliness", "hygiene", "housekeeping"),
    )
    for word in words
}


def opinions_in(texts: pd.Series, reader: str) -> pd.DataFrame:
    """Those that take a side: review (a place among the texts), term, start, end, polarity and named."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "texts.csv")
        pd.DataFrame({"user": range(len(texts)), "item": "it", "text": texts.values}).to_csv(
            path, index=False
        )
        mined = Product(Path(folder)).objects("mine", path, "--reader", reader)
    return pd.DataFrame(
        opinion | {"review": review, "named": kind == "mentions"}
        for review, line in enumerate(mined)
        for kind in ("mentions", "implied")
        for opinion in line[kind]
        if opinion["polarity"]
    )


def sentence(text: str, offset: int) -> int:
    return len(re.findall(r"[.!?]\s", text[:offset]))


def labelled_sentences(gold: pd.DataFrame, side: int) -> set[tuple[int, int]]:
    return {
        (review, sentence(text, (label["opinion"] or label["aspect"])[0]))
        for review, (text, labels) in enumerate(zip(gold["text"], gold["opinions"], strict=True))
        for label in labels
        if label["polarity"] == side
    }


def agreement(found: set[Any], wanted: set[Any]) -> dict[str, float]:
    right = len(found & wanted)
    return {"precision": right / max(len(found), 1), "f1": 2 * right / max(len(found) + len(wanted), 1)}


def against_labels(gold: pd.DataFrame, reader: str, name: str) -> None:
    said = opinions_in(gold["text"], reader)
    for measure, side in SIDES.items():
        own = said.loc[said["polarity"] == side, ["review", "start"]].to_numpy().tolist()
        found = {(review, sentence(gold["text"][review], start)) for review, start in own}
        report(data=name, measure=measure, **agreement(found, labelled_sentences(gold, side)))

    labels = pd.DataFrame(
        [
            (review, label["polarity"], *label["aspect"])
            for review, own in enumerate(gold["opinions"])
            for label in own
            if label["aspect"] and label["polarity"]
        ],
        columns=["review", "polarity", "left", "right"],
    ).drop_duplicates()
    named = said.loc[said["named"], ["review", "polarity", "start", "end"]].drop_duplicates()
    met = named.merge(labels).query(f"start < right and left < end and end - start <= right - left + {SLACK}")
    right = len(met.drop_duplicates(list(named)).drop_duplicates(list(labels)))  # each is matched once
    report(
        data=name, measure="named", precision=right / len(named), f1=2 * right / (len(named) + len(labels))
    )


def shown_quotes(gold: pd.DataFrame, reader: str) -> None:
    """The reviews are dealt to made-up items, with stars that follow their labels."""
    net = gold["opinions"].map(lambda labels: sum(label["polarity"] for label in labels))
    reviews = gold[["text"]].assign(
        user=gold.index, item=gold.index // REVIEWS_AN_ITEM, rating=net.clip(-2, 2) + 3
    )
    with scratch_product() as product:
        reviews.to_csv(path := product.folder / "reviews.csv", index=False)
        product.run("load", path, "--reader", reader)
        product.run("train")
        reviews.drop_duplicates("item").assign(user="visitor")[["user", "item"]].to_csv(path, index=False)
        answers = product.objects("explain", "--pairs", path)
    for kind, side in ("features", 1), ("caveats", -1):
        shown, wanted = [each for answer in answers for each in answer[kind]], labelled_sentences(gold, side)
        right = []
        for quote in (quote for each in shown for quote in each["quotes"]):
            text = gold["text"][review := int(quote["user"])]
            right.append((review, sentence(text, text.index(quote["text"]) + quote["start"])) in wanted)
        report(kind=kind, shown=len(shown), quotes=len(right), right=sum(right) / max(len(right), 1))


def against_stars(path: Path, reader: str) -> None:
    """A guest complains of an aspect by giving it three stars or fewer."""
    columns = {f"stars_{aspect}": aspect for aspect in ASPECT.values()}
    guests = (
        pd.read_csv(path)
        .dropna(subset=list(columns))
        .sample(frac=1, random_state=0, ignore_index=True)[:GUESTS]
    )
    said = opinions_in(guests["text"], reader)
    net = said.groupby(["review", said["term"].str.split().str[-1].map(ASPECT)])["polarity"].sum()
    stars = guests[list(columns)].rename(columns=columns).stack()
    for measure, side in SIDES.items():
        found, wanted = net.index[net * side > 0], stars.index[(stars - 3.5) * side > 0]
        report(measure=measure, **agreement(set(found), set(wanted)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=["labels", "quotes", "stars"])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--reader", choices=["careful", "quick"], default="careful")
    options = parser.parse_args()
    if options.job == "stars":
        return against_stars(options.files[0], options.reader)
    golds = {path.name: pd.read_json(path, lines=True) for path in options.files}
    if options.job == "quotes":
        return shown_quotes(pd.concat(golds.values(), ignore_index=True), options.reader)
    for name, gold in golds.items():
        against_labels(gold, options.reader, name)


if __name__ == "__main__":
    main()
