"""Read CSV and TSV files."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any

from spacy_power.errors import PowerError
from spacy_power.files.cells import Record
from spacy_power.files.headers import HEADER_ROWS, find_header, to_records
from spacy_power.files.limits import ROOM_FOR_MARKUP, cell_too_long
from spacy_power.files.options import FileOptions
from spacy_power.files.text import open_text

SEPARATORS = ",\t;|"
_SAMPLE_CHARS = 100_000


def read_delimited(path: Path, wanted: Sequence[str], options: FileOptions) -> Iterator[Record]:
    """Read a CSV or TSV file, with whichever separator gives it a header."""
    limit = options.max_cell_chars
    with open_text(path, options) as file, _field_limit(limit):
        dialect = _dialect(file.read(_SAMPLE_CHARS), wanted)
        if dialect.get("delimiter") == "\t" and not _quotes_its_fields(_lines(file, path, limit), dialect):
            dialect["quoting"] = csv.QUOTE_NONE
        yield from to_records(_rows(_lines(file, path, limit), dialect, path, limit), path, wanted, options)


@contextmanager
def _field_limit(limit: int) -> Iterator[None]:
    previous = csv.field_size_limit(min(limit, 2**31 - 1))
    try:
        yield
    finally:
        csv.field_size_limit(previous)


def _lines(file: IO[str], path: Path, limit: int) -> Iterator[str]:
    file.seek(0)
    while line := file.readline(ROOM_FOR_MARKUP * limit):
        if len(line) == ROOM_FOR_MARKUP * limit:
            raise cell_too_long(path, limit)
        yield line


def _dialect(sample: str, wanted: Sequence[str]) -> dict[str, Any]:
    readings = []
    for delimiter in SEPARATORS:
        rows = list(islice(csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter), HEADER_ROWS))
        found = find_header(rows, wanted)
        if found and (delimiter == "," or len(rows[found[0]]) > 1):
            position, rank = found
            # Skipping spaces always would shift the offsets of a text that starts with one.
            padded = len(rows[position]) > 1 and all(name.startswith(" ") for name in rows[position][1:])
            readings.append((rank, {"delimiter": delimiter, "skipinitialspace": padded, "strict": True}))
    return max(readings, key=lambda reading: reading[0])[1] if readings else {}


def _quotes_its_fields(lines: Iterator[str], dialect: dict[str, Any]) -> bool:
    """Spreadsheets quote the fields of a TSV file; in most other programs' a quotation mark is only text."""
    try:
        return not any(map(_swallows_rows, csv.reader(lines, **dialect)))
    except csv.Error:
        return False


def _swallows_rows(row: Sequence[str]) -> bool:
    """Tell whether what quotation marks hold together is really several whole rows."""
    lines = "\t".join(row).replace("\r", "\n").split("\n")
    lines = [line for line in lines if line]
    return len(row) > 1 and len(lines) > 1 and all(line.lstrip("\t").count("\t") == len(row) - 1 for line in lines)


def _rows(lines: Iterator[str], dialect: dict[str, Any], path: Path, limit: int) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, **dialect)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise cell_too_long(f"{path}, line {line}, leaves a quotation mark open or", limit) from None
        raise PowerError(
            f"{path}, line {line}: a quotation mark is out of place ({error}). "
            'Put the whole text in quotation marks, and write those inside it twice ("").'
        ) from None
