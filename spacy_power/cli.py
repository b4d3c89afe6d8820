"""The command `spacy-power`. Each command imports what it needs, so that help and refusals come at once."""

import errno
import gc
import sys
from contextlib import nullcontext
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from spacy_power import __version__, console
from spacy_power.errors import PowerError
from spacy_power.study.corpus.document import MAX_CHARS, Reading

if TYPE_CHECKING:
    from spacy_power.study.study import Study

SOME_FAILED = 3
_ROWS_SHOWN = 20

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

Coref = StrEnum("Coref", ["fast", "transformer", "none"])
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
Dimension = Annotated[str, Option(help="power, agency, or a dimension of a lexicon.")]
Seed = Annotated[int, Option(min=0, help="The seed of the random draws.")]
Csv = Annotated[Path | None, Option("--csv", metavar="FILE", help="Also write the table, unrounded, to this file.")]


def _option(panel: str, text: str, metavar: str | None = None, *names: str) -> Any:
    return Option(*names, help=text, metavar=metavar, rich_help_panel=panel)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"spacy-power {__version__}")
        raise typer.Exit


@app.callback()
def _start(
    version: Annotated[bool, Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Measure how much power and agency texts give their people."""


@app.command(no_args_is_help=True)
def analyze(
    inputs: Annotated[
        list[Path],
        Argument(metavar="INPUT...", help="Text files, folders, CSV, TSV, Excel, JSON Lines, Parquet or DocBin."),
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="A new folder, or that of a run to finish.")],
    groups: Groups = None,
    by: By = None,
    where: Where = None,
    text_column: Annotated[str | None, _option("Input", "The column of texts, if not obvious.", "C")] = None,
    id_column: Annotated[str | None, _option("Input", "The column of unique ids.", "C")] = None,
    metadata: Annotated[Path | None, _option("Input", "A table with a row for each file or id.", "FILE")] = None,
    encoding: Annotated[str | None, _option("Input", "The files' encoding, if not UTF-8.", "NAME")] = None,
    dates: Annotated[Dates | None, _option("Input", "How to read 01/02/2024.")] = None,
    max_chars: Annotated[int, _option("Input", "Refuse longer documents.", "N")] = MAX_CHARS,
    model: Annotated[str, _option("Pipeline", "A spaCy pipeline's name or folder.", "NAME")] = "en_core_web_sm",
    lexicon: Lexicon = None,
    coref: Annotated[Coref | None, _option("Pipeline", "How to resolve pronouns; fast by default.")] = None,
    config: Annotated[Path | None, _option("Pipeline", "A .cfg file of component settings.", "FILE")] = None,
    workers: Annotated[int, _option("Running", "How many processes to use.", "N")] = 1,
    scheduler: Annotated[str | None, _option("Running", "Run on this Dask scheduler's workers.", "ADDRESS")] = None,
    gpu: Annotated[bool, _option("Running", "Parse on the GPU.", None, "--gpu")] = False,
    overwrite: Annotated[bool, _option("Running", "Replace the study in DIR.", None, "--overwrite")] = False,
) -> None:
    """Analyse texts, and write events.csv, entities.csv and report.html."""
    from spacy_power.study.run import open_job
    from spacy_power.study.run.options import Running, read_settings

    output = output.expanduser()
    reading = Reading(text_column, id_column, metadata, encoding, dates and dates.value, max_chars)
    running = Running(output, workers, scheduler, overwrite, gpu)
    settings = read_settings(config, lexicon=lexicon, coref=coref and coref.value)
    console.tell("Reading the input and loading the pipeline")
    with open_job(inputs, reading, running, model, settings) as job:
        from spacy_power.study.study import Study

        for note in job.manifest["notes"]:
            console.note(note)
        if groups or where or by:  # Mistakes in the question show now, not after hours of parsing.
            _narrow(Study(job.preview()), groups, where).scores(by=by, samples=0)
        gc.freeze()  # The libraries and models are here to stay: the collector need not search them again and again.
        console.tell(f"Analysing {job.n_documents:,} document{'s' * (job.n_documents != 1)}")
        with console.progress_bar() as progress:
            stored = job.run(progress)
        study = _narrow(Study(stored.save(output, by=by or [])), groups, where)
        study.save(output)
        _export(study, output, by)
    for failure in job.failed[:_ROWS_SHOWN]:
        console.error(f"Document {failure['doc_id']!r} failed: {failure['reason']}")
    if job.failed:
        console.error(
            f"{len(job.failed):,} of {job.n_documents:,} documents are left out. {output / 'manifest.json'} lists them."
        )
        raise typer.Exit(SOME_FAILED)


@app.command(no_args_is_help=True)
def report(
    folder: Folder,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="DIR", help="Write to a new folder instead.")
    ] = None,
    groups: Groups = None,
    by: By = None,
    where: Where = None,
    lexicon: Lexicon = None,
    corrections: Annotated[Path | None, Option(metavar="FILE", help="Your own scores for some verbs.")] = None,
    targets: Annotated[bool, Option("--targets", help="Score targets as themes.")] = False,
) -> None:
    """Write the tables and the report again, with other groups, filters or scores, without parsing."""
    from spacy_power.study.store import claim

    study = _load(folder, groups, where)
    if lexicon or corrections or targets:
        study = study.rescore([*lexicon] if lexicon else None, corrections=corrections, targets=targets)
    by = study.manifest.get("by") if by is None else list(filter(None, by))
    with nullcontext() if output else claim(folder.expanduser()):
        _export(study, output or folder, by or None)


@app.command(no_args_is_help=True)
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
    study = _load(folder, groups, where)
    _show(study.compare(*names, by=by, dimension=dimension, samples=samples, seed=seed, **options), csv)


@app.command(no_args_is_help=True)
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
    study = _load(folder, groups, where)
    _show(study.sensitivity(a, b, by=by, values=values, dimension=dimension, lexicon=lexicon), csv)


@app.command(no_args_is_help=True)
def sample(
    folder: Folder,
    sheet: Annotated[Path, Argument(metavar="SHEET", help="The .xlsx or .csv file to write.")],
    size: Annotated[int, Option(min=1, help="How many events to draw.")] = 100,
    groups: Groups = None,
    where: Where = None,
    seed: Seed = 0,
) -> None:
    """Draw a sample of events for a person to check."""
    drawn = _load(folder, groups, where).validation_sheet(sheet, n=size, seed=seed)
    console.tell(f"Wrote {len(drawn)} events to {sheet}. Mark them, then give that file to `spacy-power validate`.")


@app.command(no_args_is_help=True)
def validate(sheet: Annotated[Path, Argument(metavar="SHEET", help="A marked sample.")], csv: Csv = None) -> None:
    """Estimate accuracy from a sample that a person has marked."""
    from spacy_power.study.study import Study

    _show(Study.validate(sheet), csv)


@app.command(no_args_is_help=True)
def methods(
    folder: Folder,
    groups: Groups = None,
    where: Where = None,
    bibtex: Annotated[bool, Option("--bibtex", help="Print its references instead.")] = False,
) -> None:
    """Print a methods paragraph for a study."""
    study = _load(folder, groups, where)
    print(study.bibtex() if bibtex else study.methods())


@app.command(no_args_is_help=True)
def verbs(
    words: Annotated[list[str], Argument(metavar="VERB...", help='Verbs, such as arrest or "bow to".')],
    lexicon: Lexicon = None,
    head: Annotated[str | None, Option(metavar="DIR", help="A trained head, instead of the bundled one.")] = None,
    csv: Csv = None,
) -> None:
    """Show the scores that verbs give their agent."""
    import pandas as pd

    from spacy_power.connotation.scorer import Scorer
    from spacy_power.connotation.spelling import lemma

    scorer = Scorer(head=head, lexicon=lexicon)
    rows = []
    for word, score in zip(words, scorer.score_predicates([lemma(word) for word in words]), strict=True):
        row: dict[str, Any] = {"verb": word, "predicate": score.predicate, "source": score.source or "unscored"}
        for name, roles in score.scores.items():
            row |= {name: roles.agent, f"confidence_{name}": score.confidence.get(name)}
        rows.append(row)
    _show(pd.DataFrame(rows), csv)


def _load(folder: Path, groups: str | None, where: str | None) -> "Study":
    """Open a study. Groups or a filter that are given, even empty, replace those that were saved with it."""
    from spacy_power.study.store import Stored
    from spacy_power.study.study import Study

    stored = Stored.open(folder)
    view = stored.manifest.get("view", {})
    if view.get("filters") and where is None:
        console.note(f'The study\'s filter applies: {" and ".join(view["filters"])}. Lift it with --where "".')
    elif view.get("filters"):
        stored = replace(stored, manifest={**stored.manifest, "view": {**view, "filters": []}})
    return _narrow(Study(stored), groups, where)


def _narrow(study: "Study", groups: str | None, where: str | None) -> "Study":
    study = study if groups is None else study.with_groups(groups or None)
    return study.filter(where) if where else study


def _export(study: "Study", folder: Path, by: list[str] | None) -> None:
    console.tell("Writing the tables and the report")
    written = study.export(folder, by=by)
    summary = study.summary()
    if by and study.manifest["view"]["groups"] and len(split := study.scores(by=by)) <= _ROWS_SHOWN:
        keys = split.columns[1 : 1 + len(set(by))]
        summary = split[[summary.columns[0], *keys, *summary.columns[1:]]]
    console.show(summary)
    console.tell(f"Wrote {', '.join(path.name for path in written)} to {folder}\nOpen {folder / 'report.html'}")


def _show(table: Any, csv: Path | None) -> None:
    from spacy_power.study.spreadsheets import write_csv

    console.show(table)
    if csv:
        write_csv(table, csv)


def main() -> None:
    """Run the command line, turning bad input and a full disk into one message."""
    gc.set_threshold(50_000)  # Loading and parsing make many objects and few cycles.
    try:
        app(prog_name="spacy-power")
    except PowerError as error:
        console.error(str(error))
        sys.exit(1)
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        console.error(f"{error}." + (" Make room, and run the same command again to go on." if is_full else ""))
        sys.exit(1)


if __name__ == "__main__":
    main()
