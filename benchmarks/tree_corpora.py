"""The terms of four public data sets, as the tree builder gets them from a load."""

import zlib
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd

from concepts.hierarchy.term_use import CHARACTERS_EACH_SIDE, PASSAGES, TermUse
from concepts.mining.miner import Miner
from concepts.mining.supplied import clean_aspects
from concepts.mining.terms import canonical
from loaders.aspects import read_aspects
from loaders.reviews import read_reviews


def instruments(data: Path) -> list[TermUse]:
    reviews = read_reviews(data / "instruments" / "reviews.json.gz").reviews
    return mined(reviews["text"].tolist(), reviews["rating"])


def toys(data: Path) -> list[TermUse]:
    aspects, _ = clean_aspects(read_aspects(data / "toys" / "aspects.txt.gz"))
    return [
        TermUse.of(str(term), sorted(set(forms)), len(forms))
        for term, forms in aspects.groupby("term")["form"]
    ]


def restaurants(data: Path) -> list[TermUse]:
    return _annotated(data / "aspect-gold" / "Restaurants_Train_v2.xml")


def laptops(data: Path) -> list[TermUse]:
    return _annotated(data / "aspect-gold" / "Laptop_Train_v2.xml")


def appliances(data: Path) -> list[TermUse]:
    reviews = read_reviews(next((data / "formats").glob("*ppliances*"))).reviews
    return mined(reviews["text"].tolist(), reviews["rating"])


def mined(texts: list[str], ratings: pd.Series) -> list[TermUse]:
    mentions = Miner.fit(texts, ratings.to_numpy(), (1, 5)).mine(texts).mentions
    return _uses(mentions.assign(text=[texts[review] for review in mentions["review"]]))


def _annotated(path: Path) -> list[TermUse]:
    """The terms that SemEval's annotators marked, so that the figure does not move with the miner."""
    rows = [
        (canonical(said), said.lower(), int(mark.attrib["from"]), int(mark.attrib["to"]), sentence[0].text)
        for sentence in ElementTree.parse(path).iter("sentence")
        for mark in sentence.iter("aspectTerm")
        if (said := mark.attrib["term"])
    ]
    return _uses(pd.DataFrame(rows, columns=["term", "form", "start", "end", "text"]))


def _uses(mentions: pd.DataFrame) -> list[TermUse]:
    shuffled = mentions.sort_values("text", key=lambda texts: texts.map(_checksum), kind="stable")
    uses = []
    for term, said in shuffled.groupby("term"):
        passages = [
            (text[:start][-CHARACTERS_EACH_SIDE:], text[start:end], text[end:][:CHARACTERS_EACH_SIDE])
            for text, start, end in said[["text", "start", "end"]].head(PASSAGES).to_numpy()
        ]
        uses.append(TermUse.of(str(term), sorted(set(said["form"])), len(said), passages))
    return uses


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())
