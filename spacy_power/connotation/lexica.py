"""Read lexica: Sap et al. in both its forms, Rashkin et al., and a user's table."""

import hashlib
import re
import unicodedata
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from spacy_power.assets import fetch
from spacy_power.connotation.scores import RELATION_LABELS, Credit, RoleScores, bare_label, parse_label
from spacy_power.connotation.spelling import lemma
from spacy_power.errors import PowerError
from spacy_power.files.cells import Record, as_text
from spacy_power.files.headers import UNNAMED
from spacy_power.files.options import typed_by_hand
from spacy_power.files.tables import read_table

NAMED = {"sap": "sap/agency_power.csv", "rashkin": "rashkin/full_frame_info.txt"}

VERB_COLUMNS = ("verb", "verbs", "predicate", "lemma", "word")
_MISSING = {"", "na", "n/a", "nan", "none", "null"}
_ROLE_HEADERS = (
    re.compile(r"(?P<dimension>.+?)\s*\((?P<role>a|t|s|o|agent|theme)\)"),
    re.compile(r"(?P<dimension>.+)[_ ](?P<role>agent|theme)"),
    re.compile(r"(?P<role>agent|theme)(?:[_ ](?P<dimension>.+))?"),
)
# Rashkin et al.'s own header: w is the writer, r the reader, s the subject and o the object.
_PERSPECTIVES = {
    "perspective(wo)": "writer_perspective(t)",
    "perspective(ws)": "writer_perspective(a)",
    "perspective(ro)": "reader_perspective(t)",
    "perspective(rs)": "reader_perspective(a)",
    "perspective(so)": "agent_theme_perspective(t)",
    "perspective(os)": "theme_agent_perspective(a)",
}


@dataclass(frozen=True)
class Lexicon:
    """Scores that raters gave to predicates.

    Attributes:
        name: "sap", "rashkin", or the file's name.
        checksum: The MD5 of the file.
        dimensions: In the order of the file's columns.
        entries: For each predicate, as a lemma, its scores on the dimensions that it was rated on.
    """

    name: str
    checksum: str
    dimensions: tuple[str, ...]
    entries: Mapping[str, Mapping[str, RoleScores]]


class _Column(NamedTuple):
    position: int
    header: str
    dimension: str
    role: Credit


_Rows = list[tuple[int, list[str]]]


def load_lexicon(name_or_path: str | PathLike[str], folder: str | PathLike[str] | None = None) -> Lexicon:
    """Read a lexicon.

    Args:
        name_or_path: "sap", "rashkin", or a table with a `verb` column and columns of labels or numbers.
        folder: Where to find a named lexicon instead of downloading it.

    Raises:
        PowerError: If the file is missing or malformed.
    """
    named = isinstance(name_or_path, str) and name_or_path.lower() in NAMED
    name = str(name_or_path).lower() if named else Path(name_or_path).name
    path = fetch(NAMED[name], folder) if named else Path(name_or_path).expanduser()
    if not path.is_file():
        raise PowerError(
            f"There is no lexicon {str(path)!r}. Give 'sap', 'rashkin' or the path of a CSV or Excel file."
        )
    with typed_by_hand() as options:
        records = list(read_table(path, VERB_COLUMNS, options))
    try:
        header, rows = _as_grid(records)
        verbs = next(header.index(title) for title in VERB_COLUMNS if title in header)
        columns = _score_columns(header, rows, verbs)
        entries = _read_entries(rows, verbs, columns)
    except PowerError as error:
        raise PowerError(f"The lexicon {path} cannot be read: {error}") from None
    dimensions = tuple(dict.fromkeys(column.dimension for column in columns))
    return Lexicon(name, hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest(), dimensions, entries)


def _as_grid(records: list[Record]) -> tuple[list[str], _Rows]:
    """Return the header in lower case, with "" for a column that has no name, and the numbered rows."""
    names = list(dict.fromkeys(name for record in records for name in record))
    header = ["" if UNNAMED.fullmatch(name) else unicodedata.normalize("NFKC", name).lower() for name in names]
    if not any(title in header for title in VERB_COLUMNS):
        raise PowerError(
            "it has no scores. It needs a header such as 'verb,power', and under it rows such as 'arrest,agent'."
        )
    return header, [(record.line, [as_text(record.get(name)) or "" for name in names]) for record in records]


def _score_columns(header: list[str], rows: _Rows, verbs: int) -> list[_Column]:
    columns: dict[tuple[str, str], _Column] = {}
    for position, title in enumerate(header):
        cells = [row[position].lower() for _, row in rows if row[position].lower() not in _MISSING]
        if position == verbs or not cells:
            continue
        column = _name_column(position, title, cells)
        is_standard = column.dimension in ("power", "agency")
        if not title or not (is_standard or any(parse_label(cell) is not None for cell in cells)):
            warnings.warn(f"Lexicon column {position + 1} ({title!r}) is not read as scores.", stacklevel=3)
            continue
        for role in ("agent", "theme") if column.role == "relation" else (column.role,):
            if (other := columns.setdefault((column.dimension, role), column)) is not column:
                raise PowerError(f"columns {other.header!r} and {title!r} both score the {role}. Keep one.")
    if not columns:
        raise PowerError("it has no scores. Add rows such as 'arrest,agent' under 'verb,power'.")
    return list(dict.fromkeys(columns.values()))


def _name_column(position: int, title: str, cells: list[str]) -> _Column:
    found = next(filter(None, (form.fullmatch(_PERSPECTIVES.get(title, title)) for form in _ROLE_HEADERS)), None)
    if found:
        dimension = found["dimension"] or "score"
        role: Credit = "agent" if found["role"][0] in "as" else "theme"
    else:
        dimension = title
        is_relation = title == "power" or any(bare_label(cell) in RELATION_LABELS for cell in cells)
        role = "relation" if is_relation and title != "agency" else "agent"
    return _Column(position, title, re.sub(r"\W+", "_", dimension).strip("_"), role)


def _read_entries(rows: _Rows, verbs: int, columns: list[_Column]) -> dict[str, dict[str, RoleScores]]:
    entries: dict[str, dict[str, RoleScores]] = {}
    for line, row in rows:
        if not row[verbs]:
            raise PowerError(f"line {line} has no verb. Add it or delete the line.")
        predicate = lemma(row[verbs])
        for column in columns:
            if row[column.position].lower() in _MISSING:
                continue
            value = _score(row[column.position], column, line)
            entry = entries.setdefault(predicate, {})
            old = entry.get(column.dimension, RoleScores())
            new = old.updated(column.role, value)
            if any(before not in (None, after) for before, after in zip(old, new, strict=True)):
                raise PowerError(f"line {line} gives {predicate!r} a second, different {column.header!r}. Keep one.")
            entry[column.dimension] = new
    return entries


def _score(cell: str, column: _Column, line: int) -> float:
    value = parse_label(cell)
    if value is None:
        labels = "agent, theme, equal" if column.role == "relation" else "pos, neg, equal"
        raise PowerError(f"line {line} has {cell!r} under {column.header!r}. Use {labels} or a number.")
    if column.dimension in ("power", "agency") and abs(value) > 1:
        raise PowerError(f"line {line} has {cell!r} under {column.header!r}. Rescale it to lie from -1 to 1.")
    return value
