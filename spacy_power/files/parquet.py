"""Read Parquet files a few rows at a time."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import repeat
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from spacy_power.errors import PowerError
from spacy_power.files import limits
from spacy_power.files.cells import Record
from spacy_power.files.options import FileOptions

_BATCH_ROWS = 64
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def read_parquet(path: Path, wanted: Sequence[str], options: FileOptions) -> Iterator[Record]:
    """Read a Parquet file. Rows carry the index that pandas saved with them, if it is unique."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path, buffer_size=limits.BLOCK, pre_buffer=False) as file:
            _require_short_cells(file.metadata, path, options.max_cell_chars)
            columns = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
            labels = _labels(file)
            for batch in file.iter_batches(batch_size=_BATCH_ROWS, columns=columns):
                yield from (Record(cells, label=next(labels)) for cells in batch.to_pylist())
    except (pa.ArrowException, OSError) as error:
        raise PowerError(f"{path} is damaged or is not a Parquet file: {error}") from None


def read_parquet_folder(folder: Path, files: Sequence[Path], options: FileOptions) -> Iterator[Record]:
    """Read the files that Spark, Dask or pandas wrote as one table. A subfolder "year=2020" gives a column."""
    for path in sorted(files, key=_in_numeric_order):
        pairs = [part.split("=", 1) for part in path.relative_to(folder).parent.parts if "=" in part]
        shared = {name: None if value == _NO_PARTITION else unquote(value) for name, value in pairs}
        yield from (Record({**record, **shared}) for record in read_parquet(path, (), options))


def _in_numeric_order(path: Path) -> list[str | int]:
    """Put part.2 before part.10."""
    return [int(piece) if odd % 2 else piece for odd, piece in enumerate(re.split(r"([0-9]+)", path.as_posix()))]


def _require_short_cells(metadata: Any, path: Path, limit: int) -> None:
    groups = [metadata.row_group(number) for number in range(metadata.num_row_groups)]
    chunks = [group.column(number) for group in groups for number in range(group.num_columns)]
    if any(
        chunk.total_uncompressed_size > limits.ROOM_FOR_MARKUP * limit * max(chunk.num_values, 1) for chunk in chunks
    ):
        raise limits.cell_too_long(path, limit)
    largest = max((chunk.total_uncompressed_size for chunk in chunks), default=0)
    limits.require_unpacked_size(path, largest, limits.HARMLESS_LOADED_BYTES)


def _labels(file: Any) -> Iterator[str | None]:
    indexes = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
    labels: Sequence[Any] = []
    if len(indexes) == 1 and isinstance(index := indexes[0], dict):
        labels = range(index["start"], index["stop"], index["step"])
    elif len(indexes) == 1 and index in file.schema_arrow.names:
        labels = list(dict.fromkeys(file.read([index]).column(0).to_pylist()))
    return map(str, labels) if len(labels) == file.metadata.num_rows else repeat(None)
