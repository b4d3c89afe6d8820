"""Speed and accuracy with each English parser that is installed."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from scripts.benchmark.markdown import table
from scripts.benchmark.processes import measure, process_pool
from spacy_power.assets import fetch

MODELS = ("en_core_web_sm", "en_core_web_md", "en_core_web_lg", "en_core_web_trf")


def report(corpora: dict[str, Path], folder: Path, data: str, share: float) -> Iterator[str]:
    """Yield a Markdown table with a row for each parser."""
    installed = [model for model in MODELS if find_spec(model)]
    costs = [measure("analyze", corpora["news, a tenth"], folder / model, "--model", model) for model in installed]
    print("scoring", file=sys.stderr)
    gold = _write_gold(folder / "gold", data, share)
    with process_pool(2) as pool:
        # The slowest parser starts first, so that the two processes end together.
        scores = {(model, path): pool.submit(_f1, model, path) for model in reversed(installed) for path in gold}
        rows = [
            (
                f"`{model}`",
                f"{cost.tokens / cost.work:,.0f}",
                f"{cost.megabytes:,.0f}",
                *(f"{scores[model, path].result():.1f}" for path in gold),
            )
            for model, cost in zip(installed, costs, strict=True)
        ]
    yield table(("Parser", "Tokens a second once loaded", "Peak MB", "Roles F1", "Attribution F1"), rows)


def _write_gold(folder: Path, data: str, share: float) -> tuple[Path, Path]:
    """Keep every second document of each gold set, or fewer: a transformer parser is slow without a GPU."""
    step = round(2 / share)
    roles, attribution = folder / "roles.conllu", folder / "attribution"
    attribution.mkdir(parents=True)
    _, *documents = fetch("propbank/en_ewt-up-dev.conllu", data).read_text(encoding="utf-8").split("# newdoc")
    roles.write_text("".join(f"# newdoc{document}" for document in documents[::step]), encoding="utf-8")
    for path in sorted(fetch("gum/dev", data).glob("*.conllu"))[::step]:
        shutil.copy(path, attribution)
    return roles, attribution


def _f1(model: str, gold: Path) -> float:
    """Score our components, with their defaults, on top of one parser."""
    from spacy_power.run.pipeline import build_pipeline
    from spacy_power.training.metrics.attribution import attribution
    from spacy_power.training.metrics.roles import roles_scores

    nlp = build_pipeline(model)
    return attribution(nlp, gold).counts.f1 if gold.is_dir() else roles_scores(nlp, gold)["roles_f1"]
