"""Read JSON Lines, and JSON as web services and pandas write it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import IO, Any

from spacy_power.errors import PowerError
from spacy_power.files.cells import Record, key
from spacy_power.files.headers import LIKELY_TEXT_NAMES, column_names
from spacy_power.files.limits import BLOCK, require_short_texts
from spacy_power.files.options import FileOptions
from spacy_power.files.plain_data import parse_json
from spacy_power.files.text import open_text


def read_json(path: Path, wanted: Sequence[str], options: FileOptions) -> Iterator[Record]:
    """Read a file that holds one JSON value, or one on each line."""
    names = LIKELY_TEXT_NAMES | set(map(key, wanted))
    with open_text(path, options) as file:
        # A quotation mark that starts a block may be escaped too.
        blocks = (block.replace('\\"', "''")[1:] for block in iter(partial(file.read, BLOCK), ""))
        require_short_texts(path, blocks, '"', options.max_cell_chars)
        file.seek(0)
        is_lines = _has_a_value_on_each_line(file, path)
        file.seek(0)
        for line, text in enumerate(file if is_lines else [file.read()], 1):
            if not text or text.isspace():
                continue
            value = parse_json(text, path, line)
            # A line is a record as a rule, and a page of them only if that is plain to see.
            place, records = _find_table(value, names, is_sure=is_lines or path.suffix.lower() in (".jsonl", ".ndjson"))
            if place:
                options.notes.add(f"In {{}}, the rows were taken from {'.'.join(place)!r}.", path.name)
            yield from (_with_text_at_top(record, names) for record in records)


def _has_a_value_on_each_line(file: IO[str], path: Path) -> bool:
    lines = (line for line in file if not line.isspace())
    first, second = next(lines, ""), next(lines, None)
    try:
        return second is not None and parse_json(first, path) is not None
    except PowerError:
        return False


def _find_table(value: Any, names: Collection[str], *, is_sure: bool) -> tuple[tuple[str, ...], list[Record]]:
    """Return the keys that lead to the rows, and the rows: the table that names its text, or else the largest."""
    if isinstance(value, list):
        return (), [_record(item) for item in value]
    own = [_record(value)]
    if not isinstance(value, dict) or _names_a_text(own, names):
        return (), own
    if not is_sure and _is_series(value):
        return (), _labelled(list(value.values()), list(value))
    tables = [
        table for table in _tables(value, names, ()) if not is_sure or (table[0] and _names_a_text(table[1], names))
    ]
    return max([((), own), *tables], key=lambda table: (_names_a_text(table[1], names), _size(table[1])))


def _tables(
    value: dict, names: Collection[str], place: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], list[Record]]]:
    """Yield every way to see a table in an object, at any depth."""
    inner = list(value.values())
    if isinstance(value.get("columns"), list) and _all(value.get("data"), list):  # pandas' "split"
        columns = column_names(value["columns"], "The JSON table")
        yield place, _labelled([dict(zip(columns, row, strict=False)) for row in value["data"]], value.get("index"))
    elif _all(inner, list) and len(set(map(len, inner))) == 1 and not any(_all(cells, dict) for cells in inner):
        yield place, [Record(zip(value, row, strict=True)) for row in zip(*inner, strict=True)]
    elif _all(inner, dict) and _is_by_column(value, names):  # pandas' default
        labels = list(inner[0])
        yield place, _labelled([{name: cells[label] for name, cells in value.items()} for label in labels], labels)
    elif _all(inner, dict) and len(inner) > 1 and set(inner[0]).intersection(*inner):  # Rows by their labels
        yield place, _labelled(inner, list(value))
    else:
        for name, item in value.items():
            if _all(item, dict):
                yield (*place, name), [_record(each) for each in item]
            elif isinstance(item, dict):
                yield from _tables(item, names, (*place, name))
        if len(inner) == 1 and isinstance(inner[0], dict) and _names_a_text(inner, names):
            yield place, _labelled(inner, list(value))


def _all(items: Any, kind: type) -> bool:
    return isinstance(items, list) and bool(items) and all(isinstance(item, kind) for item in items)


def _is_by_column(value: dict[str, dict], names: Collection[str]) -> bool:
    first = next(iter(value.values()))
    if any(cells.keys() != first.keys() for cells in value.values()) or any(key(name) in names for name in first):
        return False
    return any(key(name) in names for name in value) or all(label.isdigit() for label in first)


def _is_series(value: dict) -> bool:
    """Tell texts by their ids, which have digits, from the fields of one record."""
    return _all(list(value.values()), str) and all(any(map(str.isdigit, name)) for name in value)


def _record(item: Any, label: str | None = None) -> Record:
    return Record(item if isinstance(item, dict) else {"text": item}, label=label)


def _labelled(items: list[Any], labels: Any) -> list[Record]:
    labels = list(map(str, labels)) if isinstance(labels, list) else []
    if len(set(labels)) != len(items):
        return [_record(item) for item in items]
    return [_record(item, label) for item, label in zip(items, labels, strict=False)]


def _names_a_text(records: Sequence[dict], names: Collection[str]) -> bool:
    return any(key(name) in names and isinstance(cell, str) for record in records[:5] for name, cell in record.items())


def _size(records: Sequence[dict]) -> int:
    return sum(len(cell) for record in records for cell in record.values() if isinstance(cell, str))


def _with_text_at_top(record: Record, names: Collection[str]) -> Record:
    """Spread out an inner object that holds the text: {"fields": {"body": ...}} gives the column fields_body."""
    if _names_a_text([record], names):
        return record
    spread = Record(label=record.label)
    for name, cell in record.items():
        inner = _with_text_at_top(Record(cell), names) if isinstance(cell, dict) else {}
        columns = {f"{name}_{each}": value for each, value in inner.items()}
        is_text = _names_a_text([inner, columns], names) or (inner and inner.keys() != cell.keys())
        spread.update(columns if is_text or (inner and key(name) in names) else {name: cell})
    return spread
