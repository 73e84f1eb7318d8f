"""What the cache gives against a count in plain Python, through every kind of write."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from evidence import cache
from evidence.cache import EvidenceCache
from explain.pairs import items_of
from graph import state
from graph.queries.reviews import ReviewRow, replace_mentions, store_reviews
from model.model_folder import model_path, read_model, save_model
from workflows.answers.records import open_shop
from workflows.jobs.deletion import delete_review, delete_user
from workflows.jobs.live import PostedItem, PostedReview, post_items, post_reviews
from workflows.workspace.backup import backup, restore
from workflows.workspace.database import reset

SHOP = Path(__file__).parents[1] / "promises" / "862afb0" / "shop" / "backup.zip"
TERMS = ["shrimp", "crab", "coffee", "wine", "beer", "waiter"]
OPINIONS = {1: ["fresh", "warm", "sweet", "quick", "light"], 0: ["there"], -1: ["stale", "slow", "cold"]}
PADDING = "and that is all that we have to say of our visit"


def written(random, user, time):
    """Half are long, and drawn from so few that copies are common."""
    if is_long := random.random() < 0.5:
        random = Random(random.randrange(12))
    text, mentions = "", []
    for _ in range(random.randrange(4)):
        term, polarity = random.choice(TERMS), random.choice([1, 1, 1, 0, -1, -1])
        clause = f"{term} was {(opinion := random.choice(OPINIONS[polarity]))}"
        place = {"start": len(text), "end": len(text) + len(term), "quote_start": len(text)}
        place |= {"quote_end": len(text) + len(clause), "strength": random.choice([0, 0.5, 0.9])}
        mentions.append((term, term, {"polarity": polarity, "opinion": opinion, "confidence": 0.97, **place}))
        text += f"{clause}. "
    return ReviewRow("", user, "hut", time % 5 + 1, time, text + PADDING * is_long, "miner:test", mentions)


def direct_count(workspace, tree):
    """By concept and side: the reviewers, and those of them who use each opinion."""
    sides, seen = defaultdict(set), set()
    phrases = defaultdict(set)
    for user, text, mentions in workspace.graph.read(
        """MATCH (user)-[:WROTE]->(review)-[:ABOUT]->(:Item {id: 'hut'})
           RETURN user.id, coalesce(review.text, ''), [(review)-[said:MENTIONS]->(term) |
             [term.id, said.polarity, said.opinion]] ORDER BY review.time, review.key"""
    ):
        if len(text.split()) >= 12 and text in seen:
            continue
        seen.add(text)
        for concept in range(len(tree)):
            beneath = [each for each in mentions if each[0] in tree.terms_beneath(concept)]
            if net := sum(polarity for _, polarity, _ in beneath):
                sides[concept, side := net // abs(net)].add(user)
                for term, _, opinion in (each for each in beneath if each[1] == side):
                    phrases[concept, side, tree.names[tree.concept_of_term[term]], opinion].add(user)
    return sides, phrases


def check(workspace, with_phrases=True):
    model, shop = open_shop(workspace, ["hut"])
    tree, (evidence,) = model.tree, shop.evidence([0])
    (fresh,) = EvidenceCache(0).evidence(workspace.graph, tree, shop.items, ())
    assert repr(items_of(model, shop.items, shop.tables())) == repr(
        items_of(model, shop.items, [fresh.table])
    )

    sides, phrases = direct_count(workspace, tree)
    for concept in range(tree.root):
        both = len(sides[concept, 1]), len(sides[concept, -1])
        assert evidence.balance.of(concept) == tuple(each[0, concept] for each in shop.table.counts) == both
        assert evidence.said(concept, 3) == fresh.said(concept, 3)
        for side in 1, -1:
            assert {quote.user for quote in evidence.quotes(concept, side, 3)} <= sides[concept, side]
            assert evidence.phrases(concept, side) == fresh.phrases(concept, side)
            for phrase in evidence.phrases(concept, side) if with_phrases else []:
                own = tree.names.index(phrase.about) if phrase.about else concept
                assert phrase.reviews == len(phrases[own, side, tree.names[own], phrase.text.split()[-1]])


@pytest.fixture
def hut(workspace):
    restore(workspace, SHOP)
    random = Random(0)
    store_reviews(workspace.graph, [written(random, f"u{n}", 1000 + n) for n in range(60)])
    check(workspace)
    return workspace


def test_counts_follow_posts_edits_and_deletions(hut):
    random, users = Random(1), [f"u{n}" for n in range(60)]
    for step in range(40):
        if (action := random.choice(["post", "edit", "delete review", "delete user"])) == "delete user":
            delete_user(hut, users.pop(random.randrange(len(users))))
        elif action == "delete review":
            delete_review(hut, users.pop(random.randrange(len(users))), "hut", None)
        else:
            # A new review may be older than its copies; an edit is never older than what it replaces.
            new = [written(random, f"n{step}-{n}", random.randrange(1, 2000)) for n in range(2)]
            rows = new if action == "post" else [written(random, random.choice(users), 2000 + step), new[0]]
            store_reviews(hut.graph, rows, 1)
            users += [row.user for row in rows if row.user not in users]
        if step % 3:
            check(hut)


def test_only_what_has_changed_is_read_again(hut, monkeypatch):
    sizes, columns_of = [], cache.columns_of
    monkeypatch.setattr(cache, "columns_of", lambda *given: sizes.append(len(given[1])) or columns_of(*given))
    open_shop(hut, ["hut"])[1].evidence([0])
    for user in "ivy", "jon":
        store_reviews(hut.graph, [written(Random(3), user, 5)], 1)
    (evidence,) = open_shop(hut, ["hut"])[1].evidence([0])
    assert (sizes, len(evidence.table)) == ([2], 62)


def test_a_cache_keeps_within_its_size_and_still_answers(hut):
    shop, small = open_shop(hut)[1], EvidenceCache(60_000)
    found = small.evidence(hut.graph, shop.tree, shop.items, ())
    assert [len(each.table) for each in found] == [item.reviews for item in shop.items]
    assert 0 < small.size <= 60_000 < hut.evidence.size


def test_counts_follow_any_other_change(hut, cli, tmp_path):
    row = written(Random(2), "loaded", 5)
    backup(hut, tmp_path / "backup.zip")
    for change in (
        lambda: store_reviews(hut.graph, [row]),
        lambda: replace_mentions(hut.graph, [replace(row, mentions=[])]),
        lambda: hut.graph.write("MATCH (:User {id: 'u7'})-[:WROTE]->(review) DETACH DELETE review"),
        lambda: (reset(hut), restore(hut, tmp_path / "backup.zip")),
        lambda: post_items(hut, [PostedItem(id="hut", name="The Shrimp")]),
    ):
        change()
        check(hut)
    reasons = cli("explain", "--item", "hut", "--json").object["features"]
    assert reasons and "shrimp" not in [each["id"] for each in reasons]
    assert "shrimp" in open_shop(hut, ["hut"])[1].evidence([0])[0].balance.empty_terms

    edited = read_model(model_path(hut.models_folder, first := hut.model().name))
    concepts = {each["id"]: each for each in edited.header["tree"]}
    concepts["crab"]["terms"], concepts["beer"]["terms"] = [], ["beer", "crab"]
    for name in save_model(hut.models_folder, edited), first:
        state.activate_model(hut.graph, name)
        check(hut)


def test_counts_hold_what_the_reader_finds_in_posts_and_loads(hut, cli, write):
    post_reviews(hut, [PostedReview(user="eve", item="hut", rating=5, text="The crab was superb.")])
    check(hut, with_phrases=False)
    cli("load", write("user,item,rating,text\nfay,hut,1,The beer was awful.\n"), "--remine").check()
    check(hut, with_phrases=False)
