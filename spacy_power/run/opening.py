"""Check the input, the pipeline and the output folder before any work, and import spaCy only after the input."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy_power.corpus.document import ReadOptions
from spacy_power.corpus.spool import Corpus
from spacy_power.run.options import RunOptions
from spacy_power.run.study_options import StudyOptions

if TYPE_CHECKING:
    from spacy.language import Language

    from spacy_power.run.job import Job


@contextmanager
def open_job(
    source: Any,
    reading: ReadOptions,
    running: RunOptions,
    nlp: Language | str | Path | None,
    options: StudyOptions,
    settings: Mapping[str, Mapping[str, Any]] | None = None,
) -> Iterator[Job]:
    """Check the input, the pipeline and the output folder, and hold the folder while the job is in use."""
    with Corpus(source, reading, scratch=_nearest_folder(running.output)) as whole:
        corpus = options.documents_of(whole)
        from spacy_power.run.job import Job
        from spacy_power.run.pipeline import build_pipeline
        from spacy_power.store.folder import claim

        with claim(running.output) if running.output else nullcontext():
            yield Job(corpus, build_pipeline(nlp, settings, options, gpu=running.gpu), running)


def _nearest_folder(output: Path | None) -> Path | None:
    """Find room for the corpus's copy on the output's disk: the system's temporary folder may be in memory."""
    return output and next(path for path in (output, *output.absolute().parents) if path.is_dir())
