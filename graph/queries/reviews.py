"""Writing reviews with their mentions. A review and its mentions always commit together."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from graph.connection import BATCH_ROWS, Database, Transaction, batches
from graph.queries.deletions import deletion_times, predates
from graph.queries.misreadings import Mention, Misread, read_misread, write_misread

Outcome = Literal["new", "replaced", "unchanged", "older", "undated", "deleted"]
MINED, SUPPLIED = "miner:", "aspects:"
CHANGES_KEPT, KEYS_IN_A_CHANGE = 32, 20


@dataclass(slots=True)
class ReviewRow:
    id: str
    user: str
    item: str
    rating: float | None
    time: int
    text: str
    mentions_from: str | None = None
    """The miner's or the aspects' fingerprint, by which a later load knows whether to redo the mentions."""
    mentions: Sequence[Mention] = ()

    @property
    def key(self) -> str:
        return review_key(self.user, self.item)

    @property
    def digest(self) -> str:
        return fingerprint(self.id, self.rating, self.text)

    def with_mentions(self, source: str | None, mentions: Sequence[Any]) -> "ReviewRow":
        return ReviewRow(self.id, self.user, self.item, self.rating, self.time, self.text, source, mentions)


class Version(NamedTuple):
    digest: str
    time: int
    edited_from: list[str]
    """The digests of the versions that posts have replaced."""


def fingerprint(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=10).hexdigest()


def review_key(user: str, item: str) -> str:
    """A user has one review of an item, so the pair is the review's identity."""
    return fingerprint(user, item)


def judge(
    source: Database | Transaction, rows: Sequence[ReviewRow], received: int = 0
) -> Iterator[tuple[Outcome, Version | None]]:
    """What storing each row would do, and the version that it meets. `received` is 0 for a file's rows."""
    keys = [row.key for row in rows]
    versions = _stored_versions(source, keys)
    users_deleted = deletion_times(source, "user", (row.user for row in rows))
    # Posting a deleted review is how a shop publishes it again.
    reviews_deleted = {} if received else deletion_times(source, "review", keys)
    for row, key in zip(rows, keys, strict=True):
        result = _outcome(row, stored := versions.get(key), posted=bool(received))
        is_dated = row.time or not received
        deletions = users_deleted.get(row.user), reviews_deleted.get(key)
        if result != "unchanged" and is_dated and any(predates(row.time, each) for each in deletions):
            result = "deleted"
        yield result, stored


def _outcome(row: ReviewRow, stored: Version | None, posted: bool) -> Outcome:
    """The latest wins. Where times cannot tell, a file never undoes a post; else the last to arrive wins."""
    if stored is None:
        return "new"
    digest = row.digest
    if digest == stored.digest and row.time <= stored.time:
        return "unchanged"
    if 0 < row.time < stored.time:
        return "older"
    if not posted and row.time <= stored.time and digest in stored.edited_from:
        return "older"
    return "undated" if not posted and not row.time and stored.time else "replaced"


def _stored_versions(source: Database | Transaction, keys: Sequence[str]) -> dict[str, Version]:
    run = source.read if isinstance(source, Database) else source.run
    query = """UNWIND $keys AS key MATCH (review:Review {key: key})
               RETURN collect([key, coalesce(review.digest, ''), coalesce(review.time, 0),
                               coalesce(review.edited_from, [])])"""
    return {
        key: Version(*version)
        for batch in batches(keys, BATCH_ROWS)
        for (found,) in run(query, keys=batch)
        for key, *version in found
    }


def take_turn(transaction: Transaction) -> None:
    """Writers of reviews queue on one node. They share terms and items, and would otherwise deadlock."""
    transaction.run("MERGE (turn:WhytreeState {id: 'turn'}) SET turn.value = ''")


def mark_changed(transaction: Transaction, item_ids: Iterable[str], keys: Sequence[str] = ()) -> None:
    """For whoever changes these items' reviews, mentions or authors: what is cached of them no longer holds.

    Given the `keys` of all the reviews that changed, and if they are few, a cache need read only those.
    An entry of `changes` is the revision before a write, then its keys. A deletion gives none, and so
    leaves none behind.
    """
    transaction.run(
        """UNWIND $ids AS id MATCH (item:Item {id: id})
           SET item.id = id  // locks it before its revision is read
           WITH item, coalesce(item.changes, []) + [coalesce(item.revision, '') + ' ' + $keys] AS changes
           SET item.revision = randomUUID(), item.changes = CASE WHEN $keys <> '' THEN changes[-$kept..] END""",
        ids=sorted(set(item_ids)),
        keys=" ".join(keys) if len(keys) <= KEYS_IN_A_CHANGE else "",
        kept=CHANGES_KEPT,
    )


def store_reviews(database: Database, rows: Sequence[ReviewRow], received: int = 0) -> list[Outcome]:
    """One transaction. A post has the time when it was `received`, which stands in for a missing one."""

    def work(transaction: Transaction) -> list[Outcome]:
        take_turn(transaction)
        outcomes, doomed, properties, written = [], [], [], []
        for row, (result, stored) in zip(rows, judge(transaction, rows, received), strict=True):
            outcomes.append(result)
            key, edited_from = row.key, []
            if stored and result == "replaced":
                doomed.append(key)
                edited_from = sorted({*stored.edited_from, *([stored.digest] if received else [])})
            if result in ("new", "replaced"):
                written.append(row)
                properties.append(
                    {
                        "key": key,
                        "id": row.id or key,
                        "rating": row.rating,
                        "time": row.time or received or None,
                        "text": row.text or None,
                        "digest": row.digest,
                        "edited_from": edited_from or None,
                        "mentions_from": row.mentions_from,
                    }
                )
        # An edit that leaves the text alone keeps its marks.
        misread = read_misread(transaction, {row.key: row.text for row in written}) if doomed else {}
        if doomed:
            transaction.run("UNWIND $keys AS key MATCH (r:Review {key: key}) DETACH DELETE r", keys=doomed)
        if written:
            _create(transaction, _unmarked(transaction, written, misread), properties)
            write_misread(transaction, misread)
            mark_changed(transaction, (row.item for row in written), [row.key for row in written])
        return outcomes

    return database.transaction(work)


def replace_mentions(database: Database, rows: Sequence[ReviewRow]) -> None:
    """Give stored reviews these mentions, unless a review has changed since it was read."""

    def work(transaction: Transaction) -> None:
        take_turn(transaction)
        rewrite_mentions(transaction, rows)

    database.transaction(work)


def rewrite_mentions(transaction: Transaction, rows: Sequence[ReviewRow]) -> None:
    mark_changed(transaction, (row.item for row in rows), [row.key for row in rows])
    misread = read_misread(transaction, {row.key: row.text for row in rows})
    terms, mentions = _merge_terms(transaction, _unmarked(transaction, rows, misread))
    transaction.run(
        """WITH COLLECT {
             UNWIND range(0, size($terms) - 1) AS place
             OPTIONAL MATCH (term:Term {id: $terms[place]}) RETURN term ORDER BY place
           } AS terms
           UNWIND $rows AS row
           MATCH (review:Review {key: row[0]}) WHERE coalesce(review.text, '') = row[1]
           SET review.mentions_from = row[2]
           WITH review, row, terms CALL (review) { MATCH (review)-[old:MENTIONS]->() DELETE old }
           WITH review, row, terms UNWIND row[3] AS said
           WITH review, said, terms[said[0]] AS term
           CREATE (review)-[mention:MENTIONS]->(term) SET mention = said[1]""",
        terms=terms,
        rows=[[row.key, row.text, row.mentions_from, said] for row, said in zip(rows, mentions, strict=True)],
    )
    write_misread(transaction, misread)


def reviews_with_text(database: Database) -> Iterator[ReviewRow]:
    """Those that a miner reads: with text, and without supplied aspects."""
    for _, id, user, item, rating, time, text, mentions_from in database.stream(
        """MATCH (user:User)-[:WROTE]->(review:Review)-[:ABOUT]->(item:Item)
           WHERE review.text IS NOT NULL AND NOT coalesce(review.mentions_from, '') STARTS WITH $supplied
           RETURN review.key, review.id, user.id, item.id, review.rating, review.time, review.text,
                  review.mentions_from""",
        supplied=SUPPLIED,
    ):
        yield ReviewRow(id, user, item, rating, time or 0, text, mentions_from)


def stored_reviews(database: Database, keys: Sequence[str]) -> list[ReviewRow]:
    query = """UNWIND $keys AS key
               MATCH (user:User)-[:WROTE]->(review:Review {key: key})-[:ABOUT]->(item:Item)
               RETURN collect([review.id, user.id, item.id, review.rating, coalesce(review.time, 0),
                               coalesce(review.text, ''), review.mentions_from])"""
    return [
        ReviewRow(*row)
        for batch in batches(keys, BATCH_ROWS)
        for row in database.read(query, keys=batch)[0][0]
    ]


def text_size(database: Database, miner: str) -> tuple[int, int]:
    """The characters that are there to be mined, and the number of reviews that this miner has not read."""
    ((characters, unread),) = database.read(
        """MATCH (review:Review)
           WHERE review.text IS NOT NULL AND NOT coalesce(review.mentions_from, '') STARTS WITH $supplied
           RETURN sum(size(review.text)),
                  count(CASE WHEN review.mentions_from = $miner THEN null ELSE 1 END)""",
        supplied=SUPPLIED,
        miner=miner,
    )
    return characters, unread


def drop_unused_terms(database: Database) -> None:
    def work(transaction: Transaction) -> None:
        take_turn(transaction)
        transaction.run(
            """WITH COLLECT {
                 MATCH (review:Review) WHERE review.corrected IS NOT NULL
                 UNWIND review.misread_terms AS id RETURN DISTINCT id
               } AS held
               MATCH (term:Term) WHERE NOT (term)<-[:MENTIONS]-() AND NOT term.id IN held
               DETACH DELETE term"""
        )

    database.transaction(work)


def _unmarked(
    transaction: Transaction, rows: Sequence[ReviewRow], misread: dict[str, Misread]
) -> list[ReviewRow]:
    """The rows without their misread mentions. Those terms stay in the tree, for an undo to find."""
    if not misread:
        return list(rows)
    _merge_terms(transaction, [row for row in rows if row.key in misread])
    return [
        row.with_mentions(row.mentions_from, misread[row.key].hold_back(row.mentions))
        if row.key in misread
        else row
        for row in rows
    ]


def _create(transaction: Transaction, rows: list[ReviewRow], properties: list[dict[str, Any]]) -> None:
    terms, mentions = _merge_terms(transaction, rows)
    # Merged apart from the creation, so that Neo4j need not hold every row between the two.
    transaction.run("UNWIND $ids AS id MERGE (:User {id: id})", ids=sorted({row.user for row in rows}))
    transaction.run(
        "UNWIND $ids AS id MERGE (item:Item {id: id}) ON CREATE SET item.name = id",
        ids=sorted({row.item for row in rows}),
    )
    transaction.run(
        """WITH COLLECT {
             UNWIND range(0, size($terms) - 1) AS place
             OPTIONAL MATCH (term:Term {id: $terms[place]}) RETURN term ORDER BY place
           } AS terms
           UNWIND $rows AS row
           MATCH (user:User {id: row[0]}), (item:Item {id: row[1]})
           CREATE (user)-[:WROTE]->(review:Review)-[:ABOUT]->(item) SET review = row[2]
           WITH review, row, terms UNWIND row[3] AS said
           WITH review, said, terms[said[0]] AS term
           CREATE (review)-[mention:MENTIONS]->(term) SET mention = said[1]""",
        terms=terms,
        rows=[[row.user, row.item, *rest] for row, *rest in zip(rows, properties, mentions, strict=True)],
    )


def _merge_terms(transaction: Transaction, rows: Sequence[ReviewRow]) -> tuple[list[str], list[list[Any]]]:
    """Return the terms, and each row's mentions by their term's place among them."""
    forms: dict[str, set[str]] = {}
    for row in rows:
        for term, form, _ in row.mentions:
            forms.setdefault(term, set()).add(form)
    if forms:
        transaction.run(
            """UNWIND $terms AS seen MERGE (term:Term {id: seen[0]})
               WITH term, coalesce(term.forms, []) AS known, seen[1] AS forms
               WHERE any(form IN forms WHERE NOT form IN known)
               SET term.forms =
                 COLLECT { UNWIND known + forms AS form RETURN DISTINCT form ORDER BY form }""",
            terms=[[term, sorted(written)] for term, written in forms.items()],
        )
    place = {term: number for number, term in enumerate(forms)}
    return list(forms), [[[place[term], properties] for term, _, properties in row.mentions] for row in rows]
