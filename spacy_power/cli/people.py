"""The commands that correct who is who."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from spacy_power.cli import console
from spacy_power.cli.options import Folder
from spacy_power.cli.outputs import rewrite

_SHOWN = 10


def cast(
    folder: Folder,
    file: Annotated[Path, Argument(metavar="FILE", help="The .yml, .csv or .xlsx file to write.")],
    size: Annotated[int, Option(min=1, help="How many entities to list.")] = 40,
) -> None:
    """Draft a cast from a study's main entities, for you to correct."""
    from spacy_power.output.cast_draft import draft_cast, write_cast
    from spacy_power.study import load

    study = load(folder)
    entries, evidence = draft_cast(study.mentions, study.events, size)
    write_cast(entries, evidence, file.expanduser())
    console.tell(f"Wrote {len(entries)} members to {file}. Correct it, then analyse again with --cast and --overwrite.")


def doubts(
    folder: Folder, file: Annotated[Path, Argument(metavar="FILE", help="The .xlsx or .csv file to write.")]
) -> None:
    """Write the questions about who is who that a reader should answer, the largest first."""
    from spacy_power.files.spreadsheets import write_form
    from spacy_power.study import load

    table = load(folder).doubts()
    write_form(table.assign(where=None), file.expanduser())
    console.show(table[["entity", "wording", "n_events", "reason", "suggestion"]][:_SHOWN])
    console.tell(
        f"Wrote {len(table):,} questions to {file}. Under `to`, write who it really is, or `no person`. "
        "Then give the file to `spacy-power reassign`."
    )


def reassign(
    folder: Folder,
    file: Annotated[Path, Argument(metavar="FILE", help="The doubts with `to` filled in, or your own rules.")],
) -> None:
    """Give mentions to the right people, and write the tables again. Edit FILE and run it again to take a rule back."""
    from spacy_power.study import load

    rewrite(load(folder).reassign(file), folder)
