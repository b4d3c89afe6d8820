"""`spacy_power.analyze`: from a corpus to a Study.

spaCy and pandas are imported only once the input has been checked, so that bad input is refused at once.
"""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from spacy_power.corpus.document import DateOrder, ReadOptions
from spacy_power.entities.cast import CastSource
from spacy_power.files.cells import some
from spacy_power.files.limits import MAX_CHARS
from spacy_power.run.opening import open_job
from spacy_power.run.options import Progress, RunOptions
from spacy_power.run.study_options import StudyOptions

if TYPE_CHECKING:
    import pandas as pd
    from spacy.language import Language

    from spacy_power.store.stored import StoredStudy
    from spacy_power.study import Study


def analyze(
    source: Any,
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    groups: Any = None,
    nlp: Language | str | Path | None = None,
    output: str | Path | None = None,
    workers: int = 1,
    scheduler: str | None = None,
    metadata: str | Path | pd.DataFrame | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    formats: str | Sequence[str] = (),
    dates: DateOrder | None = None,
    max_chars: int = MAX_CHARS,
    overwrite: bool = False,
    progress: Progress | None = None,
    cast: CastSource | None = None,
    subject_column: str | None = None,
    speaker_column: str | None = None,
    people_words: Iterable[str] = (),
    sections: str | re.Pattern[str] | None = "auto",
    split_sections: bool = False,
    in_context: str | Path | None = None,
    triggers: Literal["verbs", "all"] | None = None,
    scores: Sequence[str | Path] = (),
) -> Study:
    """Find the people in a corpus, and the power and agency that it gives them.

    Args:
        source: A file or folder, a list of `Path`s, a DataFrame, an iterable of texts or Docs, or a mapping from
            ids to either.
        text_column: A table's column of texts. Found without help where it is obvious.
        id_column: A table's column of unique ids. By default "doc_id" or "id", else the rows' numbers.
        groups: A groups file, or a mapping of the same form.
        nlp: A pipeline or its name; by default en_core_web_sm. It is copied, and our components are added to the
            copy if it lacks them.
        output: A folder to stream the study to. A run that stopped goes on from where it was.
        workers: How many processes to use.
        scheduler: The address of a Dask scheduler, whose workers do the work instead.
        metadata: A table with a row for each document, found by its file name or id.
        encoding: The encoding of the input files. By default each is found to be UTF-8, UTF-16 or cp1252.
        sheet: The sheet of a workbook, if not the likeliest.
        formats: What to read in a folder beside its documents, such as "csv" or "all".
        dates: Whether 01/02/2024 is "day-first" or "month-first", for columns that do not show it.
        max_chars: The length of the longest document to accept.
        overwrite: Whether to replace a study that is in `output`, once the new one is whole.
        progress: Called with the characters analysed so far and their total.
        cast: The people whom you know to be in the texts, with their aliases: a mapping, or a YAML, CSV or Excel file.
        subject_column: A column that names the person whom each document is about.
        speaker_column: A column that names each document's "I".
        people_words: More nouns that count as people.
        sections: "auto" finds chapter headings, a regex matches them, and None seeks none.
        split_sections: Whether each section is a document with people of its own.
        in_context: "none" leaves out the scores in context. A folder holds another model of them.
        triggers: "all" (the default), or "verbs" to leave out the events that nouns and states name.
        scores: The folders of models that `Study.teach` saved, each of which adds its score.

    Returns:
        The study. One warning lists any input that was left out or in doubt, and any document that failed.

    Raises:
        PowerError: If the input, the settings or the output folder cannot be used.
    """
    from spacy_power.analysis.groups import read_groups

    reading = ReadOptions(
        text_column=text_column,
        id_column=id_column,
        metadata=metadata,
        encoding=encoding,
        sheet=sheet,
        formats=formats,
        dates=dates,
        max_chars=max_chars,
    )
    running = RunOptions(None if output is None else Path(output).expanduser(), workers, scheduler, overwrite)
    options = StudyOptions.read(
        cast=cast,
        subject_column=subject_column,
        speaker_column=speaker_column,
        people_words=people_words,
        sections=sections,
        split_sections=split_sections,
        in_context=in_context,
        triggers=triggers,
    )
    groups = None if groups is None else read_groups(groups)
    with open_job(source, reading, running, nlp, options) as job:
        from spacy_power.analysis.own.teaching import Taught
        from spacy_power.study import Study

        models = [
            Taught.read(Path(each).expanduser()) for each in ([scores] if isinstance(scores, str | Path) else scores)
        ]

        def ask(stored: StoredStudy) -> None:
            with warnings.catch_warnings(action="ignore"):
                Study(stored).with_groups(groups)

        if groups:  # Mistakes in the groups show now, not after hours of parsing.
            ask(job.preview())
        stored = job.run(progress, ask if groups else None)
        study = Study(stored, groups=groups)
        for taught in models:
            study = study._with_taught(taught)
        if running.output:
            study.save(running.output)
    notes = list(stored.manifest["notes"])
    if job.failed:
        failed = some([failure["doc_id"] for failure in job.failed])
        notes.append(f"Left out for failing: {failed}. The first reason was {job.failed[0]['reason']}")
    if notes:
        warnings.warn(" ".join(notes), stacklevel=2)
    return study
