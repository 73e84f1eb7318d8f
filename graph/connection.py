"""Running queries, with the driver's faults turned into errors that say what to do."""

import logging
import random
import time
import uuid
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import islice
from typing import Any, LiteralString, TypeVar, cast

import neo4j
from neo4j import exceptions as faults
from neo4j.api import BookmarkManager
from neo4j.time import Date, DateTime

from basics.errors import InputError, UnavailableError
from basics.progress import Progress, silent
from graph.watchdog import HungError, Watchdog

T = TypeVar("T")
Transaction = neo4j.ManagedTransaction

BATCH_ROWS = 5000
STREAMED_ROWS = 1000
# How long a passing fault is waited out. An election in a cluster takes some seconds.
JOB_RETRY_SECONDS, REQUEST_RETRY_SECONDS = 30, 3
# Firewalls drop idle connections without a word, so one that has been idle this long is tried before use.
IDLE_SECONDS = 60
DELETED_MEANWHILE = "Neo.ClientError.Statement.EntityNotFound"
NO_LEADER = (faults.SessionExpired, faults.WriteServiceUnavailable, faults.ReadServiceUnavailable)
FAILING_OVER = (faults.DatabaseUnavailable, faults.NotALeader, faults.ForbiddenOnReadOnlyDatabase)
_THIS_PROCESS = f"whytree/{uuid.uuid4().hex[:12]}"

awaited_bookmarks: ContextVar[Sequence[str]] = ContextVar("awaited_bookmarks", default=())
"""Writes of other processes, which this context's queries must see."""

# Its warnings come back to us as exceptions too, which are reported once and with a remedy.
logging.getLogger("neo4j").setLevel(logging.CRITICAL)


class Database:
    """One Neo4j database. Queries are literal strings, so none can be built from a user's text."""

    def __init__(
        self,
        uri: str,
        auth: tuple[str, str] | None,
        name: str | None = None,
        *,
        settings: str = "NEO4J",
        remedy: str | None = None,
        resolver: Callable[[neo4j.Address], Iterable[neo4j.Address]] | None = None,
        serving: bool = False,
    ) -> None:
        """While `serving`, an outage is reported within seconds. A job waits it out for longer."""
        self.uri = uri
        self._name = name
        self._settings = settings
        self._remedy = remedy or f"Check that it is running and that {settings}_URI is right."
        self._retry_seconds = REQUEST_RETRY_SECONDS if serving else JOB_RETRY_SECONDS
        self._watchdog = Watchdog(self._is_there) if serving else None
        new_driver = partial(
            neo4j.GraphDatabase.driver,
            uri,
            auth=auth,
            resolver=resolver or (lambda address: [address]),
            connection_timeout=3,
            liveness_check_timeout=IDLE_SECONDS,
            max_transaction_retry_time=0,
            notifications_min_severity=neo4j.NotificationMinimumSeverity.OFF,
            telemetry_disabled=True,
            user_agent=_THIS_PROCESS,
        )
        try:
            self._driver = new_driver(connection_acquisition_timeout=4 if serving else 10)
            # Its own pool, which stuck queries cannot use up. It connects only when it is first used.
            self._probing_driver = new_driver(connection_acquisition_timeout=10)
        except (faults.ConfigurationError, ValueError) as error:
            raise InputError(
                "The Neo4j address is not valid. Write it like neo4j://host:7687, with the user name "
                "and the password in their own settings."
            ) from error
        # In a cluster, bookmarks hold a read back until its member has this process's writes.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager() if uri.startswith("neo4j") else None

    def close(self) -> None:
        self._driver.close()
        self._probing_driver.close()

    def bookmarks(self) -> list[str]:
        """They stand for all that this process has written. A single `bolt://` server needs none."""
        return sorted(cast(BookmarkManager, self._bookmarks).get_bookmarks()) if self._bookmarks else []

    def has_other_clients(self) -> bool:
        query = "CALL dbms.listConnections() YIELD userAgent WHERE userAgent <> $own RETURN 1 LIMIT 1"
        return bool(self.read(query, own=_THIS_PROCESS))

    def read(self, query: LiteralString, /, **parameters: Any) -> list[neo4j.Record]:
        """Auto-commit, which takes one round trip where a transaction takes two."""

        def attempt() -> list[neo4j.Record]:
            with self._session(neo4j.READ_ACCESS, fetch_size=-1) as session:
                return list(session.run(query, parameters))

        return self._retrying(attempt)

    def stream(self, query: LiteralString, /, **parameters: Any) -> Iterator[neo4j.Record]:
        """The first column must tell the rows apart: after a fault, the query is run again for the rest."""
        given = array("q")  # hashes, which take 8 bytes a row
        running: Iterator[neo4j.Record] | None = None

        def rest() -> Iterator[neo4j.Record]:
            earlier = set(given)
            with self._session(neo4j.READ_ACCESS) as session:
                yield from (
                    row for row in session.run(query, parameters) if hash(repr(row[0])) not in earlier
                )

        def attempt() -> list[neo4j.Record]:
            nonlocal running
            rows, running = running or rest(), None
            batch = list(islice(rows, STREAMED_ROWS))
            running = rows
            return batch

        while batch := self._retrying(attempt):
            given.extend(hash(repr(row[0])) for row in batch)
            yield from batch

    def run_analyst_query(self, query: str) -> Iterator[dict[str, Any]]:
        """The one place where a user's Cypher runs: in a read-only transaction, which is never committed."""
        try:
            with self._explained_faults(), self._session(neo4j.READ_ACCESS) as session:
                for record in session.begin_transaction().run(cast(LiteralString, query)):
                    yield {
                        column: value.to_native() if isinstance(value, Date | DateTime) else value
                        for column, value in record.data().items()
                    }
        except faults.ClientError as error:
            raise InputError(
                f"Neo4j refused the query: {error.message}\nIt may only read, and must return the "
                "columns user, item and rating."
            ) from error

    def write(self, query: LiteralString, /, **parameters: Any) -> list[neo4j.Record]:
        return self.transaction(lambda transaction: list(transaction.run(query, parameters)))

    def transaction(self, work: Callable[[Transaction], T]) -> T:
        """Commit all of `work` or none. It may run again, even after a commit whose answer was lost."""

        def attempt() -> T:
            with self._session(neo4j.WRITE_ACCESS) as session:
                return session.execute_write(work)

        return self._retrying(attempt)

    def write_batches(
        self,
        query: LiteralString,
        rows: Iterable[Any],
        progress: Progress = silent,
        stage: str = "Writing",
        **parameters: Any,
    ) -> None:
        """Run a query that unwinds `$rows`, in one transaction for each batch."""
        done, total = 0, len(rows) if isinstance(rows, Sized) else None
        for batch in batches(rows, BATCH_ROWS):
            self.write(query, rows=batch, **parameters)
            done += len(batch)
            progress(stage, done, total)

    def write_in_steps(self, query: LiteralString, /, **parameters: Any) -> None:
        """Run a query that commits by itself, with `CALL {} IN TRANSACTIONS`."""

        def attempt() -> None:
            with self._session(neo4j.WRITE_ACCESS) as session:
                session.run(query, parameters).consume()

        self._retrying(attempt)

    def _session(self, mode: str, fetch_size: int = STREAMED_ROWS) -> neo4j.Session:
        return self._driver.session(
            database=self._name,
            default_access_mode=mode,
            fetch_size=fetch_size,
            bookmark_manager=self._bookmarks,
            bookmarks=neo4j.Bookmarks.from_raw_values(awaited_bookmarks.get()),
        )

    def _retrying(self, attempt: Callable[[], T]) -> T:
        """Wait out clashes and failovers. An absent server gets one more try, so an outage shows."""
        deadline, tries, reconnected = None, 0, False
        with self._explained_faults():
            while True:
                try:
                    return self._watchdog.run(attempt) if self._watchdog else attempt()
                except (faults.Neo4jError, faults.ServiceUnavailable, faults.SessionExpired) as error:
                    tries += 1
                    deadline = deadline or time.monotonic() + self._retry_seconds
                    pause = random.uniform(0, 0.002 * 2 ** min(tries, 9))
                    if _may_pass(error) and time.monotonic() + pause < deadline:
                        time.sleep(pause)
                    elif isinstance(error, faults.ServiceUnavailable) and not reconnected:
                        reconnected = True
                    else:
                        raise

    def _is_there(self) -> bool:
        try:
            self._probing_driver.verify_connectivity()
        except faults.DriverError:
            return False
        except faults.Neo4jError:
            pass  # a refusal is an answer
        return True

    @contextmanager
    def _explained_faults(self) -> Iterator[None]:
        try:
            yield
        except (faults.AuthError, faults.Forbidden) as error:
            raise UnavailableError(
                f"Neo4j at {self.uri} refused the login ({error.code}). "
                f"Check {self._settings}_USERNAME and {self._settings}_PASSWORD."
            ) from error
        except faults.ClientError as error:
            if error.code == "Neo.ClientError.Database.DatabaseNotFound":
                raise UnavailableError(
                    f"Neo4j at {self.uri} has no database {self._name!r}. Check {self._settings}_DATABASE."
                ) from error
            if "InvalidBookmark" in str(error.code) and awaited_bookmarks.get():
                raise InputError("That is no bookmark of this database. Send it as it was given.") from error
            if (
                error.code == DELETED_MEANWHILE
                or ".Security." in str(error.code)
                or ".Transaction." in str(error.code)
            ):
                raise UnavailableError(f"Neo4j gave the work up: {error.message} Try again.") from error
            raise
        except FAILING_OVER as error:
            raise UnavailableError(f"Neo4j cannot take this now: {error.message} Try again.") from error
        except faults.Neo4jError as error:
            raise UnavailableError(
                f"Neo4j could not finish: {error.message} Check its free disk and memory, restart it, "
                "and try again."
            ) from error
        except (faults.DriverError, HungError) as error:
            raise UnavailableError(f"Neo4j at {self.uri} does not answer. {self._remedy}") from error


def _may_pass(error: Exception) -> bool:
    if isinstance(error, faults.Neo4jError):
        return error.is_retryable() or error.code == DELETED_MEANWHILE
    return isinstance(error, NO_LEADER)


def write_ahead(write: Callable[[T], object], work: Iterable[T]) -> None:
    """Neo4j writes one batch while Python prepares the next."""
    writing: Future[object] | None = None
    with ThreadPoolExecutor(1) as writer:
        for batch in work:
            if writing:
                writing.result()
            writing = writer.submit(write, batch)
        if writing:
            writing.result()


def batches(rows: Iterable[T], size: int) -> Iterator[Sequence[T]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, size)):
        yield batch
