"""A writer waits only for those of the same item or user."""

from concurrent.futures import ThreadPoolExecutor, wait
from random import Random

import neo4j

from graph.queries.locks import lock
from tests.cafe import count


def post(api, *pairs, text="The shrimp was superb, but the waiter was rude."):
    reviews = [{"user": user, "item": item, "rating": 4, "text": text} for user, item in pairs]
    return api.post("/v1/reviews", json=reviews).raise_for_status().json()


def test_a_post_waits_only_for_writers_of_its_item(workspace, api):
    post(api, ("ann", "cafe"))

    def while_locked(transaction):
        lock(transaction, items=["cafe", "inn"])
        transaction.run("RETURN 1").consume()
        waiting = [pool.submit(post, api, (f"at {item}", item)) for item in ("cafe", "inn")]
        assert post(api, ("bob", "bar"))["new"] == 1 and not wait(waiting, 0.3).done
        return waiting

    with ThreadPoolExecutor(2) as pool:
        assert [each.result()["new"] for each in workspace.graph.transaction(while_locked)] == [1, 1]


def test_posts_that_cross_on_items_users_and_new_terms_are_all_stored_once(workspace, api):
    pairs = [(f"user-{user}", f"item-{item}") for user in range(6) for item in range(6)]
    sent = [Random(seed).sample(pairs, 4) for seed in range(24)]
    with ThreadPoolExecutor(6) as pool:
        receipts = list(pool.map(lambda own: post(api, *own), sent))
    assert sum(each["new"] for each in receipts) == count(workspace, "Review") == len(set().union(*sent))


def test_a_post_takes_a_few_queries(workspace, api, monkeypatch):
    monkeypatch.setattr("workflows.jobs.following.follow", lambda *_, **__: None)  # it is no part of a post
    post(api, ("ann", "cafe"))
    queries = []
    for kind in neo4j.Session, neo4j.ManagedTransaction:
        monkeypatch.setattr(
            kind,
            "run",
            lambda own, *given, run=kind.run, **named: queries.append(given) or run(own, *given, **named),
        )
    post(api, ("bob", "cafe"), ("bob", "bar"))
    assert 0 < len(queries) <= 6
