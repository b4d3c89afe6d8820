"""Plan a run in parts, and keep each part as it finishes."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path

from spacy.language import Language

from spacy_power.corpus.document import Document
from spacy_power.corpus.spool import Corpus
from spacy_power.errors import PowerError
from spacy_power.run.executors import Task, run_tasks
from spacy_power.run.options import Progress, RunOptions
from spacy_power.run.pipeline import describe_pipeline
from spacy_power.run.settling import settle
from spacy_power.run.study_options import cast_notes
from spacy_power.run.worker import LONG_CHARS, Worker
from spacy_power.store import replacing
from spacy_power.store.exports import remove_drafts
from spacy_power.store.folder import holds_study
from spacy_power.store.manifest import differences, new_manifest, read_manifest, write_manifest
from spacy_power.store.parts import count_documents, part_path, write_across, write_part
from spacy_power.store.schema import reserved_names
from spacy_power.store.stored import StoredStudy, to_tables

# Small parts spread well over workers and lose little when a run is killed; large ones make fewer files.
_AIM_PARTS = 40
_PART_CHARS = (10_000, 400_000)


class Job:
    """One corpus and one pipeline, ready to run.

    Attributes:
        manifest: The study's manifest before any work.
        n_documents: How many documents have text.
        failed: After the run, the `doc_id` and `reason` of each document that failed.
        late_notes: After the run, the notes that only its results could give.
    """

    def __init__(self, corpus: Corpus, nlp: Language, running: RunOptions) -> None:
        description = describe_pipeline(nlp)
        renamed = _rename(list(corpus.columns), reserved_names(description["dimensions"]))
        notes = [
            f"Column {old!r} is renamed {new!r}, since the results have a column of its name."
            for old, new in renamed.items()
        ]
        self.failed: list[dict[str, str]] = []
        self.late_notes: list[str] = []
        self.n_documents = len(corpus.lengths)
        self._corpus = corpus
        self._running = running
        self._parts = _plan(corpus.lengths)
        self.manifest = new_manifest(
            **description,
            n_parts=len(self._parts),
            metadata={renamed.get(name, name): column.type for name, column in corpus.columns.items()},
            renamed=renamed,
            input={"sources": corpus.sources, "n_documents": self.n_documents, "fingerprint": corpus.fingerprint},
            empty=corpus.empty,
            notes=[*corpus.notes, *notes],
        )
        self._nlp = nlp
        self._worker = Worker(nlp, self.manifest)

    def preview(self) -> StoredStudy:
        """Return a study with this one's ids and metadata and no people, on which to try a question before the work."""
        unread = {"text": "", "n_tokens": 1, "n_sentences": 1}
        documents = [{**each.metadata, "doc_id": each.doc_id, **unread} for each in self._documents()]
        return StoredStudy(self.manifest, [to_tables({"documents": documents}, self._worker.schemas)])

    def run(self, progress: Progress | None = None, ask: Callable[[StoredStudy], object] | None = None) -> StoredStudy:
        """Analyse the corpus into memory or into the claimed output folder, where only the missing parts are done.

        Args:
            progress: Called with the characters analysed so far and their total.
            ask: Tries the user's question on a new study before that replaces an old one, which stays if it raises.
        """
        output = self._running.output
        if output is None or not (self._running.overwrite and holds_study(output)):
            return self._analyse(output, progress)
        stored = self._analyse(replacing.prepare(output, self.manifest), progress)
        if len(self.failed) == self.n_documents:
            raise PowerError(f"Every document failed, so the study in {output} is kept: {self.failed[0]['reason']}")
        if ask:
            ask(stored)
        replacing.commit(output)
        return StoredStudy.open(output)

    def _analyse(self, folder: Path | None, progress: Progress | None) -> StoredStudy:
        done = self._resume(folder) if folder else set()
        sizes = [sum(lengths) for lengths in self._parts]
        meter = _Meter(progress, sum(sizes[number] for number in done), sum(sizes))
        tables, failures = {}, {}
        # A long part can keep several workers busy.
        work = sum(1 + size // LONG_CHARS * 2 for number, size in enumerate(sizes) if number not in done)
        workers = max(1, min(self._running.workers, work))
        results = run_tasks(self._worker, self._tasks(done), workers, self._running.scheduler, meter.advance)
        with closing(results):
            for number, part in results:
                if folder:
                    write_part(folder, number, part.tables, self.manifest)
                else:
                    tables[number] = part.tables
                failures[number] = part.failed
                meter.finish(sizes[number])
        self.failed = [failure for number in sorted(failures) for failure in failures[number]]
        manifest = {**self.manifest, "complete": True, "failed": self.failed}
        numbers = range(len(self._parts))
        stored = StoredStudy(manifest, [part_path(folder, number) if folder else tables[number] for number in numbers])
        self.late_notes = cast_notes(stored)
        manifest["notes"] = [*manifest["notes"], *self.late_notes]
        settled = settle(stored, self._nlp)
        if folder is None:
            return replace(stored, settled=settled)
        write_across(folder, settled, manifest)
        write_manifest(folder, manifest)
        return StoredStudy.open(folder)

    def _resume(self, folder: Path) -> set[int]:
        """Return the parts to keep. Those that are damaged or lack a document are done again."""
        existing = read_manifest(folder)
        if existing is None:
            write_manifest(folder, self.manifest)
        elif changes := differences(existing, self.manifest):
            raise PowerError(
                f"{folder} holds another study: {'; '.join(changes[:3])}. "
                "Choose a new folder, or replace that study with --overwrite (overwrite=True in Python)."
            )
        remove_drafts(folder)
        counts = (count_documents(part_path(folder, number), self.manifest) for number in range(len(self._parts)))
        return {number for number, count in enumerate(counts) if count == len(self._parts[number])}

    def _documents(self) -> Iterator[Document]:
        renamed = self.manifest["renamed"]
        for document in self._corpus:
            yield document._replace(
                metadata={renamed.get(name, name): cell for name, cell in document.metadata.items()}
            )

    def _tasks(self, done: Container[int]) -> Iterator[Task]:
        documents = self._documents()
        for number, lengths in enumerate(self._parts):
            part = list(islice(documents, len(lengths)))
            if number not in done:
                yield number, part


class _Meter:
    """Counts the characters of finished parts, and those parsed so far of the others."""

    def __init__(self, progress: Progress | None, finished: int, total: int) -> None:
        self.progress, self.finished, self.total = progress, finished, total
        self.current = 0
        self.advance(0)

    def finish(self, n_chars: int) -> None:
        self.finished += n_chars
        self.current = max(self.current - n_chars, 0)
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
