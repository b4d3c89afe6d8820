"""The commands that add scores of the user's own."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from spacy_power.cli import console
from spacy_power.cli.options import Folder, Groups, Seed, Where
from spacy_power.cli.outputs import rewrite
from spacy_power.cli.studies import open_study

_Name = Annotated[str, Argument(metavar="NAME", help="The score's name, which is that of its column in FILE.")]
_Scored = Annotated[Path, Argument(metavar="FILE", help="A table with event_id and NAME, from -1 to 1.")]


def label(
    folder: Folder,
    file: Annotated[Path, Argument(metavar="FILE", help="The .xlsx or .csv file to write.")],
    size: Annotated[int | None, Option(min=1, help="How many events to draw; by default all.")] = None,
    groups: Groups = None,
    where: Where = None,
    seed: Seed = 0,
) -> None:
    """Write events for people or a language model to label."""
    from spacy_power.files.spreadsheets import write_form

    table = open_study(folder, groups, where).to_label(size, seed=seed)
    write_form(table, file.expanduser())
    console.tell(
        f"Wrote {len(table):,} events to {file}. Add a column of scores, and give it to `add-scores` or `teach`."
    )


def add_scores(folder: Folder, name: _Name, file: _Scored) -> None:
    """Add your own scores to a study, and write its tables again."""
    from spacy_power.study import load

    rewrite(load(folder).with_scores(name, file), folder)


def teach(
    folder: Folder,
    name: _Name,
    file: _Scored,
    save: Annotated[Path | None, Option(metavar="FOLDER", help="Keep the model, for `analyze --scores`.")] = None,
    blind: Annotated[bool, Option(help="Whether who anyone is stays hidden from the model.")] = True,
) -> None:
    """Learn a score from marked events, give it to every event, and write the tables again."""
    from spacy_power.study import load

    with console.progress_bar() as progress:
        study = load(folder).teach(name, file, save=save, blind=blind, progress=progress)
    console.show(study.taught(name))
    rewrite(study, folder)
