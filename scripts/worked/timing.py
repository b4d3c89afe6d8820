"""Time what follows parsing. Run `python -m scripts.worked.timing STUDY` for its growth."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import pyarrow as pa
import pyarrow.parquet as pq

from spacy_power.store.schema import TABLES
from spacy_power.store.stored import StoredStudy
from spacy_power.study import Study


def post_parse_seconds(study: str | Path | StoredStudy, by: str | None = None) -> float:
    """Return the CPU time of all tables, their 1,000 bootstrap samples, and the report."""
    stored = study if isinstance(study, StoredStudy) else StoredStudy.open(study)
    with TemporaryDirectory() as folder:
        start = process_time()
        Study(stored).export(folder, by)
        return process_time() - start


def scaling(folder: str | Path, sizes: Sequence[int] = (100_000, 1_000_000)) -> dict[int, float]:
    """Time a stored study whose documents are repeated under new ids until it has at least each number of events."""
    stored = StoredStudy.open(folder)
    parts = [{name: pq.read_table(f"{part}/{name}.parquet") for name in TABLES} for part in stored.sources]
    events = sum(part["events"].num_rows for part in parts)
    seconds = {}
    for size in sizes:
        copies = -(-size // events)
        repeated = [{name: _renamed(part[name], copy) for name in TABLES} for copy in range(copies) for part in parts]
        seconds[copies * events] = post_parse_seconds(StoredStudy(stored.manifest, repeated))
    return seconds


def _renamed(table: pa.Table, copy: int) -> pa.Table:
    ids = pa.array([f"{copy}/{doc_id}" for doc_id in table["doc_id"].to_pylist()], pa.string())
    return table.set_column(0, "doc_id", ids)


if __name__ == "__main__":
    for n_events, cpu in scaling(sys.argv[1]).items():
        print(f"{n_events:>10,} events  {cpu:6.1f} s  {1e6 * cpu / n_events:4.0f} µs an event")
