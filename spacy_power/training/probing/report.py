"""Write the results of the trials as the paper's Table 2 and Figure 2."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

_COLUMNS = {"f1+": "F1+", "f1-": "F1-", "macro_f1": "Macro F1", "group_macro_f1": "Group macro F1"}


def write_report(results: Sequence[dict[str, Any]], folder: Path) -> str:
    """Write trials.csv, table.md and learning_curve.png, and return the table."""
    trials = pd.DataFrame(results)
    trials.to_csv(folder / "trials.csv", index=False)
    text = _table(trials[trials.stage != "curve"]) + "\n" + _stability(trials.dropna(subset="variance"))
    (folder / "table.md").write_text(text, encoding="utf-8")
    if (trials.stage == "curve").any():
        _curve(trials[trials.stage == "curve"]).savefig(folder / "learning_curve.png", dpi=110)
    return text


def _table(trials: pd.DataFrame) -> str:
    rows = [
        [*key, *(f"{runs[column].mean():.1f} ± {runs[column].std(ddof=0):.1f}" for column in _COLUMNS)]
        for key, runs in trials.groupby(["stage", "model", "setup"], sort=False)
    ]
    return _markdown(["Stage", "Model", "Setup", *_COLUMNS.values()], rows)


def _stability(trials: pd.DataFrame) -> str:
    rows = [[row.model, f"{row.variance:.4f}", f"{row.consistency:.0%}"] for row in trials.itertuples()]
    return _markdown(["Fine-tuned model", "Variance over names", "Consistency"], rows)


def _markdown(header: list[str], rows: list[list[Any]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def _curve(trials: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    for model, rows in trials.groupby("model", sort=False):
        scores = rows.groupby("n_train").macro_f1
        axes.errorbar(scores.mean().index, scores.mean(), scores.std(ddof=0), marker="o", capsize=3, label=model)
    axes.set(xlabel="Training verbs", ylabel="Macro F1, single evaluation", xticks=sorted(set(trials.n_train)))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    return figure
