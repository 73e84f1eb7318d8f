"""Fetching articles from a MediaWiki's Action API, one request at a time."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from time import monotonic, sleep
from typing import Any
from urllib.parse import urlencode

import httpx
from pydantic import BaseModel, Field, ValidationError
from tenacity import Retrying, retry_if_exception_type

from basics import limits
from basics.errors import InputError, LimitError, UnavailableError
from basics.progress import Progress, silent
from loaders.wiki.pages import Article, Redirect, end_of
from loaders.wiki.wikitext import Site, count_words

TITLES_PER_REQUEST = 50
ADDRESS_LENGTH = 7000
ATTEMPTS = 6
FIRST_WAIT_SECONDS = 0.5
# What Wikimedia allows a client that names a contact, and one that does not. Other wikis get the first.
# https://www.mediawiki.org/wiki/Wikimedia_APIs/Rate_limits
REQUESTS_A_MINUTE, ANONYMOUS_REQUESTS_A_MINUTE = 200, 10
WIKIMEDIA = re.compile(
    r"(^|\.)(mediawiki|wiktionary"
    r"|wiki(pedia|media|books|data|functions|news|quote|source|versity|voyage))\.org\.?$"
)
BYTES_PER_WORD = 8
PASSING_ERRORS = {"maxlag", "ratelimited", "readonly"}
QUERY = {
    "action": "query",
    "format": "json",
    "maxlag": "5",
    "redirects": "1",
    "prop": "info|links|categories|redirects|revisions",
    "pllimit": "max",
    "cllimit": "max",
    "rdlimit": "max",
    "rvprop": "content",
    "rvslots": "main",
}
SITE_QUERY = {"meta": "siteinfo", "siprop": "namespaces|namespacealiases"}
NO_TITLE = re.compile(r"^$|[|\x00-\x1f\x7f\ud800-\udfff]")  # a bar would split one title into two
RESUME = "Run the command again to go on from here."


@dataclass(frozen=True)
class Fetched:
    articles: list[Article]
    redirects: list[Redirect]
    found: dict[str, str]  # each title asked for that names an article, and that article's own title


class _Named(BaseModel):
    ns: int = 0
    title: str = Field("", max_length=limits.ID_LENGTH)


class _Source(BaseModel):
    text: str | None = Field(None, alias="*")


class _Revision(_Source):
    slots: dict[str, _Source] = {}  # where the text is since MediaWiki 1.32


class _Page(_Named):
    missing: Any = None
    invalid: Any = None
    redirect: Any = None
    length: int = Field(0, ge=0, lt=2**40)
    links: list[_Named] = []
    categories: list[_Named] = []
    redirects: list[_Named] = []
    revisions: list[_Revision] = []


class _Renaming(BaseModel):
    old: str = Field(alias="from", max_length=limits.ID_LENGTH)
    to: str = Field(max_length=limits.ID_LENGTH)
    tointerwiki: str | None = None


class _Namespace(BaseModel):
    id: int
    name: str = Field("", alias="*")
    canonical: str = ""
    content: Any = None  # "" where its pages count as articles


class _Query(BaseModel):
    namespaces: dict[str, _Namespace] = {}
    namespacealiases: list[_Namespace] = []
    normalized: list[_Renaming] = []
    redirects: list[_Renaming] = []
    pages: dict[str, _Page] = {}
    search: list[_Named] = []


class _Error(BaseModel):
    code: str
    info: str = ""


class _Reply(BaseModel):
    query: _Query | None = None
    error: _Error | None = None
    more: dict[str, str | int] = Field({}, alias="continue")


class _Busy(UnavailableError):
    def __init__(self, reason: str, retry_after: str = "") -> None:
        super().__init__(f"The wiki does not answer now ({reason}). {RESUME}")
        self.seconds = int(retry_after) if retry_after.isdecimal() and len(retry_after) < 10 else 0


def _pause(tries: Any) -> float:
    return tries.outcome.exception().seconds or FIRST_WAIT_SECONDS * 2 ** (tries.attempt_number - 1)


def requests_a_minute(host: str, contact: str | None) -> float:
    return ANONYMOUS_REQUESTS_A_MINUTE if WIKIMEDIA.search(host) and not contact else REQUESTS_A_MINUTE


class Wiki:
    def __init__(
        self, api: str, contact: str | None, *, hidden_categories: bool = False, progress: Progress = silent
    ) -> None:
        if contact and not (contact.isascii() and contact.isprintable()):
            raise InputError("The contact must be one line of ASCII, such as an e-mail address.")
        try:
            address = httpx.URL(api)
            valid = address.scheme in ("http", "https") and address.host
        except (httpx.InvalidURL, UnicodeError):
            valid = False
        if not valid:
            raise InputError("--api is not a web address. Write it like https://wiki.example/w/api.php.")
        self.address = str(address.copy_with(userinfo=b"", query=None, fragment=None))
        self._api = address
        self._query = QUERY if hidden_categories else {**QUERY, "clshow": "!hidden"}
        self._site, self._article_namespaces, self._site_query = Site(), {0}, SITE_QUERY
        self.requests_a_minute = requests_a_minute(address.host, contact)
        self._next_turn = 0.0
        agent = f"whytree/{version('whytree')} ({contact or 'page recommender'}) httpx/{httpx.__version__}"
        self._client = httpx.Client(headers={"User-Agent": agent}, timeout=60)
        self._patiently = Retrying(
            retry=retry_if_exception_type(_Busy),
            wait=_pause,
            stop=lambda tries: tries.attempt_number == ATTEMPTS or _pause(tries) > limits.WIKI_WAIT_SECONDS,
            before_sleep=lambda _: progress("Waiting for the wiki", 0, None),
            sleep=lambda seconds: sleep(seconds),
            reraise=True,
        ).wraps(self._request)

    def close(self) -> None:
        self._client.close()

    def fetch(self, titles: Sequence[str]) -> Fetched:
        """Up to `TITLES_PER_REQUEST` articles, whole, with the redirects that lead to them."""
        asked = [title for title in titles if not NO_TITLE.search(title)]
        parts: dict[str, list[_Page]] = defaultdict(list)
        spelling: dict[str, str] = {}
        targets: dict[str, str] = {}
        for query in self._replies(asked) if asked else ():
            spelling |= {each.old: each.to for each in query.normalized}
            targets |= {each.old: each.to for each in query.redirects if not each.tointerwiki}
            for page in query.pages.values():
                is_there = page.missing is page.invalid is page.redirect is None and page.title
                if is_there and page.ns in self._article_namespaces:
                    parts[page.title].append(page)
                    targets |= dict.fromkeys(self._articles_among(page.redirects), page.title)
        ends = {title: end_of(spelling.get(title, title), targets) for title in asked}
        # Kept like a redirect, a spelling that the wiki corrected need not be asked for again.
        targets |= {title: spelling[title] for title in asked if title in spelling and ends[title] in parts}
        return Fetched(
            [self._joined(title, pieces) for title, pieces in parts.items()],
            [Redirect(title, target) for title, target in targets.items() if title not in parts],
            {title: end for title, end in ends.items() if end in parts},
        )

    def suggest(self, title: str) -> list[str]:
        """What the wiki's own search finds for a title, if it has one."""
        search = {"action": "query", "format": "json", "list": "search", "srlimit": "3", "srsearch": title}
        try:
            return [hit.title for hit in (self._request(search).query or _Query()).search]
        except (_Busy, InputError, UnicodeError):
            return []

    def _replies(self, titles: list[str]) -> Iterator[_Query]:
        more: dict[str, str | int] = {}
        seen: set[str] = set()
        while True:
            namespaces = "|".join(map(str, sorted(self._article_namespaces)))
            pages = {"titles": "|".join(titles), "plnamespace": namespaces, "rdnamespace": namespaces}
            reply = self._patiently({**self._query, **self._site_query, **pages, **more})
            if self._site_query and self._learn_namespaces(reply.query or _Query()):
                continue  # the reply lacks the links into those namespaces
            yield reply.query or _Query()
            if not (more := reply.more):
                return
            mark = json.dumps(more, sort_keys=True)
            if mark in seen or len(seen) >= limits.WIKI_CONTINUATIONS:
                raise UnavailableError(f"{self.address} keeps sending more for the same pages. {RESUME}")
            seen.add(mark)

    def _learn_namespaces(self, query: _Query) -> bool:
        """From the first reply. Says whether the wiki keeps articles outside its main namespace."""
        self._site_query = {}
        for each in (*query.namespaces.values(), *query.namespacealiases):
            self._site.namespaces |= {name.lower(): each.id for name in (each.name, each.canonical) if name}
            if each.content is not None:
                self._article_namespaces.add(each.id)
        return len(self._article_namespaces) > 1

    def _articles_among(self, pages: Iterable[_Named]) -> set[str]:
        return {page.title for page in pages if page.ns in self._article_namespaces}

    def _request(self, parameters: Mapping[str, str | int]) -> _Reply:
        if (early := self._next_turn - monotonic()) > 0:
            sleep(early)
        self._next_turn = monotonic() + 60 / self.requests_a_minute
        # Fifty long titles are more than servers allow in an address.
        too_long = len(urlencode(parameters)) > ADDRESS_LENGTH
        try:
            with (
                self._client.stream("POST", self._api, data=parameters)
                if too_long
                else self._client.stream("GET", self._api.copy_merge_params(parameters))
            ) as response:
                retry_after = response.headers.get("Retry-After", "")
                self._check_status(response, retry_after)
                body = bytearray()
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > limits.WIKI_REPLY_BYTES:
                        raise LimitError(
                            f"A reply from {self.address} is over {limits.WIKI_REPLY_BYTES // 2**20} MiB. "
                            "Load a dump of this wiki instead."
                        )
        except httpx.RequestError as error:
            raise _Busy(type(error).__name__) from error
        return self._understood(body, retry_after)

    def _check_status(self, response: httpx.Response, retry_after: str) -> None:
        status = response.status_code
        if status == 429 or status >= 500:
            raise _Busy(f"HTTP {status}", retry_after)
        if response.has_redirect_location:
            moved = response.headers["Location"].partition("?")[0][:200]
            raise InputError(f"{self.address} has moved to {moved}. Give that as --api.")
        if status != 200:
            raise InputError(
                f"{self.address} answered HTTP {status}. Check that --api ends in api.php, and give "
                "--contact, which many wikis require."
            )

    def _understood(self, body: bytearray, retry_after: str) -> _Reply:
        try:
            reply = _Reply.model_validate_json(body)
        except ValidationError:
            reply = _Reply.model_construct()
        if reply.error and reply.error.code in PASSING_ERRORS:
            raise _Busy(reply.error.code, retry_after)
        if reply.error:
            raise InputError(
                f"{self.address} refused the query: {reply.error.info[:200]} ({reply.error.code[:40]}). "
                "Check that the wiki is open to readers."
            )
        if reply.query is None:
            raise InputError(f"{self.address} does not answer like a MediaWiki. Give the address of api.php.")
        return reply

    def _joined(self, title: str, pieces: list[_Page]) -> Article:
        """One article from its share of each reply."""
        links = self._articles_among(link for piece in pieces for link in piece.links)
        categories = {each.title.partition(":")[2] for piece in pieces for each in piece.categories}
        sources = [each.slots.get("main", each).text for piece in pieces for each in piece.revisions]
        if sources and sources[0] is not None:
            words = count_words(sources[0], self._site)
        else:  # the wiki hides this text
            words = max(piece.length for piece in pieces) // BYTES_PER_WORD
        return Article(title, words, sorted(links - {"", title}), sorted(categories - {""}))
