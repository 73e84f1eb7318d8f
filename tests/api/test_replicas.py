"""`serve` in processes of its own, as it is deployed."""

import json
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import psutil

from benchmarks.product import Product, client_of

KEY = "a-key-for-this-test"
QUESTION = "/v1/explanations?user=zoe@example.com&item=imaginary-harbour"
REVIEW = {"user": "zoe@example.com", "item": "pretend-grill", "rating": 5, "text": "The wine was heavenly."}


def keep_asking(client, done):
    models = []
    while not done.wait(0.2):
        models.append(client.get(QUESTION).raise_for_status().json()["model"])
    return models


def test_two_replicas_share_reviews_and_models_and_log_no_secret(own_demo, cli):
    access = own_demo.server.access()
    settings = {"NEO4J_URI": access.bolt_uri.replace("bolt", "neo4j"), "NEO4J_PASSWORD": access.password}
    product, headers = Product(own_demo.folder, WHYTREE_WRITE_KEYS=KEY, **settings), {"X-API-Key": KEY}
    with (
        product.serving() as first,
        product.serving("--workers", 2) as second,
        client_of(first.url, headers=headers) as one,
        client_of(second.url, headers=headers) as other,
        ThreadPoolExecutor(2) as pool,
    ):
        one.post("/v1/reviews", json=[REVIEW]).raise_for_status()
        assert other.get(QUESTION).json()["user_reviews"] == 1

        done = Event()
        asking = [pool.submit(keep_asking, client, done) for client in (one, other)]
        try:
            name = cli("train", "--seed", 1, "--json").object["name"]
        finally:
            done.set()
        answered = [each.result() for each in asking]
        assert all(models[0] != name for models in answered)
        assert [client.get(QUESTION).json()["model"] for client in (one, other)] == [name, name]

        counted = f'count{{method="GET",route="/v1/explanations",status="200"}} {len(answered[1]) + 2}.0'
        other.get("/health/live")
        assert counted in other.get("/metrics").text
        assert not any("torch" in each.path for each in psutil.Process(first.process.pid).memory_maps())

    log = first.log.read_text()
    lines = [json.loads(line) for line in log.splitlines()[1:]]
    assert any(line.get("route") == "/v1/reviews" and line["request_id"] for line in lines)
    assert "Application shutdown complete." in [line["message"] for line in lines]
    assert not any(secret in log for secret in (KEY, access.password, "zoe", "heavenly"))
