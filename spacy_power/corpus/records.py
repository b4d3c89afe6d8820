"""Turn the rows of a table into documents."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from spacy_power.corpus.columns import find_column, find_id_column, find_text_column
from spacy_power.corpus.document import Document, ReadOptions
from spacy_power.errors import PowerError
from spacy_power.files.cells import Record, as_text, is_blank, key, some
from spacy_power.files.headers import LIKELY_TEXT_NAMES, column_names

if TYPE_CHECKING:
    import pandas as pd

_SAMPLE_ROWS = 100
_DELETED = re.compile(r"(?i)\s*+\\?\[ ?(?:deleted|removed)(?: by [\w ]{1,20})?\\? ?\]\s*")


def frame_records(frame: pd.DataFrame) -> Iterator[Record]:
    """Read a DataFrame as a file's table is read."""
    names = column_names(frame.columns, "The DataFrame")
    return (Record(zip(names, row, strict=True)) for row in frame.itertuples(index=False, name=None))


def from_records(
    records: Iterator[Mapping[str, Any]],
    where: str,
    reading: ReadOptions,
    numbers: Iterable[str],
    *,
    use_labels: bool = False,
) -> Iterator[Document]:
    """Make a document of each row. Without an id column, its id is its saved index label, or else its number."""
    sample = list(islice(records, _SAMPLE_ROWS))
    if not sample:
        raise PowerError(f"There are no rows in {where}.")
    columns = list(dict.fromkeys(chain.from_iterable(sample)))
    id_column = find_column(columns, reading.id_column, where) if reading.id_column else find_id_column(columns)
    text_column = _text_column([column for column in columns if column != id_column], sample, where, reading)
    for record, number in zip(chain(sample, records), numbers, strict=False):
        if use_labels and isinstance(record, Record) and record.label:
            number = record.label
        doc_id = as_text(record.get(id_column)) if id_column else number
        text = cell_text(record.get(text_column), f"Column {text_column!r} of document {doc_id or number!r}")
        if doc_id is None and not is_blank(text):
            raise PowerError(
                f"In {where}, the text {some([text])} has no {id_column!r}. Give it one, or choose another --id-column."
            )
        metadata = {name: cell for name, cell in record.items() if name not in (text_column, id_column)}
        yield Document(doc_id or f"row {number}", text, metadata)


def _text_column(columns: list[str], sample: list[Mapping[str, Any]], where: str, reading: ReadOptions) -> str:
    if reading.text_column:
        return find_column(list(dict.fromkeys(chain.from_iterable(sample))), reading.text_column, where)
    column = find_text_column(columns, sample, where)
    if key(column) not in LIKELY_TEXT_NAMES and isinstance(first := sample[0], Record) and first.line:
        reading.notes.add(
            f"The text of {{}} was taken from the column {column!r}. If that is itself a text and no header, "
            "it was not analysed: add a first row that names the columns.",
            where,
        )
    elif len(sample[0]) > 1 and str(column).lower() != "text":
        reading.notes.add(f"The text of {{}} was taken from the column {column!r}.", where)
    return column


def cell_text(cell: Any, where: str) -> str:
    """Return the text that a cell or an item holds. A forum's deleted post has none."""
    if isinstance(cell, bytes | list | tuple | dict | os.PathLike):
        raise PowerError(f"{where} holds a {type(cell).__name__}, not a text. Give each text as one string.")
    text = cell if isinstance(cell, str) else as_text(cell) or ""
    return "" if _DELETED.fullmatch(text) else text
