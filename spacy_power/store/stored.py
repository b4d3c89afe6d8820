"""A study's stored form: a JSON manifest and Parquet parts, in a folder or in memory.

A folder holds `manifest.json` and `parts/000000/{documents,mentions,events}.parquet`. A part holds whole documents.
"""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from spacy_power.errors import PowerError
from spacy_power.store.migration import read_format_1
from spacy_power.store.schema import FORMAT, FORMAT_VERSION, TABLES, TableName, schemas

MANIFEST = "manifest.json"
_LOCK = ".lock"
_PENDING = ".pending"
_NOT_CONTENT = {_LOCK, _PENDING, ".DS_Store"}

_BATCH_EVENTS = 10_000
_EVENTS_PER_PART = 100  # What a part counts for beside its events, so that texts without people are bounded too.
_IDENTITY = ("input", "versions", "parser", "components")

Tables = Mapping[TableName, pa.Table]


@dataclass(frozen=True)
class StoredStudy:
    """The manifest and the three tables of a study. Rows keep the order of the input.

    Attributes:
        manifest: Settings, versions and what was left out; docs/formats.md lists the keys.
        sources: For each part, its folder or its tables.
        folder: Where the study lies, or None if it is in memory.
    """

    manifest: Mapping[str, Any]
    sources: Sequence[Path | Tables]
    folder: Path | None = None

    @classmethod
    def open(cls, folder: str | Path) -> StoredStudy:
        """Open a finished study, reading nothing but its manifest."""
        folder = Path(folder).expanduser().resolve()
        manifest = read_manifest(folder)
        if manifest is None:
            raise PowerError(f"{folder} holds no study. Give the output folder of `spacy-power analyze`.")
        parts = [part_path(folder, index) for index in range(manifest["n_parts"])]
        if not manifest["complete"] or not all(part.is_dir() for part in parts):
            raise PowerError(f"The study in {folder} is unfinished. Run the same analysis again to finish it.")
        return cls(manifest, parts, folder)

    @classmethod
    def from_rows(
        cls,
        rows: Mapping[TableName, Sequence[Mapping[str, Any]]],
        *,
        dimensions: Sequence[str] = ("power", "agency"),
        metadata: Mapping[str, str] | None = None,
        **details: Any,
    ) -> StoredStudy:
        """Build a study of one part in memory. Columns that a row lacks are null."""
        manifest = new_manifest(dimensions=list(dimensions), metadata=dict(metadata or {}), complete=True, **details)
        return cls({**manifest, "n_parts": 1}, [to_tables(rows, schemas(dimensions, manifest["metadata"]))])

    @property
    def dimensions(self) -> tuple[str, ...]:
        """The events' score columns."""
        return tuple(self.manifest["dimensions"])

    @property
    def metadata(self) -> Mapping[str, str]:
        """The documents' metadata columns and their types: "text", "integer", "number", "boolean" or "date"."""
        return self.manifest["metadata"]

    def table(self, name: TableName, columns: Sequence[str] | None = None) -> pd.DataFrame:
        """Read a whole table, or some of its columns."""
        return self._frame(self.sources, name, columns)

    def parts(self, name: TableName, columns: Sequence[str] | None = None) -> Iterator[pd.DataFrame]:
        """Read a table a few whole documents at a time, the same ones for every table.

        Rows have the index that they have in `table`.
        """
        start = 0
        for batch in self._batches:
            frame = self._frame(batch, name, columns)
            frame.index = pd.RangeIndex(start, start + len(frame))
            start += len(frame)
            yield frame

    @cached_property
    def _batches(self) -> list[list[Path | Tables]]:
        """Join small parts, since pandas has a cost for each frame however few its rows."""
        batches: list[list[Path | Tables]] = []
        size = 0
        for source in self.sources:
            if not batches or size > _BATCH_EVENTS:
                batches.append([])
                size = 0
            batches[-1].append(source)
            size += self._read(source, "events", ["frame_id"]).num_rows + _EVENTS_PER_PART
        return batches

    def save(self, folder: str | Path, **details: Any) -> StoredStudy:
        """Write to a new or empty folder, or update the manifest in the study's own folder.

        Args:
            folder: Where to write.
            details: JSON-ready entries to set in the manifest.
        """
        folder = Path(folder).expanduser().resolve()
        manifest = {**self.manifest, **details, "n_parts": len(self.sources)}
        with claim(folder) as existing:
            self._require_unchanged()
            if folder != self.folder:
                if existing is not None and differences(existing, manifest):
                    raise PowerError(f"{folder} holds another study. Choose a new folder, or delete that one.")
                write_manifest(folder, {**manifest, "complete": False})
                for index, source in enumerate(self.sources):
                    write_part(folder, index, {name: self._read(source, name) for name in TABLES})
            write_manifest(folder, manifest)
        return StoredStudy.open(folder)

    def _frame(self, sources: Sequence[Path | Tables], name: TableName, columns: Sequence[str] | None) -> pd.DataFrame:
        self._require_unchanged()
        return _to_frame(pa.concat_tables(self._read(source, name, columns) for source in sources))

    def _require_unchanged(self) -> None:
        """Tables are read on first use, by when a later run may have overwritten the folder."""
        if self.folder:
            now = read_manifest(self.folder) or {}
            if any(now.get(key) != self.manifest[key] for key in _IDENTITY):
                raise PowerError(
                    f"The study in {self.folder} was replaced or deleted after it was loaded. Load it again."
                )

    def _read(self, source: Path | Tables, name: TableName, columns: Sequence[str] | None = None) -> pa.Table:
        read = partial(self._read_stored, source, name)
        return read_format_1(read, name, columns) if self.manifest["format_version"] == 1 else read(columns)

    def _read_stored(self, source: Path | Tables, name: TableName, columns: Sequence[str] | None) -> pa.Table:
        if not isinstance(source, Path):
            return source[name] if columns is None else source[name].select(list(columns))
        try:
            with pq.ParquetFile(source / f"{name}.parquet") as file:
                table = file.read(columns=columns, use_threads=False)
        except (OSError, pa.ArrowInvalid) as error:
            raise PowerError(f"{source} is damaged ({error}). Delete it, and run the same analysis again.") from error
        return table if columns is None else table.select(list(columns))


def new_manifest(**details: Any) -> dict[str, Any]:
    """Start a manifest in which every key is present."""
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "complete": False,
        "n_parts": 0,
        "dimensions": [],
        "metadata": {},
        "renamed": {},
        "input": {"sources": [], "n_documents": 0, "fingerprint": None},
        "versions": {},
        "parser": {},
        "components": {},
        "empty": [],
        "failed": [],
        "notes": [],
        **details,
    }


def differences(first: Mapping[str, Any], second: Mapping[str, Any]) -> list[str]:
    """Say how the input or the settings behind two manifests differ. Their parts can be mixed if they do not."""
    fingerprint = first["input"]["fingerprint"]
    changes = [] if fingerprint and fingerprint == second["input"]["fingerprint"] else ["the input is different"]
    for key in _IDENTITY[1:]:
        changes += _changes(key, first[key], second[key])
    return changes


def _changes(name: str, old: Any, new: Any) -> list[str]:
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        return [change for key in {**old, **new} for change in _changes(f"{name}.{key}", old.get(key), new.get(key))]
    return [] if old == new else [f"{name} was {old!r} and is {new!r}"]


def to_tables(rows: Mapping[TableName, Sequence[Mapping[str, Any]]], types: Mapping[TableName, pa.Schema]) -> Tables:
    """Turn the rows of one part into typed tables."""
    return {name: pa.Table.from_pylist(rows.get(name, []), schema=types[name]) for name in TABLES}


def read_manifest(folder: Path) -> dict[str, Any] | None:
    """Return a folder's manifest, or None if it has none of ours."""
    try:
        manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except ValueError as error:
        raise PowerError(f"{folder / MANIFEST} is not a study's manifest, or is damaged: {error}") from error
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        return None
    if manifest.get("format_version") not in range(1, FORMAT_VERSION + 1):
        raise PowerError(
            f"The study in {folder} has format version {manifest.get('format_version')}, and this spacy_power "
            f"reads versions up to {FORMAT_VERSION}. Upgrade spacy_power."
        )
    return manifest


@contextmanager
def claim(folder: Path) -> Iterator[dict[str, Any] | None]:
    """Lock a new, empty or study folder for writing, and yield the manifest that it holds, if any."""
    if folder.exists() and not folder.is_dir():
        raise PowerError(f"{folder} is a file. The output needs a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    others = sorted(path.name for path in folder.iterdir() if path.name not in _NOT_CONTENT)
    if others and read_manifest(folder) is None:
        raise PowerError(f"{folder} holds other files, such as {others[0]}. Choose a new or empty folder.")
    # One lock object per path, so that a thread that holds the folder can claim it again.
    lock = FileLock(folder.resolve() / _LOCK, is_singleton=True)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise PowerError(f"Another run is writing to {folder}. Wait for it, or choose another folder.") from None
    try:
        yield read_manifest(folder)
    finally:
        lock.release()


def part_path(folder: Path, index: int) -> Path:
    """Return a part's folder, which exists only if the part is whole."""
    return folder / "parts" / f"{index:06d}"


def count_documents(folder: Path, index: int) -> int | None:
    """Count a part's documents, or return None if the part is missing or damaged."""
    try:
        counts = {name: pq.read_metadata(part_path(folder, index) / f"{name}.parquet").num_rows for name in TABLES}
    except (OSError, pa.ArrowInvalid):
        return None
    return counts["documents"]


def write_manifest(folder: Path, manifest: Mapping[str, Any]) -> None:
    """Replace the manifest of a claimed folder in one step."""
    with _pending(folder) as pending:
        (pending / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
        _sync(pending / MANIFEST)
        (pending / MANIFEST).replace(folder / MANIFEST)


def write_part(folder: Path, index: int, tables: Tables) -> None:
    """Add a part to a claimed folder: all three of its tables, or nothing."""
    target = part_path(folder, index)
    target.parent.mkdir(exist_ok=True)
    with _pending(folder) as pending:
        (pending / "new").mkdir()
        for name in TABLES:
            path = pending / "new" / f"{name}.parquet"
            pq.write_table(tables[name], path, compression="zstd")
            _sync(path)
        if target.exists():
            target.rename(pending / "old")
        (pending / "new").rename(target)


@contextmanager
def _pending(folder: Path) -> Iterator[Path]:
    pending = folder / _PENDING
    shutil.rmtree(pending, ignore_errors=True)
    pending.mkdir()
    try:
        yield pending
    finally:
        shutil.rmtree(pending, ignore_errors=True)


def _sync(path: Path) -> None:
    # Without this, a power cut can leave a renamed file whose bytes never reached the disk.
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def _to_frame(table: pa.Table) -> pd.DataFrame:
    """Convert to pandas, with types that do not depend on whether a part has nulls."""
    frame = table.to_pandas(use_threads=False, types_mapper={pa.int64(): pd.Int64Dtype()}.get)
    for name in ("speaker", "section"):
        if name in frame and table.schema.field(name).type == pa.int32():
            frame[name] = frame[name].astype("Int32")
    return frame
