"""Print the accuracy of the roles, the entities and the pronoun links."""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track
from rich.table import Table

from spacy_power.errors import require
from spacy_power.training.metrics.measures import MEASURES, Bench


def main(
    measures: Annotated[list[str] | None, typer.Argument(help=f"Any of {', '.join(MEASURES)}. Default: all.")] = None,
    data: str = "",
    coref: str = "fast",
    model: str = "en_core_web_sm",
    cases: Path = Path("assets/cases.jsonl"),
) -> None:
    """Measure one parser with one resolver."""
    bench = Bench(model, coref, data, cases)
    chosen = [MEASURES[require(name, MEASURES, "measure")] for name in measures or MEASURES]
    table = Table("Measure", "Value", title=f"{model}, coref={coref}")
    for measure in track(chosen, "Measuring"):
        for name, value in measure(bench).items():
            table.add_row(name, f"{value:.3g}")
    Console().print(table)


if __name__ == "__main__":
    typer.run(main)
