"""Batches are cut on the host, for a GPU ahead of the step that needs them, and all have one shape.

So a step only queues work for the device, and never waits to read anything back.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np
import torch

AHEAD = 3
BatchOf = Callable[[np.ndarray], Any]
"""From the numbers of some examples to a named tuple of arrays, or of such tuples."""


def on_device(batch: Any, device: torch.device) -> Any:
    if isinstance(batch, tuple):
        return type(batch)(*(on_device(part, device) for part in batch))
    tensor = torch.from_numpy(batch)
    # A copy from memory that is not pinned would wait for the device.
    return (tensor.pin_memory() if device.type == "cuda" else tensor).to(device, non_blocking=True)


def prepared(batch_of: BatchOf, draws: Iterable[np.ndarray], device: torch.device) -> Iterator[Any]:
    if device.type == "cpu":  # there a second thread and the step would only take turns at Python's lock
        yield from (on_device(batch_of(drawn), device) for drawn in draws)
        return
    with ThreadPoolExecutor(1) as pool:
        waiting: deque[Future[Any]] = deque()
        for drawn in draws:
            waiting.append(pool.submit(batch_of, drawn))
            if len(waiting) > AHEAD:
                yield on_device(waiting.popleft().result(), device)
        for future in waiting:
            yield on_device(future.result(), device)


def shuffled(examples: np.ndarray, size: int, generator: np.random.Generator) -> Iterator[np.ndarray]:
    """Without end. The few that a pass leaves over are as likely as any in the next."""
    while True:
        order = generator.permutation(examples)
        yield from order[: len(order) // size * size].reshape(-1, size)


def in_parts(examples: np.ndarray, size: int) -> list[np.ndarray]:
    return [examples[start : start + size] for start in range(0, len(examples), size)]
