"""Bringing pages into the graph, from files or from a wiki."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryFile

from pydantic import BaseModel, Field

from basics.errors import InputError, NotFoundError, WhytreeError
from basics.progress import Progress, silent
from graph.connection import Database
from graph.queries import pages
from loaders.wiki.mediawiki_api import TITLES_PER_REQUEST, Wiki
from loaders.wiki.mediawiki_dump import read_dump
from loaders.wiki.pages import Article, Redirect
from loaders.wiki.titles import did_you_mean, typed_title
from loaders.wiki.wikispeedia import read_wikispeedia
from workflows.workspace.workspace import Workspace


class PageReport(BaseModel):
    read: int = Field(description="Articles in the input")
    new: int
    changed: int
    pages: int = Field(description="Articles in the graph afterwards")
    stubs: int = Field(description="Link targets that are not loaded")
    links: int
    categories: int
    redirects: int


class FetchReport(PageReport):
    already_fetched: int
    missing: list[str] = Field(description="Candidates that the wiki has no article for")
    over_limit: int = Field(description="Candidates that the limit left for another run")


def load_pages(workspace: Workspace, path: Path, progress: Progress = silent) -> PageReport:
    """Add a Wikispeedia folder or a dump. The whole input is checked before anything is written."""
    if not path.exists():
        raise InputError(f"There is no {path}. Give a Wikispeedia folder or a MediaWiki XML dump.")
    entries = read_wikispeedia(path) if path.is_dir() else read_dump(path, progress)
    workspace.folder.mkdir(parents=True, exist_ok=True)
    # The checked pages wait on disk, where a large dump takes no memory. /tmp may be memory.
    with TemporaryFile("w+", encoding="ascii", dir=workspace.folder) as spool:
        articles = total = 0
        for entry in entries:
            spool.write(json.dumps(entry) + "\n")
            articles += isinstance(entry, Article)
            total += 1
        if not total:
            raise InputError(
                f"{path} holds no articles. Give a dump of the main namespace, or a Wikispeedia folder."
            )
        spool.seek(0)
        spooled = (Redirect(*row) if len(row) == 2 else Article(*row) for row in map(json.loads, spool))
        with workspace.exclusive(), workspace.loading("load-pages", path):
            database = workspace.graph
            done = new = changed = 0
            for batch in pages.in_batches(spooled):
                added, replaced = pages.write_entries(database, batch, None)
                done, new, changed = done + len(batch), new + added, changed + replaced
                progress("Writing pages", done, total)
            pages.link_pages(database, progress)
    return PageReport(read=articles, new=new, changed=changed, **asdict(pages.read_totals(database)))


def fetch_pages(
    workspace: Workspace,
    wiki: Wiki,
    corpus: Sequence[str],
    *,
    candidates: Sequence[str] | None = None,
    candidates_from: str | None = None,
    limit: int,
    refresh: bool = False,
    progress: Progress = silent,
) -> FetchReport:
    """Fetch the corpus, then up to `limit` candidates: by default, the pages that the corpus links to.

    Each batch is stored as it comes, and a page that came from this wiki before is not asked for again.
    """
    named = [typed_title(title) for title in [*corpus, *([candidates_from] if candidates_from else [])]]
    with workspace.exclusive():
        database = workspace.writable_graph()
        job = _Fetching(database, wiki, refresh, progress)
        try:
            job.fetch(named, "Fetching the corpus", len(named))
            if job.missing:
                raise NotFoundError(job.no_such_article(job.missing[0]))
            sources = named[-1:] if candidates_from else named if candidates is None else []
            wanted = [*map(typed_title, candidates or ()), *job.links_of(sources)]
            over_limit = job.fetch(wanted, "Fetching candidates", limit)
        except (WhytreeError, KeyboardInterrupt):
            pages.link_pages(database, progress)
            raise
        pages.link_pages(database, progress)
    return FetchReport(
        read=len(job.fetched),
        new=job.new,
        changed=job.changed,
        already_fetched=len(job.kept),
        missing=job.missing,
        over_limit=over_limit,
        **asdict(pages.read_totals(database)),
    )


class _Fetching:
    def __init__(self, database: Database, wiki: Wiki, refresh: bool, progress: Progress) -> None:
        self._database = database
        self._wiki = wiki
        self._refresh = refresh
        self._progress = progress
        self._articles: dict[str, str] = {}  # a title that was asked for, and its article's own
        self.fetched: set[str] = set()
        self.kept: set[str] = set()
        self.missing: list[str] = []
        self.new = self.changed = 0

    def fetch(self, titles: Iterable[str], stage: str, limit: int) -> int:
        """Fetch up to `limit` of the articles that are not here yet. Returns how many titles are left."""
        ends = pages.follow_redirects(self._database, titles)
        if not self._refresh:
            self.kept |= self._stored(ends.values()).keys() - self.fetched
        here = self.kept | self.fetched
        self._articles |= {title: end for title, end in ends.items() if end in here}
        waiting = [title for title in ends if title not in self._articles]
        asked = found = 0
        while batch := waiting[asked : asked + min(TITLES_PER_REQUEST, limit - found)]:
            self._progress(stage, found, min(limit, len(waiting) - asked + found))
            reply = self._wiki.fetch(batch)
            received: list[Article | Redirect] = [*reply.articles, *reply.redirects]
            for entries in pages.in_batches(received):
                added, replaced = pages.write_entries(self._database, entries, self._wiki.address)
                self.new, self.changed = self.new + added, self.changed + replaced
            self.fetched |= {article.title for article in reply.articles}
            self._articles |= reply.found
            self.missing += [title for title in batch if title not in reply.found]
            asked, found = asked + len(batch), found + len(reply.found)
        return len(waiting) - asked

    def links_of(self, titles: Sequence[str]) -> list[str]:
        """What the pages link to. Those that more of them link to come first, in case the limit cuts in."""
        links = self._stored(self._articles[title] for title in titles).values()
        counts = Counter(title for each in links for title in each)
        return sorted(counts, key=lambda title: (-counts[title], title))

    def no_such_article(self, title: str) -> str:
        return (
            f"{self._wiki.address} has no article {title[:100]!r}. {did_you_mean(self._wiki.suggest(title))}"
        )

    def _stored(self, titles: Iterable[str]) -> dict[str, list[str]]:
        return pages.read_fetched_links(self._database, self._wiki.address, titles)
