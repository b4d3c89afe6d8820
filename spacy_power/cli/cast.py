"""The command `cast`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from spacy_power.cli import console
from spacy_power.cli.options import Folder


def cast(
    folder: Folder,
    file: Annotated[Path, Argument(metavar="FILE", help="The .yml, .csv or .xlsx file to write.")],
    size: Annotated[int, Option(min=1, help="How many entities to list.")] = 40,
) -> None:
    """Draft a cast from a study's main entities, for you to correct."""
    from spacy_power.output.cast_draft import draft_cast, write_cast
    from spacy_power.study import load

    entries = draft_cast(load(folder).mentions, size)
    write_cast(entries, file.expanduser())
    console.tell(f"Wrote {len(entries)} members to {file}. Correct it, then analyse again with --cast and --overwrite.")
