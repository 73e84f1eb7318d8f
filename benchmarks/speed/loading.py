"""What a load costs, each beside its peer.

python -m benchmarks.speed.loading bolt DATA/toys      over sending the same rows through Bolt
python -m benchmarks.speed.loading nightly REVIEWS     the same export with 1% changed, over its first load
python -m benchmarks.speed.loading ray REVIEWS         reading on one one-core Ray worker, over two
"""

import argparse
import time
from pathlib import Path
from typing import LiteralString

from benchmarks.product import scratch_product
from benchmarks.reporting import report
from benchmarks.speed.scale import write_copies
from concepts.reading.cluster import cluster_at
from concepts.reading.corpus import read_all
from concepts.reading.reader import reader_named
from loaders.shops.reviews import read_reviews

CHANGED = 0.01
# For each kind of row: the query that reads it from a loaded graph, and the plainest one that writes it.
ROWS: list[tuple[LiteralString, LiteralString]] = [
    ("MATCH (it:User) RETURN it.id", "CREATE (:User {id: row[0]})"),
    ("MATCH (it:Item) RETURN it.id, it.name", "CREATE (:Item {id: row[0], name: row[1]})"),
    ("MATCH (it:Term) RETURN it.id", "CREATE (:Term {id: row[0]})"),
    ("MATCH (it:Category) RETURN it.id", "CREATE (:Category {id: row[0]})"),
    (
        "MATCH (item:Item)-[link:IN_CATEGORY]->(it) RETURN elementId(link), item.id, it.id",
        "MATCH (item:Item {id: row[1]}), (it:Category {id: row[2]}) CREATE (item)-[:IN_CATEGORY]->(it)",
    ),
    (
        """MATCH (user)-[:WROTE]->(review)-[:ABOUT]->(item)
           RETURN properties(review), user.id, item.id,
             [(review)-[said:MENTIONS]->(term) | [term.id, properties(said)]]""",
        """MATCH (user:User {id: row[1]}), (item:Item {id: row[2]})
           CREATE (user)-[:WROTE]->(review:Review)-[:ABOUT]->(item) SET review = row[0]
           WITH review, row UNWIND row[3] AS said MATCH (term:Term {id: said[0]})
           CREATE (review)-[mention:MENTIONS]->(term) SET mention = said[1]""",
    ),
]


def bolt(toys: Path) -> None:
    """The peer has its rows ready in memory, and makes the same indexes in a new Neo4j."""
    with scratch_product() as product:
        seconds = product.run("load", *write_copies(toys, product.folder, 1)).seconds
        rows = [list(map(list, product.workspace.graph.stream(read))) for read, _ in ROWS]
    with scratch_product() as product:
        started, database = time.perf_counter(), product.workspace.writable_graph()
        for (_, write), own in zip(ROWS, rows, strict=True):
            database.write_batches(f"UNWIND $rows AS row {write}", own)
        peer = time.perf_counter() - started
    report(seconds=seconds, bolt_seconds=peer, ratio=seconds / peer)


def nightly(path: Path) -> None:
    """Half of the changes are new reviews, and half are edits."""
    reviews = read_reviews(path).reviews.drop(columns="id")
    changed = reviews.sample(frac=CHANGED, random_state=0).index
    edited = reviews.copy()
    edited.loc[changed[::2], "text"] += " I have had it for a year now."
    with scratch_product() as product:
        runs = []
        for table in reviews.drop(changed[1::2]), edited:
            table.to_csv(file := product.folder / "export.csv", index=False)
            runs.append(product.run("load", file).seconds)
    report(first_seconds=runs[0], nightly_seconds=runs[1], ratio=runs[1] / runs[0])


def ray(path: Path) -> None:
    """With the workers' start. Each node of a real cluster on this machine has one core."""
    from ray.cluster_utils import Cluster

    texts, seconds = read_reviews(path).reviews["text"].tolist(), []
    for count in 1, 2:
        nodes = Cluster()
        try:
            for _ in range(count):
                nodes.add_node(num_cpus=1, include_dashboard=False)
            with cluster_at(nodes.address) as workers:
                started = time.perf_counter()
                read_all(reader_named("careful"), texts, workers=workers)
                seconds.append(time.perf_counter() - started)
        finally:
            nodes.shutdown()
    report(one_worker_seconds=seconds[0], two_workers_seconds=seconds[1], ratio=seconds[0] / seconds[1])


def main() -> None:
    jobs = {job.__name__: job for job in (bolt, nightly, ray)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("path", type=Path)
    arguments = parser.parse_args()
    jobs[arguments.job](arguments.path)


if __name__ == "__main__":
    main()
