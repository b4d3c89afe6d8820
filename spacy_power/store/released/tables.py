"""Read the tables of a study of format 1 as those of the present format. Its files are never changed."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from spacy_power.store.schema import EVENTS, MENTIONS, TableName

# Format 1 told namesakes apart by this suffix alone.
_SUFFIX = r" \((?P<number>\d{1,9})\)$"


def _base_names(table: pa.Table) -> pa.ChunkedArray:
    return pc.replace_substring_regex(table["local_name"], _SUFFIX, "")


def _namesakes(table: pa.Table) -> pa.ChunkedArray:
    numbers = pc.struct_field(pc.extract_regex(table["local_name"], _SUFFIX), "number").cast(pa.int32())
    return pc.subtract(numbers, 1).fill_null(0)


def _constant(value: object) -> Callable[[pa.Table], pa.Array]:
    return lambda table: pa.repeat(value, len(table))


_ADDED: dict[TableName, dict[str, Callable[[pa.Table], pa.Array | pa.ChunkedArray]]] = {
    "documents": {},
    "mentions": {
        "base_name": _base_names,
        "namesake": _namesakes,
        "in_cast": _constant(False),
        "usage": _constant(None),
        "descriptor": _constant(None),
    },
    "events": {"trigger": _constant("verb"), "section": _constant(None), "section_title": _constant(None)},
}


def read_format_1(
    read: Callable[[Sequence[str] | None], pa.Table], name: TableName, columns: Sequence[str] | None
) -> pa.Table:
    """Return some columns of a table, or all, given a function that reads those that are stored."""
    added = {column: derive for column, derive in _ADDED[name].items() if columns is None or column in columns}
    if not added:
        return read(columns)
    needed = ["doc_id", *["local_name"] * (name == "mentions")]
    table = read(columns and list(dict.fromkeys(column for column in (*needed, *columns) if column not in added)))
    for column, derive in added.items():
        if column not in table.column_names:  # A copy that was saved since has them already.
            table = table.append_column(column, derive(table).cast({**MENTIONS, **EVENTS}[column]))
    return table if columns is None else table.select(list(columns))
