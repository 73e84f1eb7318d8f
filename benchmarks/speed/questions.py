"""The time of each of a shop's questions over HTTP, against Cypher that counts one concept over the shop.

WHYTREE_WORKSPACE=FOLDER python -m benchmarks.speed.questions [--items 10]

The workspace must hold a trained model. Each question is asked of the most reviewed items, and of the most
praised concepts. In seconds:

cold       the very first request to a new server
warm       the median over those items, and the slowest
posted     the first request after a review of the item is posted. It is deleted at the end
corrected  the first after the concept is renamed, which is undone
command    a whole command, less the time that Python takes to import it

It fails if a warm median is over a second.
"""

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import httpx

from benchmarks.product import Product, client_of
from benchmarks.reporting import report
from workflows.workspace.settings import Settings

TARGET_SECONDS = 1
AUTHOR = "the speed benchmark"
IMPORTS = "import whytree.main, workflows.answers.questions"
Question = tuple[str, dict[str, str | int]]
PEER = """MATCH (:Concept {id: $concept})<-[:IS_A*0..]-()<-[:NAMES]-()<-[mention:MENTIONS]-(review)
          WITH review, sum(mention.polarity) AS side RETURN sign(side), count(*)"""
LARGEST = "MATCH (item:Item) RETURN item.id ORDER BY COUNT { (item)<-[:ABOUT]-() } DESC, item.id LIMIT $most"
MOST_PRAISED = """MATCH (concept:Concept)<-[performs:PERFORMS_ON]-() WHERE (concept)<-[:NAMES]-()
                  WITH concept, sum(performs.praised) AS praised ORDER BY praised DESC, concept.id
                  RETURN concept.id LIMIT $most"""


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def questions(item: str, concept: str, other: str) -> dict[str, Question]:
    return {
        "alerts, shop": ("alerts", {}),
        "reviews, item": ("reviews", {"item": item, "concept": concept, "polarity": -1}),
        "reviews, shop, by text": ("reviews", {"concept": concept, "text": other}),
        "trends, item": ("trends", {"item": item, "concept": concept}),
        "trends, shop": ("trends", {"concept": concept}),
        "fixes": ("fixes", {"item": item}),
        "rivals": ("rivals", {"item": item}),
        "find": ("find", {"text": f"good {concept}, good {other}"}),
        "report, item": ("reports/item", {"item": item}),
        "report, concept": ("reports/concept", {"concept": concept}),
        "report, tree": ("reports/tree", {}),
    }


def ask(client: httpx.Client, route: str, query: dict[str, str | int]) -> float:
    return seconds(lambda: client.get(f"/v1/{route}", params=query).raise_for_status())


def command(route: str, query: dict[str, str | int]) -> list[object]:
    if route.startswith("reports/"):
        return ["report", route.removeprefix("reports/"), *query.values()]
    return [route, *(f"--{name}={value}" for name, value in query.items())]


def after_changes(client: httpx.Client, item: str, concept: str, question: Question) -> dict[str, float]:
    review = {"user": AUTHOR, "item": item, "rating": None, "text": f"The {concept} was poor."}
    client.post("/v1/reviews", json=[review]).raise_for_status()
    posted = ask(client, *question)
    change = {"concept": concept, "action": "rename", "to": AUTHOR}
    made = client.post("/v1/corrections/concepts", json=change).raise_for_status().json()
    corrected = ask(client, *question)
    client.delete("/v1/corrections", params={"id": made["id"]}).raise_for_status()
    client.delete("/v1/users", params={"user": AUTHOR}).raise_for_status()
    return {"posted": posted, "corrected": corrected}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=10)
    most = parser.parse_args().items
    product = Product(Settings.from_environment().folder)
    graph = product.workspace.graph
    items, concepts = ([id for (id,) in graph.read(query, most=most)] for query in (LARGEST, MOST_PRAISED))
    rounds = [questions(*each) for each in zip(items, concepts, concepts[1:] + concepts[:1], strict=False)]
    imports = min(seconds(partial(subprocess.check_call, [sys.executable, "-c", IMPORTS])) for _ in range(3))
    report(imports=imports)
    medians = []
    for name, question in rounds[0].items():
        run = product.run(*command(*question)).seconds - imports
        with product.serving() as server, client_of(server.url) as client:
            cold = ask(client, *question)
            warm = [ask(client, *each[name]) for each in rounds]
            peer = statistics.median(seconds(partial(graph.read, PEER, concept=each)) for each in concepts)
            changed = after_changes(client, items[0], concepts[0], question)
        medians.append(median := statistics.median(warm))
        figures = {
            "cold": cold,
            "warm": median,
            "slowest": max(warm),
            **changed,
            "command": run,
            "peer": peer,
        }
        report(question=name, **figures, cold_to_peer=cold / peer, warm_to_peer=median / peer)
    sys.exit(max(medians) > TARGET_SECONDS)


if __name__ == "__main__":
    main()
