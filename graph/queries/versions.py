"""Reading the stored reviews that rows may be, and judging the rows against them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import product
from typing import LiteralString, NamedTuple

from basics.errors import InputError
from graph.connection import BATCH_ROWS, Database, Transaction, batches
from graph.queries.deletions import SALT, Subject, covered, read_salt
from graph.queries.identity import Matching, Outcome, ReviewRow, Version, outcome_of, traces_sought
from graph.queries.locks import LOCKING

ITEMS_AT_ONCE = 200
_VERSION: LiteralString = """[review.key, coalesce(nullIf(review.id, review.key), ''),
    head([(review)<-[:WROTE]-(user) | user.id]), item, review.rating, coalesce(review.time, 0),
    coalesce(review.text, ''), coalesce(review.digest, ''), coalesce(review.edited_from, []),
    review.misread]"""
# The item is looked at last, so that one with many reviews costs no more.
_FOUND: LiteralString = f"""COLLECT {{
    CALL () {{
      UNWIND $keys AS key MATCH (review:Review {{key: key}}) RETURN review
      UNION UNWIND $ids AS id MATCH (review:Review {{id: id}}) RETURN review
      UNION UNWIND $users AS id MATCH (:User {{id: id}})-[:WROTE]->(review) RETURN review
    }}
    WITH review, head([(review)-[:ABOUT]->(item) | item.id]) AS item WHERE $items IS NULL OR item IN $items
    RETURN {_VERSION} }}"""


class Plan(NamedTuple):
    rows: list[tuple[ReviewRow, Outcome]]  # those that are not withdrawn
    withdrawn: list[Version]
    absent: list[Version]  # the stored reviews of the rows' items that no row is


def find_versions(
    source: Database | Transaction,
    keys: Iterable[str] = (),
    ids: Iterable[str] = (),
    users: Iterable[str] = (),
    items: Iterable[str] | None = None,
    locks: Sequence[str] = (),
) -> tuple[list[Version], str | None]:
    """Those of `items` with any of these keys, ids or authors, read under `locks`; and `read_salt`."""
    run = source.read if isinstance(source, Database) else source.run
    keys, ids, users = (list(set(own) - {""}) for own in (keys, ids, users))
    query: LiteralString = f"{LOCKING if locks else ''} RETURN {_FOUND}, {SALT}"
    ((found, salt),) = run(
        query, keys=keys, ids=ids, users=users, items=None if items is None else list(set(items)), locks=locks
    )
    return _versions(found), salt


def named_versions(database: Database, names: Sequence[tuple[str, str, str]]) -> list[list[Version]]:
    """For each id, user and item: the one review with the id and what else is given, or all of the pair."""
    if not all(id or (user and item) for id, user, item in names):
        raise InputError("Name a review by its id, or by its user and its item.")
    by_sign: dict[tuple[str, ...], dict[str, Version]] = defaultdict(dict)
    for batch in batches(names, BATCH_ROWS):
        ids, users = [id for id, _, _ in batch], [user for id, user, _ in batch if not id]
        for each in find_versions(database, ids=ids, users=users)[0]:
            id = each.id or each.key
            for sign in *product([id], ("", each.user), ("", each.item)), ("", each.user, each.item):
                by_sign[sign][each.key] = each
    for name in names:
        if name[0] and (count := len(by_sign[name])) > 1:
            raise InputError(f"{count} reviews have the id {name[0]!r}. Name its item too, or its user.")
    return [list(by_sign[name].values()) for name in names]


def versions_of_items(database: Database, items: Iterable[str]) -> Iterator[Version]:
    query = f"""UNWIND $items AS item MATCH (:Item {{id: item}})<-[:ABOUT]-(review)
                WITH item, elementId(review) AS place, review RETURN place, {_VERSION}"""
    for batch in batches(set(items), ITEMS_AT_ONCE):
        yield from _versions(row[1] for row in database.stream(query, items=batch))


def plan_load(database: Database, rows: Sequence[ReviewRow], agreeing: int = 0) -> Plan:
    """Give a file's rows their keys, and tell what loading them would do. `agreeing` is as for `Matching`."""
    matching = Matching(rows, list(versions_of_items(database, (row.item for row in rows))), False, agreeing)
    deleted = _deleted(database, read_salt(database), rows, matching.found, posted=False)
    matching.complete(deleted)
    plan = Plan([], [], list(matching.unclaimed.values()))
    for number, (row, old) in enumerate(zip(rows, matching.found, strict=True)):
        if not row.is_withdrawn:
            plan.rows.append((row, outcome_of(row, old, False, number in deleted)))
        elif old and not (
            0 < row.time < old.time and row.text not in ("", old.text)
        ):  # or written anew since
            plan.withdrawn.append(old)
    return plan


def judge(
    transaction: Transaction, rows: Sequence[ReviewRow], stored: list[Version], salt: str | None, posted: bool
) -> tuple[Sequence[ReviewRow], list[tuple[Outcome, Version | None]]]:
    """The rows with their keys, and for each what storing it would do and the version that it meets."""
    if posted:
        rows = list(map(copy, rows))  # since the transaction may run again
        (matching := Matching(rows, stored, posted)).complete(())
        found = matching.found
    else:
        found = list(map({each.key: each for each in stored}.get, (row.key for row in rows)))
    deleted = _deleted(transaction, salt, rows, found, posted)
    pairs = enumerate(zip(rows, found, strict=True))
    return rows, [(outcome_of(row, old, posted, number in deleted), old) for number, (row, old) in pairs]


def _deleted(
    source: Database | Transaction,
    salt: str | None,
    rows: Sequence[ReviewRow],
    found: Sequence[Version | None],
    posted: bool,
) -> set[int]:
    """Posting a deleted review is how a shop publishes it again. A post without a date is of today."""

    def subjects(row: ReviewRow, stored: Version | None) -> list[Subject]:
        own: list[Subject] = [("user", id) for id in (row.user, *row.aliases)]
        if not (posted or stored):
            own += [("item", row.item), *(("review", trace) for trace in traces_sought(row))]
        return own

    dated = (number for number, row in enumerate(rows) if row.time or not posted)
    return covered(source, salt, ((n, rows[n].time, subjects(rows[n], found[n])) for n in dated))


def _versions(rows: Iterable[list]) -> list[Version]:
    """One that is deleted while it is read comes back with nulls."""
    return [each for each in map(Version._make, rows) if each.key and each.user and each.item]
