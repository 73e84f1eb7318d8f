"""A server's memory while it is asked about ever more items, with a cache that holds only some of them.

WHYTREE_WORKSPACE=FOLDER python -m benchmarks.speed.memory [--megabytes 32]

The workspace must hold a trained model. Every item is explained and asked what to fix, twice over.
The memory has levelled off if the last tenth of the requests leaves it where the middle one did.
"""

import argparse

import numpy as np
import psutil

from benchmarks.product import Product, client_of
from benchmarks.reporting import report
from graph.queries.answers.mentions import read_items
from workflows.workspace.settings import Settings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--megabytes", default="32")
    product = Product(Settings.from_environment().folder, WHYTREE_EVIDENCE_MB=parser.parse_args().megabytes)
    items, sizes = [item.id for item in read_items(product.workspace.graph, None)], []
    with product.serving() as server, client_of(server.url) as client:
        for tenth in np.array_split(items * 2, 10):
            for item in tenth.tolist():
                for path in "explanations", "fixes":
                    client.get(f"/v1/{path}", params={"item": item}).raise_for_status()
            sizes.append(round(psutil.Process(server.process.pid).memory_info().rss / 2**20))
    report(items=len(items), megabytes_after_each_tenth=sizes, last_to_middle=sizes[-1] / sizes[4])


if __name__ == "__main__":
    main()
