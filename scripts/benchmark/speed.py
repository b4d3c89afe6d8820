"""Compare the whole analysis with a plain parse and with a floor for Riveter's cost."""

from __future__ import annotations

import shutil
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from scripts.benchmark import components, neighbours
from scripts.benchmark.markdown import table
from scripts.benchmark.processes import (
    COMMAND,
    Measure,
    best_plain_options,
    checksums,
    dask_cluster,
    measure,
    process_pool,
    running,
    wait_until,
)

# Each run's method and options.
_RUNS = {
    "plain parse, as it comes": ("plain",),
    "best plain parse": ("plain",),
    "default": ("analyze",),
    "two workers": ("analyze", "--workers", "2"),
}
_BEST, _FLOOR = "best plain parse", "Riveter's floor"
_PLAIN = ("plain parse, as it comes", _BEST)
_TRIALS = {
    "news": tuple(_RUNS),
    "speeches": (_BEST, "default"),
    "novel": tuple(_RUNS),
    "short texts": (_BEST, "default"),
    "news, a tenth": ("default",),
    "novel, a tenth": ("default",),
}

Results = dict[tuple[str, str], Measure]


def report(corpora: dict[str, Path], folder: Path, n_rounds: int) -> Iterator[str]:
    """Run every trial, one after another, and yield the Markdown tables. Each figure is the least of its rounds."""
    best = {corpus: best_plain_options(corpora[corpus]) for corpus, runs in _TRIALS.items() if _BEST in runs}
    rounds = [_run_trials(corpora, folder, best) for _ in range(n_rounds)]
    results = {trial: Measure(*map(min, zip(*(each[trial] for each in rounds), strict=True))) for trial in rounds[0]}
    # The trial of batch sizes is short, so the parse as it comes may yet be the faster.
    plain = {corpus: min(results[corpus, run].work for run in _PLAIN if run in _TRIALS[corpus]) for corpus in best}
    rows = [
        (
            f"{corpus}, {results[corpus, 'default'].tokens:,} tokens",
            f"{run} ({' by '.join(best[corpus])})" if run == _BEST else run,
            f"{m.seconds:.1f}",
            f"{m.work:.1f}",
            f"{m.writing:.1f}" if m.writing else "",
            f"{m.work / plain[corpus]:.2f}",
            f"{m.megabytes:,.0f}",
        )
        for (corpus, run), m in results.items()
        if corpus in best
    ]
    header = ("Corpus", "Run", "Seconds in all", "Once loaded", "Of that, exports", "÷ best plain parse", "Peak MB")
    yield table(header, rows)
    with process_pool(1) as process:
        shifted = process.submit(neighbours.report, corpora["short texts"]).result()
        yield table(("Measure", "Result"), [*_ratios(results), _agreement(corpora, folder), shifted])
        yield process.submit(components.report, corpora["mixed"], n_rounds).result()


def _run_trials(corpora: dict[str, Path], folder: Path, best: dict[str, list[str]]) -> Results:
    results: Results = {}
    encoding = measure("encoder", corpora["sample"], folder / "encoder")
    for corpus, runs in _TRIALS.items():
        for run in runs:
            output, (method, *options) = folder / f"{corpus} {run}", _RUNS[run]
            shutil.rmtree(output, ignore_errors=True)  # Or the run would resume.
            results[corpus, run] = measure(
                method, corpora[corpus], output, *(best[corpus] if run == _BEST else options)
            )
        if "two workers" in runs:
            results[corpus, _FLOOR] = _floor(results[corpus, _BEST], encoding)
    return results


def _floor(plain: Measure, sample: Measure) -> Measure:
    """Add to a plain parse the encoder's time, scaled up from its sample."""
    encoding = sample.work * plain.tokens / sample.tokens
    return Measure(
        plain.tokens, plain.work + encoding, plain.seconds + encoding, max(plain.megabytes, sample.megabytes)
    )


def _ratios(results: Results) -> Iterator[tuple[str, str]]:
    default = {corpus: results[corpus, "default"] for corpus in _TRIALS}
    for corpus in ("news", "novel"):
        speed_up = default[corpus].work / results[corpus, "two workers"].work
        yield f"Two workers' speed ÷ one's, on the {corpus}", f"{speed_up:.2f}"
    yield "The novel's time ÷ its first tenth's", f"{default['novel'].work / default['novel, a tenth'].work:.1f}"
    yield "The news's memory ÷ a tenth's", f"{default['news'].megabytes / default['news, a tenth'].megabytes:.2f}"


def _agreement(corpora: dict[str, Path], folder: Path) -> tuple[str, str]:
    ways = {"killed and resumed": _killed_and_resumed} | ({"Dask": _on_dask} if find_spec("distributed") else {})
    with ThreadPoolExecutor(2) as pool:
        written = {way: pool.submit(run, corpora["news, a tenth"], folder / way) for way, run in ways.items()}
    same = {
        f"two workers on the {corpus}": checksums(folder / f"{corpus} two workers")
        == checksums(folder / f"{corpus} default")
        for corpus in ("news", "novel")
    }
    same |= {way: future.result() == checksums(folder / "news, a tenth default") for way, future in written.items()}
    return "Tables identical to the serial run's", ", ".join(
        f"{way} {'yes' if ok else 'NO'}" for way, ok in same.items()
    )


def _on_dask(corpus: Path, output: Path) -> dict[str, str]:
    with dask_cluster(output.parent, 1) as (address, _):
        command: list[str | Path] = [*COMMAND, "analyze", corpus, "-o", output, "--scheduler", address]
        subprocess.run(command, check=True, capture_output=True)
    return checksums(output)


def _killed_and_resumed(corpus: Path, output: Path) -> dict[str, str]:
    command: list[str | Path] = [*COMMAND, "analyze", corpus, "-o", output]
    with running(*command):
        wait_until(lambda: any(output.glob("parts/*")), "the first part")
    subprocess.run(command, check=True, capture_output=True)
    return checksums(output)
