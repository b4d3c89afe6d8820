"""Turn whatever the user gives into a stream of documents."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, islice
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from spacy_power.corpus.articles import read_articles
from spacy_power.corpus.columns import find_column, find_id_column
from spacy_power.corpus.document import Document, ReadOptions
from spacy_power.corpus.folders import SUFFIXES, TEXT_SUFFIXES, file_ids, input_files, kind_of, without_wrapper
from spacy_power.corpus.records import cell_text, frame_records, from_records
from spacy_power.errors import PowerError
from spacy_power.files.archives import unpacked
from spacy_power.files.cells import as_text, key, some
from spacy_power.files.delimited import SEPARATORS
from spacy_power.files.documents import DOCUMENT_READERS, read_document
from spacy_power.files.headers import HEADER_ROWS, TEXT_NAMES
from spacy_power.files.parquet import read_parquet_folder
from spacy_power.files.tables import TABLE_READERS, read_table
from spacy_power.files.text import read_text, suffix
from spacy_power.layout.marks import FRONT_MATTER

if TYPE_CHECKING:
    import pandas as pd
    from spacy.tokens import Doc

_PLAIN = (*TEXT_SUFFIXES, "")
_HEADER_CHARS = 10_000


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
        return _from_paths(paths, reading)
    elif _is_a(source, "pandas", "DataFrame"):
        return from_records(frame_records(source), "the DataFrame", reading, _labels(source))
    elif _is_a(source, "pandas", "Series"):
        return from_records(frame_records(source.to_frame("text")), "the Series", reading, _labels(source))
    elif _is_a(source, "spacy.tokens", "DocBin"):
        return _from_items(source.get_docs(sys.modules["spacy.vocab"].Vocab()), reading, map(str, count()))
    elif _is_a(source, "spacy.tokens", "Doc"):
        return _from_items([source], reading, ["0"])
    elif isinstance(source, Mapping):
        return _from_items(source.values(), reading, map(str, source))
    elif isinstance(source, Iterable) and not isinstance(source, bytes):
        return _from_items(source, reading, map(str, count()))
    else:
        raise PowerError(f"Cannot analyse a {type(source).__name__}. Give a path, a DataFrame, or texts or Docs.")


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
    names = [path.relative_to(root).as_posix() for path in paths]
    for path, name, doc_id in zip(paths, names, file_ids(names), strict=True):
        is_alone = len(paths) == 1
        if path.is_dir():
            yield from _from_folder(path, PurePosixPath(name), reading, is_alone=is_alone)
        elif path.suffix.lower() == ".zip":
            with unpacked(path) as folder:
                place = PurePosixPath("" if is_alone else name.removesuffix(path.suffix))
                yield from _from_folder(without_wrapper(folder), place, reading, is_alone=is_alone)
        else:
            yield from _from_file(path, name, doc_id, reading, is_alone=is_alone)


def _from_folder(folder: Path, place: PurePosixPath, reading: ReadOptions, *, is_alone: bool) -> Iterator[Document]:
    """Read a folder whose files' ids start with `place`."""
    files = input_files(folder, reading)
    if all(suffix(file) == ".parquet" for file in files):
        records = read_parquet_folder(folder, files, reading)
        yield from from_records(records, folder.name, reading, _numbers("" if is_alone else f"{place}:"))
        return
    names = [(place / file.relative_to(folder).as_posix()).as_posix() for file in files]
    for file, name, doc_id in zip(files, names, file_ids(names), strict=True):
        yield from _from_file(file, name, doc_id, reading, is_alone=is_alone and len(files) == 1, is_in_folder=True)


def _from_file(
    path: Path, name: str, doc_id: str, reading: ReadOptions, *, is_alone: bool, is_in_folder: bool = False
) -> Iterator[Document]:
    """Read a file as the one document `doc_id`, or as many that are numbered after its `name`."""
    numbers = _numbers("" if is_alone else f"{name}:")
    parent = name.rpartition("/")[0]
    metadata = {"folder": parent} if parent else {}
    kind = kind_of(path)
    if kind in DOCUMENT_READERS:
        yield from _from_text(read_document(path, reading), path, Document(doc_id, "", metadata), numbers, reading)
    elif kind == ".spacy":
        yield from _from_items(_read_docbin(path), reading, numbers)
    elif kind in TABLE_READERS or (kind in _PLAIN and _is_table(path, reading)):
        wanted = [column for column in (reading.text_column, reading.id_column) if column]
        records = read_table(path, wanted, reading)
        first = list(islice(records, 2))
        if is_in_folder and len(first) == 1 and suffix(path) == ".json":  # A file for each article.
            numbers = iter([doc_id])
        for document in from_records(chain(first, records), path.name, reading, numbers, use_labels=is_alone):
            yield document._replace(metadata={**metadata, **document.metadata}) if is_in_folder else document
    elif kind in _PLAIN:
        text = read_text(path, reading, reading.max_cell_chars + 1)  # One more is refused.
        yield from _from_text(text, path, Document(doc_id, "", metadata | _front_matter(text)), numbers, reading)
    else:
        raise PowerError(f"Cannot read {path.name}. Save it as one of: {', '.join([*SUFFIXES, '.zip'])}.")


def _from_text(
    text: str, path: Path, whole: Document, numbers: Iterator[str], reading: ReadOptions
) -> Iterator[Document]:
    """Yield a file's text as the one document `whole`, or else the articles of a news database that it holds."""
    articles = read_articles(text) if len(text) <= reading.max_cell_chars else []
    if not articles:
        yield whole._replace(text=text)
    elif len(articles) > 1:
        reading.notes.add("Each article in {} is a document, with its title, date, outlet and byline.", path.name)
    for article in articles:
        columns = article._asdict()
        yield Document(
            next(numbers) if len(articles) > 1 else whole.doc_id, columns.pop("text"), whole.metadata | columns
        )


def _front_matter(text: str) -> dict[str, str]:
    """Return the fields between the two "---" that may open a Markdown file. A list's items are joined by commas."""
    head = FRONT_MATTER.match(text)
    fields = re.findall(r"(?m)^([\w-]+):(.*(?:\n[ -].*)*)", head["fields"]) if head else []
    return {name: " ".join(re.sub(r"\s*\n *- ", ", ", value).split()).strip(" ,\"'[]>|") for name, value in fields}


def _is_table(path: Path, reading: ReadOptions) -> bool:
    """Tell whether a text file, such as Excel's "Unicode text", has a header with the column that the user named."""
    lines = read_text(path, reading, _HEADER_CHARS).splitlines()[:HEADER_ROWS]
    tabbed = {key(cell.strip('"')) for line in lines if "\t" in line.strip() for cell in line.split("\t")}
    first = {key(cell.strip('"')) for line in lines[:1] for mark in SEPARATORS for cell in line.split(mark)}
    if reading.text_column is None:
        if tabbed & first & TEXT_NAMES:
            reading.notes.add("To read {} as a table, and not as one document, give its --text-column.", path.name)
        return False
    if key(reading.text_column) not in tabbed | first:
        reading.notes.add(f"There is no column {reading.text_column!r} in {{}}, which is read as one text.", path.name)
        return False
    return True


def _numbers(prefix: str) -> Iterator[str]:
    return (f"{prefix}{number}" for number in count())


def _labels(frame: pd.DataFrame) -> Iterable[str]:
    """Number the rows by their index, so that results join back, unless it repeats as it does after `concat`."""
    return map(str, frame.index if frame.index.is_unique else count())


def _from_items(items: Iterable[Any], reading: ReadOptions, numbers: Iterable[str]) -> Iterator[Document]:
    items = iter(items)
    first = list(islice(items, 1))
    items = chain(first, items)
    if first and isinstance(first[0], os.PathLike):
        yield from _from_paths(sorted(map(Path, items)), reading)
    elif first and isinstance(first[0], Mapping):
        yield from from_records(items, "the list", reading, numbers)
    elif first and isinstance(first[0], str) and os.path.isfile(first[0]):  # noqa: PTH113  Path raises on a long text.
        raise PowerError(
            f"{first[0]!r} is a file, but strings in a list are texts. Give files as pathlib.Path objects."
        )
    else:
        for item, number in zip(items, numbers, strict=False):
            if _is_a(item, "spacy.tokens", "Doc"):
                yield _from_doc(item, number, reading)
            else:
                yield Document(number, cell_text(item, f"Item {number}"), {})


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
