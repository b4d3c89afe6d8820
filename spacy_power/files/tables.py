"""Read each kind of table as a stream of records."""

from __future__ import annotations

import csv
import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from spacy_power.errors import PowerError
from spacy_power.files.cells import is_blank
from spacy_power.files.headers import find_header
from spacy_power.files.options import FileOptions
from spacy_power.files.text import open_text, suffix

Record = dict[str, Any]

_HEADER_ROWS = 30
_SAMPLE_CHARS = 100_000


def read_delimited(path: Path, wanted: Sequence[str], reading: FileOptions) -> Iterator[Record]:
    """Read a CSV or TSV file, with whichever separator gives it a header."""
    with open_text(path, reading) as file, _long_fields():
        dialect = _dialect(file, wanted)
        file.seek(0)
        yield from _records(_rows(file, dialect, path), str(path), wanted, reading)


@contextmanager
def _long_fields() -> Iterator[None]:
    previous = csv.field_size_limit(2**31 - 1)
    try:
        yield
    finally:
        csv.field_size_limit(previous)


def _dialect(file: IO[str], wanted: Sequence[str]) -> dict[str, Any]:
    sample = file.read(_SAMPLE_CHARS)
    options = []
    for delimiter in ",\t;|":
        rows = list(islice(csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter), _HEADER_ROWS))
        if found := find_header(rows, wanted):
            position, rank = found
            # Skipping spaces always would shift the offsets of a text that starts with one.
            padded = len(rows[position]) > 1 and all(name.startswith(" ") for name in rows[position][1:])
            options.append((rank, {"delimiter": delimiter, "skipinitialspace": padded, "strict": True}))
    dialect: dict[str, Any] = max(options, key=lambda option: option[0])[1] if options else {}
    if dialect.get("delimiter") == "\t":
        # Spreadsheets quote the fields of a TSV file; in most other programs' a quotation mark is only text.
        file.seek(0)
        try:
            for _ in csv.reader(file, **dialect):
                pass
        except csv.Error:
            dialect["quoting"] = csv.QUOTE_NONE
    return dialect


def _rows(file: IO[str], dialect: dict[str, Any], path: Path) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(file, **dialect)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise PowerError(
            f"{path}, line {line}: a quotation mark is out of place ({error}). "
            'Put the whole text in quotation marks, and write those inside it twice ("").'
        ) from None


def read_excel(path: Path, wanted: Sequence[str], reading: FileOptions) -> Iterator[Record]:
    """Read the sheet of a workbook that has the likeliest header."""
    import openpyxl  # Slow to import, and most corpora do without it.
    from openpyxl.utils.escape import unescape
    from openpyxl.utils.exceptions import InvalidFileException

    try:
        workbook = openpyxl.load_workbook(path, read_only=True, data_only=True)
    except (zipfile.BadZipFile, InvalidFileException, KeyError) as error:
        raise PowerError(f"{path} is not an Excel workbook ({error}). Save it again as .xlsx or as CSV.") from None
    with closing(workbook):
        ranks = {}
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # Some programs record a wrong size, which would cut rows off.
            if rows := list(islice(sheet.values, _HEADER_ROWS)):
                found = find_header(rows, wanted)
                ranks[sheet.title] = found[1] if found else (False, 0)
        if not ranks:
            return
        title = max(ranks, key=ranks.__getitem__)
        if len(ranks) > 1:
            reading.notes.append(f"Of the {len(ranks)} sheets of {path.name}, only {title!r} was read.")
        # Excel stores a carriage return as "_x000D_".
        cells = ([unescape(cell) if isinstance(cell, str) else cell for cell in row] for row in workbook[title].values)
        yield from _records(enumerate(cells, 1), str(path), wanted, reading, ragged=True)


def _records(
    numbered: Iterable[tuple[int, Sequence[Any]]],
    where: str,
    wanted: Sequence[str],
    reading: FileOptions,
    *,
    ragged: bool = False,
) -> Iterator[Record]:
    """Name the cells of a grid by its header. Rows of a `ragged` grid end at their last value."""
    numbered = iter(numbered)
    first = list(islice(numbered, _HEADER_ROWS))
    if all(is_blank(cell) for _, row in first for cell in row):
        return
    found = find_header([row for _, row in first], wanted)
    if found is None:
        raise PowerError(f"{where} has no header. Add a first row that names the columns, such as: id,text")
    position = found[0]
    if any(not is_blank(cell) for _, row in first[:position] for cell in row):
        reading.notes.append(
            f"{Path(where).name}: the header is row {first[position][0]}; rows above it were not read."
        )
    names = column_names(first[position][1], where)
    needed = max(column for column, cell in enumerate(first[position][1], 1) if not is_blank(cell))
    for line, row in chain(first[position + 1 :], numbered):
        if all(map(is_blank, row)) and (len(names) > 1 or list(row) != [""]):
            continue
        if not all(map(is_blank, row[len(names) :])) or (len(row) < needed and not ragged):
            raise PowerError(
                f"In {where}, the header has {len(names)} fields and row {line} has {len(row)}. "
                "A text that holds the separator or a line break must be in quotation marks."
            )
        cells = zip(names, chain(row, [None] * len(names)), first[position][1], strict=False)
        yield {name: cell for name, cell, title in cells if not (is_blank(title) and is_blank(cell))}


def column_names(header: Iterable[Any], where: str) -> list[str]:
    """Tidy a header, numbering the columns that have no name."""
    names = [f"column_{n}" if is_blank(cell) else str(cell).strip() for n, cell in enumerate(header, 1)]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise PowerError(f"{where} has two columns named {repeated[0]!r}. Rename one.")
    return names


def read_json(path: Path, wanted: Sequence[str], reading: FileOptions) -> Iterator[Record]:
    """Read JSON Lines, or one JSON array, of objects or of texts."""
    with open_text(path, reading) as file:
        is_array = re.match(r"\s*\[", file.read(1000))
        file.seek(0)
        for line, text in enumerate([file.read()] if is_array else file, 1):
            if not text.strip():
                continue
            try:
                value = json.loads(text)
            except json.JSONDecodeError as error:
                raise PowerError(
                    f"{path}, line {error.lineno if is_array else line}, is not JSON ({error.msg}). "
                    'Each line must be one object, such as {"id": "a", "text": "..."}.'
                ) from None
            for record in value if is_array else [value]:
                yield record if isinstance(record, dict) else {"text": record}


def read_parquet(path: Path, wanted: Sequence[str], reading: FileOptions) -> Iterator[Record]:
    """Read a Parquet file a few rows at a time."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path, buffer_size=2**20, pre_buffer=False) as file:
            columns = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
            for batch in file.iter_batches(batch_size=64, columns=columns):
                yield from batch.to_pylist()
    except pa.ArrowInvalid as error:
        raise PowerError(f"{path} is not a Parquet file: {error}") from None


TABLE_READERS: dict[str, Callable[[Path, Sequence[str], FileOptions], Iterator[Record]]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".xlsx": read_excel,
    ".xlsm": read_excel,
    ".jsonl": read_json,
    ".ndjson": read_json,
    ".json": read_json,
    ".parquet": read_parquet,
}


def read_table(path: Path, wanted: Sequence[str] = (), options: FileOptions | None = None) -> Iterator[Record]:
    """Read any kind of table, whose header is likely to hold some of the `wanted` names."""
    if not path.is_file():
        raise PowerError(f"There is no file {path}.")
    if suffix(path) not in TABLE_READERS:
        raise PowerError(f"Cannot read {path} as a table. Save it as .csv or .xlsx.")
    return TABLE_READERS[suffix(path)](path, wanted, options or FileOptions())
