"""The commands' time and memory on a part of Toys, all of it, and copies with their own users and items.

python -m benchmarks.speed.scale [--data ../shared/data] [--copies 0.12 1 12] [--heap 1g]

Every run has a new Neo4j, whose page cache holds the graph.
`explanation_ms` is the median over HTTP, for pairs that were never asked before. In a large shop, most of
their items are then not in the cache. `again_ms` is for the same items with other users.
"""

import argparse
import gzip
import math
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import numpy as np
import pandas as pd

from benchmarks.product import DATA, Product, Run, scratch_product
from benchmarks.reporting import report
from benchmarks.speed.latency import WARM_UP, milliseconds
from loaders.shops.items import read_items

EXPLAINED, ASKED_OVER_HTTP, RECOMMENDED_TO = 10_000, 1000, 1000


def write_copies(toys: Path, folder: Path, copies: float) -> list[object]:
    """And return the arguments that load them. Less than one copy is that share of the items."""

    def copied(table: pd.DataFrame, *ids: str) -> pd.DataFrame:
        return pd.concat(table.assign(**{id: table[id] + f"-{n}" for id in ids}) for n in numbers)

    numbers = range(math.ceil(copies))
    items = read_items(toys / "items.jsonl.gz")[["id", "name", "categories"]]
    kept = set((items := items.sample(frac=min(copies, 1), random_state=0))["id"])
    copied(items, "id").to_json(folder / "items.jsonl", orient="records", lines=True)
    reviews = pd.read_csv(toys / "ratings.csv.gz", names=["user", "item", "rating", "time"], dtype=str)
    reviews = copied(reviews[reviews["item"].isin(kept) | (copies >= 1)], "user", "item")
    reviews.to_csv(folder / "reviews.csv", index=False)
    pairs = reviews[["user", "item"]].sample(EXPLAINED, random_state=0)
    pairs.to_csv(folder / "pairs.csv", index=False)
    (folder / "users.txt").write_text("\n".join(pairs["user"].unique()[:RECOMMENDED_TO]))
    with gzip.open(toys / "aspects.txt.gz", "rt") as lines, (folder / "aspects.txt").open("w") as file:
        for user, item, said in (line.split(",", 2) for line in lines):
            if copies >= 1 or item in kept:
                file.writelines(f"{user}-{n},{item}-{n},{said}" for n in numbers)
    return [folder / "reviews.csv", "--aspects", folder / "aspects.txt", "--items", folder / "items.jsonl"]


def explanation_ms(product: Product) -> tuple[float, float]:
    pairs = pd.read_csv(product.folder / "pairs.csv")
    first = pairs[: WARM_UP + ASKED_OVER_HTTP]
    again = first.assign(user=pairs["user"][-len(first) :].to_numpy())

    def median(asked: pd.DataFrame) -> float:
        paths = (f"/v1/explanations?{urlencode(pair)}" for pair in asked.to_dict("records"))
        return float(np.median([milliseconds(connection, path) for path in paths][WARM_UP:]))

    with product.serving() as server:
        connection = HTTPConnection(urlsplit(server.url).netloc)
        return median(first), median(again)


def costs(toys: Path, copies: float, heap: str) -> tuple[dict[str, Run], tuple[float, float]]:
    with scratch_product(WHYTREE_NEO4J_HEAP=heap, WHYTREE_NEO4J_PAGE_CACHE="6g") as product:
        commands = {
            "load": write_copies(toys, folder := product.folder, copies),
            "train": [],
            "explain": ["--pairs", folder / "pairs.csv", "--json"],
            "recommend": ["--users", folder / "users.txt", "--json"],
        }
        runs = {}
        for name, arguments in commands.items():
            runs[name] = product.run(name, *arguments)
            report(copies=copies, command=name, **runs[name]._asdict())
        graph, model = (
            sum(path.stat().st_size for path in folder.glob(pattern)) / 2**20
            for pattern in ("neo4j/data/databases/**/*", "models/*")
        )
        ms = explanation_ms(product)
        report(copies=copies, graph_mb=graph, model_mb=model, explanation_ms=ms[0], again_ms=ms[1])
        return runs, ms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--copies", type=float, nargs="+", default=[0.12, 1, 12])
    parser.add_argument("--heap", default="1g")
    options = parser.parse_args()
    sizes = {copies: costs(options.data / "toys", copies, options.heap) for copies in sorted(options.copies)}
    large, large_ms = sizes.pop(max(sizes))
    for copies, (small, ms) in sizes.items():
        report(largest_over=copies, explanation_ratio=large_ms[0] / ms[0], again_ratio=large_ms[1] / ms[1])
        for name, run in small.items():
            time, memory = large[name].seconds / run.seconds, large[name].peak_mb / run.peak_mb
            report(largest_over=copies, command=name, time_ratio=time, memory_ratio=memory)


if __name__ == "__main__":
    main()
