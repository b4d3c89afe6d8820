"""Start, measure and interrupt the processes that the benchmark compares."""

from __future__ import annotations

import hashlib
import json
import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import pyarrow.parquet as pq

COMMAND = (sys.executable, "-m", "spacy_power.cli")

_BASELINES = (sys.executable, "-m", f"{__package__}.baselines")
_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
_PATIENCE_SECONDS = 180


class Measure(NamedTuple):
    """One process's cost. `work` is the part of `seconds` after the models were loaded, and `writing` its end."""

    tokens: int
    work: float
    seconds: float
    megabytes: float
    writing: float = 0.0


def measure(method: str, corpus: Path, output: Path, *options: str) -> Measure:
    """Time the baseline "plain" or "encoder", or else `spacy-power analyze`, from start to exit."""
    is_baseline = method in ("plain", "encoder")
    arguments = (
        [*_BASELINES, method, str(corpus)] if is_baseline else [*COMMAND, "analyze", str(corpus), "-o", str(output)]
    )
    command = [*arguments, *options]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8") as process:
        log = [(line, time.perf_counter()) for line in process.stdout or ()]
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - start
    if process.returncode:
        raise RuntimeError(f"{command} failed:\n{''.join(line for line, _ in log)}")
    loaded = next(moment for line, moment in log if line.startswith("Analysing"))
    last_line, finished = [(line, moment) for line, moment in log if line.startswith(("Tokens:", "Wrote"))][-1]
    tokens = int(last_line.split()[1]) if is_baseline else _count_tokens(output)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    analysed = next((moment for line, moment in log if line.startswith("Writing")), finished)
    result = Measure(tokens, finished - loaded, seconds, peak_bytes / 1e6, finished - analysed)
    print(f"{output.name}: {tokens:,} tokens, {seconds:.1f} s, {result.work:.1f} s once loaded", file=sys.stderr)
    return result


def best_plain_options(corpus: Path) -> list[str]:
    """Return the options with which the baseline "plain" is fastest on a corpus."""
    return subprocess.run([*_BASELINES, "tune", corpus], check=True, capture_output=True, text=True).stdout.split()


def process_pool(size: int) -> ProcessPoolExecutor:
    """Keep models out of this process: the peak memory of each process that it measures starts from its own."""
    return ProcessPoolExecutor(size, multiprocessing.get_context("spawn"))


def _count_tokens(output: Path) -> int:
    files = output.glob("parts/*/documents.parquet")
    return sum(sum(pq.ParquetFile(file).read(["n_tokens"])["n_tokens"].to_pylist()) for file in files)


@contextmanager
def running(*command: str | Path) -> Iterator[subprocess.Popen[bytes]]:
    """Start a process, and kill it at the end if it still runs."""
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdout=quiet, stderr=quiet) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition: Callable[[], object], what: str) -> None:
    """Wait for something that another process does."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {_PATIENCE_SECONDS} s for {what}.")
        time.sleep(0.01)


@contextmanager
def dask_cluster(folder: Path, n_workers: int) -> Iterator[tuple[str, list[subprocess.Popen[bytes]]]]:
    """Start `dask scheduler` and each `dask worker` on loopback, and yield the address and the workers."""
    dask, file = (sys.executable, "-m", "dask"), folder / "scheduler.json"
    with ExitStack() as stack:
        stack.enter_context(running(*dask, "scheduler", *_LOOPBACK, "--port", "0", "--scheduler-file", file))
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("\n}"), "the Dask scheduler")
        address = json.loads(file.read_text())["address"]
        options = ("--nthreads", "1", "--no-nanny", "--memory-limit", "0", "--local-directory", folder)
        workers = [
            stack.enter_context(running(*dask, "worker", address, *_LOOPBACK, *options)) for _ in range(n_workers)
        ]
        yield address, workers


def checksums(output: Path) -> dict[str, str]:
    """Hash every table of a study, stored or exported."""
    files = [*output.glob("parts/*/*.parquet"), output / "events.csv", output / "entities.csv"]
    return {str(file.relative_to(output)): hashlib.sha256(file.read_bytes()).hexdigest() for file in files}
