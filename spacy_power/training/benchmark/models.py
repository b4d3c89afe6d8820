"""Speed and accuracy with each English parser that is installed."""

from __future__ import annotations

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from spacy_power.assets import fetch
from spacy_power.training.benchmark.markdown import table
from spacy_power.training.benchmark.processes import measure

MODELS = ("en_core_web_sm", "en_core_web_md", "en_core_web_lg", "en_core_web_trf")


def report(corpora: dict[str, Path], folder: Path, data: str) -> Iterator[str]:
    """Yield a Markdown table with a row for each parser."""
    installed = [model for model in MODELS if find_spec(model)]
    # Speed comes first: a child's peak memory starts from its parent's, which scoring makes large.
    costs = [measure("fast", corpora["news, a tenth"], folder / model, "--model", model) for model in installed]
    rows = [
        (model, f"{cost.tokens / cost.work:,.0f}", f"{cost.megabytes:,.0f}", *accuracy(model, data))
        for model, cost in zip(installed, costs, strict=True)
    ]
    yield table(("Parser", "Tokens a second once loaded", "Peak MB", "Roles F1", "Attribution F1"), rows)


def accuracy(model: str, data: str) -> tuple[str, str]:
    """Score our components, with their defaults, on top of one parser."""
    from spacy_power.study.run.pipeline import build_pipeline
    from spacy_power.training.metrics.attribution import attribution
    from spacy_power.training.metrics.roles import roles_f1

    nlp = build_pipeline(model)
    roles = roles_f1(nlp, fetch("propbank/en_ewt-up-dev.conllu", data))
    return f"{roles:.1f}", f"{attribution(nlp, fetch('gum/dev', data)).counts.f1:.1f}"
