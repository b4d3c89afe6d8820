"""Plan a run in parts, and keep each part as it finishes."""

from __future__ import annotations

import shutil
from collections.abc import Container, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

from spacy.language import Language

from spacy_power.corpus.spool import Corpus
from spacy_power.errors import PowerError
from spacy_power.run.executors import Task, run_tasks
from spacy_power.run.options import Progress, RunOptions
from spacy_power.run.pipeline import describe_pipeline
from spacy_power.run.worker import Worker
from spacy_power.store import stored as store
from spacy_power.store.exports import FILES
from spacy_power.store.schema import reserved_names
from spacy_power.store.stored import StoredStudy

# Small parts spread well over workers and lose little when a run is killed; large ones make fewer files.
_AIM_PARTS = 40
_PART_CHARS = (10_000, 400_000)


class Job:
    """One corpus and one pipeline, ready to run.

    Attributes:
        manifest: The study's manifest before any work.
        n_documents: How many documents have text.
        failed: After the run, the `doc_id` and `reason` of each document that failed.
    """

    def __init__(self, corpus: Corpus, nlp: Language, running: RunOptions) -> None:
        description = describe_pipeline(nlp)
        renamed = _rename(list(corpus.columns), reserved_names(description["dimensions"]))
        notes = [
            f"Column {old!r} is renamed {new!r}, since the results have a column of its name."
            for old, new in renamed.items()
        ]
        self.failed: list[dict[str, str]] = []
        self.n_documents = len(corpus.lengths)
        self._corpus = corpus
        self._running = running
        self._parts = _plan(corpus.lengths)
        self.manifest = store.new_manifest(
            **description,
            n_parts=len(self._parts),
            metadata={renamed.get(name, name): column.type for name, column in corpus.columns.items()},
            renamed=renamed,
            input={"sources": corpus.sources, "n_documents": self.n_documents, "fingerprint": corpus.fingerprint},
            empty=corpus.empty,
            notes=[*corpus.notes, *notes],
        )
        self._worker = Worker(nlp, self.manifest)

    def preview(self) -> StoredStudy:
        """Return a study with this one's columns and no rows, on which to try a question before the work."""
        return StoredStudy(self.manifest, [store.to_tables({}, self._worker.schemas)])

    def run(self, progress: Progress | None = None) -> StoredStudy:
        """Analyse the corpus into memory or into the claimed output folder, where only the missing parts are done."""
        output = self._running.output
        done = self._resume(output) if output else set()
        sizes = [sum(lengths) for lengths in self._parts]
        meter = _Meter(progress, sum(sizes[number] for number in done), sum(sizes))
        tables, failures = {}, {}
        workers = max(1, min(self._running.workers, len(self._parts) - len(done)))
        results = run_tasks(self._worker, self._tasks(done), workers, self._running.scheduler, meter.advance)
        with closing(results):
            for number, part in results:
                if output:
                    store.write_part(output, number, part.tables)
                else:
                    tables[number] = part.tables
                failures[number] = part.failed
                meter.finish(sizes[number])
        self.failed = [failure for number in sorted(failures) for failure in failures[number]]
        manifest = {**self.manifest, "complete": True, "failed": self.failed}
        if output is None:
            return StoredStudy(manifest, [tables[number] for number in sorted(tables)])
        store.write_manifest(output, manifest)
        return StoredStudy.open(output)

    def _resume(self, output: Path) -> set[int]:
        """Mark the folder as unfinished, and return the parts to keep. Those that lack a document are done again."""
        existing = store.read_manifest(output)
        if existing and self._running.overwrite:
            # In this order, a kill at any point leaves nothing old under the new manifest.
            store.write_manifest(output, {**existing, "complete": False})
            for part in output.glob("parts/*"):
                shutil.rmtree(part)
            for name in FILES:
                (output / name).unlink(missing_ok=True)
        elif existing and (changes := store.differences(existing, self.manifest)):
            raise PowerError(
                f"{output} holds another study: {'; '.join(changes[:3])}. "
                "Choose a new folder, or replace that study with --overwrite (overwrite=True in Python)."
            )
        store.write_manifest(output, self.manifest)
        for draft in output.glob(".export*"):  # Left by a run that was killed while it wrote its tables.
            shutil.rmtree(draft)
        return {n for n, lengths in enumerate(self._parts) if store.count_documents(output, n) == len(lengths)}

    def _tasks(self, done: Container[int]) -> Iterator[Task]:
        renamed = self.manifest["renamed"]
        documents = (
            document._replace(metadata={renamed.get(name, name): value for name, value in document.metadata.items()})
            for document in self._corpus
        )
        for number, lengths in enumerate(self._parts):
            part = list(islice(documents, len(lengths)))
            if number not in done:
                yield number, part


class _Meter:
    """Counts the characters of finished parts, and those parsed so far of the current one."""

    def __init__(self, progress: Progress | None, finished: int, total: int) -> None:
        self.progress, self.finished, self.total = progress, finished, total
        self.finish(0)

    def finish(self, n_chars: int) -> None:
        self.finished += n_chars
        self.current = 0
        self.advance(0)

    def advance(self, n_chars: int) -> None:
        self.current += n_chars
        if self.progress:
            self.progress(min(self.finished + self.current, self.total), self.total)


def _plan(lengths: list[int]) -> list[list[int]]:
    """Group the documents' lengths into parts. The corpus alone decides, so that any run can finish another's."""
    smallest, largest = _PART_CHARS
    aim = min(max(sum(lengths) // _AIM_PARTS, smallest), largest)
    parts: list[list[int]] = [[]]
    size = 0
    for length in lengths:
        if parts[-1] and size + length > aim:
            parts.append([])
            size = 0
        parts[-1].append(length)
        size += length
    return parts


def _rename(columns: list[str], reserved: frozenset[str]) -> dict[str, str]:
    renamed: dict[str, str] = {}
    for column in filter(reserved.__contains__, columns):
        name = f"meta_{column}"
        while name in columns or name in reserved:
            name = f"meta_{name}"
        renamed[column] = name
    return renamed
