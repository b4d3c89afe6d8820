"""Match the rows of a metadata table to the documents."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from spacy_power.corpus.document import ReadOptions
from spacy_power.corpus.folders import without_extension
from spacy_power.corpus.records import frame_records
from spacy_power.errors import PowerError
from spacy_power.files.cells import Record, as_text, key, some
from spacy_power.files.headers import ID_NAMES
from spacy_power.files.tables import read_table

_USUAL_NAMES = ("file", "filename", *ID_NAMES, "path", "name", "document")
_INDEX = "<index>"


class MetadataTable:
    """A table with a row for each document. It is read before the corpus, so that a mistake in it shows at once."""

    def __init__(self, reading: ReadOptions) -> None:
        table, self._chosen, self._notes = reading.metadata, reading.id_column, reading.notes
        if isinstance(table, str | os.PathLike):
            wanted = [self._chosen] if self._chosen else []
            self._records = list(read_table(Path(table).expanduser(), wanted, replace(reading, sheet=None)))
            labels = [record.label for record in self._records]
        else:
            self._records = list(frame_records(table))
            labels = list(table.index)  # type: ignore[union-attr]
        self._columns = list(dict.fromkeys(chain.from_iterable(self._records)))
        if not self._columns:
            raise PowerError("The metadata table has no rows.")
        # Rows that are merely numbered from 0 name nothing: one missing row would shift all the others.
        self._labels = [] if list(map(str, labels)) == list(map(str, range(len(labels)))) else labels

    def _names(self, column: str) -> list[str]:
        return list(map(_name, self._labels if column == _INDEX else (row.get(column) for row in self._records)))

    def rows_of(self, ids: Sequence[str]) -> dict[str, Record]:
        """Return each document's row, if it has one, and note the documents and rows that are left over."""
        column, found = self._choose(ids)
        names, known = self._names(column), set(ids)
        # Two rows may differ in their extensions alone only where the documents do.
        plain = Counter(name if name in known else without_extension(name) for name in names)
        if repeated := [name for name, count in plain.items() if name and count > 1]:
            raise PowerError(f"The metadata table has two rows whose {column!r} is {repeated[0]!r}. Keep one.")
        if lacking := [doc_id for doc_id in ids if doc_id not in found]:
            self._notes.add(f"The metadata table has no row for {some(lacking)}.")
        used = {"", *(names[row] for row in found.values())}
        if unused := [name for name in names if name not in used]:
            self._notes.add(f"The metadata table's rows {some(unused)} match no document.")
        if "" in names:
            self._notes.add(f"The metadata table's rows without a {column!r} were not read ({names.count('')}).")
        return {
            doc_id: Record((name, cell) for name, cell in self._records[row].items() if name != column)
            for doc_id, row in found.items()
        }

    def _choose(self, ids: Sequence[str]) -> tuple[str, dict[str, int]]:
        """Take the column that the user named; else the one that names most documents, a usual one if any does."""
        chosen = [column for column in self._columns if self._chosen and key(column) == key(self._chosen)]
        usual = [column for name in _USUAL_NAMES for column in self._columns if key(column) == name]
        unique = (column for column in (*self._columns, _INDEX) if _are_unique(self._names(column)))
        tiers: list[Iterable[str]] = [chosen] if chosen else [usual, chain(unique, self._columns[:1])]
        for columns in tiers:
            matches = ((column, _match(ids, self._names(column))) for column in columns)
            column, found = max(matches, key=lambda match: len(match[1]), default=("", {}))
            if found:
                if column not in (*chosen, *usual) or (self._chosen and not chosen):
                    self._notes.add(f"The metadata table was matched to the documents by its {column!r}.")
                return column, found
        tried = (chosen or usual or self._columns)[0]
        problem = f"The metadata table's column {tried!r}" if chosen else "No column of the metadata table"
        raise PowerError(
            f"{problem} names {'no' if chosen else 'any'} document: {tried!r} names {some(self._names(tried), 3)}, but "
            f"the documents are {some(list(ids), 3)}. Its columns are {some(self._columns, 20)}. "
            "Give it one that holds their names, and call it 'file' or choose it with --id-column."
        )


def _name(cell: object) -> str:
    return (as_text(cell) or "").replace("\\", "/").removeprefix("./")


def _are_unique(names: Sequence[str]) -> bool:
    given = list(filter(None, names))
    return len(set(given)) == len(given)


def _match(ids: Sequence[str], names: Sequence[str]) -> dict[str, int]:
    """Find each document's row, with or without its extension and its folders."""
    rows = {without_extension(name): row for row, name in enumerate(names) if name}
    rows |= {name: row for row, name in enumerate(names) if name}
    found = {}
    for doc_id in ids:
        name = _name(doc_id)
        forms = [form for form in (name, without_extension(name), name.rpartition("/")[2]) if form in rows]
        if forms:
            found[doc_id] = rows[forms[0]]
    return found
