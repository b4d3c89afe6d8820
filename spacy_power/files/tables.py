"""The one reader of tables: corpora, metadata, lexica, corrections, groups, casts and sheets."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from spacy_power.errors import PowerError
from spacy_power.files.cells import Record
from spacy_power.files.delimited import read_delimited
from spacy_power.files.documents import DOCUMENT_READERS
from spacy_power.files.json_tables import read_json
from spacy_power.files.options import FileOptions
from spacy_power.files.parquet import read_parquet
from spacy_power.files.text import holds_json, suffix
from spacy_power.files.workbooks import read_workbook

TABLE_READERS: dict[str, Callable[[Path, Sequence[str], FileOptions], Iterator[Record]]] = {
    **dict.fromkeys((".csv", ".tsv"), read_delimited),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), read_workbook),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), read_json),
    ".parquet": read_parquet,
}
_NO_TABLES = (*DOCUMENT_READERS, ".doc", ".numbers", ".zip")


def read_table(path: Path, wanted: Sequence[str], options: FileOptions) -> Iterator[Record]:
    """Read a table whose header is likely to hold some of the `wanted` names. An unknown extension means CSV or TSV."""
    if not path.is_file():
        raise PowerError(f"There is no file {path}.")
    if suffix(path) in _NO_TABLES:
        raise PowerError(f"Cannot read {path} as a table. Save it as one of: {', '.join(TABLE_READERS)}.")
    read = TABLE_READERS.get(suffix(path)) or (read_json if holds_json(path) else read_delimited)
    return read(path, wanted, options)
