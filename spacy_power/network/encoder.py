"""Run a stored encoder."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from typing import NamedTuple

import numpy as np
import onnxruntime
from thinc.api import get_current_ops
from tokenizers import Tokenizer

from spacy_power.network.graph import encoder_graph
from spacy_power.network.pieces import Splitter
from spacy_power.network.weights import Weights

_GPU, _CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
_loaded: dict[str, Encoder] = {}
# How many windows `read_all` reads at once. Each has a thread to itself, so the results are the same.
THREADS = ContextVar("threads", default=1)


class Output(NamedTuple):
    """For each word: the last layer's state, and the vector that `Heads` reads."""

    states: np.ndarray
    vectors: np.ndarray


class Encoder:
    """Reads one window at a time, on one thread.

    The scale of the 8-bit arithmetic comes from all that is read at once, so a batch would let one text change
    another's result. And without threads it is safe in a forked worker.
    """

    def __init__(self, weights: Weights) -> None:
        arrays, settings = weights.arrays(), weights.description
        self._split = Splitter(Tokenizer.from_str(settings["tokenizer"]))
        self._pieces, self._scales = arrays["pieces.weight"], arrays["pieces.scale"][:, None]
        self._positions = arrays["positions"]
        n_flags = len(arrays["flags"])
        self._flags = ((np.arange(2**n_flags)[:, None] >> np.arange(n_flags) & 1)[..., None] * arrays["flags"]).sum(
            1, np.float32
        )
        on_gpu = get_current_ops().device_type == "gpu" and _GPU in onnxruntime.get_available_providers()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        graph = encoder_graph(arrays, settings["layers"], settings["heads"], whole_numbers=not on_gpu)
        providers = [_GPU, _CPU] if on_gpu else [_CPU]
        # Fused, a sum and its normalization take six times as long on a CPU.
        self._session = onnxruntime.InferenceSession(
            graph, options, providers, disabled_optimizers=["SkipLayerNormFusion"]
        )

    def __call__(self, words: Sequence[str], flags: Sequence[int]) -> Output:
        """Read at most `MOST_WORDS` words."""
        ids, flagged, firsts = self._split(words, flags)
        embedded = self._pieces[ids] * self._scales[ids] + self._positions[: len(ids)] + self._flags[flagged]
        states, vectors = self._session.run(None, {"embedded": embedded[None], "firsts": firsts})
        return Output(states[0], vectors[0])

    def read_all(self, windows: Iterable[tuple[Sequence[str], Sequence[int]]]) -> Iterator[Output]:
        """Yield the output for each window's words and flags, in order."""
        if (threads := THREADS.get()) == 1:
            yield from (self(*window) for window in windows)
            return
        with ThreadPoolExecutor(threads) as pool:
            started: deque[Future[Output]] = deque()
            for window in windows:
                started.append(pool.submit(self, *window))
                if len(started) > 8 * threads:
                    yield started.popleft().result()
            yield from (each.result() for each in started)


def load_encoder(weights: Weights) -> Encoder:
    """Return the process's one copy of an encoder."""
    if weights.checksum not in _loaded:
        _loaded[weights.checksum] = Encoder(weights)
    return _loaded[weights.checksum]
