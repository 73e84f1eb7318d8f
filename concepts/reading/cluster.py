"""Reading on a Ray cluster. Ray Data deals the parts out, and runs again those of a worker that dies."""

import logging
import os
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from importlib.util import find_spec

import pyarrow as pa

from basics.errors import InputError, NotReadyError, UnavailableError, WhytreeError
from basics.limits import cores
from concepts.languages.language import LANGUAGES, Language
from concepts.reading.reader import Reader, reader_named
from concepts.reading.readings import packed

LOCAL = "local"


class Cluster:
    def __init__(self, cpus: int, gpus: int) -> None:
        self._gpus, self.count = gpus, max(gpus or cpus, 1)

    def device(self, reader: Reader) -> str:
        return f"{self.count} {'GPU' if self._gpus else 'CPU'} worker{'s' * (self.count > 1)} of Ray"

    def read(
        self, reader: Reader, language: Language, parts: Sequence[Sequence[str]]
    ) -> Generator[tuple[int, list[bytes]], None, None]:
        import ray

        blocks = [pa.table({"part": [number], "texts": [list(texts)]}) for number, texts in enumerate(parts)]
        read = ray.data.from_arrow(blocks).map_batches(
            _read,
            fn_args=(reader.name, reader.version, language.code),
            batch_size=None,
            batch_format="pyarrow",
            num_cpus=1,
            num_gpus=min(self._gpus, 1),
        )
        try:
            for batch in read.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
                yield from zip(batch["part"].to_pylist(), batch["opinions"].to_pylist(), strict=True)
        except (ray.exceptions.RayError, WhytreeError, ImportError) as error:
            cause = str(error).strip().rpartition("\n")[2]
            raise UnavailableError(
                f"Ray could not read the reviews: {cause[:400]} Every node needs this version of whytree. "
                "What was read is kept, so run the load again."
            ) from error


@contextmanager
def cluster_at(address: str) -> Iterator[Cluster]:
    """`local` starts a cluster on this machine, which ends with the job."""
    if not find_spec("ray"):
        raise NotReadyError(
            "--ray needs whytree's `ray` extra. Run pip install '.[ray]' in its source folder."
        )
    if address.startswith("ray://"):
        raise InputError(
            "Ray Data does not work through ray://. Load on a node of the cluster, with --ray auto."
        )
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import ray

    own = {"num_cpus": cores(), "include_dashboard": False} if address == LOCAL else {}
    try:
        with redirect_stdout(sys.stderr):
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **own)
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise UnavailableError(f"No Ray cluster answers at {address[:100]!r}. Check `ray status`.") from error
    try:
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        resources = ray.cluster_resources()
        yield Cluster(int(resources.get("CPU", 0)), int(resources.get("GPU", 0)))
    finally:
        ray.shutdown()


def _read(block: pa.Table, name: str, version: str, language: str) -> pa.Table:
    """On a worker, whose process keeps its reader from one part to the next."""
    if (reader := reader_named(name)).version != version:
        raise NotReadyError("A worker has another version of the reader.")
    found = [
        packed(reader.read(texts, LANGUAGES[language]), len(texts)) for texts in block["texts"].to_pylist()
    ]
    return pa.table({"part": block["part"], "opinions": pa.array(found, pa.list_(pa.binary()))})
