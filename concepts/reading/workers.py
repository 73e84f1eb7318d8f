"""Who reads: this machine's threads, or a Ray cluster's workers."""

from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from basics.limits import cores
from concepts.languages.language import Language
from concepts.reading.reader import Reader
from concepts.reading.readings import packed

# A part is what a kill can lose on each worker. A GPU needs many windows of each length to fill a batch.
LARGEST_PART, LARGEST_PART_ON_A_GPU = 250_000, 8_000_000  # characters


class Workers(Protocol):
    count: int

    def device(self, reader: Reader) -> str:
        """In words, which hold "GPU" if it is one."""

    def read(
        self, reader: Reader, language: Language, parts: Sequence[Sequence[str]]
    ) -> Generator[tuple[int, list[bytes]], None, None]:
        """Each part's number and its texts' packed opinions, in any order."""


class Threads:
    def __init__(self) -> None:
        self.count = cores()

    def device(self, reader: Reader) -> str:
        return "a GPU" if reader.parts[1].on_gpu else f"{self.count} CPU core{'s' * (self.count > 1)}"

    def read(
        self, reader: Reader, language: Language, parts: Sequence[Sequence[str]]
    ) -> Generator[tuple[int, list[bytes]], None, None]:
        reader.read([], language)  # loads its networks once, before the threads ask for them
        pool = ThreadPoolExecutor(self.count)
        try:
            yield from enumerate(
                pool.map(lambda texts: packed(reader.read(texts, language), len(texts)), parts)
            )
        finally:
            pool.shutdown(cancel_futures=True)
