"""Print the table of docs/validity.md, a row at a time."""

from pathlib import Path

import typer

from spacy_power.training.metrics.measures import Bench
from spacy_power.training.validity.table import rows


def main(data: str = "", model: str = "en_core_web_sm", assets: Path = Path("assets")) -> None:
    """Measure every kind of score against readers' judgements."""
    for row in rows(Bench(model, "fast", data, assets / "cases.jsonl"), assets / "in_context" / "dev.tsv"):
        typer.echo(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    typer.run(main)
