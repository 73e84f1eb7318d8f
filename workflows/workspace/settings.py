"""What the environment says about where whytree keeps things."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from basics.errors import InputError


@dataclass(frozen=True)
class Login:
    uri: str
    username: str
    password: str | None = field(repr=False)
    database: str | None

    @classmethod
    def from_environment(cls, prefix: str) -> Self | None:
        def setting(name: str) -> str | None:
            return os.environ.get(f"{prefix}_{name}") or None

        if (uri := setting("URI")) is None:
            return None
        return cls(uri, setting("USERNAME") or "neo4j", setting("PASSWORD"), setting("DATABASE"))

    @property
    def auth(self) -> tuple[str, str] | None:
        return (self.username, self.password) if self.password else None


@dataclass(frozen=True)
class Settings:
    folder: Path
    outside: Login | None = None
    browser_url: str | None = None
    heap: str = "1g"
    page_cache: str = "1g"
    evidence_megabytes: int = 512

    @classmethod
    def from_environment(cls) -> Self:
        megabytes = os.environ.get("WHYTREE_EVIDENCE_MB") or str(cls.evidence_megabytes)
        if not megabytes.isdecimal():
            raise InputError(f"WHYTREE_EVIDENCE_MB is {megabytes[:40]!r}. Give a whole number of megabytes.")
        return cls(
            folder=Path(os.environ.get("WHYTREE_WORKSPACE") or ".whytree").expanduser().absolute(),
            outside=Login.from_environment("NEO4J"),
            browser_url=os.environ.get("WHYTREE_BROWSER_URL") or None,
            heap=os.environ.get("WHYTREE_NEO4J_HEAP") or cls.heap,
            page_cache=os.environ.get("WHYTREE_NEO4J_PAGE_CACHE") or cls.page_cache,
            evidence_megabytes=int(megabytes),
        )
