"""A study's stored form: a JSON manifest and Parquet parts, in a folder or in memory.

A folder holds `manifest.json` and `parts/000000/{documents,mentions,events}.parquet`. A part holds whole documents.
`across/` holds the tables that span the parts.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from spacy_power.errors import PowerError
from spacy_power.store import replacing
from spacy_power.store.across.entities import MENTION_COLUMNS, identify
from spacy_power.store.folder import claim
from spacy_power.store.manifest import (
    IDENTITY,
    damaged,
    differences,
    new_manifest,
    read_manifest,
    study_id,
    write_manifest,
)
from spacy_power.store.parts import ACROSS_FOLDER, Tables, part_path, read_part, write_across, write_part
from spacy_power.store.released.tables import read_format_1
from spacy_power.store.schema import ACROSS, FORMAT_VERSION, TABLES, TableName, schemas

_BATCH_EVENTS = 10_000
_EVENTS_PER_PART = 100  # What a part counts for beside its events, so that texts without people are bounded too.


@dataclass(frozen=True)
class StoredStudy:
    """The manifest and the three tables of a study. Rows keep the order of the input.

    Attributes:
        manifest: Settings, versions and what was left out; docs/formats.md lists the keys.
        sources: For each part, its folder or its tables.
        folder: Where the study lies, or None if it is in memory.
        settled: The tables that span the parts, if it is in memory.
    """

    manifest: Mapping[str, Any]
    sources: Sequence[Path | Tables]
    folder: Path | None = None
    settled: Tables = field(default_factory=dict)

    @classmethod
    def open(cls, folder: str | Path) -> StoredStudy:
        """Open a finished study, reading nothing but its manifest."""
        folder = Path(folder).expanduser().resolve()
        if replacing.is_being_replaced(folder):
            with claim(folder):  # Which finishes what a killed run began.
                pass
        manifest = read_manifest(folder)
        if manifest is None:
            raise PowerError(f"{folder} holds no study. Give the output folder of `spacy-power analyze`.")
        parts = [part_path(folder, index) for index in range(manifest["n_parts"])]
        if not manifest["complete"] or not all(part.is_dir() for part in parts):
            raise PowerError(f"The study in {folder} is unfinished. Run the same analysis again to finish it.")
        if not parts or (part_path(folder, len(parts)) / "events.parquet").exists():
            raise damaged(folder, "it lists too few parts")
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

    @property
    def first_format(self) -> int:
        """The format in which the study was made. Its release's rules still apply, so that its numbers never change."""
        return self.manifest.get("first_format", self.manifest["format_version"])

    def across(self, name: str) -> pa.Table:
        """Read one of the tables `ACROSS`. Who is who is worked out if it was not stored."""
        if name in self.settled:
            return self.settled[name]
        if self.folder and (self.manifest["format_version"] > 2 or re.fullmatch(r"scores-\w+", name)):
            self._require_unchanged()
            return read_part(self.folder / ACROSS_FOLDER, name, None, self.manifest)
        if name != "entities":
            return ACROSS[name].empty_table()
        doc_ids = self.table("documents", ["doc_id"])["doc_id"]
        found = identify(self.parts("mentions", MENTION_COLUMNS), doc_ids, self.manifest)
        return pa.Table.from_pandas(found, ACROSS[name], preserve_index=False)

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
            size += self.read(source, "events", ["frame_id"]).num_rows + _EVENTS_PER_PART
        return batches

    def save(
        self, folder: str | Path, doc_ids: Sequence[str] | None = None, scores: Tables | None = None, **details: Any
    ) -> StoredStudy:
        """Write to a new or empty folder, or update the manifest in the study's own folder.

        Args:
            folder: Where to write.
            doc_ids: The documents to write to another folder, if not all.
            scores: The tables of the user's own scores, by their names.
            details: JSON-ready entries to set in the manifest.
        """
        folder = Path(folder).expanduser().resolve()
        manifest = {**self.manifest, **details, "n_parts": len(self.sources)}
        with claim(folder):
            self._require_unchanged()
            if folder == self.folder:
                write_across(folder, scores or {}, manifest)
                write_manifest(folder, manifest)
                return StoredStudy.open(folder)
            manifest |= {"format_version": FORMAT_VERSION, "first_format": self.first_format}
            existing, is_whole = read_manifest(folder), "kept" not in self.manifest["input"]
            if existing is None or not (changes := differences(existing, manifest)):
                self._write(folder, manifest, doc_ids, scores or {})
            elif is_whole and "kept" in existing["input"] and study_id(existing) == study_id(manifest):
                # This study has all that its filtered copy has. The copy's tables go too.
                self._write(replacing.prepare(folder, manifest), manifest, doc_ids, scores or {})
                replacing.commit(folder)
            else:
                raise PowerError(f"{folder} holds another study ({changes[0]}). Choose a new folder, or delete it.")
        return StoredStudy.open(folder)

    def _write(self, folder: Path, manifest: Mapping[str, Any], doc_ids: Sequence[str] | None, scores: Tables) -> None:
        across = {name: self.across(name) for name in ACROSS}
        wanted = None if doc_ids is None else pa.array(doc_ids, pa.string())

        def kept(table: pa.Table) -> pa.Table:
            return table if wanted is None else table.filter(pc.is_in(table["doc_id"], wanted))

        write_manifest(folder, {**manifest, "complete": False})
        predicates = set()
        for index, source in enumerate(self.sources):
            tables = {name: kept(self.read(source, name)) for name in TABLES}
            predicates.update(tables["events"]["predicate"].unique().to_pylist())
            write_part(folder, index, tables, manifest)
        copies, labels = kept(across["copies"]), across["labels"]
        if wanted is not None:  # Copies stay one unit when their original is gone, but nothing may name it.
            originals = copies["copy_of"].to_pandas()
            unnamed = [f"(left out {code + 1})" for code in pd.factorize(originals)[0]]
            named = pa.array(originals.where(originals.isin(doc_ids), unnamed).tolist(), pa.string())
            copies = copies.set_column(1, "copy_of", named)
        labels = labels.filter(pc.is_in(labels["predicate"], pa.array(predicates, pa.string())))
        write_across(
            folder, {"entities": kept(across["entities"]), "copies": copies, "labels": labels, **scores}, manifest
        )
        write_manifest(folder, manifest)

    def _frame(self, sources: Sequence[Path | Tables], name: TableName, columns: Sequence[str] | None) -> pd.DataFrame:
        self._require_unchanged()
        return _to_frame(pa.concat_tables(self.read(source, name, columns) for source in sources))

    def _require_unchanged(self) -> None:
        """Tables are read on first use, by when a later run may have overwritten the folder."""
        if self.folder:
            now = read_manifest(self.folder) or {}
            if replacing.is_being_replaced(self.folder) or any(now.get(key) != self.manifest[key] for key in IDENTITY):
                raise PowerError(
                    f"The study in {self.folder} was replaced or deleted after it was loaded. Load it again."
                )

    def read(self, source: Path | Tables, name: TableName, columns: Sequence[str] | None = None) -> pa.Table:
        """Read a table of one of the `sources`."""
        read = partial(self._read_stored, source, name)
        return read_format_1(read, name, columns) if self.manifest["format_version"] == 1 else read(columns)

    def _read_stored(self, source: Path | Tables, name: TableName, columns: Sequence[str] | None) -> pa.Table:
        if not isinstance(source, Path):
            return source[name] if columns is None else source[name].select(list(columns))
        return read_part(source, name, columns, self.manifest)


def to_tables(rows: Mapping[TableName, Sequence[Mapping[str, Any]]], types: Mapping[TableName, pa.Schema]) -> Tables:
    """Turn the rows of one part into typed tables."""
    return {name: pa.Table.from_pylist(rows.get(name, []), schema=types[name]) for name in TABLES}


def _to_frame(table: pa.Table) -> pd.DataFrame:
    """Convert to pandas, with types that do not depend on whether a part has nulls."""
    frame = table.to_pandas(use_threads=False, types_mapper={pa.int64(): pd.Int64Dtype()}.get)
    for name in ("speaker", "section"):
        if name in frame and table.schema.field(name).type == pa.int32():
            frame[name] = frame[name].astype("Int32")
    return frame
