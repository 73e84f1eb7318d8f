"""Taking reviews, users and items out of the graph."""

import json
import secrets
from collections.abc import Iterable, Sequence
from functools import partial

from graph.connection import Database, Transaction, batches
from graph.queries.deletions import Subject, remember_deletions
from graph.queries.erasure import ERASING
from graph.queries.identity import Version, review_key, traces_left
from graph.queries.locks import ANY_USER, lock, lock_names
from graph.queries.reviews import drop_idle_users, mark_changed
from graph.queries.versions import find_versions
from graph.state import CATALOGUE_EDITION, write_state
from loaders.user_ids import GUEST_PREFIX

REVIEWS_AT_ONCE = 1000


def remove_reviews(database: Database, reviews: Iterable[Version]) -> None:
    """Nothing is remembered, so each returns with the next file that has it."""

    def work(transaction: Transaction, batch: Sequence[Version]) -> None:
        lock(transaction, (each.item for each in batch), (each.user for each in batch))
        _remove(transaction, batch)

    for batch in batches(reviews, REVIEWS_AT_ONCE):
        database.transaction(partial(work, batch=batch))


def delete_reviews(
    database: Database, reviews: Sequence[Version], pairs: Iterable[tuple[str, str]] = ()
) -> None:
    """For good, in one transaction. Of the `pairs` of user and item, no earlier review is loaded again."""
    keys, users, items = ({getattr(each, field) for each in reviews} for field in ("key", "user", "item"))
    whole: list[Subject] = [("review", review_key(*pair)) for pair in pairs]

    def work(transaction: Transaction) -> None:
        around, _ = find_versions(transaction, keys, (), users, items, lock_names(items, users))
        doomed = [each for each in around if each.key in keys]
        staying = {(each.user, each.item) for each in around if each.key not in keys}
        remember_deletions(transaction, whole + _traces(doomed, staying), (each.time for each in doomed))
        _remove(transaction, doomed)

    database.transaction(work)


def delete_user(database: Database, id: str) -> list[Version] | None:
    """Return the reviews that went with the user, or None if there is no such user."""
    deleted = None  # outlives an attempt, since a commit whose answer was lost leaves the next one nothing
    earlier, _ = find_versions(database, users=[id])

    def work(transaction: Transaction) -> None:
        nonlocal deleted
        reviews, _ = find_versions(
            transaction, users=[id], locks=lock_names((r.item for r in earlier), [ANY_USER, id])
        )
        lock(transaction, items=(each.item for each in reviews))  # one may have come in between
        for dates, terms in transaction.run(
            """MATCH (user:User {id: $id})
               RETURN [(user)-[bought:BOUGHT]->() | bought.time], COLLECT {
                 MATCH (user)-[:WROTE]->(review)
                 UNWIND [(review)-[:MENTIONS]->(term) | term.id] + coalesce(review.misread_terms, []) AS term
                 RETURN DISTINCT term }""",
            id=id,
        ).values():
            dates += [each.time for each in reviews]
            remember_deletions(transaction, [("user", id), *_traces(reviews, set())], dates)
            left = {"user": id, "terms": terms, "texts": [each.text for each in reviews]}
            write_state(transaction, ERASING + secrets.token_hex(8), json.dumps(left))
            _remove(transaction, reviews)
            transaction.run(
                """MATCH (user:User {id: $id})
                   CALL (user) { MATCH (user)-[:GAVE|WAS_GIVEN]->(own) DETACH DELETE own }
                   DETACH DELETE user""",
                id=id,
            )
            deleted = reviews

    database.transaction(work)
    return deleted


def delete_item(database: Database, id: str) -> int:
    """Return the number of its reviews. They go in steps, and the item last, so a retry finishes it."""
    deleted: set[str] = set()

    def step(transaction: Transaction) -> bool:
        lock(transaction, items=[id])
        for aliases, keys, dates in transaction.run(
            """MATCH (item:Item {id: $id})
               RETURN [(alias)-[:ALIAS_OF]->(item) | alias.id],
                 COLLECT { MATCH (item)<-[:ABOUT]-(review) RETURN review.key LIMIT $most },
                 COLLECT { MATCH (item)<-[bought:BOUGHT]-() RETURN max(bought.time) }""",
            id=id,
            most=REVIEWS_AT_ONCE,
        ).values():
            reviews, _ = find_versions(transaction, keys)
            dates += [each.time for each in reviews]
            remember_deletions(transaction, [("item", each) for each in (id, *aliases)], dates)
            _remove(transaction, reviews)
            deleted.update(keys)
            if len(reviews) == REVIEWS_AT_ONCE:
                return True
            transaction.run(
                """MATCH (item:Item {id: $id})
                   CALL (item) { MATCH (item)-[:ALIAS_OF|JUDGES|OF|HAS_POINT]-(own) DETACH DELETE own }
                   DETACH DELETE item""",
                id=id,
            )
            write_state(transaction, CATALOGUE_EDITION, secrets.token_hex(8))
        return False

    while database.transaction(step):
        pass
    return len(deleted)


def _traces(reviews: Sequence[Version], staying: set[tuple[str, str]]) -> list[Subject]:
    return [
        ("review", trace)
        for each in reviews
        for trace in traces_left(each, (each.user, each.item) not in staying)
    ]


def _remove(transaction: Transaction, reviews: Sequence[Version]) -> None:
    """Saved answers, key points and the authors' snapshots may repeat the reviews, so they go too."""
    users = sorted({each.user for each in reviews})
    transaction.run(
        """CALL () {
             UNWIND $keys AS key MATCH (review:Review {key: key})
             CALL (review) {
               MATCH (review)<-[:QUOTES]-(given)<-[:WAS_GIVEN]-(reader), (given)-[:OF]->(item)
               OPTIONAL MATCH (reader)-[short:EXPLAINED]->(item) DELETE short DETACH DELETE given }
             DETACH DELETE review }
           CALL () { UNWIND $items AS id MATCH (:Item {id: id})-[:HAS_POINT]->(point) DETACH DELETE point }
           UNWIND $users AS id MATCH (user:User {id: id}) SET user.stale = rand()
           WITH user CALL (user) { MATCH (user)-[:WAS_GIVEN]->(given) DETACH DELETE given }
           MATCH (user)-[derived:CARES_ABOUT|EXPLAINED|RECOMMENDED]->() DELETE derived""",
        keys=[each.key for each in reviews],
        items=sorted({each.item for each in reviews}),
        users=users,
    )
    drop_idle_users(transaction, [id for id in users if id.startswith(GUEST_PREFIX)])
    mark_changed(transaction, (each.item for each in reviews))
