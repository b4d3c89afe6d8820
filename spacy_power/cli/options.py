"""The options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

Coref = StrEnum("Coref", ["fast", "transformer", "none"])
Triggers = StrEnum("Triggers", ["verbs", "all"])
Dates = StrEnum("Dates", ["day-first", "month-first"])
Average = StrEnum("Average", ["pooled", "documents"])
Unit = StrEnum("Unit", ["auto", "document", "passage"])

Folder = Annotated[Path, Argument(metavar="DIR", help="The output folder of analyze.")]
Groups = Annotated[str | None, Option(metavar="FILE", help='A groups file (YAML or CSV), "pronouns" or "narrator".')]
By = Annotated[
    list[str] | None, Option(metavar="COLUMN", help="Split by a column, or a period such as date:month. Repeatable.")
]
Where = Annotated[str | None, Option(metavar="FILTER", help='Count only some events, such as "not in_quote".')]
Lexicon = Annotated[
    list[str] | None,
    Option(metavar="L", help='"sap", "rashkin" or a file, whose entries win over the head. Repeatable.'),
]
Dimension = Annotated[
    str | None,
    Option(help="power_in_context, agency_in_context, power, agency or a lexicon's. By default the study's own."),
]
Seed = Annotated[int, Option(min=0, help="The seed of the random draws.")]
Csv = Annotated[Path | None, Option("--csv", metavar="FILE", help="Also write the table, unrounded, to this file.")]


def option(panel: str, text: str, metavar: str | None = None, *names: str) -> Any:
    return Option(*names, help=text, metavar=metavar, rich_help_panel=panel)
