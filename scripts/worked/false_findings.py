"""Check the tests on real news, with labels and groups drawn at random and with members taken out of groups.

Run `python -m scripts.worked.false_findings --data DIR` for the tables in docs/statistics.md.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import typer

from scripts.worked.workspace import Workspace, markdown
from spacy_power.store.schema import ACROSS
from spacy_power.study import Study

DIMENSIONS = ("power_in_context", "power")
TRUE_GROUPS = {
    "police": ["police", "officer", "detective", "sheriff", "investigator"],
    "courts": ["court", "judge", "justice", "jury"],
    "leaders": ["president", "minister", "senator", "leader", "governor"],
}
# The groups to compare, whether each keeps its first word alone, and the rows to mark.
SHEETS = {
    "Two small groups that miss half their members, 150 rows": (["police", "courts"], True, 150),
    "A small and a large one that do, 150 rows": (["police", "leaders"], True, 150),
    "The same, 400 rows": (["police", "leaders"], True, 400),
    "Whole groups, 10 or 11 rows a side": (["police", "leaders"], False, 36),
    "Whole groups, 150 rows": (["police", "leaders"], False, 150),
}
_TESTS: dict[str, dict[str, Any]] = {"plain": {}, "with controls": {"controls": "role"}}


def as_wire_stories(articles: pd.DataFrame, runs: int, rng: np.random.Generator) -> pd.DataFrame:
    """Return each article three times, as it is, cut short and reworded, with columns of random labels."""
    texts = articles["text"]
    cut = texts.map(lambda text: "By Staff Writer. " + text[: text.rfind(" ", 0, int(0.85 * len(text)))])
    labels = pd.DataFrame(rng.choice(["a", "b"], (len(texts), runs))).add_prefix("label")
    versions = (texts, cut, texts.str.replace(" said", " stated") + " Copyright The Agency.")
    return pd.concat([labels.assign(text=each) for each in versions], ignore_index=True)


def independent(study: Study) -> Study:
    """Return a study that takes every document to be independent, as those of format 2 do."""
    stored = study._stored
    manifest, settled = {**stored.manifest, "first_format": 2}, {"copies": ACROSS["copies"].empty_table()}
    return Study(replace(stored, manifest=manifest, settled=settled))


def random_labels(study: Study, runs: int) -> Iterator[dict[str, Any]]:
    """Yield the p of a group between the articles of one random label and those of the other."""
    study = study.with_groups({"leaders": TRUE_GROUPS["leaders"], "bodies": ["police", "government", "court"]})
    for run in range(runs):
        for dimension in DIMENSIONS:
            for test, options in _TESTS.items():
                name = ("leaders", "bodies")[run % 2]
                table = study.compare(name, by=f"label{run}", dimension=dimension, **options)
                yield {"test": test, "dimension": dimension, "p": table["p"][0]}


def random_groups(study: Study, runs: int, size: int, fewest_events: int) -> Iterator[dict[str, Any]]:
    """Yield the p of the difference between two groups of entities that are drawn at random."""
    rng = np.random.default_rng(0)
    names = study.scores("entities", samples=0, min_events=fewest_events)["entity"].to_numpy()
    for _ in range(runs):
        a, b = rng.choice(names, (2, size), replace=False).tolist()
        grouped = study.with_groups({"a": {"entities": a}, "b": {"entities": b}})
        for dimension in DIMENSIONS:
            for test, options in _TESTS.items():
                table = grouped.compare(dimension=dimension, **options)
                yield {"test": test, "dimension": dimension, "p": table["p"][0]}


def marked_sheets(study: Study, names: list[str], narrow: bool, rows: int, runs: int) -> dict[str, float]:
    """Mark sheets as someone would who knows the true groups, and whose ratings stray from our scores."""
    rng = np.random.default_rng(0)
    truth = study.with_groups({name: TRUE_GROUPS[name] for name in names}).events.drop_duplicates("event_id")
    found = study.with_groups({name: TRUE_GROUPS[name][: 1 if narrow else None] for name in names})
    plain, results = found.compare().iloc[0], []
    with TemporaryDirectory() as folder:
        for run in range(runs):
            steps = (2 * truth["power_in_context"] + rng.normal(0, 0.5, len(truth))).round().clip(-2, 2)
            answers = truth[["event_id", "role"]].assign(entity=truth["group"].fillna("none"), rating=steps)
            a, b = (steps[answers["entity"].str.contains(name)].mean() / 2 for name in names)
            sheet = found.validation_sheet(path := Path(folder) / f"{run}.csv", rows, blind=True, seed=run)
            sheet.drop(columns=["entity", "role", "rating"]).merge(answers).to_csv(path, index=False)
            row = found.compare(checked=path).iloc[0]
            if pd.notna(row["p"]):
                holds = [each["low"] <= a - b <= each["high"] for each in (plain, row)]
                results.append([*np.multiply(holds, 100), row["high"] - row["low"]])
    without, corrected, _ = np.mean(results, axis=0)
    return {"covers without": without, "covers with": corrected, "median width": np.median(results, axis=0)[2]}


def rejections(tests: Iterator[dict[str, Any]]) -> pd.Series:
    """Return the percentage of the tests that could be made in which p is below 0.05."""
    table = pd.DataFrame(tests).dropna()
    return 100 * table["p"].lt(0.05).groupby(table["dimension"] + ", " + table["test"]).mean()


def main(
    data: str = typer.Option("", help="A folder of the public data, instead of downloading it."),
    work: Path = Path("training/studies"),
    runs: int = 500,
) -> None:
    """Print how often tests find a difference that is not there, and how often a corrected interval is right."""
    workspace = Workspace(data, work, work)
    articles = pd.read_csv(workspace.fetch("corpora/wikinews_2019.csv"))
    news = workspace.analyze("news", articles[["text"]])
    wire = workspace.analyze("wire", as_wire_stories(articles, runs, np.random.default_rng(0)))
    rates = {}
    for label, treat in (("", lambda study: study), (", if all were independent", independent)):
        rates[f"Three copies of each article{label}"] = rejections(random_labels(treat(wire), runs))
        rates[f"Groups of 100 entities{label}"] = rejections(random_groups(treat(news), runs, 100, 1))
        rates[f"Groups of 30 with 10 events or more{label}"] = rejections(random_groups(treat(news), runs, 30, 10))
    print(markdown(pd.DataFrame(rates).T.sort_index().round(1).rename_axis("").reset_index()))
    covered = {name: marked_sheets(news, *settings, runs) for name, settings in SHEETS.items()}
    print(markdown(pd.DataFrame(covered).T.round(2).rename_axis("").reset_index()))


if __name__ == "__main__":
    typer.run(main)
