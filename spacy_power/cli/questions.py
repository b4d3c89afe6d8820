"""The commands that ask a study a question."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from spacy_power.cli import console
from spacy_power.cli.options import Average, By, Csv, Dimension, Folder, Groups, Seed, Unit, Where
from spacy_power.cli.studies import open_study, show


def compare(
    folder: Folder,
    names: Annotated[list[str], Argument(metavar="NAME...", help="Groups or entities: two or more, or one with --by.")],
    groups: Groups = None,
    by: By = None,
    where: Where = None,
    dimension: Dimension = "power",
    average: Annotated[Average, Option(help="Pool all events, or average the documents' means.")] = Average.pooled,
    paired: Annotated[bool, Option("--paired", help="Compare within the documents that have both.")] = False,
    unit: Annotated[Unit, Option(help="What the bootstrap resamples.")] = Unit.auto,
    samples: Annotated[int, Option(help="How many bootstrap samples to draw.")] = 1000,
    seed: Seed = 0,
    csv: Csv = None,
) -> None:
    """Test the difference between groups or entities, or between the values of a column."""
    options: dict[str, Any] = {"average": average.value, "paired": paired, "unit": unit.value}
    study = open_study(folder, groups, where)
    show(study.compare(*names, by=by, dimension=dimension, samples=samples, seed=seed, **options), csv)


def sensitivity(
    folder: Folder,
    a: Annotated[str, Argument(metavar="NAME", help="A group or entity.")],
    b: Annotated[str | None, Argument(metavar="[OTHER]", help="The one to compare it with; or use --by.")] = None,
    groups: Groups = None,
    by: Annotated[str | None, Option(metavar="COLUMN", help="Compare NAME between two values of a column.")] = None,
    values: Annotated[tuple[str, str] | None, Option(metavar="A B", help="The two values, if there are more.")] = None,
    where: Where = None,
    dimension: Dimension = "power",
    lexicon: Annotated[str | None, Option(metavar="L", help="The lexicon for the row that uses one alone.")] = None,
    csv: Csv = None,
) -> None:
    """Show whether a comparison survives other reasonable settings."""
    study = open_study(folder, groups, where)
    show(study.sensitivity(a, b, by=by, values=values, dimension=dimension, lexicon=lexicon), csv)


def sample(
    folder: Folder,
    sheet: Annotated[Path, Argument(metavar="SHEET", help="The .xlsx or .csv file to write.")],
    size: Annotated[int, Option(min=1, help="How many events to draw.")] = 100,
    groups: Groups = None,
    where: Where = None,
    seed: Seed = 0,
) -> None:
    """Draw a sample of events for a person to check."""
    drawn = open_study(folder, groups, where).validation_sheet(sheet, n=size, seed=seed)
    console.tell(f"Wrote {len(drawn)} events to {sheet}. Mark them, then give that file to `spacy-power validate`.")


def validate(sheet: Annotated[Path, Argument(metavar="SHEET", help="A marked sample.")], csv: Csv = None) -> None:
    """Estimate accuracy from a sample that a person has marked."""
    from spacy_power.study import Study

    show(Study.validate(sheet), csv)


def methods(
    folder: Folder,
    groups: Groups = None,
    where: Where = None,
    bibtex: Annotated[bool, Option("--bibtex", help="Print its references instead.")] = False,
) -> None:
    """Print a methods paragraph for a study."""
    study = open_study(folder, groups, where)
    print(study.bibtex() if bibtex else study.methods())
