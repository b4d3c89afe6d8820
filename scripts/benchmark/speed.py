"""Compare the whole analysis with a plain parse and with a floor for Riveter's cost."""

from __future__ import annotations

import shutil
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean

from scripts.benchmark import components
from scripts.benchmark.markdown import table
from scripts.benchmark.processes import (
    COMMAND,
    Measure,
    checksums,
    dask_cluster,
    measure,
    process_pool,
    running,
    wait_until,
)

_LABELS = {
    "plain": "(a) plain parse",
    "floor": "(b) Riveter's floor",
    "fast": "(c) default",
    "none": '(c) `coref="none"`',
    "transformer": '(c) `coref="transformer"`',
    "two": "(c) default, two workers",
}
_TRIALS = {
    "news": ("plain", "fast"),
    "news, a tenth": ("plain", "fast", "transformer"),
    "speeches": ("plain", "fast", "none", "transformer"),
    "novel": ("plain", "fast"),
    "novel, a tenth": ("plain", "fast", "transformer"),
}

Results = dict[tuple[str, str], Measure]


def report(corpora: dict[str, Path], folder: Path) -> Iterator[str]:
    """Run every trial, one after another, and yield the Markdown tables."""
    rounds = [_run_trials(corpora, folder) for _ in range(components.ROUNDS)]
    results = {trial: Measure(*map(min, *(each[trial] for each in rounds))) for trial in rounds[0]}
    rows = [
        (
            corpus,
            _LABELS[method],
            f"{m.tokens:,}",
            f"{m.seconds:.1f}",
            f"{m.tokens / m.work:,.0f}",
            f"{m.megabytes:,.0f}",
        )
        for (corpus, method), m in results.items()
    ]
    yield table(("Corpus", "Run", "Tokens", "Seconds in all", "Tokens a second once loaded", "Peak MB"), rows)

    with ThreadPoolExecutor(2) as pool:
        pair = list(pool.map(lambda name: measure("fast", corpora["news"], folder / name), ("left", "right")))
        ways = {"killed and resumed": _killed_and_resumed} | ({"Dask": _on_dask} if find_spec("distributed") else {})
        written = {way: pool.submit(run, corpora["news, a tenth"], folder / way) for way, run in ways.items()}
    same = {
        "two workers": checksums(folder / "two") == checksums(folder / "news fast"),
        **{way: future.result() == checksums(folder / "news, a tenth fast") for way, future in written.items()},
    }
    verdicts = ", ".join(f"{way} {'yes' if is_same else 'NO'}" for way, is_same in same.items())
    rows_of_ratios = [*_ratios(results, pair), ("Tables identical to the serial run's", verdicts, "yes")]
    yield table(("Measure", "Result", "Target"), rows_of_ratios)

    with process_pool(1) as process:
        yield process.submit(components.report, corpora["novel, a tenth"]).result()


def _run_trials(corpora: dict[str, Path], folder: Path) -> Results:
    def afresh(method: str, corpus: str, name: str, *options: str) -> Measure:
        shutil.rmtree(folder / name, ignore_errors=True)  # Or the run would resume.
        return measure(method, corpora[corpus], folder / name, *options)

    results: Results = {}
    encoding = afresh("encoder", "sample", "encoder")
    for corpus, methods in _TRIALS.items():
        for method in methods:
            results[corpus, method] = afresh(method, corpus, f"{corpus} {method}")
            if method == "plain" and "tenth" not in corpus:
                results[corpus, "floor"] = _floor(results[corpus, method], encoding)
        if corpus == "news":
            results[corpus, "two"] = afresh("fast", corpus, "two", "--workers", "2")
    return results


def _floor(plain: Measure, sample: Measure) -> Measure:
    """Add to a plain parse the encoder's time, scaled up from its sample."""
    encoding = sample.work * plain.tokens / sample.tokens
    return Measure(
        plain.tokens, plain.work + encoding, plain.seconds + encoding, max(plain.megabytes, sample.megabytes)
    )


def _ratios(results: Results, pair: list[Measure]) -> Iterator[tuple[str, str, str]]:
    def times(first: str, second: str, field: str) -> str:
        both = [corpus for corpus in _TRIALS if (corpus, first) in results and (corpus, second) in results]
        ratios = [getattr(results[corpus, first], field) / getattr(results[corpus, second], field) for corpus in both]
        return "; ".join(f"{corpus} {ratio:.2f}" for corpus, ratio in zip(both, ratios, strict=True))

    for label, first, second, target in [
        ("Default ÷ (a)", "fast", "plain", "≤ 1"),
        ("(b) ÷ default", "floor", "fast", "≥ 20"),
        ("Transformer ÷ (a)", "transformer", "plain", "≤ 3"),
    ]:
        yield f"{label}, time in all", times(first, second, "seconds"), target
        yield f"{label}, once loaded", times(first, second, "work"), target
    news, novel = results["news", "fast"], results["novel", "fast"]
    independent = 2 * news.work / fmean(run.work for run in pair)
    speed_up = news.work / results["news", "two"].work
    yield "Two workers' speed ÷ one's, once loaded", f"{speed_up:.2f}", f"≥ 1.6, or two processes' {independent:.2f}"
    yield "Peak memory on the novel", f"{novel.megabytes / 1000:.2f} GB", "< 1.2 GB"
    yield "Ten times the text: time, once loaded", f"{novel.work / results['novel, a tenth', 'fast'].work:.1f}", "≤ 12"
    yield (
        "Ten times the documents: memory",
        f"{news.megabytes / results['news, a tenth', 'fast'].megabytes:.2f}",
        "≤ 1.3",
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
