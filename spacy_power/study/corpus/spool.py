"""Read and check a whole corpus once, keeping it on disk until it is analysed."""

from __future__ import annotations

import hashlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import srsly

from spacy_power.errors import PowerError
from spacy_power.study.corpus.cleaning import body
from spacy_power.study.corpus.document import Document, Reading, some
from spacy_power.study.corpus.metadata import Column, as_text, storable
from spacy_power.study.corpus.sources import as_paths, read_documents

_SIZE_BYTES = 8


class Corpus:
    """A checked corpus that can be iterated again and again.

    Bad input is refused here, before any parsing. The copy, in a nameless temporary file, lets a generator be
    read twice and keeps a file that is edited during a long run from changing it.

    Attributes:
        sources: The names of the files and folders that were read.
        lengths: The characters in each document that has any.
        empty: The ids of the others.
        columns: The metadata columns.
        notes: What the user should know about how the input was read.
        fingerprint: A hash of the ids, texts and typed metadata.
    """

    def __init__(self, source: Any, reading: Reading, *, scratch: Path | None = None) -> None:
        if reading.dates not in (None, "day-first", "month-first"):
            raise PowerError(f"dates must be 'day-first' or 'month-first', not {reading.dates!r}.")
        self.sources = [storable(path.absolute().name) for path in as_paths(source)]
        self.lengths: list[int] = []
        self.empty: list[str] = []
        self.columns: dict[str, Column] = {}
        self.notes = reading.notes
        self._file = tempfile.TemporaryFile(dir=scratch)  # noqa: SIM115  Closed by __exit__.
        try:
            self.fingerprint = self._fill(read_documents(source, reading), reading)
        except BaseException:
            self._file.close()
            raise

    def _fill(self, documents: Iterator[Document], reading: Reading) -> str:
        digest = hashlib.sha256()
        seen: set[str] = set()
        trimmed = []
        for document in documents:
            doc_id = storable(document.doc_id)
            if doc_id in seen:
                raise PowerError(
                    f"Two documents have the id {doc_id!r}. Make it unique, or choose another --id-column."
                )
            seen.add(doc_id)
            if len(document.text) > reading.max_chars:
                raise PowerError(
                    f"Document {doc_id!r} has more than {reading.max_chars:,} characters. "
                    "Split it, or raise --max-chars (max_chars= in Python)."
                )
            if not document.text.strip():
                self.empty.append(doc_id)
                continue
            if document.parse is None and body(document.text) != (0, len(document.text)):
                trimmed.append(doc_id)
            metadata = {storable(str(name)): as_text(value) for name, value in document.metadata.items()}
            for name, value in metadata.items():
                if name not in self.columns:
                    self.columns[name] = Column(name, reading.dates)
                self.columns[name].see(value)
            record = srsly.msgpack_dumps([doc_id, storable(document.text), list(metadata.items()), document.parse])
            self._file.write(len(record).to_bytes(_SIZE_BYTES) + record)
            digest.update(record)
            self.lengths.append(len(document.text))
        if self.empty:
            self.notes.append(f"Left out for having no text: {some(self.empty)}.")
        if trimmed:
            self.notes.append(f"Project Gutenberg's header and licence were skipped in {some(trimmed)}.")
        self.notes.extend(doubt for column in self.columns.values() if (doubt := column.doubt()))
        digest.update(repr([reading.dates, self.empty]).encode())
        return digest.hexdigest()

    def __iter__(self) -> Iterator[Document]:
        self._file.seek(0)
        while size := int.from_bytes(self._file.read(_SIZE_BYTES)):
            doc_id, text, metadata, parse = srsly.msgpack_loads(self._file.read(size))
            yield Document(doc_id, text, {name: self.columns[name].read(value) for name, value in metadata}, parse)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()
