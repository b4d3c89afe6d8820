"""Read and check a whole corpus once, keeping it on disk until it is analysed."""

from __future__ import annotations

import base64
import hashlib
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from spacy_power.corpus.cleaning import body
from spacy_power.corpus.document import Document, ReadOptions
from spacy_power.corpus.metadata import Column
from spacy_power.corpus.sources import as_paths, read_documents
from spacy_power.errors import PowerError
from spacy_power.files.cells import as_text, some, storable

_EXCEL_CELL_CHARS = 32_767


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

    def __init__(self, source: Any, reading: ReadOptions, *, scratch: Path | None = None) -> None:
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

    def _fill(self, documents: Iterator[Document], reading: ReadOptions) -> str:
        digest = hashlib.sha256()
        seen: set[str] = set()
        trimmed, cut_short = [], []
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
            if len(document.text) == _EXCEL_CELL_CHARS:
                cut_short.append(doc_id)
            metadata = {storable(str(name)): as_text(value) for name, value in document.metadata.items()}
            for name, value in metadata.items():
                if name not in self.columns:
                    self.columns[name] = Column(name, reading.dates)
                self.columns[name].see(value)
            parse = document.parse and base64.b64encode(document.parse).decode()
            record = json.dumps([doc_id, storable(document.text), metadata, parse], ensure_ascii=False).encode()
            self._file.write(record + b"\n")
            digest.update(record)
            self.lengths.append(len(document.text))
        if self.empty:
            self.notes.append(f"Left out for having no text: {some(self.empty)}.")
        if trimmed:
            self.notes.append(f"Project Gutenberg's header and licence were skipped in {some(trimmed)}.")
        if cut_short:
            self.notes.append(
                f"Excel may have cut off {some(cut_short)}: the text has the {_EXCEL_CELL_CHARS:,} characters that "
                "fill a cell."
            )
        self.notes.extend(doubt for column in self.columns.values() if (doubt := column.doubt()))
        digest.update(repr([reading.dates, self.empty]).encode())
        return digest.hexdigest()

    def __iter__(self) -> Iterator[Document]:
        self._file.seek(0)
        for record in self._file:
            doc_id, text, metadata, parse = json.loads(record)
            typed = {name: self.columns[name].read(value) for name, value in metadata.items()}
            yield Document(doc_id, text, typed, parse and base64.b64decode(parse))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()
