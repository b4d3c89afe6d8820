"""The command `analyze`."""

import gc
import warnings
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from spacy_power.cli import console
from spacy_power.cli.options import By, Coref, Dates, Groups, Lexicon, Triggers, Where, option
from spacy_power.cli.outputs import export
from spacy_power.cli.studies import narrow
from spacy_power.corpus.document import ReadOptions
from spacy_power.files.limits import MAX_CHARS

SOME_FAILED = 3
_FAILURES_SHOWN = 20


def analyze(
    inputs: Annotated[
        list[Path],
        Argument(metavar="INPUT...", help="Text, Word, PDF and other documents, tables, folders or zip files."),
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="A new folder, or that of a run to finish.")],
    groups: Groups = None,
    by: By = None,
    where: Where = None,
    text_column: Annotated[str | None, option("Input", "The column of texts, if not obvious.", "C")] = None,
    id_column: Annotated[str | None, option("Input", "The column of unique ids, or of the files' names.", "C")] = None,
    metadata: Annotated[Path | None, option("Input", "A table with a row for each file or id.", "FILE")] = None,
    encoding: Annotated[str | None, option("Input", "The files' encoding, if it is misjudged.", "NAME")] = None,
    sheet: Annotated[str | None, option("Input", "The sheet of a workbook, if not obvious.", "NAME")] = None,
    formats: Annotated[list[str] | None, option("Input", "More to read in a folder: docx,pdf or all.", "LIST")] = None,
    dates: Annotated[Dates | None, option("Input", "How to read 01/02/2024.")] = None,
    max_chars: Annotated[int, option("Input", "Refuse longer documents.", "N")] = MAX_CHARS,
    cast: Annotated[Path | None, option("People", "The people in the texts and their aliases.", "FILE")] = None,
    subject_column: Annotated[str | None, option("People", "Names whom each document is about.", "C")] = None,
    speaker_column: Annotated[str | None, option("People", 'Names each document\'s "I".', "C")] = None,
    people_words: Annotated[
        list[str] | None, option("People", 'More nouns that count as people, as in "wolf,robot".', "WORDS")
    ] = None,
    sections: Annotated[str, option("People", 'Chapter headings: "auto", "none" or a regex.', "PATTERN")] = "auto",
    split_sections: Annotated[
        bool, option("People", "Make each section a document with people of its own.", None, "--split-sections")
    ] = False,
    triggers: Annotated[Triggers | None, option("Pipeline", "verbs leaves out the events of nouns and states.")] = None,
    in_context: Annotated[
        str | None, option("Pipeline", "none leaves out the scores in context. Or a model's folder.", "MODEL")
    ] = None,
    scores: Annotated[
        list[Path] | None, option("Pipeline", "A model that `teach` saved. Repeatable.", "FOLDER")
    ] = None,
    model: Annotated[str, option("Pipeline", "A spaCy pipeline's name or folder.", "NAME")] = "en_core_web_sm",
    lexicon: Lexicon = None,
    coref: Annotated[Coref | None, option("Pipeline", "none links names alone.")] = None,
    config: Annotated[Path | None, option("Pipeline", "A .cfg file of component settings.", "FILE")] = None,
    workers: Annotated[int, option("Running", "How many processes to use.", "N")] = 1,
    scheduler: Annotated[str | None, option("Running", "Run on this Dask scheduler's workers.", "ADDRESS")] = None,
    gpu: Annotated[bool, option("Running", "Parse on the GPU.", None, "--gpu")] = False,
    overwrite: Annotated[bool, option("Running", "Replace the study in DIR.", None, "--overwrite")] = False,
) -> None:
    """Analyse texts, and write events.csv, entities.csv and report.html."""
    from spacy_power.run.opening import open_job
    from spacy_power.run.options import RunOptions, read_settings
    from spacy_power.run.study_options import StudyOptions

    output = output.expanduser()
    reading = ReadOptions(
        text_column=text_column,
        id_column=id_column,
        metadata=metadata,
        encoding=encoding,
        sheet=sheet,
        formats=formats or (),
        dates=dates and dates.value,
        max_chars=max_chars,
    )
    running = RunOptions(output, workers, scheduler, overwrite, gpu)
    options = StudyOptions.read(
        cast=cast,
        subject_column=subject_column,
        speaker_column=speaker_column,
        people_words=people_words or (),
        sections=None if sections.lower() in ("none", "") else sections,
        split_sections=split_sections,
        in_context=in_context,
        triggers=triggers and triggers.value,
    )
    settings = read_settings(config, lexicon=lexicon, coref=coref and coref.value)
    console.tell("Reading the input and loading the pipeline")
    with open_job(inputs, reading, running, model, options, settings) as job:
        from spacy_power.analysis.own.teaching import Taught
        from spacy_power.store import exports
        from spacy_power.store.stored import StoredStudy
        from spacy_power.study import Study

        def ask(stored: StoredStudy) -> None:
            with warnings.catch_warnings(action="ignore"):
                narrow(Study(stored), groups, where).scores(by=by, samples=0)

        models = [Taught.read(folder.expanduser()) for folder in scores or ()]
        for note in job.manifest["notes"]:
            console.note(note)
        # Mistakes in the question, and files that are in the way, show now and not after hours of parsing.
        if has_question := bool(groups or where or by):
            ask(job.preview())
        exports.require_replaceable(output, exports.expected(has_groups=bool(groups), has_by=bool(by)))
        gc.freeze()  # The libraries and models are here to stay: the collector need not search them again and again.
        console.tell(f"Analysing {job.n_documents:,} document{'s' * (job.n_documents != 1)}")
        with console.progress_bar() as progress:
            stored = job.run(progress, ask if has_question else None)
        for note in job.late_notes:
            console.note(note)
        study = Study(stored.save(output, by=by or []))
        for taught in models:
            with console.progress_bar() as progress:
                study = study._with_taught(taught, progress)
        study = narrow(study, groups, where)
        study.save(output)
        export(study, output, by)
    for failure in job.failed[:_FAILURES_SHOWN]:
        console.error(f"Document {failure['doc_id']!r} failed: {failure['reason']}")
    if job.failed:
        console.error(
            f"{len(job.failed):,} of {job.n_documents:,} documents are left out. {output / 'manifest.json'} lists them."
        )
        raise typer.Exit(SOME_FAILED)
