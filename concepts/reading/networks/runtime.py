"""Running a graph over windows of pieces, in batches of one length."""

import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout

import numpy as np

# The runtime reports to its maker from the moment that it is imported, unless this is set.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

onnxruntime.disable_telemetry_events()  # for the builds that ignore the variable

_GPU, _CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
# On a CPU a batch should stay in the cache.
_BATCH_PIECES = {_GPU: 32_000, _CPU: 1000}


class Network:
    """Safe to share between threads, and each run takes one core."""

    def __init__(self, graph: Callable[[bool], bytes], words: np.ndarray) -> None:
        """`graph` is told whether to use integers, which only a CPU gains by. `words` has a row a piece."""
        self._words = words
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        options.enable_mem_pattern = False  # it is planned again for every new shape
        # The next level fuses each sum with its normalisation, into an operator that is ten times slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC

        def session(provider: str) -> onnxruntime.InferenceSession:
            return onnxruntime.InferenceSession(graph(provider == _CPU), options, [provider])

        on_card = None
        if _GPU in onnxruntime.get_available_providers():
            with redirect_stdout(sys.stderr):
                onnxruntime.preload_dlls()  # or else it cannot find the CUDA and cuDNN that pip installed
            on_card = session(_GPU)
        # The runtime's GPU build also runs where it finds no card, and then falls back on the CPU.
        self.on_gpu = on_card is not None and _GPU in on_card.get_providers()
        self._run = (on_card if on_card and self.on_gpu else session(_CPU)).run

    def __call__(self, windows: Sequence[np.ndarray]) -> Iterator[tuple[int, np.ndarray]]:
        """Each window's number and its outputs [pieces, n], in no fixed order."""
        by_length = defaultdict(list)
        for number, pieces in enumerate(windows):
            by_length[len(pieces)].append(number)
        for length, numbers in by_length.items():
            size = _BATCH_PIECES[_GPU if self.on_gpu else _CPU] // length
            for start in range(0, len(numbers), size):
                batch = numbers[start : start + size]
                meanings = self._words[np.array([windows[number] for number in batch])]
                (outputs,) = self._run(None, {"meanings": meanings})
                yield from zip(batch, outputs, strict=True)
