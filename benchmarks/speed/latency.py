"""The time of `GET /v1/explanations`, against a FastAPI route that runs `RETURN 1` over Bolt.

WHYTREE_WORKSPACE=FOLDER python -m benchmarks.speed.latency [--requests 2000]

The workspace must hold a trained model. Requests to the two servers take turns, from one client on kept-alive
connections. No pair is asked twice. The peer runs its query in both of the driver's usual ways.
"""

import argparse
import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import neo4j
import numpy as np
from fastapi import FastAPI

from benchmarks.product import Product, free_port, wait_for
from benchmarks.reporting import report
from workflows.workspace.database import database_status
from workflows.workspace.settings import Settings

PEER_APP = "benchmarks.speed.latency:peer_app"
WARM_UP = 1500  # requests, for Java's compiler


def peer_app() -> FastAPI:
    app = FastAPI()
    driver = neo4j.GraphDatabase.driver(os.environ["PEER_URI"], auth=("neo4j", os.environ["PEER_PASSWORD"]))

    @app.get("/query")
    def query() -> int:
        return driver.execute_query("RETURN 1", database_="neo4j").records[0][0]

    @app.get("/session")
    def session() -> int:
        with driver.session(database="neo4j") as opened:
            return opened.run("RETURN 1").value()[0]

    return app


@contextmanager
def peer_server(product: Product) -> Iterator[str]:
    status, port = database_status(product.workspace), free_port()
    login = {"PEER_URI": str(status.bolt_uri), "PEER_PASSWORD": str(status.password)}
    command = f"-m uvicorn --factory {PEER_APP} --port {port} --log-level error".split()
    with subprocess.Popen([sys.executable, *command], env=os.environ | login) as process:
        try:
            wait_for(url := f"http://127.0.0.1:{port}", process)
            yield url
        finally:
            process.terminate()


def milliseconds(connection: HTTPConnection, path: str) -> float:
    started = time.perf_counter()
    connection.request("GET", path)
    response = connection.getresponse()
    body = response.read()
    if response.status != 200:
        sys.exit(f"{path}: {body!r}")
    return 1000 * (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--requests", type=int, default=2000)
    requests = parser.parse_args().requests
    product, random = Product(Settings.from_environment().folder), np.random.default_rng(0)
    graph = product.workspace.graph
    users = random.permutation([id for (id,) in graph.read("MATCH (user:User) RETURN user.id")]).tolist()
    by_reviews = graph.read(
        "MATCH (item:Item)<-[:ABOUT]-() RETURN item.id, count(*) AS n ORDER BY n, item.id"
    )
    (largest, most), (median, usual) = by_reviews[-1], by_reviews[len(by_reviews) // 2]
    items = random.permutation([id for id, _ in by_reviews]).tolist()
    times: dict[str, list[float]] = defaultdict(list)

    with product.serving() as server, peer_server(product) as peer_url:
        ours, peer = (HTTPConnection(urlsplit(url).netloc) for url in (server.url, peer_url))

        def explain(user: str, item: str) -> float:
            return milliseconds(ours, f"/v1/explanations?{urlencode({'user': user, 'item': item})}")

        for turn in range(WARM_UP):
            explain(users[turn % 100], items[turn // 100])
            milliseconds(peer, "/query" if turn % 2 else "/session")
        for turn, user in enumerate(users[100 : 100 + requests]):
            times["explanation"].append(explain(user, items[random.integers(len(items))]))
            times["execute_query"].append(milliseconds(peer, "/query"))
            times["auto_commit"].append(milliseconds(peer, "/session"))
            if turn % 5 == 0:
                times["largest_item"].append(explain(user, largest))
                times["median_item"].append(explain(user, median))

    ms = {name: float(np.median(each)) for name, each in times.items()}
    report(**ms, reviews_of_largest=most, reviews_of_median=usual)
    report(
        to_execute_query=ms["explanation"] / ms["execute_query"],
        to_auto_commit=ms["explanation"] / ms["auto_commit"],
        largest_to_median=ms["largest_item"] / ms["median_item"],
    )


if __name__ == "__main__":
    main()
