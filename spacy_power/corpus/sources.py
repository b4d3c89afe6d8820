"""Turn whatever the user gives into a stream of documents."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy_power.corpus.columns import FILE_NAMES, find_column, find_id_column, find_text_column
from spacy_power.corpus.document import Document, ReadOptions
from spacy_power.corpus.folders import TEXT_SUFFIXES, text_files
from spacy_power.errors import PowerError
from spacy_power.files.cells import as_text, is_blank, some
from spacy_power.files.tables import TABLE_READERS, Record, column_names, read_table
from spacy_power.files.text import open_text, suffix

if TYPE_CHECKING:
    import pandas as pd
    from spacy.tokens import Doc

_SAMPLE_ROWS = 100


def as_paths(source: Any) -> list[Path]:
    """Return the files and folders that a source names, if it names any."""
    if isinstance(source, str | os.PathLike):
        return [Path(source)]
    if isinstance(source, list | tuple) and all(isinstance(item, os.PathLike) for item in source):
        return [Path(item) for item in source]
    return []


def read_documents(source: Any, reading: ReadOptions) -> Iterator[Document]:
    """Read a path or several, a DataFrame, or an iterable of texts, Docs or records."""
    if paths := as_paths(source):
        documents = _from_paths(paths, reading)
    elif _is_a(source, "pandas", "DataFrame"):
        documents = _from_records(_frame_records(source), "the DataFrame", reading, _labels(source))
    elif _is_a(source, "pandas", "Series"):
        documents = _from_records(_frame_records(source.to_frame("text")), "the Series", reading, _labels(source))
    elif _is_a(source, "spacy.tokens", "DocBin"):
        documents = _from_items(source.get_docs(sys.modules["spacy.vocab"].Vocab()), reading, map(str, count()))
    elif _is_a(source, "spacy.tokens", "Doc"):
        documents = _from_items([source], reading, ["0"])
    elif isinstance(source, Mapping):
        documents = _from_items(source.values(), reading, map(str, source))
    elif isinstance(source, Iterable) and not isinstance(source, bytes):
        documents = _from_items(source, reading, map(str, count()))
    else:
        raise PowerError(f"Cannot analyse a {type(source).__name__}. Give a path, a DataFrame, or texts or Docs.")
    return documents if reading.metadata is None else _with_metadata(documents, reading)


def _is_a(value: object, module: str, name: str) -> bool:
    """Check a type without importing its library: nobody can hold one whose library is not loaded."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def _from_paths(paths: Sequence[Path], reading: ReadOptions) -> Iterator[Document]:
    for path in paths:
        if not os.path.exists(os.path.expanduser(path)):  # noqa: PTH110, PTH111  Path raises on a long text.
            raise PowerError(
                f"There is no file or folder {some([str(path)])}. (In Python, give texts in a list: analyze([text]).)"
            )
    paths = [Path(os.path.abspath(path.expanduser())) for path in paths]  # noqa: PTH100  Keeps the names of links.
    root = Path(os.path.commonpath([path if path.is_dir() else path.parent for path in paths]))
    for path in paths:
        prefix = f"{path.relative_to(root).as_posix()}:" if len(paths) > 1 else ""
        numbers = (prefix + str(number) for number in count())
        if path.is_dir():
            yield from (_from_text_file(file, root, reading) for file in text_files(path, reading))
        elif suffix(path) in TABLE_READERS:
            yield from _from_records(read_table(path, _wanted(reading), reading.files), path.name, reading, numbers)
        elif suffix(path) == ".spacy":
            yield from _from_items(_read_docbin(path), reading, numbers)
        elif suffix(path) in (*TEXT_SUFFIXES, ""):
            yield _from_text_file(path, root, reading)
        else:
            known = ", ".join([*TEXT_SUFFIXES, *TABLE_READERS, ".spacy"])
            raise PowerError(f"Cannot read {path.name}. Save it as one of: {known}.")


def _wanted(reading: ReadOptions) -> list[str]:
    return [name for name in (reading.text_column, reading.id_column) if name] or list(FILE_NAMES[:5])


def _from_text_file(path: Path, root: Path, reading: ReadOptions) -> Document:
    with open_text(path, reading.files) as file:
        text = file.read(reading.max_chars + 1)  # One more is enough to be refused.
    relative = path.relative_to(root)
    metadata = {"folder": relative.parent.as_posix()} if relative.parent.parts else {}
    return Document(_file_id(relative.as_posix()), text, metadata)


def _file_id(name: str) -> str:
    extension = suffix(Path(name))
    return name[: name.lower().rindex(extension)] if extension in TEXT_SUFFIXES else name


def _frame_records(frame: pd.DataFrame) -> Iterator[Record]:
    names = column_names(frame.columns, "The DataFrame")
    return (dict(zip(names, row, strict=True)) for row in frame.itertuples(index=False, name=None))


def _labels(frame: pd.DataFrame) -> Iterable[str]:
    """Number the rows by their index, so that results join back, unless it repeats as it does after `concat`."""
    return map(str, frame.index if frame.index.is_unique else count())


def _from_records(
    records: Iterator[Record], where: str, reading: ReadOptions, numbers: Iterable[str]
) -> Iterator[Document]:
    sample = list(islice(records, _SAMPLE_ROWS))
    if not sample:
        raise PowerError(f"There are no rows in {where}.")
    columns = list(dict.fromkeys(chain.from_iterable(sample)))
    id_column = find_column(columns, reading.id_column, where) if reading.id_column else find_id_column(columns)
    if reading.text_column:
        text_column = find_column(columns, reading.text_column, where)
    else:
        text_column = find_text_column([column for column in columns if column != id_column], sample, where)
        if len(columns) > 1 and text_column.lower() != "text":
            reading.notes.append(f"The text of {where} was taken from the column {text_column!r}.")
    for record, number in zip(chain(sample, records), numbers, strict=False):
        doc_id = as_text(record.get(id_column)) if id_column else number
        text = _text(record.get(text_column), f"Column {text_column!r} of document {doc_id or number!r}")
        if doc_id is None and not is_blank(text):
            raise PowerError(
                f"In {where}, the text {some([text])} has no {id_column!r}. Give it one, or choose another --id-column."
            )
        metadata = {name: cell for name, cell in record.items() if name not in (text_column, id_column)}
        yield Document(doc_id or f"row {number}", text, metadata)


def _text(cell: Any, where: str) -> str:
    if isinstance(cell, bytes | list | tuple | dict | os.PathLike):
        raise PowerError(f"{where} holds a {type(cell).__name__}, not a text. Give each text as one string.")
    return cell if isinstance(cell, str) else as_text(cell) or ""


def _from_items(items: Iterable[Any], reading: ReadOptions, numbers: Iterable[str]) -> Iterator[Document]:
    items = iter(items)
    first = list(islice(items, 1))
    items = chain(first, items)
    if first and isinstance(first[0], os.PathLike):
        yield from _from_paths(sorted(map(Path, items)), reading)
    elif first and isinstance(first[0], Mapping):
        yield from _from_records(items, "the list", reading, numbers)
    elif first and isinstance(first[0], str) and os.path.isfile(first[0]):  # noqa: PTH113  Path raises on a long text.
        raise PowerError(
            f"{first[0]!r} is a file, but strings in a list are texts. Give files as pathlib.Path objects."
        )
    else:
        for item, number in zip(items, numbers, strict=False):
            if _is_a(item, "spacy.tokens", "Doc"):
                yield _from_doc(item, number, reading)
            else:
                yield Document(number, _text(item, f"Item {number}"), {})


def _read_docbin(path: Path) -> Iterator[Doc]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        return DocBin(store_user_data=True).from_disk(path).get_docs(Vocab())
    except ValueError as error:
        raise PowerError(f"{path} is not a DocBin: {error}") from None


def _from_doc(doc: Doc, number: str, reading: ReadOptions) -> Document:
    """Keep a Doc's parse and span groups. Its plain `user_data` and Doc extension values are metadata."""
    from spacy.tokens import DocBin

    metadata = {
        name if isinstance(name, str) else name[1]: value
        for name, value in doc.user_data.items()
        if isinstance(value, str | int | float) and (isinstance(name, str) or name[2:] == (None, None))
    }
    names = list(metadata)
    id_column = find_column(names, reading.id_column, f"Doc {number}") if reading.id_column else find_id_column(names)
    doc_id = as_text(metadata.pop(id_column)) if id_column else None
    parse = DocBin(docs=[doc]).to_bytes() if doc.has_annotation("DEP") else None
    return Document(doc_id or number, doc.text, metadata, parse)


def _with_metadata(documents: Iterator[Document], reading: ReadOptions) -> Iterator[Document]:
    rows = _metadata_rows(reading)
    unused = dict.fromkeys(rows)
    lacking = []
    n_matched = 0
    for document in documents:
        doc_id = as_text(document.doc_id) or ""
        name = next((name for name in (_file_id(doc_id), doc_id.rpartition("/")[2]) if name in rows), None)
        if name is None:
            lacking.append(doc_id)
            yield document
        else:
            n_matched += 1
            unused.pop(name, None)
            yield document._replace(metadata={**document.metadata, **rows[name]})
    if lacking and not n_matched:
        raise PowerError(
            f"The metadata table names {some(list(rows), 3)}, but the documents are {some(lacking, 3)}. "
            "Give it a column named 'file' or 'id' that holds their names."
        )
    if lacking:
        reading.notes.append(f"The metadata table has no row for {some(lacking)}.")
    if unused:
        reading.notes.append(f"The metadata table's rows {some(list(unused))} match no document.")


def _metadata_rows(reading: ReadOptions) -> dict[str, Record]:
    """Read the metadata table by document id."""
    table = reading.metadata
    if not isinstance(table, str | os.PathLike):
        records = list(_frame_records(table))
    elif (path := Path(table).expanduser()).is_file() and suffix(path) in TABLE_READERS:
        records = list(read_table(path, _wanted(replace(reading, text_column=None)), reading.files))
    else:
        raise PowerError(
            f"The metadata table {table} must be a file of one of these kinds: {', '.join(TABLE_READERS)}."
        )
    columns = list(dict.fromkeys(chain.from_iterable(records)))
    if not columns:
        raise PowerError("The metadata table has no rows.")
    id_column = reading.id_column if reading.id_column in columns else find_id_column(columns, FILE_NAMES) or columns[0]
    rows: dict[str, Record] = {}
    for record in records:
        name = _file_id((as_text(record.pop(id_column, None)) or "").replace("\\", "/"))
        if name in rows:
            raise PowerError(f"The metadata table has two rows whose {id_column!r} is {name!r}. Keep one.")
        rows[name] = record
    return rows
