"""A part of a study: three Parquet files, each of which carries its own checksum.

The checksum is an entry of the file's footer. It covers every other byte, and also the file's place in its study.
"""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from spacy_power.errors import PowerError
from spacy_power.store.pending import pending, write_to_disk
from spacy_power.store.schema import TABLES

Tables = Mapping[Any, pa.Table]
ACROSS_FOLDER = "across"

_MARK = b"spacy_power-sha256:"
_BLANK = b"0" * 64


def part_path(folder: Path, index: int) -> Path:
    """Return a part's folder."""
    return folder / "parts" / f"{index:06d}"


def write_part(folder: Path, index: int, tables: Tables, manifest: Mapping[str, Any]) -> None:
    """Add a part to a claimed folder: all three of its tables, or nothing that passes for a part."""
    part = part_path(folder, index)
    part.parent.mkdir(exist_ok=True)
    with pending(folder) as draft:
        for name in TABLES:
            write_to_disk(draft / f"{name}.parquet", _encode(tables[name], part, name, manifest))
        remove_part(part)
        if not part.exists():
            draft.rename(part)
            return
        for name in TABLES:  # The folder holds a file of the user's.
            (draft / f"{name}.parquet").replace(part / f"{name}.parquet")


def write_across(folder: Path, tables: Tables, manifest: Mapping[str, Any]) -> None:
    """Write the tables that span the parts to a claimed folder."""
    across = folder / ACROSS_FOLDER
    for name, table in tables.items():
        across.mkdir(exist_ok=True)
        with pending(folder) as draft:
            write_to_disk(draft / name, _encode(table, across, name, manifest))
            (draft / name).replace(across / f"{name}.parquet")


def remove_part(part: Path) -> None:
    """Delete a part's tables, and its folder unless the user keeps something there."""
    for name in TABLES:
        (part / f"{name}.parquet").unlink(missing_ok=True)
    with suppress(OSError):
        (part / ".DS_Store").unlink(missing_ok=True)
        part.rmdir()


def read_part(part: Path, name: str, columns: Sequence[str] | None, manifest: Mapping[str, Any]) -> pa.Table:
    """Read a table, or some of its columns. The files of format 1 have no checksum."""
    try:
        content = (part / f"{name}.parquet").read_bytes()
        before, checksum, after = _split(content)
        if manifest["format_version"] > 1 and checksum != _checksum(before, after, part, name, manifest):
            raise ValueError(f"{name}.parquet was changed, or belongs to another study")
        table = pq.ParquetFile(pa.BufferReader(content)).read(columns=columns, use_threads=False)
        return (table if columns is None else table.select(list(columns))).replace_schema_metadata()
    except (OSError, ValueError, KeyError, pa.ArrowException) as error:
        raise PowerError(
            f"{part} is damaged ({error}). Restore it from a backup, or run the same analysis again to redo it."
        ) from error


def count_documents(part: Path, manifest: Mapping[str, Any]) -> int | None:
    """Count a part's documents, or return None if the part is missing or damaged."""
    try:
        return {name: len(read_part(part, name, ["doc_id"], manifest)) for name in TABLES}["documents"]
    except PowerError:
        return None


def _encode(table: pa.Table, part: Path, name: str, manifest: Mapping[str, Any]) -> bytes:
    stream = pa.BufferOutputStream()
    pq.write_table(table.replace_schema_metadata({"checksum": _MARK + _BLANK}), stream, compression="zstd")
    before, _, after = _split(stream.getvalue().to_pybytes())
    return before + _checksum(before, after, part, name, manifest) + after


def _split(content: bytes) -> tuple[bytes, bytes, bytes]:
    start = content.rfind(_MARK) + len(_MARK)
    return content[:start], content[start : start + len(_BLANK)], content[start + len(_BLANK) :]


def _checksum(before: bytes, after: bytes, part: Path, name: str, manifest: Mapping[str, Any]) -> bytes:
    place = f"{manifest['input']['fingerprint']}/{part.name}/{name}"
    return hashlib.sha256(place.encode() + before + after).hexdigest().encode()
