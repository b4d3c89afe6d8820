"""Read and check a whole corpus once, keeping it on disk until it is analysed."""

from __future__ import annotations

import base64
import hashlib
import json
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self

from spacy_power.corpus.document import Document, ReadOptions
from spacy_power.corpus.doubts import foreign_language, layout_doubt
from spacy_power.corpus.metadata import Column
from spacy_power.corpus.metadata_table import MetadataTable
from spacy_power.corpus.sources import as_paths, read_documents
from spacy_power.errors import PowerError
from spacy_power.files.cells import EXCEL_CELL_CHARS, as_text, is_blank, some, storable
from spacy_power.files.limits import cell_too_long
from spacy_power.layout.marks import gutenberg_boilerplate


class Corpus:
    """A checked corpus that can be iterated again and again.

    Bad input is refused here, before any parsing. The copy, in a nameless temporary file, lets a generator be
    read twice and keeps a file that is edited during a long run from changing it.

    Attributes:
        sources: The names of the files and folders that were read.
        ids: The ids of the documents that are to be analysed.
        lengths: The characters in each of them.
        empty: The ids of those without text.
        foreign: The language of each that was left out for not being English.
        columns: The metadata columns.
        notes: What the user should know about how the input was read.
        fingerprint: A hash of the ids, texts and typed metadata.
    """

    def __init__(self, source: Any, reading: ReadOptions, *, scratch: Path | None = None) -> None:
        if reading.dates not in (None, "day-first", "month-first"):
            raise PowerError(f"dates must be 'day-first' or 'month-first', not {reading.dates!r}.")
        self.sources = [storable(path.absolute().name) for path in as_paths(source)]
        self.ids: list[str] = []
        self.lengths: list[int] = []
        self.empty: list[str] = []
        self.foreign: dict[str, str] = {}
        self.columns: dict[str, Column] = {}
        self.notes: list[str] = []
        self._joined: dict[str, dict[str, str | None]] = {}  # Each document's row of the metadata table.
        self._file = tempfile.TemporaryFile(dir=scratch)  # noqa: SIM115  Closed by __exit__.
        try:
            self.fingerprint = self._fill(read_documents(source, reading), reading)
        except BaseException:
            self._file.close()
            raise

    def _fill(self, documents: Iterator[Document], reading: ReadOptions) -> str:
        digest = hashlib.sha256()
        table = None if reading.metadata is None else MetadataTable(reading)
        has_text: dict[str, bool] = {}
        for document in documents:
            doc_id = storable(document.doc_id)
            if doc_id in has_text:
                raise PowerError(
                    f"Two documents have the id {doc_id!r}. Make it unique, or choose another --id-column."
                )
            _require_short(doc_id, document, reading)
            has_text[doc_id] = not is_blank(document.text)
            if has_text[doc_id] and document.parse is None and (language := foreign_language(storable(document.text))):
                self.foreign[doc_id] = language
                reading.notes.add(f"Left out for not being English: {{}} ({language}, it seems).", doc_id)
            elif has_text[doc_id]:
                digest.update(self._keep(document._replace(doc_id=doc_id), reading))
        self.ids = [doc_id for doc_id in has_text if has_text[doc_id] and doc_id not in self.foreign]
        self.empty = [doc_id for doc_id in has_text if not has_text[doc_id]]
        if not self.ids:
            found = f"nothing is written in {some(self.empty)}" if self.empty else "the input is empty"
            advice = " ".join(reading.notes) or "Check the input and, for a table, its --text-column."
            if self.foreign:
                raise PowerError(f"There is no English text to analyse. {advice}")
            raise PowerError(f"There is no text to analyse: {found}. {advice}")
        if table:
            rows = table.rows_of(list(has_text))
            self._joined = {doc_id: self._see(rows[doc_id], reading) for doc_id in self.ids if doc_id in rows}
        if self.empty:
            reading.notes.add(f"Left out for having no text: {some(self.empty)}.")
        self.notes = [*reading.notes, *(doubt for column in self.columns.values() if (doubt := column.doubt()))]
        digest.update(repr([reading.dates, self.empty, self._joined]).encode())
        return digest.hexdigest()

    def _keep(self, document: Document, reading: ReadOptions) -> bytes:
        doc_id, text = document.doc_id, document.text
        if document.parse is None and any(gutenberg_boilerplate(text)):
            reading.notes.add("Project Gutenberg's header and licence were skipped in {}.", doc_id)
        if doubt := layout_doubt(text):
            reading.notes.add(doubt, doc_id)
        if len(text) == EXCEL_CELL_CHARS:
            remark = f"Excel may have cut off {{}}: the text has the {EXCEL_CELL_CHARS:,} characters that fill a cell."
            reading.notes.add(remark, doc_id)
        parse = document.parse and base64.b64encode(document.parse).decode()
        metadata = self._see(document.metadata, reading)
        record = json.dumps([doc_id, storable(text), metadata, parse], ensure_ascii=False).encode()
        self._file.write(record + b"\n")
        self.lengths.append(len(text))
        return record

    def _see(self, cells: Mapping[str, Any], reading: ReadOptions) -> dict[str, str | None]:
        metadata = {storable(str(name)): as_text(value) for name, value in cells.items()}
        for name, value in metadata.items():
            if name not in self.columns:
                self.columns[name] = Column(name, reading.dates)
            self.columns[name].see(value)
        return metadata

    def __iter__(self) -> Iterator[Document]:
        self._file.seek(0)
        for record in self._file:
            doc_id, text, metadata, parse = json.loads(record)
            metadata |= self._joined.get(doc_id, {})
            typed = {name: self.columns[name].read(value) for name, value in metadata.items()}
            yield Document(doc_id, text, typed, parse and base64.b64decode(parse))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()


def _require_short(doc_id: str, document: Document, reading: ReadOptions) -> None:
    if len(document.text) > reading.max_chars:
        raise PowerError(
            f"Document {doc_id!r} has more than {reading.max_chars:,} characters. "
            "Split it, or raise --max-chars (max_chars= in Python)."
        )
    for name, cell in document.metadata.items():
        if isinstance(cell, str) and len(cell) > reading.max_cell_chars:
            raise cell_too_long(f"Column {name!r} of document {doc_id!r}", reading.max_cell_chars)
