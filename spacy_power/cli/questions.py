"""The commands that ask a study a question."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from spacy_power.cli import console
from spacy_power.cli.options import Average, By, Csv, Dimension, Folder, Groups, Seed, Unit, Where
from spacy_power.cli.studies import open_study, show
from spacy_power.errors import PowerError

_SHEET_ROWS = 100
_MEMBERS_SHOWN = 15

_Controls = Annotated[
    list[str] | None,
    Option("--control", "--controls", metavar="COLUMN", help="Hold a column constant, such as role. Repeatable."),
]
_Cluster = Annotated[str | None, Option(metavar="COLUMN", help="What documents cluster by, such as their author.")]
_Checked = Annotated[
    list[Path] | None, Option(metavar="SHEET", help="A marked blind sheet that corrects for our errors. Repeatable.")
]
_Average = Annotated[Average, Option(help="Pool all events, or average the documents' means.")]
_Unit = Annotated[Unit, Option(help="What an interval treats as independent.")]
_First = Annotated[str, Argument(metavar="NAME", help="A group or entity.")]
_Second = Annotated[str | None, Argument(metavar="[OTHER]", help="The one to compare it with; or use --by.")]
_Across = Annotated[str | None, Option(metavar="COLUMN", help="Compare NAME between two values of a column.")]
_Values = Annotated[tuple[str, str] | None, Option(metavar="A B", help="The two values, if there are more.")]


def members(
    folder: Folder,
    names: Annotated[list[str] | None, Argument(metavar="[GROUP]...", help="By default, all groups.")] = None,
    groups: Groups = None,
    where: Where = None,
    csv: Csv = None,
) -> None:
    """Show who is in each group, and what admitted them."""
    study = open_study(folder, groups, where)
    table = study.members(names)
    largest = table.groupby("group", sort=False).head(_MEMBERS_SHOWN)
    show(largest, csv, whole=table, notes=study.scores(names or None, samples=0)["note"])
    if len(largest) < len(table):
        console.tell(f"These are the largest {len(largest)} of {len(table):,} members. --csv FILE writes them all.")


def entity_table(
    folder: Folder,
    file: Annotated[Path, Argument(metavar="FILE", help="The .csv file to write.")],
    groups: Groups = None,
    where: Where = None,
) -> None:
    """Write a row for each entity and document, for your own models."""
    from spacy_power.files.spreadsheets import write_csv

    table = open_study(folder, groups, where).entity_table()
    write_csv(table, file)
    console.tell(f"Wrote {len(table):,} rows to {file}.")


def compare(
    folder: Folder,
    names: Annotated[
        list[str] | None, Argument(metavar="[NAME]...", help="Two or more, or one with --by. By default the groups.")
    ] = None,
    groups: Groups = None,
    by: By = None,
    where: Where = None,
    dimension: Dimension = None,
    average: _Average = Average.pooled,
    paired: Annotated[bool, Option("--paired", help="Compare within the documents that have both.")] = False,
    controls: _Controls = None,
    cluster: _Cluster = None,
    checked: _Checked = None,
    unit: _Unit = Unit.auto,
    samples: Annotated[int, Option(help="How many bootstrap samples to draw.")] = 1000,
    seed: Seed = 0,
    csv: Csv = None,
) -> None:
    """Test the difference between groups or entities, or between the values of a column."""
    options: dict[str, Any] = {"average": average.value, "paired": paired, "unit": unit.value}
    options |= {"controls": controls, "cluster": cluster, "checked": checked or None}
    study = open_study(folder, groups, where)
    show(study.compare(*names or (), by=by, dimension=dimension, samples=samples, seed=seed, **options), csv)


def trend(
    folder: Folder,
    name: _First,
    over: Annotated[str, Argument(metavar="COLUMN", help="Dates or numbers, or a period such as date:decade.")],
    groups: Groups = None,
    by: By = None,
    where: Where = None,
    dimension: Dimension = None,
    average: _Average = Average.pooled,
    controls: _Controls = None,
    cluster: _Cluster = None,
    unit: _Unit = Unit.auto,
    csv: Csv = None,
) -> None:
    """Test whether a score rises or falls over a date or a number."""
    options: dict[str, Any] = {"average": average.value, "unit": unit.value, "controls": controls, "cluster": cluster}
    show(open_study(folder, groups, where).trend(name, over, by=by, dimension=dimension, **options), csv)


def decompose(
    folder: Folder,
    a: _First,
    b: _Second = None,
    groups: Groups = None,
    by: _Across = None,
    values: _Values = None,
    where: Where = None,
    dimension: Dimension = None,
    cluster: _Cluster = None,
    unit: _Unit = Unit.auto,
    csv: Csv = None,
) -> None:
    """Split a gap into the part that is due to grammatical roles and the part within them."""
    options: dict[str, Any] = {"dimension": dimension, "cluster": cluster, "unit": unit.value}
    show(open_study(folder, groups, where).decompose(a, b, by=by, values=values, **options), csv)


def sensitivity(
    folder: Folder,
    a: _First,
    b: _Second = None,
    groups: Groups = None,
    by: _Across = None,
    values: _Values = None,
    where: Where = None,
    dimension: Dimension = None,
    lexicon: Annotated[str | None, Option(metavar="L", help="The lexicon for the row that uses one alone.")] = None,
    controls: _Controls = None,
    cluster: _Cluster = None,
    unit: _Unit = Unit.auto,
    csv: Csv = None,
) -> None:
    """Show whether a comparison survives other reasonable settings."""
    options: dict[str, Any] = {"lexicon": lexicon, "controls": controls, "cluster": cluster, "unit": unit.value}
    table = open_study(folder, groups, where).sensitivity(a, b, by=by, values=values, dimension=dimension, **options)
    show(table, csv, notes=table["note"][:1])


def sample(
    folder: Folder,
    sheet: Annotated[Path, Argument(metavar="SHEET", help="The .xlsx or .csv file to write.")],
    size: Annotated[int | None, Option(min=1, help=f"How many events to draw; by default {_SHEET_ROWS}.")] = None,
    groups: Groups = None,
    where: Where = None,
    seed: Seed = 0,
    dimension: Dimension = None,
    blind: Annotated[bool, Option("--blind", help="Hide our answers and ask for the marker's own.")] = False,
    width: Annotated[float | None, Option(help="With --blind: draw enough for corrected intervals this wide.")] = None,
) -> None:
    """Draw a sample of events for a person to check."""
    if width is not None and (size or not blind):
        raise PowerError("--width chooses the size of a blind sheet. Give it with --blind, and without --size.")
    study = open_study(folder, groups, where)
    n = size or _SHEET_ROWS if width is None else study.rows_to_mark(width, dimension=dimension)
    drawn = study.validation_sheet(sheet, n=n, dimension=dimension, seed=seed, blind=blind)
    uses = "`spacy-power validate`" + " and to `spacy-power compare --checked`" * blind
    console.tell(f"Wrote {len(drawn)} events to {sheet}, with the score {dimension or study.dimension}.")
    console.tell(f"Mark them, then give that file to {uses}.")


def validate(
    sheets: Annotated[list[Path], Argument(metavar="SHEET...", help="A marked sample, or several people's copies.")],
    csv: Csv = None,
) -> None:
    """Estimate accuracy from a sample that people have marked, and how well they agree."""
    from spacy_power.study import Study

    show(Study.validate(sheets), csv)


def methods(
    folder: Folder,
    groups: Groups = None,
    where: Where = None,
    controls: _Controls = None,
    cluster: _Cluster = None,
    checked: _Checked = None,
    bibtex: Annotated[bool, Option("--bibtex", help="Print its references instead.")] = False,
) -> None:
    """Print a methods paragraph for a study."""
    study = open_study(folder, groups, where)
    options: dict[str, Any] = {"controls": controls, "cluster": cluster, "checked": checked or None}
    print(study.bibtex(**options) if bibtex else study.methods(**options))
