"""How numba kernels are compiled, and run on several cores.

Kernels release the GIL and are spread over Python threads. Numba's own `parallel=True` takes several
times as long to compile, and its fallback threading layer aborts when two server threads call at once.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

import numba

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")


def kernel(function: Function) -> Function:
    compiled = numba.njit(function, nogil=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"})
    with suppress(RuntimeError):  # with no folder to write to, each process compiles for itself
        compiled.enable_caching()
    return compiled


def in_chunks(work: Callable[[slice], Result], count: int, size: int = 2048) -> list[Result]:
    """The results of `work` on consecutive slices of `range(count)`. A lone slice starts no thread."""
    if count <= size:
        return [work(slice(0, count))]
    with ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS) as pool:
        return list(pool.map(work, (slice(start, start + size) for start in range(0, count, size))))
